//! What each request from the review page does, and which tab has which answer.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use maud::html;
use serde::Deserialize;

use super::{View, answer, page};
use crate::base::error::{Error, Result};
use crate::front::web::reply::{Reply, problem};
use crate::services::class::gradebook::Claim;
use crate::services::class::review::action::Action;
use crate::services::class::review::rubric::TypedItem;
use crate::services::class::review::{Outcome, Review};

/// A browser may let a hidden tab send only one request a minute.
const LONGEST_SILENCE: Duration = Duration::from_secs(150);

pub struct Desk<'a> {
    pub review: Review<'a>,
    pub token: String,
    /// The answer that each tab has, by the tab's id.
    tabs: HashMap<String, Holding>,
}

struct Holding {
    answer: usize,
    heard: Instant,
    claim: Claim,
}

#[derive(Deserialize)]
pub struct Request {
    tab: String,
    /// The answer that the tab shows, and the hash of it as it is shown.
    answer: Option<usize>,
    #[serde(default)]
    seen: String,
    view: View,
    #[serde(flatten)]
    command: Command,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", tag = "action")]
enum Command {
    /// Shows the same answer, or with none, the first that is open.
    Show,
    /// Says that the tab is still there, and asks only for the progress.
    Revision,
    /// Goes to a question's first open answer, by the question's index.
    Question {
        index: usize,
    },
    /// Goes to the next answer or the one before, open or not.
    Step {
        is_back: bool,
    },
    Decide {
        decision: Action,
        goes_on: bool,
    },
    Item {
        item: TypedItem,
    },
    Leave,
}

impl<'a> Desk<'a> {
    pub fn new(review: Review<'a>, token: String) -> Self {
        Self { review, token, tabs: HashMap::new() }
    }

    pub fn release_quiet_tabs(&mut self) {
        self.tabs.retain(|_, holding| holding.heard.elapsed() < LONGEST_SILENCE);
    }

    pub fn obey(&mut self, request: Request) -> Result<Reply> {
        let Request { tab, answer: current, view, .. } = &request;
        if !matches!(request.command, Command::Decide { .. }) {
            self.review.catch_up()?;
        }
        let (outcome, mut shown) = (self.change(&request), *current);
        match &request.command {
            Command::Leave => {
                self.tabs.remove(tab);
                return Ok(Reply::default());
            }
            Command::Revision => {
                current.map(|id| self.take(tab, id));
                return Ok(
                    Reply::default().with("progress", page::progress(&self.review, *current))
                );
            }
            Command::Question { index } => {
                let answers = self.order(*view, |question| question == *index);
                shown = self
                    .take_first(tab, answers.iter().filter(|own| own.1))
                    .or(answers.first().map(|own| own.0));
            }
            Command::Step { is_back } => {
                let mut order = self.order(*view, |_| true);
                if *is_back {
                    order.reverse();
                }
                let at = order.iter().position(|own| Some(own.0) == *current);
                shown = order.get(at.map_or(0, |at| at + 1)).map(|own| own.0).or(shown);
            }
            Command::Decide { goes_on: true, .. } if outcome.is_ok() => {
                shown = self.next_open(tab, *current, *view)
            }
            _ if current.is_none_or(|id| self.review.queue.find(id).is_none()) => {
                shown = self.next_open(tab, None, *view)
            }
            _ => {}
        }
        let is_taken = shown.is_some_and(|id| !self.take(tab, id));
        let evidence =
            shown.map(|id| self.review.evidence(id, view.hides_names)).transpose()?.flatten();
        if evidence.is_none() {
            self.tabs.remove(tab);
        }
        let reply = Reply {
            is_done: outcome.is_ok(),
            ..answer::regions(self, evidence.as_ref(), is_taken)
        };
        let notice = outcome.map_or_else(|error| problem(&error), |()| html! {});
        Ok(reply.with("progress", page::progress(&self.review, shown)).with("notice", notice))
    }

    /// Saves what the request decides, if anything.
    fn change(&mut self, request: &Request) -> Result<()> {
        let id = request.answer.unwrap_or_default();
        match &request.command {
            Command::Decide { decision, .. } => {
                if let Outcome::Stale(_) = self.review.decide(id, &request.seen, decision)? {
                    return Err(Error::input(
                        "this changed while you were deciding, so that was not saved. It is now shown as it stands.",
                    ));
                }
            }
            Command::Item { item } => {
                let question =
                    self.review.queue.find(id).ok_or(Error::input("choose a question first."))?.0;
                self.review.change_rubric(&question.target.clone(), item)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The id of each answer to the wanted questions, and whether it is open.
    fn order(&self, view: View, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, bool)> {
        let queue = &self.review.queue;
        let wanted: Vec<_> = queue
            .questions
            .iter()
            .enumerate()
            .filter(|(index, _)| is_wanted(*index))
            .map(|(_, own)| &own.target)
            .collect();
        let all = queue
            .in_order(view.is_by_mark)
            .into_iter()
            .filter(|(own, _)| wanted.contains(&&own.target));
        all.map(|(_, answer)| (answer.id, answer.is_open)).collect()
    }

    /// The next open answer that nobody else has. After the last, it starts again from the first.
    fn next_open(&mut self, tab: &str, current: Option<usize>, view: View) -> Option<usize> {
        let mut order = self.order(view, |_| true);
        let after = order.iter().position(|own| Some(own.0) == current).map_or(0, |at| at + 1);
        order.rotate_left(after);
        self.take_first(tab, order.iter().filter(|own| own.1))
    }

    fn take_first<'b>(
        &mut self,
        tab: &str,
        answers: impl Iterator<Item = &'b (usize, bool)>,
    ) -> Option<usize> {
        answers.map(|own| own.0).find(|id| self.take(tab, *id))
    }

    /// Gives the answer to the tab, in place of its last one. False if another marker has it.
    fn take(&mut self, tab: &str, answer: usize) -> bool {
        let held = self.tabs.remove(tab).filter(|own| own.answer == answer).map(|own| own.claim);
        let Some(claim) = held.or_else(|| self.review.claim(answer)) else { return false };
        self.tabs.insert(tab.to_owned(), Holding { answer, heard: Instant::now(), claim });
        true
    }
}

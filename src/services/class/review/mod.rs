//! Marking by hand. The terminal and the browser are two views of one [`Review`].
//!
//! The class is held in memory, and takes in only what other markers have added since it last
//! looked. So the next answer comes as quickly in a large class as in a small one.

pub mod action;
mod disguise;
pub mod evidence;
pub mod merge;
pub mod queue;
pub mod rubric;
pub mod share;

use self::action::Action;
use self::queue::Queue;
use self::rubric::{RubricChange, TypedItem};
use self::share::Share;
use super::Class;
use super::decision::{Decision, Target};
use super::decision_input::Deciding;
use super::export::{self, tables};
use super::gradebook::{Claim, Gradebook};
use crate::base::error::Result;

pub struct Review<'a> {
    pub book: &'a Gradebook,
    pub class: Class,
    pub queue: Queue,
    pub marker: String,
    /// What `book` is, if it is an assistant's share.
    pub share: Option<Share>,
    /// How much of the gradebook `class` has taken in.
    taken: Version,
    /// Each student's line of `grades.csv`, unless it has to be made again.
    lines: Vec<Option<Vec<u8>>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Version {
    revision: i64,
    last_decision: i64,
    rubric_changes: usize,
}

pub enum Outcome {
    Saved,
    /// The answer changed while the marker was deciding, so nothing was saved. These are other
    /// markers' decisions on it.
    Stale(Vec<Decision>),
}

impl<'a> Review<'a> {
    /// `only` is a part or a check as it was typed. `has_decided` lists answers that are decided too.
    pub fn open(
        book: &'a Gradebook,
        marker: String,
        only: Option<&str>,
        has_decided: bool,
    ) -> Result<Self> {
        let _steady = book.transaction_for_reading()?;
        let (class, taken, share) = (Class::load(book)?, Version::of(book)?, book.own_share()?);
        let only = only
            .zip(class.grades.first())
            .map(|(typed, any)| any.target(typed).map(|own| any.whole(&own)));
        let mut queue = Queue::new(only.transpose()?, has_decided);
        queue.load(&class, &book.shares()?, share.as_ref());
        let lines =
            class.grades.iter().map(|grade| Some(tables::grade_line(grade, &class))).collect();
        Ok(Self { book, class, queue, marker, share, taken, lines })
    }

    /// Takes in what has been recorded since the last call. Returns the new decisions, each with
    /// its student's key.
    pub fn catch_up(&mut self) -> Result<Vec<(String, Decision)>> {
        let _steady = self.book.transaction_for_reading()?;
        let now = Version::of(self.book)?;
        let news = self.book.decisions_after(self.taken.last_decision)?;
        if (now.revision, now.rubric_changes) != (self.taken.revision, self.taken.rubric_changes) {
            self.class = Class::load(self.book)?;
            self.queue.load(&self.class, &self.book.shares()?, self.share.as_ref());
            self.lines = vec![None; self.class.grades.len()];
        } else if !news.is_empty() {
            let mut changed = Vec::new();
            for (key, decision) in &news {
                let Some(place) = self.queue.place(key) else { continue };
                let mut decision = decision.clone();
                decision.follow(&self.class.scheme);
                self.class.grades[place].decisions.push(decision);
                self.lines[place] = None;
                changed.push(&**key);
            }
            self.queue.update(&self.class, &changed);
        }
        self.taken = now;
        Ok(news)
    }

    /// Keeps other markers from being given the answer. `None` if one of them has it.
    pub fn claim(&self, id: usize) -> Option<Claim> {
        let (question, answer) = self.queue.find(id).filter(|(_, own)| own.holder.is_none())?;
        let grade = self.queue.grade(&self.class, &answer.students[0]);
        let share = self.share.as_ref().map_or("", |share| &share.id);
        self.book.claim(&format!("{share}{}", queue::identity(grade, &question.target)))
    }

    /// Saves a decision for everyone who gave the answer `id`, if it is still as the marker has `seen` it.
    pub fn decide(&mut self, id: usize, seen: &str, action: &Action) -> Result<Outcome> {
        let shown =
            self.queue.find(id).map(|(own, answer)| (own.target.clone(), answer.students.clone()));
        let Some((target, students)) = shown else { return Ok(Outcome::Stale(Vec::new())) };
        self.change(|review| {
            let news = review.catch_up()?;
            let Some(evidence) = review.evidence(id, false)?.filter(|own| own.seen == seen) else {
                let bears = |(key, own): &(String, Decision)| {
                    let grade = review.queue.place(key).map(|place| &review.class.grades[place]);
                    students.contains(key)
                        && grade.is_some_and(|grade| {
                            [&target, &Target::Total].contains(&&grade.whole(&own.target))
                        })
                };
                return Ok(Outcome::Stale(
                    news.into_iter().filter(bears).map(|own| own.1).collect(),
                ));
            };
            for key in review.queue.find(id).into_iter().flat_map(|(_, answer)| &answer.students) {
                let grade = review.queue.grade(&review.class, key);
                let deciding =
                    Deciding { grade, scheme: &review.class.scheme, marker: &review.marker };
                let decisions = action.decisions(&deciding, &evidence)?;
                decisions.iter().try_for_each(|own| review.book.add_decision(key, own))?;
            }
            Ok(Outcome::Saved)
        })
    }

    pub fn change_rubric(&mut self, target: &Target, item: &TypedItem) -> Result<RubricChange> {
        self.change(|review| rubric::change(review.book, target, item, &review.marker))
    }

    /// Runs `writes` in one transaction, and then brings the class and `grades.csv` up to date.
    fn change<T>(&mut self, writes: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let book = self.book;
        let result = book.change(|| writes(self))?;
        if self.share.is_some() {
            return self.catch_up().map(|_| result);
        }
        export::write_grades(book, || {
            self.catch_up()?;
            let mut content = tables::grades_header(&self.class);
            for (line, grade) in self.lines.iter_mut().zip(&self.class.grades) {
                content.extend_from_slice(
                    line.get_or_insert_with(|| tables::grade_line(grade, &self.class)),
                );
            }
            Ok(content)
        })?;
        Ok(result)
    }
}

impl Version {
    fn of(book: &Gradebook) -> Result<Self> {
        Ok(Self {
            revision: book.revision()?,
            last_decision: book.last_decision()?,
            rubric_changes: book.rubric_changes()?.len(),
        })
    }
}

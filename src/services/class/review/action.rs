//! What a marker can do to an answer, in the terminal or the browser.

use serde::Deserialize;

use super::evidence::Evidence;
use crate::base::error::{Error, Result};
use crate::services::class::decision::{Decision, Line, Target, Verdict};
use crate::services::class::decision_input::Deciding;

const LONGEST_COMMENT: usize = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", tag = "kind")]
pub enum Action {
    /// Confirms the mark as it stands.
    Accept {
        comment: String,
    },
    Give {
        mark: String,
        comment: String,
    },
    /// Ticks each of these items of the rubric, or unticks it.
    Toggle {
        items: Vec<String>,
    },
    /// Says that no item of the rubric applies.
    TickNone,
    /// `place` is the index of one of the evidence's listings, and a line's number.
    Comment {
        text: String,
        place: Option<(usize, usize)>,
    },
    /// Takes back one of the evidence's comments, by its index.
    Withdraw {
        comment: usize,
    },
    /// Drops the manual marks.
    Undo,
    /// Moves a mark whose part has gone.
    Move {
        to: String,
    },
}

impl Action {
    /// The decisions for one student. `evidence` is what the marker was shown.
    pub(super) fn decisions(
        &self,
        deciding: &Deciding,
        evidence: &Evidence,
    ) -> Result<Vec<Decision>> {
        let target = &evidence.target;
        match self {
            Self::Accept { comment } => deciding.accept(target, short(comment)?),
            Self::Give { mark, comment } => {
                Ok(vec![deciding.give(target, mark, short(comment)?)?])
            }
            Self::Toggle { items } => {
                let mut ticked = evidence.ticked.clone();
                for item in items {
                    match ticked.contains(item) {
                        true => ticked.retain(|own| own != item),
                        false => ticked.push(item.clone()),
                    }
                }
                // Unticking the last item is more likely a slip put right than a verdict.
                match ticked.is_empty()
                    && deciding.grade.check(target).is_some_and(|own| own.by_hand)
                {
                    true => deciding.undo(target),
                    false => tick(deciding, target, ticked),
                }
            }
            Self::TickNone => tick(deciding, target, Vec::new()),
            Self::Comment { text, .. } if text.trim().is_empty() => {
                Err(Error::input("the comment is empty. Write it first."))
            }
            Self::Comment { text, place } => {
                let line = place.map(|place| line_at(evidence, place)).transpose()?;
                Ok(vec![Decision {
                    line,
                    ..deciding.decide(target, Verdict::Comment, short(text)?)?
                }])
            }
            Self::Withdraw { comment } => {
                let old = evidence
                    .comments
                    .get(*comment)
                    .ok_or(Error::input("there is no such comment."))?;
                let decision = deciding.decide(&old.target, Verdict::Withdrawn, &old.comment)?;
                Ok(vec![Decision { line: old.line.clone(), ..decision }])
            }
            Self::Undo => deciding.undo(target),
            Self::Move { to } => deciding.move_mark(target, to),
        }
    }
}

/// The items replace any mark that was typed for the question. Its comment stays.
fn tick(deciding: &Deciding, target: &Target, items: Vec<String>) -> Result<Vec<Decision>> {
    let check = deciding.scheme.rubric_check(target);
    let check =
        check.ok_or_else(|| Error::input(format!("{target} has no rubric. Give a mark.")))?;
    let old = deciding.grade.in_force().find(|own| own.target == *target);
    let mut decisions = vec![deciding.tick(check, items, old.map_or("", |old| &old.comment))?];
    if old.is_some() && matches!(target, Target::Part(_)) {
        decisions.push(deciding.decide(target, Verdict::Automatic, "")?);
    }
    Ok(decisions)
}

fn line_at(evidence: &Evidence, (listing, number): (usize, usize)) -> Result<Line> {
    let listing = evidence.listings.get(listing).ok_or(Error::input("there is no such file."))?;
    let text = number.checked_sub(1).and_then(|index| listing.original.lines().nth(index));
    let text = text.ok_or_else(|| {
        Error::input(format!(
            "there is no line {number}. The last is {}.",
            listing.original.lines().count()
        ))
    })?;
    Ok(Line { file: listing.file.clone(), number, text: text.trim().to_owned() })
}

fn short(comment: &str) -> Result<&str> {
    match comment.chars().count() > LONGEST_COMMENT {
        true => Err(Error::input(format!(
            "a comment may have at most {LONGEST_COMMENT} characters. Shorten it."
        ))),
        false => Ok(comment),
    }
}

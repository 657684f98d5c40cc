//! `hint`: from a nudge to more detail.

use super::opened::OpenExercise;
use super::reply::Reply;
use super::scheme::answer_command;
use crate::base::error::Result;
use crate::base::text::{Tag, Text};
use crate::model::exercise::{Check, Wording};
use crate::model::report::CheckReport;

/// The hints for one mistake, and how many have been given.
#[derive(Clone)]
pub struct Hints {
    /// The check that the hints are for, or `None` if they are for a move in the game.
    check: Option<String>,
    all: Vec<String>,
    given: usize,
}

impl Hints {
    /// Counts the first hint as given, because it was shown with the mistake.
    pub fn after_first(hints: &[String]) -> Self {
        Self { check: None, all: hints.to_vec(), given: hints.len().min(1) }
    }

    /// For a check whose report has been shown, with its first hint if it had failed.
    pub fn after_report(opened: &OpenExercise, report: &CheckReport) -> Self {
        let hints = Self::for_report(opened, report);
        let was_given =
            report.failure.as_ref().is_some_and(|failure| !failure.explanation.hints.is_empty());
        Self { given: usize::from(was_given), ..hints }
    }

    pub fn has_more(&self) -> bool {
        self.given < self.all.len()
    }

    fn for_report(opened: &OpenExercise, report: &CheckReport) -> Self {
        Self { check: Some(report.id.clone()), all: opened.assignment.hints_for(report), given: 0 }
    }

    pub fn for_check(check: &Check, wording: &Wording) -> Self {
        let prompts = check.points().iter().map(|point| point.prompt.clone());
        Self {
            check: Some(check.id().to_owned()),
            all: wording.hints(&check.hints).into_iter().chain(prompts).collect(),
            given: 0,
        }
    }
}

pub fn hint(opened: &mut OpenExercise, arguments: &[&str]) -> Result<Reply> {
    let id = opened.assignment.id(arguments)?;
    let goes_on = |hints: &Hints| match (&id, &hints.check) {
        (Some(id), Some(check)) => opened
            .assignment
            .exercise
            .manifest
            .select(Some(id))
            .is_ok_and(|ids| ids.contains(&&**check)),
        (id, _) => id.is_none(),
    };
    let found = match opened.hints.clone().filter(goes_on) {
        None => fresh(opened, id.as_deref())?,
        hints => hints,
    };
    let Some(mut hints) = found else {
        return Ok(Reply::saying("That has full marks already, so you need no hint."));
    };
    let part = hints
        .check
        .as_ref()
        .and_then(|check| opened.assignment.part(&[check]).ok()?)
        .map(|part| part.id().to_owned());
    // After the last hint, start again from the first.
    hints.given = if hints.has_more() { hints.given + 1 } else { 1 };
    let about = hints.check.as_ref().map_or(String::new(), |check| format!(" for {check}"));
    let reply = match hints.all.get(hints.given - 1) {
        Some(hint) => {
            let heading =
                Tag::Strong.of(format!("Hint {} of {}{about}: ", hints.given, hints.all.len()));
            Reply::new((heading + Text::with_commands(hint)).wrapped())
        }
        None => Reply::saying(&format!(
            "There is no hint{about}. Read the brief again, and follow your code by hand."
        )),
    };
    let next = match (hints.has_more(), part) {
        (true, _) => vec!["hint".to_owned()],
        (false, Some(part)) => {
            [format!("brief {part}")].into_iter().chain(answer_command(opened, &part)).collect()
        }
        (false, None) => vec!["brief".to_owned()],
    };
    opened.hints = Some(hints);
    Ok(reply.offering(next).offering(["check"]))
}

/// The hints for the first thing to mend; or, with no work to mark, for the first check.
fn fresh(opened: &OpenExercise, only: Option<&str>) -> Result<Option<Hints>> {
    let exercise = &opened.assignment.exercise;
    if let Some(report) = opened.assignment.mark(only)? {
        return Ok(report.first_to_mend().map(|check| Hints::for_report(opened, check)));
    }
    let selected = exercise.manifest.select(only)?;
    let mut checks = exercise.manifest.checks().map(|(_, check)| check);
    Ok(checks
        .find(|check| selected.contains(&check.id()))
        .map(|check| Hints::for_check(check, &opened.assignment.wording())))
}

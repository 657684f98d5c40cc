//! The result of marking, as plain data that survives a round trip through JSON.

mod check;
mod diagnostic;
mod redact;

use serde::{Deserialize, Serialize};

pub use check::{CheckReport, Explanation, Failure, PointReport, Status};
pub use diagnostic::Diagnostic;

use crate::base::error::{Error, Result};
use crate::base::sandbox::Promise;
use crate::model::exercise::Marks;

pub const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub exercise: String,
    pub title: String,
    /// The exercise's version.
    pub version: String,
    pub language: String,
    pub seed: u64,
    pub score: Marks,
    pub max: Marks,
    /// The marks that a handout leaves to the instructor's copy. They are not in `max`.
    #[serde(default, skip_serializing_if = "Marks::is_zero")]
    pub hidden: Marks,
    /// The checks that await a person. Their marks are not in `max`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_hand: Vec<HandReport>,
    pub parts: Vec<PartReport>,
    pub checks: Vec<CheckReport>,
    pub diagnostics: Vec<Diagnostic>,
    pub notes: Vec<String>,
    /// What this machine could not keep the code from doing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unenforced: Vec<Promise>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PartReport {
    pub id: String,
    pub title: String,
    pub score: Marks,
    pub max: Marks,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HandReport {
    pub id: String,
    pub part: String,
    pub claim: String,
    pub max: Marks,
}

impl Report {
    /// Recomputes the totals of each part and of the report from the checks.
    pub fn add_up(&mut self) {
        for part in &mut self.parts {
            let own = || self.checks.iter().filter(|check| check.part == part.id);
            (part.score, part.max) =
                (own().map(|check| check.score).sum(), own().map(|check| check.max).sum());
        }
        self.score = self.parts.iter().map(|part| part.score).sum();
        self.max = self.parts.iter().map(|part| part.max).sum();
    }

    pub fn checks_of<'a>(&'a self, part: &'a PartReport) -> impl Iterator<Item = &'a CheckReport> {
        self.checks.iter().filter(|check| check.part == part.id)
    }

    /// The checks of `part` to show. One worth no marks is shown only if it has feedback.
    pub fn shown_of<'a>(&'a self, part: &'a PartReport) -> impl Iterator<Item = &'a CheckReport> {
        self.checks_of(part).filter(|check| {
            check.max > Marks::ZERO || check.failure.is_some() || !check.points.is_empty()
        })
    }

    /// An earlier check of its part, which has explained the same mistake.
    pub fn same_cause_as(&self, check: &CheckReport) -> Option<&CheckReport> {
        let mut earlier = self.checks.iter().take_while(|other| other.id != check.id);
        earlier.find(|other| other.part == check.part && other.has_same_cause(check))
    }

    pub fn is_success(&self) -> bool {
        self.checks.iter().all(CheckReport::is_success)
    }

    /// What went wrong with the grader or its machine, if anything did.
    pub fn fault(&self) -> Option<&str> {
        let check = self.checks.iter().find(|check| check.status == Status::Error)?;
        Some(&check.message)
    }

    /// Turns a report with a fault into an error, for callers that cannot use incomplete marks.
    pub fn unless_faulty(self) -> Result<Self> {
        match self.fault() {
            Some(cause) => Err(Error::Machine(cause.to_owned())),
            None => Ok(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Report;

    #[test]
    fn a_format_1_report_survives_a_round_trip() {
        let stored = include_str!("../../../fixtures/format-1/report.json");
        let report: Report = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string_pretty(&report).unwrap(), stored.trim_end());
    }
}

//! The verdict on one check, and what explains a failure.

use serde::{Deserialize, Serialize};

use crate::base::protocol::{Exchange, Transcript};
use crate::base::text::{Text, harmless};
use crate::model::exercise::{Check, Marks, Part};

#[derive(Clone, Serialize, Deserialize)]
pub struct CheckReport {
    pub id: String,
    pub part: String,
    pub claim: String,
    pub status: Status,
    pub score: Marks,
    pub max: Marks,
    /// What went wrong, why it was not run, or a remark. It may be empty.
    pub message: String,
    /// Whether the code or the answer that it judges has not been written at all.
    #[serde(default, rename = "missing", skip_serializing_if = "std::ops::Not::not")]
    pub is_missing: bool,
    /// Whether students may see no more of it than its marks.
    #[serde(default, rename = "hidden", skip_serializing_if = "std::ops::Not::not")]
    pub is_hidden: bool,
    /// Whether its error is the exercise's fault, and not the machine's.
    #[serde(skip)]
    pub is_unsound: bool,
    /// True if the check needs review because the code could not be run on this machine.
    #[serde(skip)]
    pub is_unsupported: bool,
    /// If it judges the answer under its heading in `answers.md`, and not the code: that answer's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answered_in: Option<String>,
    /// The method that it needs and the work lacks.
    #[serde(skip)]
    pub absent_method: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<PointReport>,
}

/// Feedback on prose. A point that was missed is not given away.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "status")]
pub enum PointReport {
    Earned { point: String, sentence: String },
    Missed { prompt: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    /// A check that it needs has failed, or the part is missing.
    NotRun,
    /// A provisional score that a person should confirm.
    Review,
    /// The grader's fault.
    Error,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    #[serde(flatten)]
    pub explanation: Explanation,
    /// The smallest input found that breaks the claim.
    pub input: Text,
    /// A command that repeats the check.
    pub replay: Option<String>,
    /// Whether the input failed again on its own, in a fresh process.
    pub repeatable: bool,
    /// The moves that reproduce the failure in the exercise's game.
    pub moves: Vec<String>,
    pub transcript: Transcript,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Explanation {
    /// The student's method that it is about. A written answer has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub method: String,
    /// The test that failed, if a test framework judges the check. The input is then its code.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub test: String,
    pub summary: String,
    pub expected: Text,
    pub actual: Text,
    /// The student's own lines that led to an exception, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<String>,
    /// The name of the mistake, where it was recognised.
    pub mistake: Option<String>,
    /// Hints, the gentlest first.
    pub hints: Vec<String>,
}

impl Explanation {
    /// The label under which a report shows the failure's input.
    pub fn input_label(&self) -> &'static str {
        if self.test.is_empty() { "input" } else { "test" }
    }
}

impl Status {
    /// Ranks verdicts on one check, the worst first. The lowest overrides the others.
    pub fn leniency(self) -> u8 {
        match self {
            Self::Error => 0,
            Self::Failed => 1,
            Self::NotRun => 2,
            Self::Review => 3,
            Self::Passed => 4,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NotRun => "not run",
            Self::Review => "provisional",
            Self::Error => "not marked",
        }
    }

    pub fn is_success(self) -> bool {
        matches!(self, Self::Passed | Self::Review)
    }
}

impl CheckReport {
    /// A report with no marks, for one of the methods below to complete.
    pub fn new(part: &Part, check: &Check) -> Self {
        Self {
            id: check.id().to_owned(),
            part: part.id().to_owned(),
            claim: check.claim.clone(),
            status: Status::NotRun,
            score: Marks::ZERO,
            max: check.marks,
            message: String::new(),
            is_missing: false,
            is_hidden: check.hidden,
            is_unsound: false,
            is_unsupported: false,
            answered_in: None,
            absent_method: None,
            failure: None,
            points: Vec::new(),
        }
    }

    pub fn passed(mut self, note: Option<String>) -> Self {
        self.score = self.max;
        self.with(Status::Passed, &note.unwrap_or_default())
    }

    pub fn failed(self, failure: Failure) -> Self {
        let mut report = self.with(Status::Failed, &failure.explanation.summary);
        report.failure = Some(failure);
        report
    }

    pub fn for_review(mut self, score: Marks, message: &str) -> Self {
        self.score = score;
        self.with(Status::Review, message)
    }

    /// It passed, or it ran and awaits review.
    pub fn is_success(&self) -> bool {
        self.status.is_success() && !self.is_unsupported
    }

    pub fn unsupported(self, why: &str) -> Self {
        Self { is_unsupported: true, ..self.for_review(Marks::ZERO, why) }
    }

    pub fn not_run(self, why: impl AsRef<str>) -> Self {
        self.with(Status::NotRun, why.as_ref())
    }

    pub fn missing(self, what: impl AsRef<str>) -> Self {
        Self { is_missing: true, ..self.not_run(what) }
    }

    /// Whether the student has had a go at it.
    pub fn is_attempted(&self) -> bool {
        !self.is_missing && self.status != Status::NotRun
    }

    /// True if the answer earned the point whose wording is `says`.
    pub fn has_point(&self, says: &str) -> bool {
        self.points
            .iter()
            .any(|own| matches!(own, PointReport::Earned { point, .. } if point == says))
    }

    /// Adds `advice` as the first hint, or to the message if there is no failure.
    pub fn advise(&mut self, advice: &str) {
        match &mut self.failure {
            Some(failure) => failure.explanation.hints.insert(0, advice.to_owned()),
            None => self.message += &format!(" {}", harmless(advice)),
        }
    }

    pub fn error(self, cause: &str) -> Self {
        self.with(Status::Error, cause)
    }

    pub(super) fn has_same_cause(&self, other: &Self) -> bool {
        let (Some(first), Some(second)) = (&self.failure, &other.failure) else {
            let is_remark =
                self.status == Status::Review && self.points.is_empty() && !self.message.is_empty();
            return (self.status == Status::NotRun || is_remark)
                && other.status == self.status
                && self.message == other.message;
        };
        let (first, second) = (&first.explanation, &second.explanation);
        match first.mistake {
            Some(_) => first.mistake == second.mistake && first.method == second.method,
            None => first.summary == second.summary && first.actual == second.actual,
        }
    }

    fn with(self, status: Status, message: &str) -> Self {
        let message = harmless(message);
        Self { status, message, ..self }
    }
}

impl Failure {
    /// Whether the code panicked or threw an exception.
    pub fn is_a_crash(&self) -> bool {
        self.transcript.last().is_some_and(Exchange::is_a_crash)
    }

    /// What the code printed in the call that went wrong.
    pub fn printed(&self) -> &str {
        self.transcript.last().map_or("", |exchange| &exchange.printed)
    }
}

impl From<Explanation> for Failure {
    /// A failure that no particular input causes.
    fn from(explanation: Explanation) -> Self {
        Self {
            explanation,
            input: Text::default(),
            replay: None,
            repeatable: true,
            moves: Vec::new(),
            transcript: Transcript::new(),
        }
    }
}

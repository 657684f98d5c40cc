//! What a person has said about a student's marks. It is kept apart from them, and never rewritten.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::exercise::Marks;

#[derive(Clone, Serialize, Deserialize)]
pub struct Decision {
    pub at: Timestamp,
    /// Who decided. Format 1 did not say.
    #[serde(default)]
    pub by: String,
    pub target: Target,
    pub verdict: Verdict,
    /// The student's feedback shows it.
    pub comment: String,
    /// What it was out of, and the hash of what was judged. If either changes, it needs a new look.
    pub max: Marks,
    pub basis: String,
    /// The grader's own mark at the time. A change of that needs a new look too.
    #[serde(default)]
    pub automatic: Option<Marks>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Check(String),
    Part(String),
    /// What lateness costs.
    Penalty,
    /// What is taken off by hand, on top of that.
    Deduction,
    /// That work which Moodle has as a draft counts.
    Draft,
    /// The final mark, from which nothing is deducted.
    Total,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accepted(Marks),
    Set(Marks),
    /// Back to the automatic mark.
    Automatic,
    /// The mark stays as it is.
    Comment,
}

impl Target {
    /// Whether it is about all the work, and not a part or a check.
    pub fn is_overall(&self) -> bool {
        !matches!(self, Self::Check(_) | Self::Part(_))
    }
}

impl Decision {
    pub fn mark(&self) -> Option<Marks> {
        match self.verdict {
            Verdict::Accepted(mark) | Verdict::Set(mark) => Some(mark),
            Verdict::Automatic | Verdict::Comment => None,
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, max, comment, .. } = self;
        match self.verdict {
            Verdict::Accepted(mark) => write!(f, "{target} accepted at {mark}/{max}")?,
            Verdict::Set(mark) => write!(f, "{target} set to {mark}/{max}")?,
            Verdict::Automatic => write!(f, "{target} made automatic again")?,
            Verdict::Comment => write!(f, "comment on {target}")?,
        }
        if comment.is_empty() { Ok(()) } else { write!(f, ": {comment}") }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Check(id) | Self::Part(id) => id,
            Self::Penalty => "penalty",
            Self::Deduction => "deduction",
            Self::Draft => "draft",
            Self::Total => "total",
        })
    }
}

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
    /// Shown in the student's feedback.
    pub comment: String,
    /// The target's maximum, and (`basis`) the hash of the work judged. If either changes, the
    /// decision must be reviewed again.
    pub max: Marks,
    pub basis: String,
    /// The automatic mark at the time. If that changes, the decision must be reviewed again too.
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
    /// Marks taken off by hand, on top of the late penalty.
    Deduction,
    /// The decision to count work that Moodle lists as an unsubmitted draft.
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

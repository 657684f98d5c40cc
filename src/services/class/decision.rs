//! What a person has said about a student's marks. It is kept apart from them, and never rewritten.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::scheme::Scheme;
use crate::base::text::words;
use crate::model::exercise::Marks;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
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
    /// The ids of the rubric's items, for [`Verdict::Ticked`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// The line that a comment is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
    /// Whether it came back in a share and disagreed with the gradebook. It then does not count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disputed: bool,
    /// Whether one of `items` is no longer in the rubric.
    #[serde(skip)]
    pub lacks_item: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// It is empty for a written answer, whose lines are counted from its own start.
    pub file: String,
    pub number: usize,
    /// What the line held, so that the comment still makes sense if the work changes.
    pub text: String,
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
    /// Marks added by hand, which may take the total above the maximum.
    Bonus,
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
    /// The mark that the ticked items give. It follows the rubric when that changes.
    Ticked(Marks),
    /// Back to the automatic mark, or to no mark.
    Automatic,
    /// The mark stays as it is.
    Comment,
    /// Takes back the earlier comment that has the same words and line.
    Withdrawn,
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
            Verdict::Accepted(mark) | Verdict::Set(mark) | Verdict::Ticked(mark) => Some(mark),
            Verdict::Automatic | Verdict::Comment | Verdict::Withdrawn => None,
        }
    }

    /// Whether it gives a mark or takes one back, and is not just about a comment.
    pub fn is_on_the_mark(&self) -> bool {
        !matches!(self.verdict, Verdict::Comment | Verdict::Withdrawn)
    }

    pub fn is_ticked(&self) -> bool {
        matches!(self.verdict, Verdict::Ticked(_))
    }

    /// Works out the mark of ticked items afresh. If an item has gone, the mark stays as it was.
    pub fn follow(&mut self, scheme: &Scheme) {
        let (Verdict::Ticked(_), Target::Check(id)) = (self.verdict, &self.target) else { return };
        let mark =
            scheme.check(id).and_then(|own| own.rubric.as_ref()?.mark(&self.items, own.marks));
        self.verdict = mark.map_or(self.verdict, Verdict::Ticked);
        self.lacks_item = mark.is_none();
    }

    /// With who made it.
    pub fn signed(&self) -> String {
        let disputed = if self.is_disputed { ", in conflict, so not counted" } else { "" };
        match &*self.by {
            "" => self.to_string(),
            marker => format!("{self} (by {marker}{disputed})"),
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.file {
            "" => write!(f, "line {} of the answer", self.number),
            file => write!(f, "{file}, line {}", self.number),
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, max, comment, .. } = self;
        match self.verdict {
            Verdict::Accepted(mark) => write!(f, "{target} accepted at {mark}/{max}")?,
            Verdict::Set(mark) if *target == Target::Bonus => write!(f, "bonus set to {mark}")?,
            Verdict::Ticked(mark) if self.items.is_empty() => {
                write!(f, "{target} marked {mark}/{max}, with no item")?;
            }
            Verdict::Ticked(mark) => {
                write!(f, "{target} marked {mark}/{max}, for {}", words::list(&self.items, "and"))?;
            }
            Verdict::Set(mark) => write!(f, "{target} set to {mark}/{max}")?,
            Verdict::Automatic => write!(f, "{target} made automatic again")?,
            Verdict::Comment => write!(f, "comment on {target}")?,
            Verdict::Withdrawn => write!(f, "comment on {target} taken back")?,
        }
        if let Some(line) = &self.line {
            write!(f, " ({line})")?;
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
            Self::Bonus => "bonus",
            Self::Draft => "draft",
            Self::Total => "total",
        })
    }
}

//! Which lines of a student's code hold the mistake, and how sure that is.

use serde::{Deserialize, Serialize};

use super::trace::Line;
use crate::base::files::Files;

pub const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Why {
    pub format: u32,
    /// The likeliest first.
    pub suspects: Vec<Suspect>,
    /// Each file that a proven change alters, whole. It is taken out unless `reveal` allows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended: Option<Files>,
    /// The check that fails, if one does.
    pub check: Option<String>,
    /// The failing checks that pass once the lines with a `look_at` are changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mends: Vec<String>,
    /// What is wrong, where that is something that no change to a line is looked for in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub files: Files,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Suspect {
    #[serde(flatten)]
    pub place: Line,
    /// Whether changing just such lines made every public check pass.
    #[serde(rename = "proven")]
    pub is_proven: bool,
    /// What sort of change was made to it, if one was. A mere suspicion has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub look_at: Vec<String>,
}

impl Why {
    pub fn nothing_fails() -> Self {
        Self { format: FORMAT, ..Self::default() }
    }

    pub fn is_proven(&self) -> bool {
        self.suspects.iter().any(|suspect| suspect.is_proven)
    }

    /// The suspects that a confirmed change was made to.
    pub fn changed(&self) -> impl Iterator<Item = &Suspect> {
        self.suspects.iter().filter(|suspect| !suspect.look_at.is_empty())
    }
}

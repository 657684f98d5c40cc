//! The calls made to a program and what came of each.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Halt;

pub type Transcript = Vec<Exchange>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub call: String,
    pub input: Box<RawValue>,
    pub outcome: Outcome,
    /// The start of what the program printed during the call.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub printed: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Value(Box<RawValue>),
    Halt(Halt),
}

impl Exchange {
    pub fn is_a_crash(&self) -> bool {
        matches!(self.outcome, Outcome::Halt(Halt::Panicked { .. }))
    }
}

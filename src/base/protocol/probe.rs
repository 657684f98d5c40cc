//! Asking a driver to watch a student's code, or to run a variant of it, and what it then reports.

use serde::{Deserialize, Serialize};

use crate::base::files::Files;

/// What starts a line that holds an [`Event`]. Such lines come before the reply to a call.
pub const EVENT_MARK: char = '\u{1e}';
/// What a driver says of code that it has stopped for a probe's `millis` or `is_endless`.
pub const OUT_OF_TIME: &str = "it ran for too long";

/// The request `probe`, which has no reply. It holds for every later call. Marking never sends one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Probe {
    pub record: Record,
    /// The files to watch. An event names one by its index.
    pub files: Vec<String>,
    /// For a program that was built with variants: the one to run. 0 is the code as it is.
    pub variant: usize,
    /// For a driver that compiles code itself: files to run in place of those that it loaded.
    pub edited: Files,
    /// Each call is stopped after this long, and the process goes on. 0 is no limit.
    pub millis: u64,
    pub most_steps: usize,
    /// After `most_steps`, run on for a while, report the lines that are then being run, and stop.
    pub is_endless: bool,
    /// Show the student's own types without calling their `__repr__`, `toString` or `Debug`.
    pub avoids_their_code: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    #[default]
    Nothing,
    /// Each line once, when it is first reached.
    Coverage,
    /// Every event, with the variables.
    Steps,
}

#[derive(Deserialize)]
pub struct Event {
    pub kind: EventKind,
    #[serde(default)]
    pub file: usize,
    #[serde(default)]
    pub line: usize,
    #[serde(default)]
    pub function: String,
    #[serde(default)]
    pub variables: Vec<(String, String)>,
    /// What was returned, raised or printed.
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    Call,
    /// A line is about to run.
    Line,
    Return,
    /// A generator hands on a value.
    Yield,
    /// An exception or a panic leaves the function.
    Raise,
    /// The function has ended, in whatever way.
    Leave,
    Print,
    /// A line that endless code was still running long after its last recorded step.
    Repeat,
}

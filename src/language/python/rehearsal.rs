//! Trying a submission once, to find its syntax errors and the top-level code that must not run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::interpreter::Interpreter;
use crate::error::{Error, Result};
use crate::sandbox::{Ending, Limits, Process};
use crate::text::words;

/// After this many statements have had to be ended by force, only definitions are run.
const MOST_FORCED: usize = 2;
const MOST_LINES_NAMED: usize = 5;

/// The file and line of a top-level statement that was stopped, and what it does.
type Stopped = (String, usize, String);

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Reply {
    Value(Findings),
}

/// What the driver found.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub program: Value,
    pub errors: Vec<SyntaxError>,
    stopped: Vec<Stopped>,
    absent: Vec<String>,
    prints: bool,
    pub rivals: Option<(String, String)>,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SyntaxError {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// The driver stops most top-level code itself. What it cannot stop is left out of the next try.
pub fn rehearse(interpreter: &Interpreter, mut request: Value, limits: Limits) -> Result<Findings> {
    let mut forced: Vec<Stopped> = Vec::new();
    loop {
        request["skipped"] = forced.iter().map(|(file, line, _)| json!([file, line])).collect();
        request["only_definitions"] = (forced.len() >= MOST_FORCED).into();
        let mut process = start(interpreter, limits)?;
        let why = match process.exchange(&json!(["prepare", request]).to_string()) {
            Ok(reply) => match serde_json::from_slice(&reply) {
                Ok(Reply::Value(mut findings)) => {
                    let is_new = |(file, line, _): &Stopped| {
                        forced.iter().all(|old| (&old.0, old.1) != (file, *line))
                    };
                    findings.stopped.retain(is_new);
                    findings.stopped.splice(0..0, forced);
                    return Ok(findings);
                }
                Err(_) => "does not end",
            },
            Err(Ending::Interrupted) => return Err(Error::Interrupted),
            Err(Ending::Starved) => return Err(broken(&"the machine is too busy")),
            Err(Ending::Exited(_) | Ending::Signalled(_)) => "ends the program",
            Err(_) => "does not end",
        };
        let culprit = last_begun(&process.take_printed(0).unwrap_or_default(), why);
        let culprit = culprit.filter(|new| !forced.contains(new) && forced.len() < 3 * MOST_FORCED);
        forced.push(culprit.ok_or(Error::input(
            "the code cannot be loaded within the limits. Take out what it does at the top level.",
        ))?);
    }
}

fn start(interpreter: &Interpreter, limits: Limits) -> Result<Process> {
    let mut process = interpreter.runtime().start(limits).map_err(|cause| broken(&cause))?;
    match process.greet(r#"["reset",{}]"#) {
        Ok(_) => Ok(process),
        Err(Ending::Interrupted) => Err(Error::Interrupted),
        Err(ending) => Err(broken(&process.last_words(ending))),
    }
}

/// The driver prints a line as it begins each statement.
fn last_begun(printed: &str, why: &str) -> Option<Stopped> {
    let last = printed.lines().rev().find_map(|line| line.strip_prefix("running "))?;
    let (line, file) = last.split_once(' ')?;
    Some((file.to_owned(), line.parse().ok()?, why.to_owned()))
}

fn broken(cause: &dyn std::fmt::Display) -> Error {
    Error::Machine(format!("Python failed on this machine ({cause}). Check that `python3` works."))
}

impl Findings {
    /// The top-level code of a program is run in earnest, so nothing of it is left out.
    pub fn as_notes(&self, is_program: bool) -> Vec<String> {
        let mut notes = self.notes.clone();
        let absent = self.absent.iter().map(|module| format!("`{module}`"));
        if !self.absent.is_empty() {
            notes.push(format!(
                "{} cannot be imported here, so a dummy stood in.",
                words::list(absent, "and")
            ));
        }
        if is_program {
            return notes;
        }
        // What fails for want of an earlier statement is no news.
        let mut files = BTreeSet::new();
        let stopped = self
            .stopped
            .iter()
            .filter(|(file, _, why)| files.insert(file) || !why.starts_with("raises NameError"));
        notes.extend(stopped.take(MOST_LINES_NAMED).map(|(file, line, why)| {
            format!("The top-level code at {file}:{line} {why}, so it was left out.")
        }));
        if self.prints {
            notes.push("What the top-level code prints was ignored.".into());
        }
        notes
    }
}

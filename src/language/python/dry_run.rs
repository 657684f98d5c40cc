//! Trying a submission once, to find its syntax errors and the top-level code that must not run.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::interpreter::Interpreter;
use crate::base::error::{Error, Result};
use crate::base::sandbox::{DataFiles, Limits, Process, Termination};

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
    pub errors: Vec<LoadError>,
    stopped: Vec<Stopped>,
    pub respelt: BTreeMap<String, (String, String)>,
    pub rivals: Option<(String, String)>,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct LoadError {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub needs: Option<String>,
}

/// The first try imports each file whole. If that has to be ended by force, later tries go a statement
/// at a time, and leave out those that had to be ended. If the code needed no repair, the process
/// that tried it is returned too, and can go on to answer calls.
pub fn dry_run(
    interpreter: &Interpreter,
    mut request: Value,
    data: &DataFiles,
    limits: Limits,
) -> Result<(Findings, Option<Process>)> {
    let mut forced: Vec<Stopped> = Vec::new();
    request["stepwise"] = false.into();
    loop {
        request["skipped"] = forced.iter().map(|(file, line, _)| json!([file, line])).collect();
        request["only_definitions"] = (forced.len() >= MOST_FORCED).into();
        let mut process = start(interpreter, &request, data, limits)?;
        let why = match process.exchange(r#"["try",{}]"#) {
            Ok(reply) => match serde_json::from_slice(&reply) {
                Ok(Reply::Value(mut findings)) => {
                    let is_new = |(file, line, _): &Stopped| {
                        forced.iter().all(|old| (&old.0, old.1) != (file, *line))
                    };
                    findings.stopped.retain(is_new);
                    findings.stopped.splice(0..0, forced);
                    let is_plain = findings.stopped.is_empty() && findings.errors.is_empty();
                    return Ok((findings, is_plain.then_some(process)));
                }
                Err(_) => "does not end",
            },
            Err(Termination::Interrupted) => return Err(Error::Interrupted),
            Err(Termination::Starved) => return Err(broken(&"the machine is too busy")),
            Err(Termination::Exited(_) | Termination::Signalled(_)) => "ends the program",
            Err(_) => "does not end",
        };
        let culprit = last_begun(&process.take_printed(0).unwrap_or_default(), why);
        if std::mem::replace(&mut request["stepwise"], true.into()) == false && culprit.is_none() {
            continue;
        }
        let culprit = culprit.filter(|new| !forced.contains(new) && forced.len() < 3 * MOST_FORCED);
        forced.push(culprit.ok_or(Error::Submission(
            "the code cannot be loaded within the limits. Take out what it does at the top level.".into(),
        ))?);
    }
}

fn start(
    interpreter: &Interpreter,
    request: &Value,
    data: &DataFiles,
    limits: Limits,
) -> Result<Process> {
    let mut process = interpreter.runtime().start(limits).map_err(|cause| broken(&cause))?;
    process.add_files(data).map_err(|cause| broken(&cause))?;
    match process.greet(&json!(["prepare", request]).to_string()) {
        Ok(_) => Ok(process),
        Err(Termination::Interrupted) => Err(Error::Interrupted),
        Err(termination) => Err(broken(&process.last_words(termination))),
    }
}

/// The driver prints a line as it begins each statement, and another if it gives up on it.
fn last_begun(printed: &str, why: &str) -> Option<Stopped> {
    let last = printed.lines().rev().find_map(|line| line.strip_prefix("running "))?;
    let (line, file) = last.split_once(' ')?;
    let why = printed.lines().rev().find_map(|line| line.strip_prefix("stopped ")).unwrap_or(why);
    Some((file.to_owned(), line.parse().ok()?, why.to_owned()))
}

fn broken(cause: &dyn std::fmt::Display) -> Error {
    Error::Machine(format!("Python failed on this machine ({cause}). Check that `python3` works."))
}

impl Findings {
    /// With `is_a_program`, asking for input is what the code is meant to do, and is not noted.
    pub fn as_notes(&self, is_a_program: bool) -> Vec<String> {
        let mut notes = self.notes.clone();
        // Skip a `NameError` that probably follows from an earlier stopped statement in its file.
        let mut files = BTreeSet::new();
        let stopped = self
            .stopped
            .iter()
            .filter(|(file, _, why)| files.insert(file) || !why.starts_with("raises NameError"));
        let stopped = stopped.filter(|(_, _, why)| !is_a_program || why != "asks for input");
        notes.extend(stopped.take(MOST_LINES_NAMED).map(|(file, line, why)| {
            format!("The top-level code at {file}:{line} {why}, so it was left out.")
        }));
        notes
    }
}

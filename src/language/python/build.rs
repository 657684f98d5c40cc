//! Trying a submission once, to find its syntax errors and the top-level code that must not run.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ID;
use super::interpreter::{ENVIRONMENT, Interpreter};
use crate::error::{Error, Result};
use crate::exercise::{Exercise, Wording};
use crate::files::{self, Files};
use crate::language::cache::{self, Shelf};
use crate::language::{Diagnostic, Launch, Program, bare_command};
use crate::sandbox::{Ending, Limits, Process};
use crate::text::words;

const PROGRAM: &str = "program.json";
const FINDINGS: &str = "findings.json";
/// After this many statements have had to be ended by force, only definitions are run.
const MOST_FORCED: usize = 2;
const MOST_LINES_NAMED: usize = 5;

/// The files that are run.
pub struct Selection {
    pub own: Files,
    /// The starter's files that have nothing to fill in, where they are untouched or missing.
    supplied: Files,
    notes: Vec<String>,
}

/// What the driver found.
#[derive(Default, Serialize, Deserialize)]
struct Findings {
    #[serde(default, skip_serializing)]
    program: Value,
    errors: Vec<SyntaxError>,
    /// The file and line of each top-level statement that was stopped, and what it does.
    stopped: Vec<(String, usize, String)>,
    absent: Vec<String>,
    prints: bool,
    rivals: Option<(String, String)>,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SyntaxError {
    file: String,
    line: usize,
    column: usize,
    message: String,
}

impl Selection {
    pub fn new(exercise: &Exercise, submitted: &Files) -> Self {
        let code =
            |files: &Files| -> Files { files.iter().filter(|(path, _)| is_code(path)).collect() };
        let (stub, submitted) = (code(&exercise.files.under("python/stub")), code(submitted));
        let is_starter = |text: &str| stub.iter().any(|(_, own)| own.trim() == text.trim());
        let is_task = |text: &str| text.contains("NotImplementedError");
        let mut own: Files = submitted.iter().filter(|(_, text)| !is_starter(text)).collect();
        let untouched = submitted.iter().filter(|(_, text)| is_starter(text) && is_task(text));
        let mut notes = Vec::new();
        for (path, text) in untouched {
            match own != Files::default() {
                true => {
                    notes.push(format!("{path} was not marked: it is a spare copy of the starter."))
                }
                false => own.insert(path, text),
            }
        }
        let is_replaced = |name: &str| own.paths().any(|path| files::name_of(path) == name);
        let supplied = stub.iter().filter(|(path, text)| !is_task(text) && !is_replaced(path));
        Self { supplied: supplied.collect(), own, notes }
    }
}

pub fn build(exercise: &Exercise, submitted: &Files) -> Result<Program> {
    let interpreter = Interpreter::for_exercise(exercise)?;
    let Selection { own, supplied, notes } = Selection::new(exercise, submitted);
    let wording = Wording::new(&exercise.manifest, ID);
    let files: serde_json::Map<_, _> =
        supplied.iter().chain(own.iter()).map(|(path, text)| (path.into(), text.into())).collect();
    let request = json!({"files": files, "names": wording.names});
    let limits = Limits::from(exercise.manifest.limits);

    let shelf = Shelf::open("python-programs")?;
    let unusable = |cause| shelf.unusable(&cause);
    let key = cache::key([
        &*interpreter.folder.to_string_lossy(),
        &request.to_string(),
        &format!("{limits:?}"),
    ]);
    let is_whole = |entry: &Path| [PROGRAM, FINDINGS].iter().all(|name| entry.join(name).is_file());
    let entry = shelf.entry(&key, is_whole, |draft| {
        let findings = rehearse(&interpreter, request, limits)?;
        fs::write(draft.join(PROGRAM), findings.program.to_string()).map_err(unusable)?;
        fs::write(draft.join(FINDINGS), json!(findings).to_string()).map_err(unusable)
    })?;
    let findings =
        fs::read(entry.join(FINDINGS)).and_then(|json| Ok(serde_json::from_slice(&json)?));
    let findings: Findings = findings.map_err(unusable)?;
    if let Some((one, other)) = &findings.rivals {
        return Err(Error::rivals(one, other));
    }

    let mut arguments = interpreter.arguments();
    arguments.push(entry.join(PROGRAM).display().to_string());
    let errors = findings.errors.iter().map(|error| {
        let text = own.get(&error.file).unwrap_or_default();
        Diagnostic::at(&error.file, text, (error.line, error.column), &error.message)
    });
    Ok(Program {
        launch: Launch::Command { path: interpreter.python, arguments, environment: ENVIRONMENT },
        diagnostics: errors.collect(),
        notes: [notes, findings.as_notes()].concat(),
        wording,
        can_reset: true,
        own_files: own,
    })
}

/// The driver stops most top-level code itself. What it cannot stop is left out of the next try.
fn rehearse(interpreter: &Interpreter, mut request: Value, limits: Limits) -> Result<Findings> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::Machine(format!(
            "Python failed on this machine ({cause}). Check that `python3` works."
        ))
    };
    let mut forced: Vec<(String, usize, String)> = Vec::new();
    loop {
        request["skipped"] = forced.iter().map(|(file, line, _)| json!([file, line])).collect();
        request["only_definitions"] = (forced.len() >= MOST_FORCED).into();
        let scratch = tempfile::tempdir().map_err(|cause| broken(&cause))?;
        let mut python = bare_command(&interpreter.python);
        python
            .args(interpreter.arguments())
            .envs(ENVIRONMENT.iter().copied())
            .current_dir(&scratch);
        let mut process = Process::start(python, limits).map_err(|cause| broken(&cause))?;
        let reply = process.exchange(&json!(["prepare", request]).to_string());
        let printed = process.take_printed().unwrap_or_default();
        let why = match reply.map(|reply| serde_json::from_slice::<Value>(&reply)) {
            Ok(reply) => match reply.and_then(|reply| Findings::deserialize(&reply["value"])) {
                Ok(mut findings) => {
                    findings.stopped.retain(|(file, line, _)| {
                        forced.iter().all(|(f, l, _)| (f, l) != (file, line))
                    });
                    findings.stopped.splice(0..0, forced);
                    return Ok(findings);
                }
                Err(_) => "disturbs the grader",
            },
            Err(Ending::Interrupted) => return Err(Error::Interrupted),
            Err(Ending::Starved) => return Err(broken(&"the machine is too busy")),
            Err(Ending::Exited(_) | Ending::Signalled(_)) => "ends the program",
            Err(_) => "does not end",
        };
        let last =
            printed.lines().rev().find_map(|line| line.strip_prefix("running ")?.split_once(' '));
        let last = last
            .and_then(|(line, file)| Some((file.to_owned(), line.parse().ok()?, why.to_owned())));
        match last.filter(|last| !forced.contains(last) && forced.len() < 3 * MOST_FORCED) {
            Some(last) => forced.push(last),
            None if printed.contains("running ") || why == "does not end" => {
                return Err(Error::input(
                    "the code cannot be loaded within the limits. Hand in less of it.",
                ));
            }
            None => return Err(broken(&printed.lines().last().unwrap_or("it stopped"))),
        }
    }
}

impl Findings {
    fn as_notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        let absent = self.absent.iter().map(|module| format!("`{module}`"));
        if !self.absent.is_empty() {
            notes.push(format!(
                "{} cannot be imported here, so a dummy stood in.",
                words::list(absent, "and")
            ));
        }
        // What fails for want of an earlier statement is no news.
        let mut seen = BTreeSet::new();
        let stopped = self.stopped.iter().filter(|(file, _, why)| {
            seen.insert((file, why.split(' ').next())) || !why.starts_with("raises NameError")
        });
        notes.extend(stopped.take(MOST_LINES_NAMED).map(|(file, line, why)| {
            format!("The top-level code at {file}:{line} {why}, so it was left out.")
        }));
        if self.prints {
            notes.push("What the top-level code prints was ignored.".into());
        }
        notes
    }
}

fn is_code(path: &str) -> bool {
    let name = files::name_of(path);
    name.ends_with(".py")
        && !name.starts_with("test_")
        && !["sitecustomize.py", "usercustomize.py", "setup.py", "conftest.py"].contains(&name)
}

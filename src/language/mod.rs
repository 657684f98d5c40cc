//! Turning sources into a program that answers calls.

mod cache;
mod outline;
pub mod rust;

use std::path::PathBuf;
use std::process::Command;

use serde::{Deserialize, Serialize};

pub use outline::Outline;

use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::files::Files;
use crate::submission::Sources;

/// The hidden subcommand under which the grader itself serves a linked reference solution.
pub const SERVE_REFERENCE: &str = "serve-reference";

const ALL: [&dyn Language; 1] = [&rust::Rust];

pub trait Language: Sync {
    /// The name of its folder in an exercise, and in `--lang` and reports.
    fn id(&self) -> &'static str;

    fn name(&self) -> &'static str;

    /// Whether `path` names a source file in this language.
    fn owns(&self, path: &str) -> bool;

    /// The files of a new workspace.
    fn starter(&self, exercise: &Exercise) -> Result<Files>;

    /// Code that does not compile is no `Error`: it gives a program whose calls say so.
    fn build(&self, exercise: &Exercise, sources: &Sources, profile: Profile) -> Result<Program>;

    fn outline(&self, exercise: &Exercise, sources: &Sources) -> Result<Outline>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Quick to build, for marking.
    Quick,
    /// Quick to run, for racing.
    Optimised,
}

pub fn offered_by(exercise: &Exercise) -> Vec<&'static dyn Language> {
    let has_stub = |language: &&dyn Language| {
        let stub = format!("{}/stub/", language.id());
        exercise.files.paths().any(|path| path.starts_with(&stub))
    };
    ALL.into_iter().filter(has_stub).collect()
}

/// The name that people use for the language with this id.
pub fn name_of(id: &str) -> Option<&'static str> {
    let language = ALL.into_iter().find(|language| language.id() == id)?;
    Some(language.name())
}

/// Something that can be started and called: a student's code or the reference alike.
#[derive(Clone)]
pub struct Program {
    pub launch: Launch,
    /// The compiler's errors. A broken function has a trap in its place that names one of them.
    pub diagnostics: Vec<Diagnostic>,
    /// What was adjusted in order to build it.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub enum Launch {
    Command {
        path: PathBuf,
        arguments: Vec<String>,
    },
    /// The code does not compile; the first diagnostic says why.
    NotBuilt,
    /// This machine cannot build it.
    Unavailable(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// As the submission names it. An error that is in no file of the student's has none.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    /// The compiler's own full text.
    pub rendered: String,
}

impl Program {
    pub fn new(launch: Launch) -> Self {
        Self { launch, diagnostics: Vec::new(), notes: Vec::new() }
    }

    /// The reference solution that is linked into the grader, which needs no compiler.
    pub fn reference(exercise: &Exercise) -> Result<Self> {
        let path = std::env::current_exe().map_err(|cause| {
            Error::Machine(format!("the grader cannot find itself ({cause}). Install it again."))
        })?;
        let arguments = vec![SERVE_REFERENCE.into(), exercise.module.name.into()];
        Ok(Self::new(Launch::Command { path, arguments }))
    }
}

impl Diagnostic {
    /// "src/lib.rs:12: mismatched types".
    pub fn headline(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.message),
            _ => self.message.clone(),
        }
    }
}

/// A command that inherits only the variables that the system needs to run anything.
pub fn bare_command(program: &std::path::Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear();
    if let Some(root) = std::env::var_os("SystemRoot") {
        command.env("SystemRoot", root);
    }
    command
}

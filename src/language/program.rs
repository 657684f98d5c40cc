//! What a language builds.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::{CacheFolder, Language, bare_command};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::base::sandbox::{Access, DataFiles, Limits, Process, Termination};
use crate::model::exercise::Wording;
use crate::model::report::Diagnostic;

/// The hidden subcommand under which the grader runs a language that is built into it.
pub const SERVE_LANGUAGE: &str = "serve-language";

/// Something that can be started and called: a student's code or the reference alike.
#[derive(Clone)]
pub struct Program {
    pub launch: Launch,
    /// The compiler's errors. A broken function has a trap in its place that names one of them.
    pub diagnostics: Vec<Diagnostic>,
    /// Which files were chosen, and how they were read.
    pub notes: Vec<String>,
    /// What was changed so that the code could run. None of it holds unless the code does run.
    pub repair_notes: Vec<String>,
    pub wording: Wording,
    /// Whether its driver answers `reset`, by forgetting all that the student's code has done.
    pub can_reset: bool,
    /// Whether it is a module's reference solution, served by the grader itself.
    pub is_linked: bool,
    /// The files that the student wrote, whose lines an exception's trace shows.
    pub own_files: Files,
    pub data: DataFiles,
    /// The folder that it works in, if not a temporary one of its own.
    pub folder: Option<PathBuf>,
    /// For each method that was found only under another spelling: that spelling, and the right one.
    pub respelt: BTreeMap<String, (String, String)>,
    /// For code that was taken out of another file, with its line numbers kept: that file's path.
    pub taken_from: Option<String>,
    /// For a game: by its part's id, each answer under a heading that stands in for unwritten code.
    pub answers: Vec<(String, Program)>,
    /// Makes a build that can report its current line, if the usual build cannot.
    pub debug_build: Option<Arc<DebugBuild>>,
    pub spare: SpareProcess,
}

/// An idle process that holds a program's code. Resetting it is far quicker than starting another.
#[derive(Default)]
pub struct SpareProcess(Mutex<Option<Process>>);

impl SpareProcess {
    pub fn put(&self, process: Process) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(process);
    }

    pub fn take(&self, limits: Limits) -> Option<Process> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take_if(|own| own.limits() == limits)
    }
}

/// A copy of a program may be given other files or arguments, so it starts with no process.
impl Clone for SpareProcess {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The executable lasts as long as the cache folder that comes with it.
pub type DebugBuild = dyn Fn() -> Option<(Executable, CacheFolder)> + Send + Sync;

#[derive(Clone, Default, PartialEq)]
pub struct Executable {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    pub environment: &'static [(&'static str, &'static str)],
    /// The files and folders that it needs, beyond the system's libraries.
    pub reads: Vec<PathBuf>,
}

#[derive(Clone)]
pub enum Launch {
    /// The code is in the executable.
    Native(Executable),
    /// The executable is the same for all code. Its first request is `load`, which holds the code.
    Hosted { runtime: Executable, load: Arc<String> },
    /// Each request runs in a process of its own, which knows nothing of the protocol.
    PerRequest(Arc<dyn Responder>),
    /// The code does not compile; the first diagnostic says why.
    NotBuilt,
    /// No code to call: it stands for a reference solution that a game builds when it needs it.
    Absent,
    /// This machine cannot build it.
    Unavailable(String),
}

pub trait Responder: Send + Sync {
    /// The reply that a driver would give to `request`, and what the code printed. The events of a
    /// `probe` request are among what was printed.
    fn respond(
        &self,
        request: &str,
        probe: Option<&str>,
        limits: Limits,
        data: &DataFiles,
    ) -> io::Result<Response>;
}

pub type Response = (Result<Value, Termination>, String);

impl Executable {
    /// The grader itself, run with a hidden subcommand.
    pub fn grader(arguments: [&str; 2]) -> Result<Self> {
        let path = std::env::current_exe().map_err(|cause| {
            Error::Machine(format!("the grader cannot find itself ({cause}). Install it again."))
        })?;
        Ok(Self { path, arguments: arguments.map(str::to_owned).into(), ..Self::default() })
    }

    /// The runtime of a language that is built into the grader.
    pub fn built_in(language: &dyn Language) -> Result<Self> {
        Self::grader([SERVE_LANGUAGE, language.id()])
    }

    pub fn start(&self, limits: Limits) -> io::Result<Process> {
        self.start_in(None, limits)
    }

    /// With no `folder` to work in, it gets a temporary one.
    pub fn start_in(&self, folder: Option<PathBuf>, limits: Limits) -> io::Result<Process> {
        let mut command = bare_command(&self.path);
        command.args(&self.arguments).envs(self.environment.iter().copied());
        Process::start(
            command,
            &Access { reads: self.reads.clone(), folder, may_fork: false },
            limits,
        )
    }
}

impl Launch {
    pub fn hosted(runtime: Executable, code: &Value) -> Self {
        let load = serde_json::to_string(&("load", code)).expect("code is plain data");
        Self::Hosted { runtime, load: Arc::new(load) }
    }
}

impl Program {
    pub fn new(launch: Launch) -> Self {
        Self {
            launch,
            diagnostics: Vec::new(),
            notes: Vec::new(),
            repair_notes: Vec::new(),
            wording: Wording::default(),
            can_reset: false,
            is_linked: false,
            own_files: Files::default(),
            data: DataFiles::default(),
            folder: None,
            respelt: BTreeMap::new(),
            taken_from: None,
            answers: Vec::new(),
            debug_build: None,
            spare: SpareProcess::default(),
        }
    }

    /// The same program, to be run in `folder` with `args`. A driver also gets them in its call.
    pub fn with_command_line(&self, args: &[String], folder: &Path) -> Self {
        let mut program = Self { folder: Some(folder.to_owned()), ..self.clone() };
        if let Launch::Native(executable) = &mut program.launch {
            executable.arguments.extend_from_slice(args);
        }
        program
    }

    /// The diagnostics that are the student's to mend.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.diagnostics.iter().filter(|error| error.needs.is_none()).cloned().collect()
    }

    /// "Main.java:12".
    pub fn place(&self, path: &str, line: usize) -> String {
        format!("{}:{line}", self.taken_from.as_deref().unwrap_or(path))
    }

    /// The place and the text of that line, if it is the student's own.
    pub fn own_line(&self, file: &str, line: usize) -> Option<(String, &str)> {
        let by_name = || self.own_files.iter().find(|(path, _)| files::name_of(path) == file);
        let (path, text) = self.own_files.get(file).map(|text| (file, text)).or_else(by_name)?;
        Some((self.place(path, line), text.lines().nth(line.checked_sub(1)?)?.trim()))
    }
}

//! What a language builds.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Shelf, bare_command};
use crate::error::{Error, Result};
use crate::exercise::{Exercise, Wording};
use crate::files::{self, Files};
use crate::sandbox::{Access, DataFiles, Limits, Process};
use crate::text::words;

/// The hidden subcommand under which the grader itself serves a linked reference solution.
pub const SERVE_REFERENCE: &str = "serve-reference";

/// Something that can be started and called: a student's code or the reference alike.
#[derive(Clone)]
pub struct Program {
    pub launch: Launch,
    /// The compiler's errors. A broken function has a trap in its place that names one of them.
    pub diagnostics: Vec<Diagnostic>,
    /// What was adjusted in order to build it.
    pub notes: Vec<String>,
    pub wording: Wording,
    /// Whether its driver answers `reset`, by forgetting all that the student's code has done.
    pub can_reset: bool,
    /// The files that the student wrote, whose lines an exception's trace shows.
    pub own_files: Files,
    pub data: DataFiles,
    /// For each method that was found only under another spelling: that spelling, and the right one.
    pub respelt: BTreeMap<String, (String, String)>,
    /// Where the usual build cannot say which line it is at, makes one that can.
    pub debug_build: Option<Arc<DebugBuild>>,
}

/// The executable lasts as long as the shelf that comes with it.
pub type DebugBuild = dyn Fn() -> Option<(Executable, Shelf)> + Send + Sync;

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
    /// The code does not compile; the first diagnostic says why.
    NotBuilt,
    /// A game is on the reference, which the game itself builds when it needs it.
    Absent,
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
    /// The package or the newer version that it comes of lacking. The code itself may be right.
    #[serde(skip)]
    pub needs: Option<String>,
}

impl Executable {
    pub fn start(&self, limits: Limits) -> io::Result<Process> {
        let mut command = bare_command(&self.path);
        command.args(&self.arguments).envs(self.environment.iter().copied());
        Process::start(command, &Access { reads: self.reads.clone(), ..Access::default() }, limits)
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
            wording: Wording::default(),
            can_reset: false,
            own_files: Files::default(),
            data: DataFiles::default(),
            respelt: BTreeMap::new(),
            debug_build: None,
        }
    }

    /// The reference solution that is linked into the grader, which needs no compiler.
    pub fn reference(exercise: &Exercise) -> Result<Self> {
        if exercise.is_declared() {
            let wording = Wording::new(&exercise.manifest, super::chosen(exercise, None)?.id());
            return Ok(Self { wording, ..Self::new(Launch::Absent) });
        }
        let path = std::env::current_exe().map_err(|cause| {
            Error::Machine(format!("the grader cannot find itself ({cause}). Install it again."))
        })?;
        let arguments = vec![SERVE_REFERENCE.into(), exercise.module.name.into()];
        Ok(Self::new(Launch::Native(Executable { path, arguments, ..Executable::default() })))
    }

    pub fn is_linked(&self) -> bool {
        matches!(&self.launch, Launch::Native(own) if own.arguments.iter().any(|word| word == SERVE_REFERENCE))
    }

    /// The diagnostics that are the student's to mend.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.diagnostics.iter().filter(|error| error.needs.is_none()).cloned().collect()
    }

    /// "Main.java:12" and the text of that line, if it is the student's own.
    pub fn own_line(&self, file: &str, line: usize) -> Option<(String, &str)> {
        let by_name = || self.own_files.iter().find(|(path, _)| files::name_of(path) == file);
        let (path, text) = self.own_files.get(file).map(|text| (file, text)).or_else(by_name)?;
        Some((format!("{path}:{line}"), text.lines().nth(line.checked_sub(1)?)?.trim()))
    }
}

impl Diagnostic {
    /// An error at a line and a column of `text`, counted from 1 and from 0, with that line shown.
    pub fn at(file: &str, text: &str, (line, column): (usize, usize), message: &str) -> Self {
        let (headline, details) = message.split_once('\n').unwrap_or((message, ""));
        let code = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let skipped = code.chars().take_while(|c| c.is_whitespace()).count().min(column);
        let skipped = skipped.max(column.saturating_sub(100));
        let code: String = code.chars().skip(skipped).collect();
        let caret = " ".repeat((column - skipped).min(code.chars().count()));
        let rendered = format!(
            "{file}:{line}: {headline}\n    {}\n    {caret}^\n{details}",
            words::clipped(&code.replace('\t', " "), 160)
        );
        Self {
            file: Some(file.to_owned()),
            line: Some(line),
            message: words::clipped(headline.trim_start_matches("error: "), 300),
            rendered: words::clipped(rendered.trim_end(), 3_000),
            needs: None,
        }
    }

    /// Like [`Self::at`], for a byte of `text`.
    pub fn at_byte(file: &str, text: &str, offset: usize, message: &str) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
        Self::at(file, text, (1 + before.matches('\n').count(), column), message)
    }

    /// An error that is in no file of the student's.
    pub fn general(message: String) -> Self {
        let rendered = format!("error: {message}");
        Self { file: None, line: None, message, rendered, needs: None }
    }

    pub fn needing(self, needs: Option<String>) -> Self {
        Self { needs, ..self }
    }

    /// "kit.py:1 needs Python 3.12 or later, and this is Python 3.11."
    pub fn unmet_need(&self) -> Option<String> {
        let place = self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}:{line}"));
        Some(format!("{} needs {}.", place.unwrap_or("The code".into()), self.needs.as_ref()?))
    }

    /// "src/lib.rs:12: mismatched types".
    pub fn headline(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.message),
            _ => self.message.clone(),
        }
    }
}

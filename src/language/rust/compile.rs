//! One run of `rustc`, remembered in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use super::layout::Layout;
use super::toolchain::{CRATES, DRIVER, Toolchain};
use crate::error::{Error, Result};
use crate::language::cache::{self, Shelf};
use crate::language::{Diagnostic, Profile, bare_command};
use crate::sandbox::{Ending, Limits, Process};
use crate::text::words;

const ERRORS: &str = "errors.jsonl";
const LIMITS: Limits =
    Limits { time: Duration::from_secs(30), output_bytes: 256 << 20, memory_bytes: 4 << 30 };
/// Overflow is checked in every build, as it is under `cargo run`.
const FLAGS: [&str; 9] = [
    "--edition=2024",
    "--crate-type=bin",
    "--crate-name=submission",
    "--error-format=json",
    "--cap-lints=allow",
    "-Cstrip=symbols",
    "-Coverflow-checks=on",
    "-Cembed-bitcode=no",
    "-Ccodegen-units=4",
];

pub enum Compiled {
    Program(PathBuf),
    Errors(Vec<CompileError>),
}

pub struct CompileError {
    pub diagnostic: Diagnostic,
    /// Where in the diagnostic's file it starts.
    pub offset: usize,
}

/// The parts of rustc's JSON that we read.
#[derive(Deserialize)]
struct Message {
    level: String,
    message: String,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    byte_start: usize,
    line_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

pub fn compile(layout: &Layout, profile: Profile) -> Result<Compiled> {
    let toolchain = Toolchain::get()?;
    let shelf = Shelf::open("rust-programs")?;
    let optimise = if profile == Profile::Optimised { "-Copt-level=3" } else { "-Copt-level=0" };
    let libraries = toolchain.libraries.to_string_lossy();
    let sources = layout.files.iter().flat_map(|(path, text)| [path, text]);
    let key = cache::key(sources.chain(FLAGS).chain([optimise, &libraries, &layout.root]));

    let is_whole = |entry: &Path| program_in(entry).is_file() || entry.join(ERRORS).is_file();
    let entry = shelf.entry(&key, is_whole, |draft| {
        let work = draft.join("work");
        let unusable = |cause| shelf.unusable(&cause);
        layout.files.write_into(&work).map_err(unusable)?;
        if let Some(errors) = run(rustc(toolchain, layout, optimise, draft, &work))? {
            fs::write(draft.join(ERRORS), errors).map_err(unusable)?;
        }
        fs::remove_dir_all(work).map_err(unusable)
    })?;
    Ok(match fs::read_to_string(entry.join(ERRORS)) {
        Ok(errors) => Compiled::Errors(errors_in(&errors).map(|e| e.placed(layout)).collect()),
        Err(_) => Compiled::Program(program_in(&entry)),
    })
}

fn program_in(entry: &Path) -> PathBuf {
    entry.join(format!("program{}", std::env::consts::EXE_SUFFIX))
}

fn rustc(
    toolchain: &Toolchain,
    layout: &Layout,
    optimise: &str,
    draft: &Path,
    work: &Path,
) -> Command {
    let mut rustc = bare_command(&toolchain.rustc);
    // What it takes to find and run the linker.
    for name in ["PATH", "SDKROOT", "DEVELOPER_DIR", "LIB", "ProgramData", "ProgramFiles(x86)"] {
        rustc.envs(std::env::var_os(name).map(|value| (name, value)));
    }
    rustc.env("TMPDIR", work).env("TMP", work).current_dir(work);
    rustc.args(FLAGS).arg("-o").arg(program_in(draft)).arg("-L").arg(&toolchain.libraries);
    for name in CRATES.iter().map(|(name, _)| *name).chain([DRIVER]) {
        rustc.arg(format!(
            "--extern={}={}",
            name.replace('-', "_"),
            toolchain.library(name).display()
        ));
    }
    rustc.args([optimise, "--", &layout.root]);
    rustc
}

/// The student's errors as JSON lines, if there are any. The machine's are an `Error`.
fn run(rustc: Command) -> Result<Option<String>> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::Machine(format!(
            "the Rust compiler failed on this machine ({cause}). \
             Check that the disk has space and that `cargo run` works in a new project."
        ))
    };
    let mut process = Process::start(rustc, LIMITS).map_err(|cause| broken(&cause))?;
    let ending = process.finish();
    let printed = process.take_printed().map_err(|cause| broken(&cause))?;
    let gave_up = |why: &str| {
        let message = format!("the compiler {why}; simplify macros, constants and nested types");
        Some(serde_json::json!({"level": "error", "message": message, "spans": []}).to_string())
    };
    match ending {
        Ending::Exited(0) => Ok(None),
        Ending::Exited(1) if errors_in(&printed).any(|e| e.is_the_students()) => Ok(Some(printed)),
        Ending::TooSlow => Ok(gave_up("needed more than 30 seconds")),
        Ending::TooMuchOutput => Ok(gave_up("wrote more than 256 MiB")),
        // An abort, a bus error or a segmentation fault: out of memory or out of stack.
        Ending::Signalled(6 | 7 | 11) => Ok(gave_up("ran out of memory")),
        Ending::Interrupted => Err(Error::Interrupted),
        _ => Err(match errors_in(&printed).next() {
            Some(error) => broken(&words::clipped(&error.message, 200)),
            None => broken(&format!("{ending:?}")),
        }),
    }
}

fn errors_in(printed: &str) -> impl Iterator<Item = Message> {
    let messages = printed.lines().filter_map(|line| serde_json::from_str(line).ok());
    messages.filter(|message: &Message| {
        message.level == "error" && !message.message.starts_with("aborting due to")
    })
}

impl Message {
    /// An error with no place in the code is about the disk or the linker, with few exceptions.
    fn is_the_students(&self) -> bool {
        let rendered = self.rendered.as_deref().unwrap_or_default().to_lowercase();
        let signs = ["error[e", "undefined", "unresolved external", "duplicate symbol", "too big"];
        !self.spans.is_empty()
            || signs.iter().chain(&["unable to find library"]).any(|sign| rendered.contains(sign))
    }

    fn placed(self, layout: &Layout) -> CompileError {
        let primary = self.spans.iter().find(|span| span.is_primary);
        // The outermost use of a macro is in the function that the error belongs to.
        let uses = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
        let place = uses.filter(|span| layout.files.get(&span.file()).is_some()).last();
        let rendered = self.rendered.as_deref().unwrap_or(&self.message);
        CompileError {
            offset: place.map_or(0, |span| span.byte_start),
            diagnostic: Diagnostic {
                file: place.map(Span::file),
                line: place.map(|span| span.line_start),
                rendered: words::clipped(rendered.trim_end(), 3_000),
                message: words::clipped(&self.message, 300),
                is_excused: false,
            },
        }
    }
}

impl Span {
    /// The file's path in the layout, with any `..` worked out.
    fn file(&self) -> String {
        let mut steps = Vec::new();
        for step in self.file_name.split(['/', '\\']) {
            match step {
                ".." => drop(steps.pop()),
                step => steps.push(step),
            }
        }
        steps.join("/")
    }
}

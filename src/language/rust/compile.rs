//! One run of `rustc`, remembered in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::layout::{Layout, Target};
use super::toolchain::Toolchain;
use crate::base::error::{Error, Result};
use crate::base::files::{Files, fingerprint};
use crate::base::sandbox::{Access, Guards, Limits, Process, Termination};
use crate::base::text::words;
use crate::language::cache::CacheFolder;
use crate::language::repair::CompileError;
use crate::language::{Job, Profile, bare_command};
use crate::model::report::Diagnostic;

const ERRORS: &str = "errors.jsonl";
const MOST_ERROR_BYTES: u64 = 16 << 20;
/// Overflow is checked in every build, as it is under `cargo run`.
const FLAGS: [&str; 4] =
    ["--error-format=json", "-Coverflow-checks=on", "-Cembed-bitcode=no", "-Ccodegen-units=2"];

pub enum Compiled {
    Program(PathBuf),
    Errors(Vec<CompileError>),
}

/// The parts of rustc's JSON that we read.
#[derive(Deserialize)]
struct Message {
    level: String,
    message: String,
    code: Option<Code>,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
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

pub fn compile(layout: &Layout, Job { profile, cache }: Job) -> Result<Compiled> {
    let toolchain = &*Toolchain::get(&layout.crates)?;
    // Warnings about what the grader has added or left out must not become errors.
    let denies =
        layout.files.iter().any(|(_, text)| text.contains("deny(") || text.contains("forbid("));
    let edition = format!("--edition={}", layout.edition);
    let has_lines = profile == Profile::Debug || layout.target != Target::Program;
    let target = match &layout.target {
        Target::Program => vec!["--crate-type=bin".into(), "--crate-name=submission".into()],
        Target::Library(name) => vec!["--crate-type=lib".into(), format!("--crate-name={name}")],
        Target::Tests(library) => {
            let tested =
                library.iter().map(|(name, path)| format!("--extern={name}={}", path.display()));
            ["--test", "--crate-name=grader_tests"]
                .map(String::from)
                .into_iter()
                .chain(tested)
                .collect()
        }
    };
    let mut flags = vec![
        &*edition,
        if denies { "--cap-lints=allow" } else { "-Awarnings" },
        if profile == Profile::Optimised { "-Copt-level=3" } else { "-Copt-level=0" },
        if has_lines { "-Cdebuginfo=line-tables-only" } else { "-Cstrip=symbols" },
    ];
    flags.extend(target.iter().map(String::as_str));
    let (flags, program_in) = (&flags[..], |entry: &Path| product_in(entry, &layout.target));
    let libraries = toolchain.libraries.to_string_lossy();
    // Code can read more at compile time where there are fewer guards.
    let guards = format!("{:?}", Guards::here()?.named());
    let sources = layout.files.iter().flat_map(|(path, text)| [path, text]);
    let key = fingerprint(sources.chain(FLAGS).chain(flags.iter().copied()).chain([
        &*libraries,
        &layout.root,
        &guards,
    ]));

    let is_whole = |entry: &Path| program_in(entry).is_file() || entry.join(ERRORS).is_file();
    let entry = cache.entry(&key, is_whole, |draft| {
        let run = Run { toolchain, flags, target: &layout.target, draft, cache };
        let errors = run
            .run(&layout.files, &layout.root)?
            .map_or_else(|cause| run.whose_fault(&cause), Ok)?;
        errors.map_or(Ok(()), |errors| {
            fs::write(draft.join(ERRORS), errors).map_err(|cause| cache.unusable(&cause))
        })
    })?;
    Ok(match fs::read_to_string(entry.join(ERRORS)) {
        Ok(errors) => Compiled::Errors(errors_in(&errors).map(|e| e.placed(layout)).collect()),
        Err(_) => Compiled::Program(program_in(&entry)),
    })
}

fn product_in(entry: &Path, target: &Target) -> PathBuf {
    entry.join(match target {
        Target::Library(_) => "libwork.rlib".into(),
        _ => format!("program{}", std::env::consts::EXE_SUFFIX),
    })
}

struct Run<'a> {
    toolchain: &'a Toolchain,
    flags: &'a [&'a str],
    target: &'a Target,
    /// Where the program goes.
    draft: &'a Path,
    cache: &'a CacheFolder,
}

/// The student's errors as JSON lines, if there are any; or how the compiler itself failed.
type Outcome = Result<Option<String>, String>;

impl Run<'_> {
    /// The compiler sees one folder, which holds the sources and gets the program.
    fn run(&self, files: &Files, root: &str) -> Result<Outcome> {
        let unusable = |cause| self.cache.unusable(&cause);
        let work = tempfile::tempdir_in(self.draft).map_err(unusable)?;
        files.write_into(work.path()).map_err(unusable)?;
        let made = work.path().join(format!(".program{}", std::env::consts::EXE_SUFFIX));
        let tested = if let Target::Tests(Some((_, path))) = self.target {
            Some(path.clone())
        } else {
            None
        };
        let access = Access {
            reads: self.toolchain.reads().into_iter().chain(tested).collect(),
            folder: Some(work.path().to_owned()),
            may_fork: true,
        };
        let started =
            Process::start(self.rustc(root, work.path(), &made), &access, Limits::COMPILER);
        let mut process = started.map_err(|cause| broken(&cause.to_string()))?;
        let termination = process.finish();
        let printed = process.take_printed(MOST_ERROR_BYTES).map_err(unusable)?;
        Ok(Ok(match termination {
            Termination::Exited(0) => {
                fs::rename(made, product_in(self.draft, self.target)).map_err(unusable)?;
                None
            }
            Termination::Exited(1) if errors_in(&printed).any(|e| !e.spans.is_empty()) => {
                Some(printed)
            }
            Termination::TooSlow | Termination::Stuck => gave_up("needed more than 30 seconds"),
            Termination::TooMuchOutput | Termination::ScratchFull => {
                gave_up("wrote more than 256 MiB")
            }
            // An abort, a bus error or a segmentation fault: out of memory or out of stack.
            Termination::OutOfMemory | Termination::Signalled(6 | 7 | 11) => {
                gave_up("ran out of memory")
            }
            Termination::Interrupted => return Err(Error::Interrupted),
            Termination::Exited(_) if !printed.contains("No space left") => {
                return Ok(Err(printed));
            }
            _ => return Err(broken(&format!("{termination:?}"))),
        }))
    }

    /// Decides who is to blame for an error with no position, such as the linker's: the student, if
    /// the compiler can build an empty program.
    fn whose_fault(&self, printed: &str) -> Result<Option<String>> {
        let control = Files::from_iter([("main.rs", "fn main() {}")]);
        let first = errors_in(printed).next().map(|error| words::clipped(&error.message, 200));
        if self.run(&control, "main.rs")? != Ok(None) {
            return Err(broken(&first.unwrap_or(words::clipped(printed.trim(), 200))));
        }
        Ok(first.map_or(gave_up("crashed on this code"), |_| Some(printed.to_owned())))
    }

    fn rustc(&self, root: &str, work: &Path, program: &Path) -> Command {
        let toolchain = self.toolchain;
        let mut rustc = bare_command(&toolchain.rustc);
        rustc.envs(toolchain.linker.environment()).env("TMPDIR", work).env("TMP", work);
        rustc.args(FLAGS).arg("-o").arg(program).arg("-L").arg(&toolchain.libraries);
        rustc.args(&toolchain.externs);
        // A program at a fixed address links sooner.
        let is_fixed = cfg!(target_os = "linux") && *self.target == Target::Program;
        rustc.args(is_fixed.then_some("-Crelocation-model=static"));
        rustc.arg(format!("--remap-path-prefix={}=.", work.display()));
        rustc.args(self.flags).args(["--", root]);
        rustc
    }
}

fn gave_up(why: &str) -> Option<String> {
    let message = format!("the compiler {why}; simplify macros, constants and nested types");
    Some(serde_json::json!({"level": "error", "message": message, "spans": []}).to_string())
}

fn broken(cause: &str) -> Error {
    Error::Machine(format!(
        "the Rust compiler failed on this machine ({cause}). \
         Check that the disk has space and that `cargo run` works in a new project."
    ))
}

fn errors_in(printed: &str) -> impl Iterator<Item = Message> {
    let messages = printed.lines().filter_map(|line| serde_json::from_str(line).ok());
    messages.filter(|message: &Message| {
        message.level == "error" && !message.message.starts_with("aborting due to")
    })
}

impl Message {
    fn placed(self, layout: &Layout) -> CompileError {
        let primary = self.spans.iter().find(|span| span.is_primary);
        let place = primary.and_then(|span| span.outermost(layout));
        let others = self.spans.iter().filter_map(|span| span.outermost(layout));
        let others = others.filter(|other| {
            place.is_some_and(|own| {
                own.file_name == other.file_name && own.line_start != other.line_start
            })
        });
        let rendered = self.rendered.as_deref().unwrap_or(&self.message);
        CompileError {
            kind: self.code.as_ref().map(|own| own.code.clone()).unwrap_or_default(),
            offset: place.map_or(0, |span| span.byte_start),
            diagnostic: Diagnostic {
                file: place.map(Span::file),
                line: place.map(|span| span.line_start),
                rendered: words::clipped(rendered.trim_end(), 3_000),
                message: words::clipped(&self.message, 300),
                advice: None,
                needs: None,
                is_remark: false,
                related_lines: others.map(|span| span.line_start).collect(),
            },
        }
    }
}

impl Span {
    /// For a span inside a macro, this is the outermost call, which is in the function to blame.
    fn outermost(&self, layout: &Layout) -> Option<&Self> {
        let uses = std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span));
        uses.filter(|span| layout.files.get(&span.file()).is_some()).last()
    }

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

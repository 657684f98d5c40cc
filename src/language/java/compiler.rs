//! Runs of the Java compiler, remembered in the cache.
//!
//! Starting the compiler takes longer than compiling does, so started ones are kept for reuse.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

use super::jdk::{ENVIRONMENT, Jdk};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, fingerprint};
use crate::base::sandbox::{Access, Limits, Process, Termination};
use crate::language::bare_command;
use crate::language::cache::CacheFolder;

const REPLY: &str = "reply.json";
const CONTROL: &str = r#"{"sources":[["A.java","class A { grader_driver.Call call; }"]]}"#;

static IDLE: Mutex<Vec<Compiler>> = Mutex::new(Vec::new());

pub struct Compiler {
    process: Process,
}

pub enum Compiled {
    /// The class files by name, in Base64, as the driver takes them.
    Classes(Value),
    Errors(Vec<JavacError>),
    /// The compiler hit a limit or crashed. The text completes "the compiler …".
    GaveUp(&'static str),
}

#[derive(Deserialize)]
pub struct JavacError {
    /// The index of its source.
    pub file: usize,
    /// In UTF-16 units, as Java counts.
    pub offset: usize,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Reply {
    Classes(Value),
    Errors(Vec<JavacError>),
}

/// Each source is a path and a text. `jar` holds the libraries that they may use.
pub fn compile<'a>(
    sources: impl Iterator<Item = (&'a str, &'a str)>,
    jar: Option<&Path>,
    cache: &CacheFolder,
) -> Result<Compiled> {
    let jdk = Jdk::get()?;
    let request = request(sources, jar);
    let key = fingerprint([&*jdk.folder.to_string_lossy(), &request]);
    let is_whole = |entry: &Path| entry.join(REPLY).is_file();
    let mut gave_up = None;
    let entry = cache.entry(&key, is_whole, |draft| match run(jdk, &request)? {
        Ok(reply) => fs::write(draft.join(REPLY), reply).map_err(|cause| cache.unusable(&cause)),
        Err(why) => {
            gave_up = Some(why);
            Err(Error::input(why))
        }
    });
    if let Some(why) = gave_up {
        return Ok(Compiled::GaveUp(why));
    }
    let reply = fs::read(entry?.join(REPLY)).and_then(|reply| Ok(serde_json::from_slice(&reply)?));
    Ok(match reply.map_err(|cause| cache.unusable(&cause))? {
        Reply::Classes(classes) => Compiled::Classes(classes),
        Reply::Errors(errors) if errors.is_empty() => Compiled::GaveUp("could not finish"),
        Reply::Errors(errors) => Compiled::Errors(errors),
    })
}

fn request<'a>(sources: impl Iterator<Item = (&'a str, &'a str)>, jar: Option<&Path>) -> String {
    let sources: Vec<_> = sources.map(|(path, text)| (files::name_of(path), text)).collect();
    json!({"sources": sources, "jar": jar.map(Path::to_string_lossy)}).to_string()
}

fn run(jdk: &Jdk, request: &str) -> Result<Result<Vec<u8>, &'static str>> {
    let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let waiting = idle().pop().filter(|compiler| compiler.process.is_running());
    let mut compiler = match waiting {
        Some(compiler) => compiler,
        None => Compiler::start(jdk, &[], None)?,
    };
    let reply = compiler.process.exchange(request);
    compiler.process.renew_time();
    Ok(match reply {
        Ok(reply) => {
            idle().push(compiler);
            Ok(reply)
        }
        Err(Termination::TooSlow) => Err("needed more than 30 seconds"),
        Err(Termination::ReplyTooLong) => Err("made more than 6 MiB of classes"),
        Err(Termination::Exited(1)) => {
            // Blame the student's code only if a fresh compiler can build a trivial class.
            let mut control = Compiler::start(jdk, &[], None)?.process;
            control
                .exchange(CONTROL)
                .map_err(|termination| broken(&control.last_words(termination)))?;
            Err("ran out of memory, or crashed on this code")
        }
        Err(Termination::Interrupted) => return Err(Error::Interrupted),
        Err(termination) => return Err(broken(&compiler.process.last_words(termination))),
    })
}

impl Compiler {
    /// Compiles `sample` and exits, so that `flag` can record what that loads in the JDK's folder.
    pub fn dry_run(jdk: &Jdk, flag: &str, sample: &Files) -> bool {
        Self::start(jdk, &[flag], Some(jdk.folder.clone())).is_ok_and(|mut compiler| {
            compiler.process.exchange(&request(sample.iter(), None)).is_ok()
                && compiler.process.finish() == Termination::Exited(0)
        })
    }

    /// Starts a compiler. It has no access to submissions' files, since it is reused for others.
    fn start(jdk: &Jdk, flags: &[&str], folder: Option<PathBuf>) -> Result<Self> {
        // Most of javac runs only a few times, so an eager JIT would slow it down.
        let jit = ["-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=2"];
        let usual = [&jit[..], &["-Xms96m", "-Xmn48m", "-Xmx512m", "-Xss16m"]].concat();
        let mut java = bare_command(&jdk.java);
        // Much of a cold compiler's time goes on page faults.
        java.args(cfg!(target_os = "linux").then_some("-XX:+UseTransparentHugePages"));
        java.args(jdk.archive()).args(jdk.arguments(&[&usual, flags].concat(), None, "Compiler"));
        java.envs(ENVIRONMENT.iter().copied());
        let reads = [jdk.reads(), vec![super::jars::cache()?.path().to_owned()]].concat();
        let access = Access { reads, folder, may_fork: false };
        let mut process =
            Process::start(java, &access, Limits::COMPILER).map_err(|cause| broken(&cause))?;
        match process.greet(&request(std::iter::empty(), None)) {
            Ok(_) => Ok(Self { process }),
            Err(Termination::Interrupted) => Err(Error::Interrupted),
            Err(termination) => Err(broken(&process.last_words(termination))),
        }
    }
}

fn broken(cause: &dyn std::fmt::Display) -> Error {
    Error::Machine(format!(
        "the Java compiler failed on this machine ({cause}). \
         Check that there is free memory, and that `javac` works on a small file."
    ))
}

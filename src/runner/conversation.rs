//! The grader's end of the protocol: typed calls to a running program.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use tempfile::TempDir;

use super::Halt;
use super::transcript::{Exchange, Outcome, Transcript};
use crate::exercise::Limits;
use crate::language::{Launch, Program, bare_command};
use crate::sandbox::{self, Ending, Process};
use crate::text::words;

const MOST_PRINTED_KEPT: usize = 2_000;
const MOST_PANIC_KEPT: usize = 400;

/// The process starts at the first call, and again after any call that halts.
pub struct Conversation<'a> {
    program: &'a Program,
    limits: Limits,
    /// The process, and the scratch folder that it runs in.
    running: Option<(Process, TempDir)>,
    transcript: Transcript,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Reply {
    Value(Box<RawValue>),
    Panic { message: String, file: Option<String>, line: Option<u32> },
    Trap(usize),
}

impl<'a> Conversation<'a> {
    pub fn new(program: &'a Program, limits: Limits) -> Self {
        Self { program, limits, running: None, transcript: Transcript::new() }
    }

    /// A conversation of its own with the same program.
    pub fn another(&self) -> Self {
        Self::new(self.program, self.limits)
    }

    pub fn call<T: DeserializeOwned>(
        &mut self,
        name: &str,
        input: impl Serialize,
    ) -> Result<T, Halt> {
        let input = to_raw_value(&input).expect("inputs are plain data");
        let (reply, printed) = self.exchange(&format!("[\"{name}\",{input}]"));
        let result = match &reply {
            Ok(value) => serde_json::from_str(value.get()).map_err(|_| Halt::Garbled),
            Err(halt) => Err(halt.clone()),
        };
        if result.is_err() {
            self.restart();
        }
        self.transcript.push(Exchange {
            call: name.to_owned(),
            input,
            outcome: reply.map_or_else(Outcome::Halt, Outcome::Value),
            printed: words::clipped(&printed, MOST_PRINTED_KEPT),
        });
        result
    }

    /// What the program printed during the last call.
    pub fn printed(&self) -> &str {
        self.transcript.last().map_or("", |exchange| &exchange.printed)
    }

    /// The exchanges since this was last called.
    pub fn take_transcript(&mut self) -> Transcript {
        std::mem::take(&mut self.transcript)
    }

    /// Makes the next call start a fresh process.
    pub fn restart(&mut self) {
        self.running = None;
    }

    fn exchange(&mut self, request: &str) -> (Result<Box<RawValue>, Halt>, String) {
        let process = match self.process() {
            Ok(process) => process,
            Err(halt) => return (Err(halt), String::new()),
        };
        let reply = process.exchange(request);
        let printed = process.take_printed().unwrap_or_default();
        match reply {
            Ok(line) => (self.read(&line), printed),
            Err(ending) => explain(ending, printed),
        }
    }

    fn process(&mut self) -> Result<&mut Process, Halt> {
        if sandbox::is_interrupted() {
            return Err(Halt::Interrupted);
        }
        let running = match self.running.take() {
            Some(running) => running,
            None => self.start()?,
        };
        Ok(&mut self.running.insert(running).0)
    }

    fn start(&self) -> Result<(Process, TempDir), Halt> {
        let (path, arguments) = match &self.program.launch {
            Launch::Command { path, arguments } => (path, arguments),
            Launch::NotBuilt => return Err(self.not_built(0)),
            Launch::Unavailable(cause) => {
                return Err(Halt::Machine { cause: cause.clone() });
            }
        };
        let limits = sandbox::Limits {
            time: Duration::from_millis(self.limits.call_ms.get().into()),
            output_bytes: u64::from(self.limits.output_kib.get()) << 10,
            memory_bytes: u64::from(self.limits.memory_mib.get()) << 20,
        };
        let started = tempfile::tempdir().and_then(|scratch| {
            let mut command = bare_command(path);
            command.args(arguments).current_dir(scratch.path());
            Ok((Process::start(command, limits)?, scratch))
        });
        started.map_err(|cause| Halt::Machine {
            cause: format!(
                "cannot start the program ({cause}). Check that the temporary folder has space, \
                 and that programs may run from the build cache (GRADER_CACHE)."
            ),
        })
    }

    fn read(&self, line: &[u8]) -> Result<Box<RawValue>, Halt> {
        match serde_json::from_slice(line).map_err(|_| Halt::Garbled)? {
            Reply::Value(value) => Ok(value),
            Reply::Trap(diagnostic) => Err(self.not_built(diagnostic)),
            Reply::Panic { message, file, line } => {
                let at = file.filter(|file| is_students(file)).zip(line);
                let at = at.map(|(file, line)| format!("{}:{line}", words::clipped(&file, 200)));
                if message.starts_with("not yet implemented") {
                    return Err(Halt::Unwritten { at });
                }
                let message = words::clipped(&message, MOST_PANIC_KEPT);
                Err(Halt::Panicked { message, at })
            }
        }
    }

    fn not_built(&self, diagnostic: usize) -> Halt {
        match self.program.diagnostics.get(diagnostic) {
            Some(diagnostic) => Halt::NotBuilt { error: diagnostic.headline() },
            None => Halt::Garbled,
        }
    }
}

/// Libraries have absolute paths, and the grader's own files say so in their names.
fn is_students(file: &str) -> bool {
    let path = std::path::Path::new(file);
    !path.has_root() && !file.starts_with("library/") && !file.contains("grader_")
}

/// The runtime's last words name the cause of an abort, and are not the student's output.
fn explain(ending: Ending, printed: String) -> (Result<Box<RawValue>, Halt>, String) {
    let last_words = [
        ("has overflowed its stack", Halt::StackOverflow),
        ("memory allocation of", Halt::OutOfMemory),
    ];
    if matches!(ending, Ending::Signalled(_) | Ending::Exited(..0)) {
        for (words, halt) in last_words {
            if let Some(said) = printed.rfind(words) {
                let own = &printed[..printed[..said].rfind('\n').unwrap_or(0)];
                return (Err(halt), own.to_owned());
            }
        }
    }
    let halt = match ending {
        Ending::Exited(code) => Halt::Exited { code },
        Ending::Signalled(signal) => Halt::Crashed { signal },
        Ending::TooSlow => Halt::TooSlow,
        Ending::Stuck => Halt::Stuck,
        Ending::TooMuchOutput => Halt::TooMuchOutput,
        Ending::ReplyTooLong => Halt::ReplyTooLong,
        Ending::Interrupted => Halt::Interrupted,
        Ending::Starved => Halt::Machine {
            cause: "the machine is too busy to run the program. Mark it again later.".into(),
        },
    };
    (Err(halt), printed)
}

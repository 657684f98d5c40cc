//! The grader's end of the protocol: typed calls to a running program.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};
use tempfile::TempDir;

use super::transcript::{Exchange, Outcome, Transcript};
use super::{Halt, reply};
use crate::exercise::{Limits, Wording};
use crate::language::{Launch, Program, bare_command};
use crate::sandbox::{self, Process};
use crate::text::words;

const MOST_PRINTED_KEPT: usize = 2_000;

/// The process starts at the first call, and again after any call that halts, except by an
/// exception: a driver that has those recovers from them, far sooner than it could start.
pub struct Conversation<'a> {
    program: &'a Program,
    limits: Limits,
    /// The process, and the scratch folder that it runs in.
    running: Option<(Process, TempDir)>,
    /// Whether that process must be reset or replaced before the next call.
    is_spent: bool,
    transcript: Transcript,
}

impl<'a> Conversation<'a> {
    pub fn new(program: &'a Program, limits: Limits) -> Self {
        Self { program, limits, running: None, is_spent: false, transcript: Transcript::new() }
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
        if !matches!(result, Ok(_) | Err(Halt::Panicked { exception: Some(_), .. })) {
            self.running = None;
        }
        self.transcript.push(Exchange {
            call: name.to_owned(),
            input,
            outcome: reply.map_or_else(Outcome::Halt, Outcome::Value),
            printed: words::clipped(&printed, MOST_PRINTED_KEPT),
        });
        result
    }

    pub fn wording(&self) -> &'a Wording {
        &self.program.wording
    }

    /// What the program printed during the last call.
    pub fn printed(&self) -> &str {
        self.transcript.last().map_or("", |exchange| &exchange.printed)
    }

    /// The exchanges since this was last called.
    pub fn take_transcript(&mut self) -> Transcript {
        std::mem::take(&mut self.transcript)
    }

    /// Makes the next call find the program as it is when it starts.
    pub fn restart(&mut self) {
        self.is_spent = true;
    }

    fn exchange(&mut self, request: &str) -> (Result<Box<RawValue>, Halt>, String) {
        let process = match self.process() {
            Ok(process) => process,
            Err(halt) => return (Err(halt), String::new()),
        };
        let reply = process.exchange(request);
        let printed = process.take_printed().unwrap_or_default();
        match reply {
            Ok(line) => (reply::read(&line, self.program), printed),
            Err(ending) => reply::explain(ending, printed),
        }
    }

    fn process(&mut self) -> Result<&mut Process, Halt> {
        if sandbox::is_interrupted() {
            return Err(Halt::Interrupted);
        }
        if std::mem::take(&mut self.is_spent) {
            let running = self.running.take().filter(|_| self.program.can_reset);
            self.running = running.and_then(|(mut process, scratch)| {
                reset(&mut process).then_some((process, scratch))
            });
        }
        let running = match self.running.take() {
            Some(running) => running,
            None => self.start()?,
        };
        Ok(&mut self.running.insert(running).0)
    }

    fn start(&self) -> Result<(Process, TempDir), Halt> {
        let (path, arguments, environment) = match &self.program.launch {
            Launch::Command { path, arguments, environment } => (path, arguments, environment),
            Launch::NotBuilt => return Err(reply::not_built(0, self.program)),
            Launch::Unavailable(cause) => {
                return Err(Halt::Machine { cause: cause.clone() });
            }
        };
        let started = tempfile::tempdir().and_then(|scratch| {
            let mut command = bare_command(path);
            command.args(arguments).envs(environment.iter().copied()).current_dir(scratch.path());
            Ok((Process::start(command, self.limits.into())?, scratch))
        });
        started.map_err(|cause| Halt::Machine {
            cause: format!(
                "cannot start the program ({cause}). Check that the temporary folder has space, \
                 and that programs may run from the build cache (GRADER_CACHE)."
            ),
        })
    }
}

/// Says whether the process is now as good as a new one.
fn reset(process: &mut Process) -> bool {
    let reply = process.exchange(r#"["reset",{}]"#);
    process.renew_time();
    reply.is_ok_and(|reply| reply.starts_with(br#"{"value":{"is_fresh":true}}"#))
}

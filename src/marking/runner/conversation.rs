//! The grader's end of the protocol: typed calls to a running program.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use super::launch::{Prestarted, cannot_start, reset, stack_in_debug_build, start};
use super::probing::Probing;
use super::reply::{self, Doubt};
use crate::base::protocol::{Event, Exchange, Halt, Outcome, Probe, Transcript};
use crate::base::sandbox::{self, Process, Termination};
use crate::base::text::words;
use crate::language::{Launch, Program};
use crate::model::exercise::{Limits, Wording};

const MOST_PRINTED_KEPT: usize = 2_000;
const MOST_VALUE_KEPT: usize = 32 << 10;
/// Requests that are sent together must fit in any pipe.
const MOST_BYTES_AHEAD: usize = 12 << 10;
const MOST_CALLS_AHEAD: usize = 64;

/// The process starts at the first call, and restarts after a call that halts. After a panic or an
/// exception it is kept if the driver can reset, since recovering is far quicker than starting.
pub struct Conversation<'a> {
    program: &'a Program,
    limits: Limits,
    prestarted: Option<&'a Prestarted>,
    running: Option<Process>,
    /// Whether that process must be reset or replaced before the next call.
    is_spent: bool,
    ahead: Ahead,
    transcript: Transcript,
    probing: Probing,
    /// The first since it was last taken. The conversations of one case share it.
    doubt: Arc<Mutex<Option<Doubt>>>,
}

/// A runtime that has outlived its conversation, and the `load` request of the code that it holds.
pub struct Warm(Process, Arc<String>);

/// Calls that were made before they were asked for.
#[derive(Default)]
struct Ahead {
    /// While this is `Some`, `call` only collects its request here and sends nothing.
    wanted: Option<Vec<String>>,
    ready: VecDeque<(String, Result<Box<RawValue>, Halt>)>,
    /// True once calling ahead has been abandoned, as when the program prints or a guess is wrong.
    is_given_up: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(program: &'a Program, limits: Limits) -> Self {
        Self {
            program,
            limits,
            prestarted: None,
            running: None,
            is_spent: false,
            ahead: Ahead::default(),
            transcript: Transcript::new(),
            probing: Probing::default(),
            doubt: Arc::default(),
        }
    }

    /// Goes on in a runtime that is already running, and has it load `program` if that is new to it.
    /// Earlier code may have left things behind, so this is never used for marking.
    pub fn resume(program: &'a Program, limits: Limits, warm: Option<Warm>) -> Self {
        let running = warm.and_then(|Warm(mut process, loaded)| match &program.launch {
            Launch::Hosted { load, .. } if *load == loaded => Some(process),
            Launch::Hosted { load, .. } => process.greet(load).is_ok().then_some(process),
            _ => None,
        });
        Self { running, ..Self::new(program, limits) }
    }

    pub fn into_warm(self) -> Option<Warm> {
        let Launch::Hosted { load, .. } = &self.program.launch else { return None };
        self.running.filter(|_| !self.is_spent).map(|process| Warm(process, load.clone()))
    }

    /// A conversation of its own with the same program.
    pub fn another(&self) -> Self {
        self.with_limits(self.limits)
    }

    pub fn with_limits(&self, limits: Limits) -> Self {
        let probing = self.probing.for_another_process();
        Self {
            prestarted: self.prestarted,
            probing,
            doubt: self.doubt.clone(),
            ..Self::new(self.program, limits)
        }
    }

    /// Like [`Self::another`], for the same code with another command line or other files.
    pub fn with_program<'b>(&self, program: &'b Program) -> Conversation<'b> {
        let probing = self.probing.for_another_process();
        Conversation {
            probing,
            doubt: self.doubt.clone(),
            ..Conversation::new(program, self.limits)
        }
    }

    /// Has the driver obey `probe` from the next call on, in any process that is started later too.
    pub fn probe(&mut self, probe: &Probe) {
        self.probing.set(probe);
    }

    /// What the driver has reported under a probe, since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.probing.take_events()
    }

    pub(super) fn with_prestarted(self, prestarted: &'a Prestarted) -> Self {
        Self { prestarted: Some(prestarted), ..self }
    }

    pub fn call<T: DeserializeOwned>(
        &mut self,
        name: &str,
        input: impl Serialize,
    ) -> Result<T, Halt> {
        let input = to_raw_value(&input).expect("inputs are plain data");
        let request = format!("[\"{name}\",{input}]");
        if let Some(wanted) = &mut self.ahead.wanted {
            wanted.push(request);
            return Err(Halt::Interrupted);
        }
        let (reply, printed) = match self.ahead.ready.pop_front() {
            Some((made, reply)) if made == request => (reply, String::new()),
            guessed => {
                let exchanged = self.exchange(&request);
                self.ahead.ready.clear();
                self.ahead.is_given_up |= guessed.is_some() || !exchanged.1.is_empty();
                exchanged
            }
        };
        let result = match &reply {
            Ok(value) => serde_json::from_str(value.get()).map_err(|_| Halt::Garbled),
            Err(halt) => Err(halt.clone()),
        };
        let has_recovered = self.program.can_reset && matches!(result, Err(Halt::Panicked { .. }));
        if result.is_err() && !has_recovered {
            self.running = None;
        }
        self.transcript.push(Exchange {
            call: name.to_owned(),
            input,
            outcome: reply.map_or_else(Outcome::Halt, kept),
            printed: words::clipped(&printed, MOST_PRINTED_KEPT),
        });
        result
    }

    /// Makes the first call of the next few `cases` now, since waking a process for every call takes
    /// longer than most calls do. What is printed could not be told apart, so a program that
    /// prints is called one call at a time.
    ///
    /// Returns false if that meant ending the process, and with it any state from earlier calls.
    pub fn call_ahead<C>(
        &mut self,
        cases: impl Iterator<Item = C>,
        run: impl FnMut(&mut Self, C),
    ) -> bool {
        let is_plain = self.running.is_some() && !self.is_spent && self.probing.request().is_none();
        if self.ahead.is_given_up || !self.ahead.ready.is_empty() || !is_plain {
            return true;
        }
        let requests = self.first_requests(cases, run);
        let Some(mut process) = self.running.take_if(|_| !requests.is_empty()) else {
            return true;
        };
        process.send(&requests.join("\n"));
        let mut is_sound = true;
        for request in requests {
            let reply = match process.receive() {
                Ok(line) if line.len() > MOST_VALUE_KEPT => None,
                Ok(line) => Some(self.read(&line)),
                Err(termination) => {
                    let stack = process.take_stack();
                    Some(self.explain(termination, String::new(), (&stack, &request)).0)
                }
            };
            is_sound = matches!(reply, Some(Ok(_)));
            self.ahead.ready.extend(reply.map(|reply| (request, reply)));
            if !is_sound {
                break;
            }
        }
        // After a halt the program may still be running, so what it has printed is unknown.
        let is_costly = matches!(self.ahead.ready.back(), Some((_, Err(halt))) if halt.is_costly());
        let is_silent = process.take_printed(1).is_ok_and(|printed| printed.is_empty());
        if is_sound && is_silent {
            self.running = Some(process);
        } else {
            self.ahead.ready.retain(|_| is_costly && is_silent);
            self.ahead.is_given_up = true;
        }
        !self.ahead.ready.is_empty()
    }

    /// What the next few `cases` would send first, as far as that fits in one batch.
    fn first_requests<C>(
        &mut self,
        cases: impl Iterator<Item = C>,
        mut run: impl FnMut(&mut Self, C),
    ) -> Vec<String> {
        let (mut requests, mut bytes) = (Vec::new(), 0);
        for case in cases.take(MOST_CALLS_AHEAD) {
            self.ahead.wanted = Some(Vec::new());
            run(self, case);
            for request in self.ahead.wanted.take().unwrap_or_default() {
                bytes += request.len() + 1;
                if bytes > MOST_BYTES_AHEAD {
                    return requests;
                }
                requests.push(request);
            }
        }
        requests
    }

    /// Leaves the process for the next conversation with this program. Only for an instructor's code.
    pub fn release(&mut self) {
        if let Some(process) = self.running.take().filter(|_| self.program.can_reset) {
            self.program.spare.put(process);
        }
    }

    /// Leaves the last call out of the total time limit. For the grader's own housekeeping calls.
    pub fn discount_last_call(&self) {
        self.running.iter().for_each(Process::discount_last_exchange);
    }

    /// Restarts the total time limit, so that it covers only the calls from here on.
    pub fn renew_time(&self) {
        self.running.iter().for_each(Process::renew_time);
    }

    /// Waits for a program that has said it is ending, and gives its exit status.
    pub fn exit_status(&mut self) -> Option<i32> {
        if let Termination::Exited(code) = self.running.take()?.finish() {
            Some(code)
        } else {
            None
        }
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    pub fn wording(&self) -> &'a Wording {
        &self.program.wording
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// False if there is no code to call, as when a game runs on a reference that is not built yet.
    pub fn is_real(&self) -> bool {
        !matches!(self.program.launch, Launch::Absent)
    }

    /// True if the program is the reference solution that is linked into the grader.
    pub fn is_linked(&self) -> bool {
        self.program.is_linked
    }

    /// What the program printed during the last call.
    pub fn printed(&self) -> &str {
        self.transcript.last().map_or("", |exchange| &exchange.printed)
    }

    /// The exchanges since this was last called.
    pub fn take_transcript(&mut self) -> Transcript {
        std::mem::take(&mut self.transcript)
    }

    pub fn take_doubt(&self) -> Option<Doubt> {
        self.doubt.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Makes the next call run on a fresh program, by a reset or in a new process.
    pub fn restart(&mut self) {
        (self.is_spent, self.ahead) = (true, Ahead::default());
    }

    fn exchange(&mut self, request: &str) -> (Result<Box<RawValue>, Halt>, String) {
        if let Launch::PerRequest(responder) = &self.program.launch {
            let probe = self.probing.request();
            return match responder.respond(request, probe, self.limits.into(), &self.program.data) {
                Ok((reply, printed)) => match (reply, self.probing.without_events(printed)) {
                    (Ok(reply), printed) => (self.read(reply.to_string().as_bytes()), printed),
                    (Err(termination), printed) => reply::explain(termination, printed),
                },
                Err(cause) => (Err(cannot_start(&cause)), String::new()),
            };
        }
        let mut process = match self.take_process() {
            Ok(process) => process,
            Err(halt) => return (Err(halt), String::new()),
        };
        let reply = self.probing.exchange(&mut process, request);
        let process = self.running.insert(process);
        let stack = if reply.is_err() { process.take_stack() } else { String::new() };
        let printed = process.take_printed(4 * MOST_PRINTED_KEPT as u64).unwrap_or_default();
        match reply {
            Ok(line) => (self.read(&line), printed),
            Err(termination) => self.explain(termination, printed, (&stack, request)),
        }
    }

    /// Like [`reply::explain`], but also finds where the code was when it ran out of time.
    fn explain(
        &self,
        termination: Termination,
        printed: String,
        (stack, request): (&str, &str),
    ) -> (Result<Box<RawValue>, Halt>, String) {
        let (mut reply, printed) = reply::explain(termination, printed);
        if let Err(Halt::TooSlow(stall) | Halt::Stuck(stall)) = &mut reply {
            let earlier =
                self.transcript.iter().map(|own| format!("[\"{}\",{}]", own.call, own.input));
            let requests = earlier.chain([request.to_owned()]);
            let again = stack_in_debug_build(self.program, self.limits, requests);
            *stall = reply::stall(
                again.as_deref().unwrap_or(stack),
                termination == Termination::Stuck,
                self.program,
            );
        }
        (reply, printed)
    }

    fn read(&self, line: &[u8]) -> Result<Box<RawValue>, Halt> {
        if reply::is_deeper_than(line, self.limits.reply_depth.get()) {
            return Err(Halt::ReplyTooLong);
        }
        let (value, doubt) = reply::read(line, self.program)?;
        if let Some(doubt) = doubt {
            self.doubt.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(doubt);
        }
        Ok(value)
    }

    fn take_process(&mut self) -> Result<Process, Halt> {
        if sandbox::is_interrupted() {
            return Err(Halt::Interrupted);
        }
        let mut running = self.running.take();
        if self.is_spent || running.is_none() {
            self.probing.send_again();
        }
        if std::mem::take(&mut self.is_spent) {
            running = running.filter(|_| self.program.can_reset).and_then(reset);
        }
        running.map_or_else(|| start(self.program, self.limits, self.prestarted), Ok)
    }
}

/// The value as a transcript stores it. A huge one is replaced by a note of its size.
fn kept(value: Box<RawValue>) -> Outcome {
    Outcome::Value(match value.get().len() {
        ..MOST_VALUE_KEPT => value,
        length => {
            to_raw_value(&format!("{length} bytes, not kept")).expect("a string is plain data")
        }
    })
}

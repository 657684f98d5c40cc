//! Starting or resetting a process, so that a program runs from its initial state.

use std::sync::{Mutex, PoisonError};

use super::reply;
use crate::base::protocol::Halt;
use crate::base::sandbox::{self, Process, Termination};
use crate::language::{Executable, Language, Launch, Program};
use crate::model::exercise::{Exercise, Limits};

const RESET: &str = r#"["reset",{}]"#;

/// Runtimes that start while the code for them is being built.
#[derive(Default)]
pub struct Prestarted {
    made_for: Option<(Executable, Limits)>,
    waiting: Mutex<Vec<Process>>,
}

impl Prestarted {
    /// Starts `count` runtimes. Errors are ignored, as building or marking will report them.
    pub fn new(exercise: &Exercise, language: Option<&dyn Language>, count: usize) -> Self {
        let runtime = language.and_then(|own| own.runtime(exercise).ok()?);
        let Some(runtime) = runtime else { return Self::default() };
        let limits = exercise.manifest.limits;
        let waiting = (0..count).filter_map(|_| runtime.start(limits.into()).ok()).collect();
        Self { made_for: Some((runtime, limits)), waiting: Mutex::new(waiting) }
    }

    fn take(&self, wanted: &Executable, limits: Limits) -> Option<Process> {
        self.made_for.as_ref().filter(|(runtime, own)| runtime == wanted && *own == limits)?;
        let process = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).pop();
        process.filter(Process::is_running)
    }
}

pub fn start(
    program: &Program,
    limits: Limits,
    prestarted: Option<&Prestarted>,
) -> Result<Process, Halt> {
    let (executable, greeting) = match &program.launch {
        Launch::Native(executable) => (executable, program.can_reset.then_some(RESET)),
        Launch::Hosted { runtime, load } => (runtime, Some(load.as_str())),
        Launch::Absent | Launch::PerRequest(_) => return Err(Halt::Unwritten { at: None }),
        Launch::NotBuilt => return Err(reply::not_built(0, program)),
        Launch::Unavailable(cause) => return Err(Halt::Machine { cause: cause.clone() }),
    };
    if let Some(spare) = program.spare.take(limits.into()).and_then(reset) {
        return Ok(spare);
    }
    let mut process = match prestarted.and_then(|own| own.take(executable, limits)) {
        Some(waiting) => waiting,
        None => executable
            .start_in(program.folder.clone(), limits.into())
            .map_err(|cause| cannot_start(&cause))?,
    };
    process.add_files(&program.data).map_err(|cause| cannot_start(&cause))?;
    // The code is known to load, so a failure here is the machine's, and must cost no marks.
    match greeting.map(|greeting| process.greet(greeting)) {
        Some(Err(Termination::Interrupted)) => Err(Halt::Interrupted),
        Some(Err(termination)) => Err(cannot_start(&process.last_words(termination))),
        _ => Ok(process),
    }
}

pub fn cannot_start(cause: &dyn std::fmt::Display) -> Halt {
    Halt::Machine {
        cause: format!(
            "cannot start the program ({cause}). Check that there is free memory and temporary \
             space, and that programs may run from the build cache (GRADER_CACHE)."
        ),
    }
}

/// Repeats the calls on the program's debug build, if any, and returns the stack where it stops.
pub fn stack_in_debug_build(
    program: &Program,
    limits: Limits,
    mut requests: impl Iterator<Item = String>,
) -> Option<String> {
    let (executable, _cache) = program.debug_build.as_ref()?()?;
    let usual = sandbox::Limits::from(limits);
    let mut process = executable.start(sandbox::Limits { time: usual.time / 4, ..usual }).ok()?;
    process.add_files(&program.data).ok()?;
    requests.find(|request| process.exchange(request).is_err())?;
    Some(process.take_stack())
}

/// Resets the process for reuse. `None` if the driver cannot restore its initial state.
pub fn reset(mut process: Process) -> Option<Process> {
    process.renew_time();
    let reply = process.exchange(RESET).ok()?;
    process.renew_time();
    process.take_printed(0).ok()?;
    reply.starts_with(br#"{"value":{"is_fresh":true}}"#).then_some(process)
}

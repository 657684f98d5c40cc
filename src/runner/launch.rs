//! Getting a process in which a program is as it is when it starts.

use super::{Halt, reply};
use crate::exercise::Limits;
use crate::language::{Launch, Program, bare_command};
use crate::sandbox::{Access, Ending, Process};

const RESET: &str = r#"["reset",{}]"#;

pub fn start(program: &Program, limits: Limits) -> Result<Process, Halt> {
    let (path, arguments, environment, reads) = match &program.launch {
        Launch::Command { path, arguments, environment, reads } => {
            (path, arguments, environment, reads)
        }
        Launch::Absent => return Err(Halt::Unwritten { at: None }),
        Launch::NotBuilt => return Err(reply::not_built(0, program)),
        Launch::Unavailable(cause) => return Err(Halt::Machine { cause: cause.clone() }),
    };
    let unusable = |cause: &dyn std::fmt::Display| Halt::Machine {
        cause: format!(
            "cannot start the program ({cause}). Check that there is free memory and temporary \
             space, and that programs may run from the build cache (GRADER_CACHE)."
        ),
    };
    let mut command = bare_command(path);
    command.args(arguments).envs(environment.iter().copied());
    let access = Access { reads: reads.clone(), ..Access::default() };
    let mut process =
        Process::start(command, &access, limits.into()).map_err(|cause| unusable(&cause))?;
    // A runtime that fails before any of the student's code has run must not cost them marks.
    match program.can_reset.then(|| process.greet(RESET)) {
        Some(Err(Ending::Interrupted)) => Err(Halt::Interrupted),
        Some(Err(ending)) => Err(unusable(&process.last_words(ending))),
        _ => Ok(process),
    }
}

/// The process, if it is now as good as a new one.
pub fn reset(mut process: Process) -> Option<Process> {
    let reply = process.exchange(RESET).ok()?;
    process.renew_time();
    process.take_printed(0).ok()?;
    reply.starts_with(br#"{"value":{"is_fresh":true}}"#).then_some(process)
}

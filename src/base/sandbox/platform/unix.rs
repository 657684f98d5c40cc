//! A process group, and the limits that any Unix kernel enforces.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::portable::Plain;
use super::{Plan, RunningChild};

const OPEN_FILES: u64 = 256;
/// The usual size, so that recursion goes as deep on every machine.
const STACK_BYTES: u64 = 8 << 20;
/// A fallback for a child that outlives the watchdog, whose own limit is far stricter.
const PROCESSOR_SECONDS: u64 = 3_600;

pub fn limit(command: &mut Command, plan: &Plan) {
    let limits = [
        (libc::RLIMIT_DATA, plan.limits.memory_bytes),
        (libc::RLIMIT_FSIZE, plan.limits.output_bytes),
        (libc::RLIMIT_STACK, STACK_BYTES),
        (libc::RLIMIT_NOFILE, OPEN_FILES),
        (libc::RLIMIT_CPU, PROCESSOR_SECONDS),
        (libc::RLIMIT_CORE, 0),
    ];
    let in_child = move || {
        for (resource, most) in limits {
            let most = most as libc::rlim_t;
            let limit = libc::rlimit { rlim_cur: most, rlim_max: most };
            // SAFETY: `limit` outlives the call. It fails only where a lower limit holds already.
            unsafe { libc::setrlimit(resource, &limit) };
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(in_child) };
}

/// Starts a child with all that this module offers. Linux adds its own guards between the two steps.
#[cfg(not(target_os = "linux"))]
pub fn spawn(mut command: Command, plan: &Plan) -> io::Result<Plain> {
    limit(&mut command, plan);
    spawn_in_group(command)
}

pub fn spawn_in_group(mut command: Command) -> io::Result<Plain> {
    command.process_group(0);
    let mut held = Plain::spawn(command)?;
    let mut group = Some(held.child().id().cast_signed());
    held.end_the_rest = Box::new(move || {
        if let Some(group) = group.take() {
            // SAFETY: this takes no pointers, and names the group that was made for this child.
            unsafe { libc::killpg(group, libc::SIGKILL) };
        }
    });
    Ok(held)
}

//! All that differs between operating systems in confining, measuring and ending a child.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod portable;
#[cfg(any(windows, target_os = "macos"))]
mod sampled;
mod spawner;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use super::guards::Guards;
use super::{Access, Limits, Termination};

/// How a child is to be started.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux can use all of it"))]
pub struct Plan<'a> {
    pub limits: Limits,
    pub access: &'a Access,
    /// Its working folder, and the only one that it may write to.
    pub scratch: &'a Path,
    pub guards: Guards,
}

/// What a child has used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub processor: Duration,
    pub memory_bytes: u64,
    pub threads: u64,
}

/// A running child.
pub trait RunningChild: Send {
    fn child(&mut self) -> &mut Child;

    /// Kills the child and, where the system allows, every process that it started.
    fn kill(&mut self);

    /// Sends the signal on which a driver prints its stack and ends. Says whether it could.
    fn ask_to_stop(&mut self) -> bool {
        false
    }

    /// The grader's path to the child's working folder, if the child has a private mount there.
    fn working_folder(&self) -> Option<PathBuf> {
        None
    }

    /// Notes that the current thread is the one that talks to the child from here on.
    fn note_caller(&mut self) {}

    fn usage(&mut self) -> Usage;

    /// Whether it is waiting for something other than a processor or the grader.
    fn is_blocked(&self) -> bool;
}

pub fn spawn(command: Command, plan: &Plan) -> io::Result<Box<dyn RunningChild>> {
    match plan.guards.has_limits {
        #[cfg(target_os = "linux")]
        true => linux::spawn(command, plan),
        #[cfg(target_os = "macos")]
        true => macos::spawn(command, plan),
        #[cfg(all(unix, not(any(target_os = "linux", target_os = "macos"))))]
        true => Ok(Box::new(unix::spawn(command, plan)?)),
        #[cfg(windows)]
        true => windows::spawn(command, plan),
        _ => Ok(Box::new(portable::Plain::spawn(command)?)),
    }
}

/// Those of `wanted` that this system has.
pub fn available(wanted: Guards) -> Guards {
    #[cfg(target_os = "linux")]
    return linux::available(wanted);
    #[cfg(not(target_os = "linux"))]
    Guards { has_limits: wanted.has_limits && cfg!(any(windows, unix)), ..Guards::default() }
}

pub fn termination(status: ExitStatus) -> Termination {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Termination::Signalled(signal);
    }
    Termination::Exited(status.code().unwrap_or(-1))
}

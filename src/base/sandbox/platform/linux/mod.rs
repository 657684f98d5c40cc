//! Confinement on Linux. Each guard is prepared in the grader and put on in the child, between
//! `fork` and `exec`, where code may only make system calls.

mod calls;
mod files;
mod namespaces;
mod probe;

use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use super::portable::Plain;
use super::{Plan, RunningChild, Usage, unix};
use crate::base::sandbox::guards::Guards;
use namespaces::{ExitPipe, Namespaces};
use probe::Probe;

struct Confined {
    plain: Plain,
    exit_pipe: Option<ExitPipe>,
    probe: Probe,
    /// The id of the program itself.
    program: u32,
}

pub fn available(wanted: Guards) -> Guards {
    let has_seccomp = wanted.has_seccomp && calls::is_available();
    Guards {
        has_limits: wanted.has_limits,
        has_landlock: wanted.has_landlock && files::is_available(),
        has_seccomp,
        has_namespaces: wanted.has_namespaces && namespaces::are_available(has_seccomp),
    }
}

pub fn spawn(mut command: Command, plan: &Plan) -> io::Result<Box<dyn RunningChild>> {
    let Guards { has_landlock, has_seccomp, has_namespaces, .. } = plan.guards;
    let (namespaces, exit_pipe) =
        has_namespaces.then(|| Namespaces::new(plan)).transpose()?.unzip();
    let rules = has_landlock.then(|| files::Rules::new(&command, plan)).transpose()?;
    let mut filter = has_seccomp.then(|| calls::Filter::new(plan.access.may_fork)).transpose()?;
    unix::limit(&mut command, plan);
    let in_child = move || {
        namespaces.as_ref().map_or(Ok(()), Namespaces::enter)?;
        shed_privileges()?;
        rules.as_ref().map_or(Ok(()), files::Rules::enforce)?;
        filter.as_mut().map_or(Ok(()), calls::Filter::enforce)
    };
    // SAFETY: the closure only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(in_child) };
    let mut plain = unix::spawn_in_group(command)?;
    let program = exit_pipe.as_ref().map_or(Ok(plain.child().id()), ExitPipe::program)?;
    Ok(Box::new(Confined { plain, exit_pipe, probe: Probe::new(program), program }))
}

impl RunningChild for Confined {
    fn child(&mut self) -> &mut Child {
        self.plain.child()
    }

    fn kill(&mut self) {
        match &mut self.exit_pipe {
            Some(exit_pipe) => exit_pipe.close(),
            None => self.plain.kill(),
        }
    }

    fn ask_to_stop(&mut self) -> bool {
        // SAFETY: this takes no pointers. The child has not ended, so the id is still the program's.
        matches!(self.child().try_wait(), Ok(None))
            && unsafe { libc::kill(self.program.cast_signed(), libc::SIGTERM) == 0 }
    }

    fn working_folder(&self) -> Option<PathBuf> {
        self.exit_pipe.as_ref().map(|_| format!("/proc/{}/cwd", self.program).into())
    }

    fn note_caller(&mut self) {
        self.probe = Probe::new(self.program);
    }

    fn usage(&mut self) -> Usage {
        self.probe.usage()
    }

    fn is_blocked(&self) -> bool {
        self.probe.is_blocked()
    }
}

/// Drops every capability but reading any file, which root needs for a toolchain in another user's
/// home folder.
fn shed_privileges() -> io::Result<()> {
    const VERSION: u32 = 0x2008_0522;
    const READ_ANY_FILE: u32 = 1 << 2;
    let mut header = [VERSION, 0];
    // Effective, permitted and inheritable, for the low capabilities and for the high.
    let mut sets = [0_u32; 6];
    // SAFETY: both arrays have the layout that this version of the calls takes.
    unsafe {
        libc::syscall(libc::SYS_capget, header.as_mut_ptr(), sets.as_mut_ptr());
        sets = [sets[0] & READ_ANY_FILE, sets[1] & READ_ANY_FILE, 0, 0, 0, 0];
        libc::syscall(libc::SYS_capset, header.as_mut_ptr(), sets.as_ptr());
        // Close inherited file descriptors on `exec`, so that the child cannot use them.
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
        // The child dies with the spawner thread, even if the grader is killed.
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        checked(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)).map(drop)
    }
}

/// Turns a system call's negative result into the error in `errno`.
fn checked<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Whether `attempt`, which may only make system calls, succeeds in a throwaway process.
fn works_in_a_child(mut attempt: impl FnMut() -> io::Result<()>) -> bool {
    let mut status = 1;
    // SAFETY: the child makes only system calls, and exits without running any destructor.
    unsafe {
        match libc::fork() {
            0 => libc::_exit(attempt().is_err().into()),
            child => child > 0 && libc::waitpid(child, &mut status, 0) == child && status == 0,
        }
    }
}

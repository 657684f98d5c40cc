//! What differs between operating systems in limiting, measuring and ending a child.

use std::process::{Child, Command, ExitStatus};

use super::{Ending, Limits};

pub use probe::Probe;

/// Gives the child a process group of its own and the limits that the kernel can enforce.
#[cfg(unix)]
pub fn limit(command: &mut Command, limits: Limits) {
    use std::os::unix::process::CommandExt;

    let in_child = move || {
        for (resource, most) in [
            (libc::RLIMIT_DATA, limits.memory_bytes),
            (libc::RLIMIT_FSIZE, limits.output_bytes),
            (libc::RLIMIT_CORE, 0),
        ] {
            let limit = libc::rlimit { rlim_cur: most, rlim_max: most };
            // SAFETY: `limit` outlives the call. It fails only where a lower limit holds already.
            unsafe { libc::setrlimit(resource, &limit) };
        }
        // The child dies with the thread that started it, even if the grader is killed.
        #[cfg(target_os = "linux")]
        // SAFETY: this option takes one integer.
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls; it neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(in_child) };
}

#[cfg(not(unix))]
pub fn limit(_: &mut Command, _: Limits) {}

pub fn kill(child: &mut Child) {
    #[cfg(unix)]
    // SAFETY: this takes no pointers, and names the group that `limit` made for this child.
    unsafe {
        libc::killpg(child.id().cast_signed(), libc::SIGKILL);
    }
    let _ = child.kill();
}

pub fn ending(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Ending::Signalled(signal);
    }
    Ending::Exited(status.code().unwrap_or(-1))
}

#[cfg(target_os = "linux")]
mod probe {
    use std::fs;
    use std::path::{Path, PathBuf};
    use std::process::Child;
    use std::time::Duration;

    /// Reads from `/proc` what a child is doing.
    pub struct Probe {
        child: PathBuf,
        /// The grader's thread that talks to the child.
        caller: PathBuf,
    }

    impl Probe {
        pub fn new(child: &Child) -> Self {
            Self {
                child: Path::new("/proc").join(child.id().to_string()),
                caller: fs::canonicalize("/proc/thread-self").unwrap_or_default(),
            }
        }

        pub fn processor_time(&self) -> Duration {
            // User and system time, in hundredths of a second.
            let fields = status(&self.child).into_iter().skip(11).take(2);
            let ticks: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
            Duration::from_millis(ticks * 10)
        }

        /// A child that has replied sleeps too, but then its caller is ready to run.
        pub fn is_blocked(&self) -> bool {
            let threads = fs::read_dir(self.child.join("task")).into_iter().flatten();
            let mut threads = threads.flatten().map(|thread| thread.path());
            !threads.any(|thread| wants_to_run(&thread)) && !wants_to_run(&self.caller)
        }
    }

    fn wants_to_run(thread: &Path) -> bool {
        status(thread).first().is_some_and(|state| state == "R" || state == "D")
    }

    /// The fields of `stat` that follow the command's name.
    fn status(task: &Path) -> Vec<String> {
        let stat = fs::read(task.join("stat")).unwrap_or_default();
        let stat = String::from_utf8_lossy(&stat);
        let (_, fields) = stat.rsplit_once(')').unwrap_or_default();
        fields.split_whitespace().map(str::to_owned).collect()
    }
}

#[cfg(not(target_os = "linux"))]
mod probe {
    use std::process::Child;
    use std::time::{Duration, Instant};

    /// Has only the clock to go by, so it assumes that the child gets a fifth of a processor.
    pub struct Probe(Instant);

    impl Probe {
        pub fn new(_: &Child) -> Self {
            Self(Instant::now())
        }

        pub fn processor_time(&self) -> Duration {
            self.0.elapsed() / 5
        }

        pub fn is_blocked(&self) -> bool {
            false
        }
    }
}

//! Reading from `/proc` what a child is doing.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::sandbox::platform::Usage;

pub struct Probe {
    child: PathBuf,
    /// The grader's thread that talks to the child.
    caller: PathBuf,
}

impl Probe {
    pub fn new(child: u32) -> Self {
        Self {
            child: Path::new("/proc").join(child.to_string()),
            caller: Path::new("/proc").join(fs::read_link("/proc/thread-self").unwrap_or_default()),
        }
    }

    pub fn usage(&self) -> Usage {
        let status = status(&self.child);
        // The fields have the numbers that proc_pid_stat(5) gives them.
        let field = |number: usize| {
            status.get(number - 3).and_then(|field| field.parse().ok()).unwrap_or(0_u64)
        };
        // SAFETY: this takes no pointers.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
        Usage {
            processor: Duration::from_millis((14..=17).map(field).sum::<u64>() * 10),
            threads: field(20),
            memory_bytes: field(24) * page.cast_unsigned(),
        }
    }

    /// True if no thread of the child is runnable, nor the caller. A child that has replied sleeps
    /// too, but then the caller is runnable.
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

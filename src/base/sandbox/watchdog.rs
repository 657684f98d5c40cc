//! A thread that ends a child which passes its limits.
//!
//! Time is what the child used or spent blocked, never what the clock says, so that a busy
//! machine costs no marks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::platform::{self, RunningChild};
use super::{Limits, MOST_SCRATCH_FILES, Termination, is_interrupted, size};

/// How often a child is measured. On Windows that means listing every process, which is slower.
const TICK: Duration = Duration::from_millis(if cfg!(windows) { 50 } else { 10 });
/// All of a scenario's exchanges together may take this many times the limit for one.
const PROCESSOR_IN_ALL: u32 = 10;
const BLOCKED_IN_ALL: u32 = 3;
/// An exchange counts as starved after this many times its limit in wall-clock time.
const PATIENCE: u32 = 120;
const TIME_TO_START: Duration = Duration::from_secs(10);
/// How long a child has to print its stack after being asked to stop.
const TIME_FOR_LAST_WORDS: Duration = Duration::from_secs(3);

pub struct Watchdog(Arc<Mutex<Watched>>);

struct Watched {
    held: Box<dyn RunningChild>,
    printed: File,
    scratch: PathBuf,
    limits: Limits,
    in_exchange: bool,
    is_starting: bool,
    used: Used,
    /// Usage at the start of the exchange, and of the scenario. Each is set at the next tick.
    before: Option<Used>,
    at_first: Option<Used>,
    verdict: Option<Termination>,
    /// How much it had printed when it was asked to stop.
    printed_when_stopped: Option<u64>,
}

#[derive(Clone, Copy)]
struct Used {
    processor: Duration,
    blocked: Duration,
    at: Instant,
}

impl Watchdog {
    pub fn start(
        held: Box<dyn RunningChild>,
        printed: File,
        scratch: PathBuf,
        limits: Limits,
    ) -> io::Result<Self> {
        let watchdog = Self(Arc::new(Mutex::new(Watched {
            held,
            printed,
            scratch,
            limits,
            in_exchange: false,
            is_starting: false,
            used: Used { processor: Duration::ZERO, blocked: Duration::ZERO, at: Instant::now() },
            before: None,
            at_first: None,
            verdict: None,
            printed_when_stopped: None,
        })));
        let watched = Arc::downgrade(&watchdog.0);
        thread::Builder::new().spawn(move || {
            thread::sleep(TICK);
            while watched.upgrade().is_some_and(|watched| lock(&watched).goes_on()) {
                thread::sleep(TICK);
            }
        })?;
        Ok(watchdog)
    }

    pub fn begin_exchange(&self) {
        let mut watched = lock(&self.0);
        (watched.in_exchange, watched.before) = (true, None);
    }

    pub fn end_exchange(&self) {
        lock(&self.0).in_exchange = false;
    }

    /// Restarts the total time for all exchanges. `is_starting` switches to the start-up limit.
    pub fn renew(&self, is_starting: bool) {
        let mut watched = lock(&self.0);
        (watched.at_first, watched.is_starting) = (None, is_starting);
        watched.held.note_caller();
    }

    pub fn discount(&self) {
        let watched = &mut *lock(&self.0);
        if let Some((first, before)) = watched.at_first.as_mut().zip(watched.before) {
            first.processor += watched.used.processor - before.processor;
        }
    }

    pub fn working_folder(&self) -> PathBuf {
        let watched = lock(&self.0);
        watched.held.working_folder().unwrap_or(watched.scratch.clone())
    }

    pub fn printed_when_stopped(&self) -> Option<u64> {
        lock(&self.0).printed_when_stopped
    }

    pub fn is_running(&self) -> bool {
        matches!(lock(&self.0).held.child().try_wait(), Ok(None))
    }

    /// Waits for the child to end, which the limits make sure of.
    pub fn wait(&self) -> Termination {
        loop {
            let mut watched = lock(&self.0);
            if let Some(verdict) = watched.verdict {
                return verdict;
            }
            if let Ok(Some(status)) = watched.held.child().try_wait() {
                return platform::termination(status);
            }
            drop(watched);
            thread::sleep(Duration::from_micros(200));
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let mut watched = lock(&self.0);
        watched.held.kill();
        let _ = watched.held.child().wait();
    }
}

impl Watched {
    /// Checks the limits, and kills the child and returns false if one is broken. Only time goes
    /// unchecked between exchanges, since the child's threads may still be running.
    fn goes_on(&mut self) -> bool {
        let (usage, limits) = (self.held.usage(), self.limits);
        self.used.processor = usage.processor.max(self.used.processor);
        self.verdict = if size(&self.printed) >= limits.output_bytes {
            Some(Termination::TooMuchOutput)
        } else if usage.threads > limits.threads {
            Some(Termination::TooManyThreads)
        } else if usage.memory_bytes > limits.memory_bytes * 5 / 4 {
            // The kernel's own limit leaves out shared memory, and the program's code.
            Some(Termination::OutOfMemory)
        } else if !fits(&self.scratch, &mut (limits.scratch_bytes, MOST_SCRATCH_FILES)) {
            Some(Termination::ScratchFull)
        } else {
            // A list that grows a little at a time runs out of time before it fills the memory.
            match self.in_exchange.then(|| self.verdict_on_time()).flatten() {
                Some(Termination::TooSlow) if usage.memory_bytes > limits.memory_bytes / 4 => {
                    Some(Termination::OutOfMemory)
                }
                verdict => verdict,
            }
        };
        if matches!(self.verdict, Some(Termination::TooSlow | Termination::Stuck)) {
            self.ask_to_stop();
        }
        if self.verdict.is_some() {
            self.held.kill();
        }
        self.verdict.is_none()
    }

    fn ask_to_stop(&mut self) {
        let (printed, asked) = (size(&self.printed), Instant::now());
        if self.held.ask_to_stop() {
            self.printed_when_stopped = Some(printed);
            while matches!(self.held.child().try_wait(), Ok(None))
                && asked.elapsed() < TIME_FOR_LAST_WORDS
            {
                thread::sleep(TICK / 5);
            }
        }
    }

    fn verdict_on_time(&mut self) -> Option<Termination> {
        self.used.at = Instant::now();
        if self.before.is_some() && self.held.is_blocked() {
            self.used.blocked += TICK;
        }
        let now = self.used;
        let (before, at_first) =
            (*self.before.get_or_insert(now), *self.at_first.get_or_insert(now));
        let limit = if self.is_starting { TIME_TO_START } else { self.limits.time };
        let is_over = |time: fn(Used) -> Duration, in_all: u32| {
            time(now) - time(before) > limit || time(now) - time(at_first) > limit * in_all
        };
        if is_interrupted() {
            Some(Termination::Interrupted)
        } else if is_over(|used| used.processor, PROCESSOR_IN_ALL) {
            Some(Termination::TooSlow)
        } else if is_over(|used| used.blocked, BLOCKED_IN_ALL) {
            Some(Termination::Stuck)
        } else {
            (now.at - before.at > limit * PATIENCE).then_some(Termination::Starved)
        }
    }
}

/// True if the contents of `folder` fit in `space`: (bytes, files). An unreadable folder does not.
fn fits(folder: &Path, space: &mut (u64, u64)) -> bool {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause) => return cause.kind() == io::ErrorKind::NotFound,
    };
    entries.flatten().all(|entry| {
        let Ok(file) = entry.metadata() else { return true };
        let left = space.0.checked_sub(file.len()).zip(space.1.checked_sub(1));
        left.inspect(|left| *space = *left).is_some()
            && (!file.is_dir() || fits(&entry.path(), space))
    })
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}

//! A thread that ends a child which passes its limits.
//!
//! Time is what the child used or spent blocked, never what the clock says, so that a busy
//! machine costs no marks.

use std::fs::File;
use std::io;
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::platform::{self, Probe};
use super::{Ending, Limits, is_interrupted, size};

const TICK: Duration = Duration::from_millis(10);
/// All of a child's exchanges together may take this many times the limit for one.
const WHOLE_LIFE: u32 = 10;
/// An exchange that has had this many times its limit on the clock, and not used it, is starved.
const PATIENCE: u32 = 120;

pub struct Watchdog(Arc<Mutex<Watched>>);

struct Watched {
    child: Child,
    exchanges: u64,
    in_exchange: bool,
    is_renewed: bool,
    verdict: Option<Ending>,
}

/// What a child has used so far.
#[derive(Clone, Copy)]
struct Used {
    processor: Duration,
    blocked: Duration,
    at: Instant,
}

impl Watchdog {
    pub fn start(child: Child, printed: File, limits: Limits) -> io::Result<Self> {
        let probe = Probe::new(&child);
        let watchdog = Self(Arc::new(Mutex::new(Watched {
            child,
            exchanges: 0,
            in_exchange: false,
            is_renewed: false,
            verdict: None,
        })));
        let watched = Arc::downgrade(&watchdog.0);
        thread::Builder::new().spawn(move || watch(&watched, &probe, &printed, limits))?;
        Ok(watchdog)
    }

    pub fn begin_exchange(&self) {
        let mut watched = lock(&self.0);
        watched.exchanges += 1;
        watched.in_exchange = true;
    }

    pub fn end_exchange(&self) {
        lock(&self.0).in_exchange = false;
    }

    pub fn renew(&self) {
        lock(&self.0).is_renewed = true;
    }

    pub fn is_running(&self) -> bool {
        matches!(lock(&self.0).child.try_wait(), Ok(None))
    }

    /// Waits for the child to end, which the limits make sure of.
    pub fn wait(&self) -> Ending {
        loop {
            let mut watched = lock(&self.0);
            if let Some(verdict) = watched.verdict {
                return verdict;
            }
            if let Ok(Some(status)) = watched.child.try_wait() {
                return platform::ending(status);
            }
            drop(watched);
            thread::sleep(Duration::from_micros(200));
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let mut watched = lock(&self.0);
        watched.in_exchange = false;
        platform::kill(&mut watched.child);
        let _ = watched.child.wait();
    }
}

fn watch(watched: &Weak<Mutex<Watched>>, probe: &Probe, printed: &File, limits: Limits) {
    let mut used = Used { processor: Duration::ZERO, blocked: Duration::ZERO, at: Instant::now() };
    let (mut exchange, mut before, mut at_first) = (0, used, used);
    loop {
        thread::sleep(TICK);
        let Some(watched) = watched.upgrade() else {
            return;
        };
        let mut watched = lock(&watched);
        if !watched.in_exchange {
            continue;
        }
        used.at = Instant::now();
        used.processor = probe.processor_time().max(used.processor);
        if std::mem::take(&mut watched.is_renewed) {
            at_first = used;
        }
        if watched.exchanges != exchange {
            (exchange, before) = (watched.exchanges, used);
        } else if probe.is_blocked() {
            used.blocked += TICK;
        }
        watched.verdict = match size(printed) >= limits.output_bytes {
            true => Some(Ending::TooMuchOutput),
            false => verdict([at_first, before, used], limits.time),
        };
        if watched.verdict.is_some() {
            return platform::kill(&mut watched.child);
        }
    }
}

/// The three readings are from the start of the child's life, the start of the exchange, and now.
fn verdict([at_first, before, now]: [Used; 3], limit: Duration) -> Option<Ending> {
    let over = |time: fn(Used) -> Duration| {
        time(now) - time(before) > limit || time(now) - time(at_first) > limit * WHOLE_LIFE
    };
    if is_interrupted() {
        Some(Ending::Interrupted)
    } else if over(|used| used.processor) {
        Some(Ending::TooSlow)
    } else if over(|used| used.blocked) {
        Some(Ending::Stuck)
    } else {
        (now.at - before.at > limit * PATIENCE).then_some(Ending::Starved)
    }
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}

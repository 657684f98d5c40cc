//! What a build with variants calls, to choose one, report its coverage and stop in good time.
//! It is part of the library that students' code links with.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, Once};
use std::time::Instant;

use serde_json::{Value, json};

pub(super) const OUT_OF_TIME: &str = "it ran for too long";
/// The clock is read once in this many lines. It starts at the first reading.
const LINES_PER_READING: u64 = 1024;

static VARIANT: AtomicUsize = AtomicUsize::new(0);
static MILLIS: AtomicU64 = AtomicU64::new(0);
static LINES: AtomicU64 = AtomicU64::new(0);
static STARTED: Mutex<Option<Instant>> = Mutex::new(None);
static IS_COVERING: AtomicBool = AtomicBool::new(false);
static COVERED: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

/// Obeys a `probe` request.
pub(super) fn begin(probe: &Value) {
    VARIANT.store(probe["variant"].as_u64().unwrap_or_default() as usize, Relaxed);
    MILLIS.store(probe["millis"].as_u64().unwrap_or_default(), Relaxed);
    IS_COVERING.store(probe["record"] == "coverage", Relaxed);
    COVERED.lock().iter_mut().for_each(|lines| lines.clear());
    super::trace::begin(probe);
}

/// Under the test harness there is no protocol, and the request is one of the arguments.
pub(super) fn begin_in_a_test() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut requests = std::env::args().filter_map(|word| serde_json::from_str(&word).ok());
        if let Some((_, probe)) = requests.find(|(name, _): &(String, Value)| name == "probe") {
            begin(&probe);
        }
    });
}

pub(super) fn restart_clock() {
    LINES.store(0, Relaxed);
    STARTED.lock().iter_mut().for_each(|started| **started = None);
}

/// The variant to run, if it is one of these, and otherwise 0.
pub fn among(first: usize, last: usize) -> usize {
    begin_in_a_test();
    Some(VARIANT.load(Relaxed)).filter(|own| (first..=last).contains(own)).unwrap_or(0)
}

/// Gives its argument back. In a `match`, rustc reports only the first arm of a wrong type. Through
/// this, it reports them all at once.
pub fn fitted<A: Fits<B>, B>(value: A) -> B {
    value.fit()
}

pub trait Fits<B> {
    fn fit(self) -> B;
}

impl<A> Fits<A> for A {
    fn fit(self) -> A {
        self
    }
}

/// With a second `impl`, rustc cannot take `B` from `A`, and must take it from the other arms.
pub struct Unused<A>(pub A);

impl<A> Fits<Unused<A>> for A {
    fn fit(self) -> Unused<A> {
        Unused(self)
    }
}

pub fn at(file: usize, line: usize) {
    begin_in_a_test();
    if IS_COVERING.load(Relaxed)
        && let Ok(mut covered) = COVERED.lock()
        && !covered.contains(&(file, line))
    {
        covered.push((file, line));
        super::driver::report(&json!({"kind": "line", "file": file, "line": line}));
    }
    tick();
}

pub fn tick() {
    if LINES.fetch_add(1, Relaxed) % LINES_PER_READING == LINES_PER_READING - 1 && is_late() {
        panic!("{OUT_OF_TIME}");
    }
}

fn is_late() -> bool {
    let taken = STARTED.lock().map(|mut own| own.get_or_insert_with(Instant::now).elapsed());
    let allowed = u128::from(MILLIS.load(Relaxed));
    allowed > 0 && taken.is_ok_and(|taken| taken.as_millis() >= allowed) && !std::thread::panicking()
}

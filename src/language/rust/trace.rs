//! What a traced build calls at each step. It is part of the library that students' code links with.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use serde_json::{Value, json};

use super::driver::report;

/// Endless code is taken to be in its loop by the first of these steps, and is stopped at the last.
const LATE_STEPS: std::ops::Range<u64> = 20_000..21_000;
const LONGEST_VALUE: usize = 200;
const LONGEST_PRINT: usize = 2_000;

static COUNT: AtomicU64 = AtomicU64::new(0);
static MOST: AtomicU64 = AtomicU64::new(0);
static IS_ENDLESS: AtomicBool = AtomicBool::new(false);
static AVOIDS_THEIR_CODE: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The step that is being put together.
    static STEP: RefCell<Value> = const { RefCell::new(Value::Null) };
    /// True while a value is being shown, which may call the student's own `Debug`.
    static IS_SHOWING: Cell<bool> = const { Cell::new(false) };
}

/// A value as `{:?}` writes it, or the name of its type if it has no `Debug`.
#[macro_export]
macro_rules! shown {
    ($value:expr) => {{
        use $crate::trace::{ByDebug as _, ByType as _};
        (&$crate::trace::Shown(&$value)).shown()
    }};
}

#[macro_export]
macro_rules! traced_print {
    ($($all:tt)*) => { $crate::trace::print(::std::format_args!($($all)*), "") };
}

#[macro_export]
macro_rules! traced_println {
    () => { $crate::trace::print(::std::format_args!(""), "\n") };
    ($($all:tt)*) => { $crate::trace::print(::std::format_args!($($all)*), "\n") };
}

pub(super) fn begin(probe: &Value) {
    COUNT.store(0, Relaxed);
    MOST.store(probe["most_steps"].as_u64().unwrap_or_default(), Relaxed);
    IS_ENDLESS.store(probe["is_endless"] == true, Relaxed);
    AVOIDS_THEIR_CODE.store(probe["avoids_their_code"] == true, Relaxed);
}

/// True if the step is to be recorded. Its variables are then added, and it is sent.
pub fn step(kind: &str, file: usize, line: usize, function: &str) -> bool {
    super::probe::begin_in_a_test();
    if IS_SHOWING.get() {
        return false;
    }
    let count = COUNT.fetch_add(1, Relaxed) + 1;
    if is_recording() {
        STEP.set(json!({"kind": kind, "file": file, "line": line, "function": function, "variables": []}));
    } else if IS_ENDLESS.load(Relaxed) && LATE_STEPS.contains(&count) && kind == "line" {
        report(&json!({"kind": "repeat", "file": file, "line": line}));
    } else if IS_ENDLESS.load(Relaxed) && count >= LATE_STEPS.end && !std::thread::panicking() {
        panic!("{}", super::probe::OUT_OF_TIME);
    }
    is_recording()
}

pub fn variable(name: &str, shown: String) {
    STEP.with_borrow_mut(|step| step["variables"].as_array_mut().map(|all| all.push(json!([name, shown]))));
}

pub fn value(shown: String) {
    STEP.with_borrow_mut(|step| step["value"] = shown.into());
}

pub fn send() {
    report(&STEP.take());
}

pub fn print(text: fmt::Arguments, ending: &str) {
    let text = format!("{text}{ending}");
    print!("{text}");
    if is_recording() {
        report(&json!({"kind": "print", "value": text.chars().take(LONGEST_PRINT).collect::<String>()}));
    }
}

fn is_recording() -> bool {
    !IS_SHOWING.get() && COUNT.load(Relaxed) <= MOST.load(Relaxed)
}

/// Each traced function holds one, which tells when it ends.
pub struct Frame;

impl Drop for Frame {
    fn drop(&mut self) {
        if is_recording() && std::thread::panicking() {
            report(&json!({"kind": "raise", "value": "a panic"}));
        }
        if is_recording() {
            report(&json!({"kind": "leave"}));
        }
    }
}

pub struct Shown<'a, T: ?Sized>(pub &'a T);

/// A method call prefers this trait to [`ByType`], since it needs one `&` fewer.
pub trait ByDebug {
    fn shown(&self) -> String;
}

pub trait ByType {
    fn shown(&self) -> String;
}

impl<T: Debug + ?Sized> ByDebug for Shown<'_, T> {
    fn shown(&self) -> String {
        debugged(&self.0, std::any::type_name::<T>())
    }
}

impl<T: ?Sized> ByType for &Shown<'_, T> {
    fn shown(&self) -> String {
        by_type(self.0)
    }
}

pub fn by_type<T: ?Sized>(_: &T) -> String {
    without_paths(std::any::type_name::<T>())
}

fn debugged(value: &dyn Debug, kind: &str) -> String {
    let is_librarys = |word: &str| !word.contains("::") || ["alloc::", "core::", "std::"].iter().any(|own| word.starts_with(own));
    let mut words = kind.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
    if AVOIDS_THEIR_CODE.load(Relaxed) && !words.all(is_librarys) {
        return without_paths(kind);
    }
    let mut text = Bounded(String::new());
    IS_SHOWING.set(true);
    let is_whole = write!(text, "{value:?}").is_ok();
    IS_SHOWING.set(false);
    if is_whole { text.0 } else { text.0.chars().take(LONGEST_VALUE - 1).chain(['…']).collect() }
}

/// `<Vec<Card>>` for `alloc::vec::Vec<submission::Card>`.
fn without_paths(kind: &str) -> String {
    let mut pieces: Vec<&str> = kind.split("::").collect();
    let last = pieces.pop().unwrap_or_default();
    let before = pieces.iter().map(|own| own.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_'));
    format!("<{}{last}>", before.collect::<String>())
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend(text.chars().take(LONGEST_VALUE + 1));
        if self.0.chars().count() > LONGEST_VALUE { Err(fmt::Error) } else { Ok(()) }
    }
}

//! The root of the library that students' code links with. It is not part of the grader.
//!
//! It makes `rand::rng()` and the order of a `HashSet` follow the seed, by standing in for
//! the C library's `getrandom`. That works on Linux; elsewhere they stay unrepeatable.

mod driver;
// A panic in a file of such a name is not taken for one in the student's code.
#[path = "grader_plain.rs"]
pub mod plain;
#[path = "grader_probe.rs"]
pub mod probe;
mod stack;
#[path = "grader_trace.rs"]
pub mod trace;
mod whole_program;

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

pub use driver::{Call, Data};

static NEXT_SEED: AtomicU64 = AtomicU64::new(0);

type Adapter = Box<dyn FnMut(&mut Call)>;

thread_local! {
    /// The adapter for the manifest's signatures, if it has any.
    static DECLARED: Cell<Option<Adapter>> = const { Cell::new(None) };
}

/// Answers calls until the grader hangs up. `answer` is a module's adapter.
pub fn serve(answer: &mut dyn FnMut(&mut Call)) {
    stack::print_when_stopped();
    let mut declared = DECLARED.take();
    driver::serve(&mut |call| match &mut declared {
        Some(declared) if matches!(call.name(), "call" | "begin") => declared(call),
        _ => answer(call),
    });
}

/// Stands in for a function body that does not compile. Unlike a panic, it cannot be caught.
pub fn trap(diagnostic: usize) -> ! {
    driver::send("trap", &diagnostic);
    end_test(&format!(r#"{{"halted":{{"trap":{diagnostic}}}}}"#))
}

/// Stands in for the body of an `eq` that is always true.
pub fn equals_everything(kind: &str) -> ! {
    let why = serde_json::Value::from(format!("A value of the type `{kind}` equals everything."));
    end_test(&format!(r#"{{"refused":{why}}}"#))
}

/// The last test of each run. The request's token is the last argument.
pub fn end_of_tests() {
    println!("{}", std::env::args().last().unwrap_or_default());
}

/// Ends the program. Under the test harness, it first says how the test has ended.
fn end_test(outcome: &str) -> ! {
    if let Some(token) = std::env::args().skip_while(|word| word != "--exact").last() {
        eprintln!("\n{token}{outcome}");
    }
    std::process::exit(1)
}

fn begin_probe(probe: &serde_json::Value) {
    probe::begin(probe);
}

/// Runs before each call.
fn reseed(seed: u64) {
    probe::restart_clock();
    // The first use of `rng()` draws a seed of its own, which must not depend on earlier calls.
    let mut rng = rand::rng();
    NEXT_SEED.store(seed << 16, Ordering::Relaxed);
    let _ = rng.reseed();
}

/// # Safety
/// `buffer` points to `length` writable bytes.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    use rand::{Rng, SeedableRng};

    let mut rng = rand_pcg::Pcg32::seed_from_u64(NEXT_SEED.fetch_add(1, Ordering::Relaxed));
    for offset in 0..length {
        // SAFETY: `offset` is less than `length`.
        unsafe { buffer.add(offset).write(rng.next_u32() as u8) };
    }
    length as isize
}

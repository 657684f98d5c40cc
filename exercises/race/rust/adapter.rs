//! Maps the grader's calls to the student's code. It judges nothing.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::api::{self, Betting, Big, Fibonacci, Sort, Wallet};
use super::grader_driver::{self, Call};

/// The two values of each comparison, while `RECORDING`.
static COMPARED: Mutex<Vec<i64>> = Mutex::new(Vec::new());
static RECORDING: AtomicBool = AtomicBool::new(false);

pub fn serve() {
    grader_driver::serve(&mut |call| {
        let budget = call.number("most_operations") as u64;
        api::MOST_OPERATIONS.store(if budget > 0 { budget } else { u64::MAX }, Relaxed);
        api::OPERATIONS.store(0, Relaxed);
        api::MATRIX_PRODUCTS.store(0, Relaxed);
        let (racer, items) = (call.text("racer"), call.numbers("items"));
        let n = call.number("n") as u32;
        match call.name() {
            "sort" => call.reply("items", &sorter(&racer)(items)),
            "count_sort" => drop(sorter(&racer)(watched(&items))),
            "trace_sort" => trace(call, &racer, &items),
            "time_sort" => time_sort(call, sorter(&racer), &items),
            "fibonacci" => call.reply("value", &calculator(&racer)(n).to_string()),
            "time_fibonacci" => time_fibonacci(call, calculator(&racer), n),
            _ => bet(call),
        }
        call.reply("operations", &api::OPERATIONS.load(Relaxed));
        call.reply("products", &api::MATRIX_PRODUCTS.load(Relaxed));
    });
}

fn sorter<T: Ord + Copy + Debug>(racer: &str) -> fn(Vec<T>) -> Vec<T> {
    match racer {
        "bubble" => <api::Bubble as Sort>::sort,
        "insertion" => <api::Insertion as Sort>::sort,
        "selection" => <api::Selection as Sort>::sort,
        _ => <api::Merge as Sort>::sort,
    }
}

fn calculator(racer: &str) -> fn(u32) -> Big {
    match racer {
        "for" => <api::ForLoop as Fibonacci>::fibonacci,
        "while" => <api::WhileLoop as Fibonacci>::fibonacci,
        "recursion" => <api::Recursion as Fibonacci>::fibonacci,
        _ => <api::MatrixPower as Fibonacci>::fibonacci,
    }
}

fn bet(call: &mut Call) {
    let mut wallet = Wallet { points: call.number("points") };
    match call.name() {
        "new_wallet" => wallet = <Wallet as Betting>::new(),
        "is_game_over" => call.reply("over", &Betting::is_game_over(&wallet)),
        _ => {
            let accepted =
                Betting::settle(&mut wallet, call.number("bet"), call.number("right") == 1);
            call.reply("accepted", &accepted);
        }
    }
    call.reply("points", &wallet.points);
}

/// The inputs are copied before the clock starts.
fn time_sort(call: &mut Call, sort: fn(Vec<i64>) -> Vec<i64>, items: &[i64]) {
    let mut inputs = Vec::new();
    for _ in 0..call.number("repeats") {
        inputs.push(items.to_vec());
    }
    let start = Instant::now();
    while let Some(input) = inputs.pop() {
        black_box(sort(black_box(input)));
    }
    call.reply("nanoseconds", &(start.elapsed().as_nanos() as u64));
}

fn time_fibonacci(call: &mut Call, fibonacci: fn(u32) -> Big, n: u32) {
    let repeats = call.number("repeats");
    let start = Instant::now();
    for _ in 0..repeats {
        black_box(fibonacci(black_box(n)));
    }
    call.reply("nanoseconds", &(start.elapsed().as_nanos() as u64));
}

/// The pairs that the racer compares, and those that the library's sorts do.
fn trace(call: &mut Call, racer: &str, items: &[i64]) {
    let recorded = |sort: &dyn Fn(Vec<Watched>)| {
        COMPARED.lock().expect("recording cannot panic").clear();
        RECORDING.store(true, Relaxed);
        sort(watched(items));
        RECORDING.store(false, Relaxed);
        std::mem::take(&mut *COMPARED.lock().expect("recording cannot panic"))
    };
    call.reply("compared", &recorded(&|items| drop(sorter(racer)(items))));
    call.reply_row(
        "library",
        &[&recorded(&|mut items| items.sort()), &recorded(&|mut items| items.sort_unstable())],
    );
}

/// A number that counts its comparisons, and can record them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Watched(i64);

impl Debug for Watched {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

fn watched(items: &[i64]) -> Vec<Watched> {
    let mut watched = Vec::new();
    for item in items {
        watched.push(Watched(*item));
    }
    watched
}

impl Ord for Watched {
    fn cmp(&self, other: &Self) -> Ordering {
        api::count_operation();
        if RECORDING.load(Relaxed)
            && let Ok(mut compared) = COMPARED.lock()
        {
            compared.push(self.0);
            compared.push(other.0);
        }
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Watched {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

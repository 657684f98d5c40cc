//! Times `grader check` against a warm `cargo test` of the same checks, in alternating runs
//! on one workspace, with an edit before each run.

#![allow(clippy::print_stdout, clippy::unwrap_used)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUNS: usize = 21;
const SOLUTION: &str = include_str!("../exercises/wheel/rust/solution/src/wheel.rs");

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    time(&mut grader(folder, &["start", "wheel", "."]));
    let main = fs::read_to_string(folder.join("src/main.rs")).unwrap();
    fs::write(
        folder.join("src/main.rs"),
        main + "#[cfg(test)]\nmod tests;\n",
    )
    .unwrap();
    fs::write(
        folder.join("src/tests.rs"),
        include_str!("../fixtures/bench/wheel_tests.rs"),
    )
    .unwrap();

    let mut edits = 0;
    let mut edit = || {
        edits += 1;
        let edited = SOLUTION.replacen(
            "let mut hand = Vec::new()",
            &format!("let mut hand = Vec::with_capacity({edits})"),
            1,
        );
        assert_ne!(edited, SOLUTION);
        fs::write(folder.join("src/wheel.rs"), edited).unwrap();
    };
    let (mut cargo_test, mut edited, mut unchanged) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..=RUNS {
        edit();
        cargo_test.push(time(
            Command::new("cargo")
                .arg("test")
                .env_remove("CARGO_TARGET_DIR")
                .current_dir(folder),
        ));
        edited.push(time(&mut grader(folder, &["check"])));
        unchanged.push(time(&mut grader(folder, &["check"])));
    }

    let baseline = median(cargo_test);
    println!("Median of {RUNS} runs, after one to warm up.");
    for (what, time) in [
        ("cargo test, edited", baseline),
        ("grader check, edited", median(edited)),
        ("grader check, unchanged", median(unchanged)),
    ] {
        let ratio = time.as_secs_f64() / baseline.as_secs_f64();
        println!("{what:<28}{:>5} ms  {ratio:.2}×", time.as_millis());
    }
    edit();
    match peak_kib(&mut grader(folder, &["check"])) {
        0 => println!("Peak memory is measured only on Linux."),
        peak => println!(
            "Peak memory of the grader, compiler and linker together: {} MiB",
            peak / 1024
        ),
    }
}

fn grader(folder: &Path, arguments: &[&str]) -> Command {
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader
        .args(arguments)
        .current_dir(folder)
        .env("GRADER_CACHE", folder.join(".cache"));
    grader
}

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {output:?}");
    start.elapsed()
}

/// Leaves out the first run, which builds the libraries.
fn median(mut times: Vec<Duration>) -> Duration {
    times.remove(0);
    times.sort();
    times[times.len() / 2]
}

/// Samples the proportional set size of a process and its descendants until it ends.
fn peak_kib(command: &mut Command) -> u64 {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(tree_kib(&child.id().to_string()));
    }
    peak
}

fn tree_kib(process: &str) -> u64 {
    let folder = Path::new("/proc").join(process);
    let memory = fs::read_to_string(folder.join("smaps_rollup")).unwrap_or_default();
    let own = memory.lines().find_map(|line| {
        line.strip_prefix("Pss:")?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    let threads = fs::read_dir(folder.join("task"))
        .into_iter()
        .flatten()
        .flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    own.unwrap_or(0) + children.split_whitespace().map(tree_kib).sum::<u64>()
}

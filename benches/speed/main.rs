//! Times `grader check` against each language's usual tests of the same checks, in alternating
//! runs on one workspace, and then how long the REPL keeps a student waiting.

#![allow(clippy::print_stdout, clippy::unwrap_used)]

mod peers;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUNS: usize = 21;
const SOLUTION: &str = include_str!("../../exercises/wheel/rust/solution/src/wheel.rs");

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    println!("Medians of {RUNS} runs, after one to warm up.\n");
    marking(&workspace(scratch.path(), "wheel"));
    peers::java(scratch.path());
    peers::python(scratch.path());
    println!("\n{:<28}{:>12}{:>12}", "REPL on the student's code", "to prompt", "one step");
    for exercise in ["wheel", "road", "pegs", "race"] {
        repl(&workspace(scratch.path(), exercise), exercise);
    }
}

/// A workspace that holds the reference solution.
fn workspace(scratch: &Path, exercise: &str) -> PathBuf {
    let folder = scratch.join(exercise);
    if !folder.exists() {
        fs::create_dir(&folder).unwrap();
        time(&mut grader(&folder, &["start", exercise, "."]));
    }
    let source = format!("src/{exercise}.rs");
    let solution =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("exercises/{exercise}/rust/solution"));
    fs::copy(solution.join(&source), folder.join(&source)).unwrap();
    folder
}

/// A race lasts as long as its racers do, so there the step is one call of one racer.
fn repl(folder: &Path, exercise: &str) {
    let step = if exercise == "race" { "try merge 3 1 2" } else { "step" };
    let (mut to_prompt, mut steps) = (Vec::new(), Vec::new());
    for _ in 0..=RUNS {
        let start = Instant::now();
        let mut child =
            grader(folder, &[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut reply =
            || lines.find(|line| line.starts_with("next:") || line.starts_with("error"));
        assert!(reply().unwrap().starts_with("next:"));
        to_prompt.push(start.elapsed());
        let start = Instant::now();
        writeln!(child.stdin.take().unwrap(), "{step}").unwrap();
        assert!(reply().unwrap().starts_with("next:"));
        steps.push(start.elapsed());
        child.wait().unwrap();
    }
    let [to_prompt, step] = [to_prompt, steps].map(|times| median(times).as_millis());
    println!("{exercise:<28}{to_prompt:>9} ms{step:>9} ms");
}

fn marking(folder: &Path) {
    let main = fs::read_to_string(folder.join("src/main.rs")).unwrap();
    fs::write(folder.join("src/main.rs"), main + "#[cfg(test)]\nmod tests;\n").unwrap();
    fs::write(folder.join("src/tests.rs"), include_str!("../../fixtures/bench/wheel_tests.rs"))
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
            Command::new("cargo").arg("test").env_remove("CARGO_TARGET_DIR").current_dir(folder),
        ));
        edited.push(time(&mut grader(folder, &["check"])));
        unchanged.push(time(&mut grader(folder, &["check"])));
    }

    let baseline = median(cargo_test);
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
        peak => {
            println!("Peak memory of the grader, compiler and linker together: {} MiB", peak / 1024)
        }
    }
}

fn grader(folder: &Path, arguments: &[&str]) -> Command {
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.args(arguments).current_dir(folder);
    grader
        .env("GRADER_CACHE", folder.with_file_name("cache"))
        .env("GRADER_DATA", folder.with_file_name("data"));
    grader
}

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let output = command.output().unwrap();
    let elapsed = start.elapsed();
    // Road Rage's code, without its written answers, is worth 15 marks.
    let is_right = output.status.success() || output.stdout.ends_with(b"Score: 15/40\n");
    assert!(is_right, "{command:?} failed: {output:?}");
    elapsed
}

/// Leaves out the first run, which builds the libraries.
fn median(mut times: Vec<Duration>) -> Duration {
    times.remove(0);
    times.sort();
    times[times.len() / 2]
}

/// Samples the proportional set size of a process and its descendants until it ends.
fn peak_kib(command: &mut Command) -> u64 {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(tree_kib(&child.id().to_string()));
    }
    peak
}

fn tree_kib(process: &str) -> u64 {
    let folder = Path::new("/proc").join(process);
    let memory = fs::read_to_string(folder.join("smaps_rollup")).unwrap_or_default();
    let own = memory
        .lines()
        .find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok());
    let threads = fs::read_dir(folder.join("task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    own.unwrap_or(0) + children.split_whitespace().map(tree_kib).sum::<u64>()
}

//! How long a grader that is already running keeps a student waiting.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::measure::{RUNS, median, time};
use crate::peers::{Work, grader, is_installed};

/// A running grader, and the lines that it prints.
struct Running(Child, Box<dyn Iterator<Item = String>>);

/// From a save of Java to its marks, in `watch` and in the REPL.
pub fn watch(scratch: &Path) {
    if !is_installed("javac") {
        return;
    }
    let [watched, typed] = [(); 2].map(|()| Work::new(scratch, "wheel", "java"));
    let (mut watch, mut repl) = (
        Running::start(grader(&watched.folder, &["watch"])),
        Running::start(grader(&typed.folder, &[])),
    );
    watch.until("Score: 10/10");
    let mut times = [(); 3].map(|()| Vec::new());
    for round in 0..=RUNS {
        times[0].push(time(&mut typed.javac()));
        let start = Instant::now();
        watched.edit(round);
        watch.until("Score: 10/10");
        times[1].push(start.elapsed());
        let start = Instant::now();
        typed.edit(round);
        repl.say("check");
        repl.until("Score: 10/10");
        times[2].push(start.elapsed());
    }
    println!("\nJava wheel, from a save to marks: medians of {RUNS} runs");
    let medians = times.map(median);
    for (name, time) in
        ["javac alone", "grader watch", "check in the REPL"].into_iter().zip(medians)
    {
        println!(
            "  {name:<26}{:>6} ms{:>7.2}×",
            time.as_millis(),
            time.div_duration_f64(medians[0])
        );
    }
}

/// A race lasts as long as its racers do, so there the step is one call of one racer.
pub fn repl(scratch: &Path) {
    println!("\nThe REPL on built Rust: to the prompt, and one step");
    for exercise in ["wheel", "road", "pegs", "race"] {
        let work = Work::new(scratch, exercise, "rust");
        let mut times = [(); 2].map(|()| Vec::new());
        for _ in 0..=RUNS {
            let start = Instant::now();
            let mut repl = Running::start(grader(&work.folder, &[]));
            repl.until("next:");
            times[0].push(start.elapsed());
            let start = Instant::now();
            repl.say(if exercise == "race" { "try merge 3 1 2" } else { "step" });
            repl.until("next:");
            times[1].push(start.elapsed());
        }
        let [to_prompt, step] = times.map(|times| median(times).as_millis());
        println!("  {exercise:<26}{to_prompt:>6} ms{step:>6} ms");
    }
}

impl Running {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        Self(child, Box::new(lines))
    }

    fn say(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn until(&mut self, start: &str) {
        let is_bad = |line: &str| line.starts_with("error") || line.starts_with("Score");
        let line = self.1.find(|line| line.starts_with(start) || is_bad(line)).unwrap();
        assert!(line.starts_with(start), "{line}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

//! Marking a class. Most of it is on `examples/marks`, a Python program worth 5, which marks quickly.

#[cfg(target_os = "linux")]
mod bundles;
mod documents;
mod downloads;
mod duplicates;
mod exports;
mod gradebook;
mod hidden;
mod lateness;
mod linking;
mod other_systems;
mod overwriting;
mod returning;
mod review;
mod round_trip;
mod rubric;
mod screening;
mod sharing;

use std::collections::BTreeMap;

use crate::languages::Python;
use crate::support::*;

type Row = BTreeMap<String, String>;

/// A scratch folder with the exercise in `x`, if Python is installed.
fn classroom() -> Option<Scratch> {
    Python
        .is_installed()
        .then(|| Scratch::new().with_copy("examples/marks", "x").with_few_trials("x", 4))
}

/// It earns 5.
const RIGHT: &str = "import sys
scores = sorted(map(int, sys.stdin.read().split()))
if not scores:
    print('No marks')
else:
    print('Highest:', scores[-1])
    print('Passed:', sum(score > 39 for score in scores), 'of', len(scores))
";

/// It earns 4.
fn nearly() -> String {
    edited(RIGHT, "No marks", "Nothing")
}

const WRONG: &str = "print('Highest: 0')\n";

/// A scratch folder with an exercise in `q` that needs no toolchain. Its six gaps are worth 1, 2, 4
/// and so on, so that work can be made for any mark up to 63.
fn quiz() -> Scratch {
    let checks = (0..6).map(|gap| {
        let (number, marks) = (gap + 1, 1 << gap);
        format!(
            "[[part]]\nid = \"{number}\"\n[[part.check]]\nid = \"{number}.word\"\nclaim = \"It is right.\"\n\
             marks = {marks}\ngap = {{ line = \"___\", accept = [\"yes\"] }}\n"
        )
    });
    let manifest = format!("format = 1\nname = \"quiz\"\n{}", checks.collect::<String>());
    Scratch::new().with("q/exercise.toml", manifest).with("q/README.md", "# Quiz\n")
}

/// Answers to that exercise that earn `mark`.
fn answers(mark: usize) -> String {
    let word = |gap: usize| if mark >> gap & 1 == 1 { "yes" } else { "no" };
    (0..6).map(|gap| format!("## {}\n1. {}\n", gap + 1, word(gap))).collect()
}

/// Marks into `out`. Whether this machine can confine code is not what these tests are about.
fn grade(scratch: &Scratch, exercise: &str, source: &str, flags: &[&str]) -> Run {
    let mut run = scratch
        .run(&[&["grade", exercise, source, "--out", "out", "--allow-unconfined"], flags].concat());
    run.stderr = on_any_machine(&run.stderr);
    run
}

fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// `student=value` for each row of `grades.csv`.
fn column(scratch: &Scratch, name: &str) -> Vec<String> {
    rows(&scratch.read("out/grades.csv"))
        .iter()
        .map(|row| format!("{}={}", row["student"], row[name]))
        .collect()
}

fn set(scratch: &Scratch, student: &str, mark: &str) -> Run {
    scratch.run(&["review", "out", "--set", student, mark, "--reason", "Seen in class."])
}

#[test]
fn the_manual_can_be_followed() {
    if Python.is_installed() {
        crate::manual::follow("docs/class.md", &Scratch::new().with_copy("fixtures/class", "."));
    }
}

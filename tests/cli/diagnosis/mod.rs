//! `why`, `trace`, mistakes that a sample names, and plain words for common errors.

mod advice;
mod named_mistakes;
mod trace;
mod why;

use crate::expectations::small;
use crate::languages::*;
use crate::support::*;

const SIGNATURES: &str =
    r#""total(numbers: list<int>) -> int", "largest(numbers: list<int>) -> int""#;
const CHECKS: [&str; 2] = [
    "generate = \"total(list(0..9, 0..5))\"\ntrials = 40",
    "generate = \"largest(list(-9..9, 1..5))\"\ntrials = 40",
];

/// A mistake to make in each solution of `fixtures/suites`.
const SHELF_SLIP: (&str, &str) = ("books >= 10", "books <= 10");

const PYTHON: &str = "\
def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return result


def largest(numbers):
    best = numbers[0]
    for i in range(1, len(numbers)):
        if numbers[i] > best:
            best = numbers[i]
    return best
";

const JAVA: &str = "\
class Work { static int total(int[] numbers) {
    int result = 0;
    for (int number : numbers) {
        result += number;
    } return result;
}

static int largest(int[] numbers) {
    int best = numbers[0];
    for (int i = 1; i < numbers.length; i++) {
        if (numbers[i] > best)
            best = numbers[i];
    } return best;
} }
";

const RUST: &str = "\
pub fn total(numbers: &[i64]) -> i64 {
    let mut result = 0;
    for number in numbers {
        result += number;
    } result
}

pub fn largest(numbers: &[i64]) -> i64 {
    let mut best = numbers[0];
    for i in 1..numbers.len() {
        if numbers[i] > best {
            best = numbers[i]; }
    } best
}
";

/// The file and the solution. Each statement is on the same line in every language.
fn solution(language: Language) -> (&'static str, &'static str) {
    match language {
        Python => ("work.py", PYTHON),
        Java => ("Work.java", JAVA),
        Rust => ("src/lib.rs", RUST),
    }
}

/// The exercise `x`, and in `w` its solution with each of `edits` made.
fn with_work(language: Language, edits: &[(&str, &str)]) -> Scratch {
    let (file, code) = solution(language);
    let stub = match language {
        Python => "def total(numbers):\n    pass\n\n\ndef largest(numbers):\n    pass\n",
        Java => {
            "class Work { static int total(int[] numbers) { return -1; } static int largest(int[] numbers) { return -99; } }"
        }
        Rust => {
            "pub fn total(_: &[i64]) -> i64 { todo!() }\npub fn largest(_: &[i64]) -> i64 { todo!() }\n"
        }
    };
    let work = edits.iter().fold(code.to_owned(), |code, (from, to)| edited(&code, from, to));
    small(language, SIGNATURES, &CHECKS, file, [stub, code]).with(&format!("w/{file}"), work)
}

/// A Python exercise `x` of one function, with `work` in `w`.
fn python(signature: &str, checks: &[&str], [solution, work]: [&str; 2]) -> Scratch {
    small(Python, &format!("{signature:?}"), checks, "work.py", ["", solution])
        .with("w/work.py", work)
}

/// The assignment in `fixtures/suites` as the exercise `x`, and in `w` its solution with one edit.
fn with_tests(language: Language, (from, to): (&str, &str)) -> Scratch {
    let scratch = Scratch::new().with_copy(&format!("fixtures/suites/{}", language.id()), "a");
    let run = scratch.run(&[
        "new",
        "shelf",
        "--stub",
        "a/stub",
        "--solution",
        "a/solution",
        "--tests",
        "a/tests",
    ]);
    assert_eq!(run.code, 0, "{run}");
    std::fs::rename(scratch.path("shelf"), scratch.path("x")).unwrap();
    let file = ["src/lib.rs", "Shelf.java", "shelf.py"][language as usize];
    scratch.write(
        &format!("w/{file}"),
        edited(&scratch.read(&format!("a/solution/{file}")), from, to),
    );
    scratch
}

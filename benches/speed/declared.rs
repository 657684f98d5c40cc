//! Declared checks in Python: a large class, and a long manifest.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::measure::{Row, compare, time};
use crate::peers::{grader, is_installed, made_distinct, repository};

const STUDENTS: usize = 500;
const SOLUTION: &str = "def total(numbers):\n    return sum(n for n in numbers if n % 2 == 0)\n";
const WRONG: &str =
    "def total(numbers):\n    return sum(n for n in numbers if n % 2 == 0 and n > 0)\n";
const HEADING: &str = "format = 1\nname = \"evens\"\nsignatures = [\"total(numbers: list<int>) -> int\"]\n\
    [[part]]\nid = \"total\"\n";

/// Every hand-in is different, and one in five is wrong.
pub fn class(scratch: &Path) {
    if !is_installed("python3") {
        return;
    }
    let folder =
        exercise(scratch, &check(0, "trials = 200\ngenerate = \"total(list(-99..99, 2..12))\""));
    let students: Vec<PathBuf> =
        (0..STUDENTS).map(|own| folder.join(format!("class/s{own}"))).collect();
    for (number, student) in students.iter().enumerate() {
        let (code, file) =
            (if number % 5 == 0 { WRONG } else { SOLUTION }, student.join("evens.py"));
        fs::create_dir_all(student).unwrap();
        fs::write(&file, made_distinct(code, &file, &number.to_string())).unwrap();
    }
    time(&mut grader(&folder, &["check", "evens", "class/s1"]));
    let grade = ["grade", "evens", "class", "--out", "out", "--jobs", "1", "--allow-unconfined"];
    let own = time(&mut grader(&folder, &grade));
    let grades = fs::read_to_string(folder.join("out/grades.csv")).unwrap();
    assert_eq!(grades.matches(",1,1,marked,").count(), STUDENTS - STUDENTS / 5);

    println!("\nA class of {STUDENTS} on 200 calls of a Python function, with one job");
    println!("  {:<26}{:>6} ms each", "grader grade", (own / STUDENTS as u32).as_millis());
    let python = real_python();
    // Without `site`, an interpreter starts as fast as it can, whatever this machine has installed.
    for (name, flags) in [("python3", &["-B"][..]), ("python3 -S", &["-B", "-S"])] {
        let plain = students.iter().map(|student| {
            let mut command = Command::new(&python);
            time(command.args(flags).arg(repository("fixtures/bench/call_evens.py")).arg(student))
        });
        let plain: Duration = plain.sum();
        let each = (plain / STUDENTS as u32).as_millis();
        println!(
            "  {name:<26}{each:>6} ms each; the grader takes {:.2}×",
            own.div_duration_f64(plain)
        );
    }
}

pub fn many_checks(scratch: &Path) {
    if !is_installed("python3") {
        return;
    }
    let rows = [50, 500].map(|count| -> Row {
        let checks =
            (0..count).map(|own| check(own, &format!("cases = [\"total([{own}, 2, 3])\"]")));
        let folder = exercise(scratch, &checks.collect::<String>());
        (
            format!("{count} checks"),
            vec![grader(&folder, &["check", "evens", "evens/python/solution"])],
        )
    });
    compare("A manifest of small checks", |_| (), rows.into(), 1);
}

fn check(number: usize, keys: &str) -> String {
    format!(
        "[[part.check]]\nid = \"total.{number}\"\nclaim = \"It is right.\"\nmarks = 1\n{keys}\n"
    )
}

/// A new folder that holds the exercise `evens`.
fn exercise(scratch: &Path, checks: &str) -> PathBuf {
    let folder = tempfile::tempdir_in(scratch).unwrap().keep();
    let files = [
        ("exercise.toml", &*format!("{HEADING}{checks}")),
        ("python/stub/evens.py", "def total(numbers):\n    raise NotImplementedError\n"),
        ("python/solution/evens.py", SOLUTION),
    ];
    for (path, text) in files {
        let path = folder.join("evens").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The interpreter itself, since a shim such as pyenv's would flatter the grader.
fn real_python() -> String {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.unwrap().stdout).unwrap().trim().to_owned()
}

//! Java against `javac` with JUnit, and Python against pytest and check50.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::{RUNS, grader, median, time};

/// Where Debian's `junit4` puts it. `JUNIT_CLASSPATH` names another place.
const JUNIT: &str = "/usr/share/java/junit4.jar";

/// A name, and the commands that are timed together under it.
type Row = (&'static str, Vec<Command>);

pub fn java(scratch: &Path) {
    let junit = std::env::var_os("JUNIT_CLASSPATH").unwrap_or(JUNIT.into());
    if !std::env::split_paths(&junit).all(|jar| jar.exists()) || !is_installed("javac") {
        return println!("\nSkipped Java: it needs a JDK, and JUnit 4 in JUNIT_CLASSPATH.");
    }
    let work = copy("exercises/wheel/java/solution", &scratch.join("java"));
    let out = scratch.join("classes");
    let classes = std::env::join_paths(std::env::split_paths(&junit).chain([out.clone()])).unwrap();
    let javac = |tests: &[PathBuf]| {
        let mut javac = Command::new("javac");
        javac.arg("-cp").arg(&classes).arg("-d").arg(&out).args(tests).current_dir(&work);
        javac.args(["Main.java", "GameWheel.java", "PrizeCard.java"]);
        javac
    };
    let mut junit = Command::new("java");
    junit.arg("-cp").arg(&classes).args(["org.junit.runner.JUnitCore", "WheelTest"]);
    let rows = vec![
        (
            "javac and JUnit, edited",
            vec![javac(&[repository("fixtures/bench/WheelTest.java")]), junit],
        ),
        ("javac alone", vec![javac(&[])]),
        ("grader check, edited", vec![grader(&work, &["check", "wheel", "."])]),
        ("grader check, unchanged", vec![grader(&work, &["check", "wheel", "."])]),
    ];
    compare("Java wheel", &work.join("Main.java"), "//", rows);
}

pub fn python(scratch: &Path) {
    if !is_installed("pytest") {
        return println!("\nSkipped Python: it needs pytest on the PATH.");
    }
    let work = copy("exercises/road/python/solution", &scratch.join("python"));
    fs::copy(repository("fixtures/bench/test_road.py"), work.join("test_road.py")).unwrap();
    let (mut pytest, mut check50) = (Command::new("pytest"), Command::new("check50"));
    pytest.current_dir(&work);
    check50
        .arg("--dev")
        .arg(copy("fixtures/bench/check50", &scratch.join("checks")))
        .current_dir(&work);
    let mut rows = vec![("pytest, edited", vec![pytest])];
    match is_installed("check50") {
        true => rows.push(("check50", vec![check50])),
        false => println!("\nSkipped check50: it is not on the PATH."),
    }
    rows.push(("grader check, edited", vec![grader(&work, &["check", "road", "road.py"])]));
    compare("Python road", &work.join("road.py"), "#", rows);
}

/// Adds a comment to `file` before each round, and prints each row's time against the first's.
fn compare(title: &str, file: &Path, comment: &str, mut rows: Vec<Row>) {
    let original = fs::read_to_string(file).unwrap();
    let mut times: Vec<Vec<Duration>> = vec![Vec::new(); rows.len()];
    for round in 0..=RUNS {
        fs::write(file, format!("{original}{comment} {round}\n")).unwrap();
        for ((_, commands), times) in rows.iter_mut().zip(&mut times) {
            times.push(commands.iter_mut().map(time).sum());
        }
    }
    let medians: Vec<Duration> = times.into_iter().map(median).collect();
    println!("\n{title}");
    for ((name, _), time) in rows.iter().zip(&medians) {
        println!("{name:<28}{:>5} ms  {:.2}×", time.as_millis(), time.div_duration_f64(medians[0]));
    }
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok_and(|run| run.status.success())
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn copy(from: &str, to: &Path) -> PathBuf {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(repository(from)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
    to.to_owned()
}

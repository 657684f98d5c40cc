//! An instructor's own tests, under the grader and under their plain runner.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{compare, time};
use crate::peers::{Work, grader, is_installed, repository};

pub fn all(scratch: &Path) {
    let work = imported(scratch, "rust", "src/lib.rs");
    against(
        "Rust tests",
        &work,
        "warm cargo test",
        vec![work.command("cargo", &["test", "--tests"])],
    );
    if is_installed("javac") {
        let work = imported(scratch, "java", "Shelf.java");
        against("JUnit 5 tests", &work, "javac and JUnit", junit(&work));
    }
    if is_installed("pytest") {
        let work = imported(scratch, "python", "shelf.py");
        let mut pytest = work.command("pytest", &[]);
        pytest.env("PYTHONPATH", ".");
        against("pytest tests", &work, "pytest", vec![pytest]);
    }
}

/// A workspace for the assignment in `fixtures/suites`, which holds its tests and its solution.
fn imported(scratch: &Path, language: &str, file: &str) -> Work {
    let (from, exercise) =
        (repository(&format!("fixtures/suites/{language}")), scratch.join(language).join("shelf"));
    let folder = tempfile::tempdir_in(scratch).unwrap().keep();
    let mut new = grader(&folder, &["new", exercise.to_str().unwrap()]);
    for part in ["stub", "solution", "tests"] {
        new.arg(format!("--{part}")).arg(from.join(part));
    }
    time(&mut new);
    time(&mut grader(&folder, &["start", exercise.to_str().unwrap(), "."]));
    fs::copy(from.join("solution").join(file), folder.join(file)).unwrap();
    Work::editing(folder, file)
}

/// Debian's jars name those that they need.
fn junit(work: &Work) -> Vec<Command> {
    let jars = "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-console \
                junit-platform-launcher junit-platform-reporting picocli assertj-core";
    let jars =
        jars.split_whitespace().map(|jar| PathBuf::from(format!("/usr/share/java/{jar}.jar")));
    let path = std::env::join_paths(jars.chain([".classes".into()])).unwrap();
    let (path, console) = (path.to_str().unwrap(), "org.junit.platform.console.ConsoleLauncher");
    vec![
        work.command(
            "javac",
            &["-cp", path, "-d", ".classes", "Shelf.java", "tests/ShelfTest.java"],
        ),
        work.command(
            "java",
            &["-cp", path, console, "--select-class", "ShelfTest", "--fail-if-no-tests"],
        ),
    ]
}

fn against(title: &str, work: &Work, runner: &str, commands: Vec<Command>) {
    let rows = vec![(runner.into(), commands), ("grader check, edited".into(), vec![work.check()])];
    compare(title, |round| work.edit(round), rows, 1);
}

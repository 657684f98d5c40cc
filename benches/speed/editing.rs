//! From an edit to marks, with `grader check`.

use std::fs;
use std::path::Path;

use crate::measure::{Row, compare};
use crate::peers::{Work, copy, is_installed, repository};

pub fn rust(scratch: &Path) {
    let work = Work::new(scratch, "wheel", "rust");
    let [tested, course] = [(); 2].map(|()| Work::new(scratch, "wheel", "rust").with_tests());
    let course = course.in_rustlings();
    let mut peers = vec![("warm cargo test".into(), vec![tested.command("cargo", &["test"])])];
    if is_installed("rustlings") {
        peers.push(("rustlings run".into(), vec![course.command("rustlings", &["run", "wheel"])]));
    }
    against("Rust wheel", &work, &[&tested, &course], peers);
}

pub fn java(scratch: &Path) {
    if !is_installed("javac") {
        return;
    }
    let work = Work::new(scratch, "wheel", "java");
    let mut peers = vec![("javac alone".into(), vec![work.javac()])];
    peers.extend(work.junit().map(|commands| ("javac and JUnit".into(), commands)));
    against("Java wheel", &work, &[], peers);
}

pub fn python(scratch: &Path) {
    if !is_installed("python3") {
        return;
    }
    let (work, checks) = (Work::new(scratch, "road", "python"), scratch.join("check50"));
    fs::copy(repository("fixtures/bench/test_road.py"), work.folder.join("test_road.py")).unwrap();
    copy("fixtures/bench/check50", &checks);
    let peers = [("pytest", &[][..]), ("check50", &["--dev", checks.to_str().unwrap()])];
    let peers = peers.into_iter().filter(|(program, _)| is_installed(program));
    let peers =
        peers.map(|(program, arguments)| (program.into(), vec![work.command(program, arguments)]));
    against("Python road", &work, &[], peers.collect());
}

/// Each language's exercises, against its first.
pub fn others(scratch: &Path) {
    let all: [(&str, &str, &[&str]); 3] = [
        ("rust", "rustc", &["wheel", "road", "pegs", "race"]),
        ("java", "javac", &["wheel", "pegs", "race"]),
        ("python", "python3", &["road", "race"]),
    ];
    for (language, _, exercises) in all.into_iter().filter(|(_, program, _)| is_installed(program))
    {
        let works: Vec<Work> =
            exercises.iter().map(|exercise| Work::new(scratch, exercise, language)).collect();
        let rows =
            exercises.iter().zip(&works).map(|(name, work)| (name.to_string(), vec![work.check()]));
        let edit = |round| works.iter().for_each(|work| work.edit(round));
        compare(&format!("Every exercise in {language}, edited"), edit, rows.collect(), 1);
    }
}

fn against(title: &str, work: &Work, copies: &[&Work], mut rows: Vec<Row>) {
    rows.push(("grader check, edited".into(), vec![work.check()]));
    let baselines = rows.len();
    rows.push(("grader check, unchanged".into(), vec![work.check()]));
    compare(
        title,
        |round| copies.iter().chain([&work]).for_each(|work| work.edit(round)),
        rows,
        baselines,
    );
}

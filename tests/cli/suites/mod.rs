//! Checks that the instructor's own tests judge. `fixtures/suites` has one assignment, with nine
//! tests, in pytest, JUnit 5 and Rust.

mod frameworks;
mod libraries;
mod marks;
mod own_tests;
mod secrets;

use std::path::Path;
use std::sync::OnceLock;

use serde_json::Value;

use crate::languages::*;
use crate::support::*;

/// Those of the languages whose test frameworks are here. `.ci/tools` installs them.
pub fn with_frameworks<const N: usize>(languages: [Language; N]) -> Vec<Language> {
    let has_framework = |language: &Language| {
        let is_there = match language {
            Rust => true,
            Java => ["junit4", "junit-jupiter-api", "assertj-core"]
                .iter()
                .all(|jar| Path::new(&format!("/usr/share/java/{jar}.jar")).exists()),
            Python => repository(WHEELS).exists(),
        };
        if !is_there {
            skip(&format!("run .ci/tools to get the test frameworks for {language:?}"));
        }
        is_there
    };
    installed(languages).into_iter().filter(has_framework).collect()
}

/// The assignment, imported as `x` with its last test hidden, and its solution in `work`.
fn shelf(language: Language) -> Scratch {
    static IMPORTED: [OnceLock<Scratch>; 3] = [const { OnceLock::new() }; 3];
    let folder = format!("fixtures/suites/{}", language.id());
    let imported = IMPORTED[language as usize].get_or_init(|| {
        let scratch = Scratch::kept(&format!("shelf-{}", language.id())).with_copy(&folder, ".");
        import(&scratch, "--stub stub --solution solution --tests tests");
        scratch.edit_checks("x", |id, check| {
            check.insert("hidden".into(), id.ends_with("secret").into());
        });
        scratch
    });
    Scratch::new()
        .with_copy(imported.path("x").to_str().unwrap(), "x")
        .with_copy(&format!("{folder}/solution"), "work")
}

fn file_of(language: Language) -> &'static str {
    ["work/src/lib.rs", "work/Shelf.java", "work/shelf.py"][language as usize]
}

/// The solution, with each `(from, to)` applied.
fn edited_shelf(language: Language, edits: &[(&str, &str)]) -> Scratch {
    let work =
        Scratch::new().with_copy(&format!("fixtures/suites/{}/solution", language.id()), "work");
    edits.iter().for_each(|(from, to)| work.edit(file_of(language), from, to));
    work
}

/// Makes the exercise `x`, and returns what was said about it.
fn import(scratch: &Scratch, flags: &str) -> String {
    let run = scratch.run(&[vec!["new", "x"], flags.split(' ').collect()].concat());
    assert_eq!(run.code, 0, "{run}");
    run.stdout
}

fn assert_sound(scratch: &Scratch) {
    let run = scratch.run(&["check", "x"]);
    assert_eq!(run.code, 0, "{run}");
}

/// The places, from 1, of the checks that earned nothing. They are the same in every language.
fn lost(report: &Value) -> Vec<usize> {
    let checks = report["checks"].as_array().unwrap().iter().enumerate();
    checks.filter(|(_, check)| check["score"] == 0).map(|(index, _)| index + 1).collect()
}

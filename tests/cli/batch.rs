//! Marking several hand-ins with one `grade`, which starts the Java compiler and the reference once.

use serde_json::Value;

use crate::support::*;

pub struct Marked {
    pub report: Value,
    /// What `check` would print.
    pub text: String,
}

/// Marks the `work` folder of each of `works`, on the public seed of the exercise in `x`.
pub fn mark_all(exercise: &Scratch, works: impl IntoIterator<Item = Scratch>) -> Vec<Marked> {
    let class = Scratch::new().with("class/.keep", "");
    let students = works.into_iter().enumerate().map(|(index, work)| {
        let student = format!("s{index:03}");
        std::fs::rename(work.path("work"), class.path(&format!("class/{student}"))).unwrap();
        student
    });
    let students: Vec<String> = students.collect();
    let manifest: toml::Table = exercise.read("x/exercise.toml").parse().unwrap();
    let seed = manifest.get("seed").map_or("0".into(), toml::Value::to_string);
    let flags = "class --out out --from folders --jobs 1 --allow-unconfined --seed";
    let mut grade = class.command(&["grade"]);
    let run = Run::of(grade.arg(exercise.path("x")).args(flags.split(' ')).arg(seed), "");
    assert_eq!(run.code, 0, "{run}");

    let book = rusqlite::Connection::open(class.path("out/gradebook.sqlite")).unwrap();
    let marked = students.iter().map(|student| {
        let query = "SELECT report FROM markings WHERE student LIKE '%' || ?";
        let report: String = book.query_row(query, [student], |row| row.get(0)).unwrap();
        let shown = class.run(&["show", "out", student]).stdout;
        let report: Value = serde_json::from_str(&report).unwrap();
        let heading = format!("\n{} · version", report["title"].as_str().unwrap());
        let text = &shown[shown.rfind(&heading).unwrap() + 1..];
        let end = text.find(&format!("\n\n{student}\n")).unwrap();
        Marked { text: on_any_machine(&text[..=end]), report }
    });
    marked.collect()
}

/// A bundled exercise in `x`, with only the checks whose ids start with `only`.
pub fn part_of(exercise: &str, only: &str) -> Scratch {
    let scratch = Scratch::new().with_exercise(exercise, "x");
    scratch.edit_checks("x", |id, check| {
        check.insert("enabled".into(), id.starts_with(only).into());
    });
    scratch
}

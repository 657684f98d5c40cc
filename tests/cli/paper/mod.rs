//! Exam papers: code under a question's heading, pseudocode as a language, and listings that are run.

mod headings;
mod labelled;
mod listings;
mod own_exercises;

use serde_json::Value;

use crate::support::*;

/// The report on one question of Road Rage, with nothing handed in but this answer to it.
fn marked(id: &str, answer: &str) -> Value {
    let scratch = Scratch::new().with("answers.md", format!("## {id}\n{answer}\n"));
    scratch.json(&["check", "road", ".", "--only", id])
}

/// The score, and whether it is final.
fn outcome(report: &Value) -> (f64, bool) {
    (report["score"].as_f64().unwrap(), with_status(report, "review").is_empty())
}

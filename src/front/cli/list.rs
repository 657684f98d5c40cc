//! `grader list`.

use serde_json::json;

use super::arguments::ListFormat;
use super::print_json;
use crate::base::error::Result;
use crate::base::text::{Tag, Text};
use crate::front::terminal;
use crate::language;
use crate::model::exercise::Exercise;
use crate::model::report;
use crate::services::catalog;

pub fn run(format: ListFormat) -> Result<()> {
    let exercises = catalog::all_bundled()?;
    match format {
        ListFormat::Text => terminal::print(&table(&exercises)),
        ListFormat::Json => {
            let exercises: Vec<_> = exercises.iter().map(as_json).collect();
            print_json(&json!({"format": report::FORMAT, "exercises": exercises}))
        }
    }
}

fn table(exercises: &[Exercise]) -> Text {
    let mut table = Tag::Strong.of("exercise  marks  languages                 title\n");
    for exercise in exercises {
        let manifest = &exercise.manifest;
        let (marks, languages) = (manifest.max().to_string(), languages(exercise).join(", "));
        let name = Tag::Command.of(&manifest.name).padded(10);
        table.line(name + format!("{marks:>5}  {languages:<24}  {}", manifest.title));
    }
    table + "\n" + Text::with_commands("Begin one with `grader start EXERCISE`.\n")
}

fn as_json(exercise: &Exercise) -> serde_json::Value {
    json!({
        "name": exercise.name(),
        "title": exercise.manifest.title,
        "version": exercise.manifest.version,
        "max": exercise.manifest.max(),
        "languages": languages(exercise),
    })
}

fn languages(exercise: &Exercise) -> Vec<&'static str> {
    language::offered_by(exercise).iter().map(|language| language.id()).collect()
}

//! `grader start`.

use super::arguments::Start;
use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::submission::Workspace;
use crate::text::{Tag, Text, words};
use crate::{language, terminal};

pub fn run(arguments: &Start) -> Result<()> {
    let exercise = Exercise::open(&arguments.exercise)?;
    let offered = language::offered_by(&exercise);
    let ids: Vec<&str> = offered.iter().map(|language| language.id()).collect();
    let Some(chosen) = ids.iter().position(|id| id.eq_ignore_ascii_case(&arguments.lang)) else {
        return Err(Error::input(format!(
            "{} has no starter in `{}`. {}",
            exercise.name(),
            arguments.lang,
            words::suggestion(&arguments.lang, &ids)
        )));
    };
    let folder = arguments.dir.clone().unwrap_or_else(|| exercise.name().into());
    Workspace::create(&folder, &exercise, offered[chosen])?;

    let folder = words::shell_word(&folder.to_string_lossy());
    let stub = exercise.files.under(&format!("{}/stub", ids[chosen]));
    let mut text = Text::from("Started ") + Tag::Strong.of(&exercise.manifest.title) + ".\n\n";
    text.line(Text::from("  ") + Tag::Command.of(format!("cd {folder}")));
    text.line(format!("  read README.md, then edit {}", words::list(stub.paths(), "and")));
    for (command, does) in [("grader check", "marks your work"), ("grader", "plays the game")] {
        text.line(Text::from("  ") + Tag::Command.of(command).padded(15) + Tag::Faint.of(does));
    }
    terminal::print(&text)
}

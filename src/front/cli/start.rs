//! `grader start`.

use super::arguments::Start;
use crate::base::error::Result;
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::language;
use crate::model::exercise::Exercise;
use crate::services::catalog;
use crate::services::workspace::Workspace;

pub fn run(arguments: &Start) -> Result<()> {
    let exercise = catalog::open(&arguments.exercise)?;
    let language = language::chosen(&exercise, arguments.lang.as_deref())?;
    let folder = arguments.dir.clone().unwrap_or_else(|| exercise.name().into());
    Workspace::create(&folder, &exercise, language)?;

    let folder = words::shell_word(&folder.to_string_lossy());
    let stub = exercise.files.under(&format!("{}/stub", language.id()));
    // A starter that is marked by tests need have no placeholders.
    let has_none = !stub.iter().any(|(_, text)| language.descriptor().is_task(text));
    let is_task = |(path, text): &(&str, &str)| {
        !language.owns(path)
            || language.descriptor().is_task(text)
            || (has_none && exercise.runs_tests())
    };
    let mut tasks: Vec<&str> = stub.iter().filter(is_task).map(|(path, _)| path).collect();
    if tasks.is_empty() && exercise.manifest.takes_writing() {
        tasks.push("answers.md");
    }
    let mut text = Text::from("Started ") + Tag::Strong.of(&exercise.manifest.title) + ".\n\n";
    text.line(Text::from("  ") + Tag::Command.of(format!("cd {folder}")));
    text += Text::from(format!("read README.md, then edit {}", words::list(tasks, "and")))
        .wrapped_beside("  ");
    let repl = match (exercise.has_module(), exercise.has_signatures()) {
        (true, _) => "plays the game",
        (_, true) => "tries your code, a call at a time",
        _ => "shows the brief, your marks and hints",
    };
    for (command, does) in [("grader check", "marks your work"), ("grader", repl)] {
        text.line(Text::from("  ") + Tag::Command.of(command).padded(15) + Tag::Faint.of(does));
    }
    terminal::print(&text)?;
    let named = language::by_id(&folder.to_lowercase()).filter(|own| own.id() != language.id());
    if let Some(named) = named {
        let note = format!(
            "That is a {} workspace, in a folder called {folder}. For {}, start again with `--lang {}`.",
            language.name(),
            named.name(),
            named.id()
        );
        terminal::print_aside(&Text::from(note).wrapped_beside("note: "));
    }
    if let Err(lack) = language.installed() {
        let note = format!("{lack}{}", other_starters(&exercise));
        terminal::print_aside(&Text::from(note).wrapped_beside("note: "));
    }
    Ok(())
}

/// Offers the starters that this machine can run, if there are any.
fn other_starters(exercise: &Exercise) -> String {
    let usable = language::offered_by(exercise).into_iter().filter(|own| own.installed().is_ok());
    let flags: Vec<String> = usable.map(|own| format!("`--lang {}`", own.id())).collect();
    match flags.is_empty() {
        true => String::new(),
        false => format!(" Or start again in another folder, with {}.", words::list(flags, "or")),
    }
}

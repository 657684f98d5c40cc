//! `grader new`.

use std::path::Path;

use super::arguments::New;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::language::{self, Language};
use crate::model::exercise::MANIFEST;
use crate::services::authoring::import::{self, Assignment};
use crate::services::authoring::scaffold;
use crate::services::catalog;

pub fn run(arguments: &New) -> Result<()> {
    let folder = &arguments.dir;
    let whole = folder.canonicalize().unwrap_or(folder.clone());
    let name = scaffold::name_for(&whole.file_name().unwrap_or_default().to_string_lossy());
    let typed = arguments.lang.as_deref();
    files::refuse_used(folder)?;
    let (files, remarks) = match existing_assignment(arguments)? {
        Some(mut assignment) => {
            assignment.files.libraries = arguments.lib.clone();
            assignment.includes_skipped |= arguments.include_skipped;
            let made = import::exercise(
                assignment,
                &name,
                typed.map(language_named).transpose()?,
                &terminal::progress,
            );
            terminal::end_progress();
            made?
        }
        None if !arguments.lib.is_empty() || arguments.include_skipped => {
            return Err(Error::input(
                "`--lib` and `--include-skipped` are for importing tests. Leave them out.",
            ));
        }
        None => match &arguments.from {
            Some(original) => {
                (scaffold::copy(&catalog::open_whole(original)?, &name, typed)?, Vec::new())
            }
            None => (
                scaffold::fresh(&name, typed.map_or(Ok(language::ALL[0]), language_named)?),
                Vec::new(),
            ),
        },
    };
    files.write_new(folder)?;

    let shown = words::shell_word(&folder.to_string_lossy());
    let mut text = Text::from("Wrote the exercise ") + Tag::Strong.of(&name);
    text += format!(". Begin with {}.\n", folder.join(MANIFEST).display());
    text += Text::join(remarks.iter().map(|own| Text::with_commands(own).wrapped()), "") + "\n";
    for (does, command) in [
        ("audit it", format!("grader check {shown}")),
        ("find holes", format!("grader check {shown} --mutants")),
        ("hand it out", format!("grader package {shown} --for students --out {name}.zip")),
    ] {
        text.line(Tag::Faint.of(format!("  {does:<13}")) + Tag::Command.of(command));
    }
    terminal::print(&text)
}

fn existing_assignment(arguments: &New) -> Result<Option<Assignment>> {
    match (&arguments.stub, &arguments.solution, &arguments.from) {
        (Some(stub), Some(solution), _) => {
            import::from_paths(stub, solution, &arguments.tests).map(Some)
        }
        (.., Some(folder)) => import::from_exercism(Path::new(folder)),
        _ => Ok(None),
    }
}

fn language_named(typed: &str) -> Result<&'static dyn Language> {
    language::by_id(&typed.to_lowercase()).ok_or_else(|| {
        let fix = words::suggestion(typed, &language::ALL.map(|language| language.id()));
        Error::input(format!("there is no language `{typed}`. {fix}"))
    })
}

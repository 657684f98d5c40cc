//! `grader doctor`.

use std::collections::BTreeMap;

use serde_json::json;

use super::arguments::ListFormat;
use super::{Target, print_json};
use crate::base::error::Result;
use crate::base::sandbox::{Guards, Promise};
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::language::{self, Installed, Language};
use crate::model::exercise::Exercise;
use crate::model::report::{self, Status};
use crate::render::text::symbol;
use crate::services::catalog;

/// A missing toolchain is no failure, since nobody needs them all.
pub fn run(exercise: Option<&str>, format: ListFormat) -> Result<()> {
    let target = Target::find(exercise, None)?;
    let libraries = target.map(|target| libraries(&target.exercise)).unwrap_or_default();
    let needed = language::ALL.into_iter().filter(|language| !language.descriptor().is_built_in());
    let found: Vec<_> = needed.map(|language| (language, language.installed())).collect();
    let guards = Guards::here()?;
    match format {
        ListFormat::Text => {
            let exercises = catalog::all_bundled()?;
            let lines = found.iter().map(|(language, found)| lines(*language, found, &exercises));
            terminal::print(
                &(Tag::Strong.of("Toolchains\n")
                    + Text::join(lines, "")
                    + library_lines(&libraries)
                    + confinement(guards)),
            )
        }
        ListFormat::Json => {
            let toolchains = found.into_iter().map(|(language, found)| match found {
                Ok(Installed { path, version }) => json!({
                    "language": language.id(), "found": true, "version": version, "path": path.to_string_lossy(),
                }),
                Err(fix) => json!({"language": language.id(), "found": false, "fix": fix.to_string()}),
            });
            let guards_used = BTreeMap::from(guards.named());
            let mut all = json!({"format": report::FORMAT, "toolchains": toolchains.collect::<Vec<_>>(), "guards": guards_used, "unenforced": guards.unenforced()});
            if !libraries.is_empty() {
                all["libraries"] = libraries.iter().map(|(language, found)| match found {
                    Ok(names) => json!({"language": language.id(), "found": true, "names": names}),
                    Err(fix) => json!({"language": language.id(), "found": false, "fix": fix.to_string()}),
                }).collect();
            }
            print_json(&all)
        }
    }
}

/// A language, and the names of an exercise's libraries for it or why they cannot be had.
type Libraries = (&'static dyn Language, Result<Vec<String>>);

/// Installs any that are missing.
fn libraries(exercise: &Exercise) -> Vec<Libraries> {
    let usable = language::offered_by(exercise).into_iter().filter(|own| own.installed().is_ok());
    let all = usable.map(|language| (language, language.libraries(exercise)));
    all.filter(|(_, found)| !found.as_ref().is_ok_and(Vec::is_empty)).collect()
}

fn library_lines(libraries: &[Libraries]) -> Text {
    let lines = libraries.iter().map(|(language, found)| {
        let said = found.as_ref().map_or_else(ToString::to_string, |names| names.join(", "));
        Text::with_commands(&said).wrapped_beside(label(*language, found.is_ok()))
    });
    let heading = if libraries.is_empty() { "" } else { "\nThe exercise's libraries\n" };
    Tag::Strong.of(heading) + Text::join(lines, "")
}

fn label(language: &dyn Language, is_there: bool) -> Text {
    Text::from("  ") + sign(is_there) + " " + Tag::Strong.of(language.name()).padded(8)
}

fn confinement(guards: Guards) -> Text {
    let mut text = Tag::Strong.of("\nConfinement\n");
    for (name, is_used) in guards.named() {
        text.line(Text::from("  ") + sign(is_used) + " " + name);
    }
    let verdict = match Promise::warning(&guards.unenforced()) {
        Some(warning) => {
            Tag::Caution.of(warning)
                + " Checking your own work is safe. Mark other people's on Linux 5.13 or later."
        }
        None => Tag::Good.of("Everything is enforced."),
    };
    text + verdict.wrapped_beside("  ")
}

fn sign(is_there: bool) -> Text {
    symbol(if is_there { Status::Passed } else { Status::Failed })
}

fn lines(language: &dyn Language, found: &Result<Installed>, exercises: &[Exercise]) -> Text {
    let label = label(language, found.is_ok());
    match found {
        Ok(Installed { path, version }) => {
            label + Text::from(version).padded(9) + " " + Tag::Faint.of(path.display()) + "\n"
        }
        Err(fix) => {
            let offers =
                |exercise: &&Exercise| language::chosen(exercise, Some(language.id())).is_ok();
            let names = words::list(exercises.iter().filter(offers).map(Exercise::name), "or");
            let need = format!("{fix} You need it only to mark {names} in {}.", language.name());
            Text::with_commands(&need).wrapped_beside(label)
        }
    }
}

//! `grader doctor`.

use std::collections::BTreeMap;

use serde_json::json;

use super::arguments::ListFormat;
use super::print_json;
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
pub fn run(format: ListFormat) -> Result<()> {
    let found = language::ALL.map(|language| (language, language.installed()));
    let guards = Guards::here()?;
    match format {
        ListFormat::Text => {
            let exercises = catalog::all_bundled()?;
            let lines = found.iter().map(|(language, found)| lines(*language, found, &exercises));
            terminal::print(
                &(Tag::Strong.of("Toolchains\n") + Text::join(lines, "") + confinement(guards)),
            )
        }
        ListFormat::Json => {
            let toolchains = found.map(|(language, found)| match found {
                Ok(Installed { path, version }) => json!({
                    "language": language.id(), "found": true, "version": version, "path": path.to_string_lossy(),
                }),
                Err(fix) => json!({"language": language.id(), "found": false, "fix": fix.to_string()}),
            });
            print_json(
                &json!({"format": report::FORMAT, "toolchains": toolchains, "guards": BTreeMap::from(guards.named()), "unenforced": guards.unenforced()}),
            )
        }
    }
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
    let label =
        Text::from("  ") + sign(found.is_ok()) + " " + Tag::Strong.of(language.name()).padded(8);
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

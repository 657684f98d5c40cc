//! `grader check` on an exercise itself.

use super::arguments::{Check, Format};
use super::{Exit, print_json};
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::model::exercise::Exercise;
use crate::services::audit::{self, Plan, table};

pub fn run(mut exercise: Exercise, arguments: &Check) -> Result<Exit> {
    // With a document on standard output, words for a person go to standard error.
    let say = |line: Text| match arguments.format {
        Format::Text => terminal::print(&(line + "\n")),
        _ => {
            terminal::print_aside(&(line + "\n"));
            Ok(())
        }
    };
    if matches!(arguments.format, Format::Gradescope | Format::Html) {
        return Err(Error::input(
            "that format is for a student's work. Name a submission too, or audit as text, json or junit.",
        ));
    }
    if exercise.is_handout() {
        let shown = words::shell_word(exercise.shown("").trim_end_matches(std::path::is_separator));
        return Err(Error::input(format!(
            "this is a handout, with no solution to audit. Begin work with `grader start {shown}`, \
             or mark some with `grader check {shown} SUBMISSION`."
        )));
    }
    let manifest = &exercise.manifest;
    manifest.select(arguments.only.as_deref())?;
    let heading = format!("Auditing the exercise {}, version {}.", manifest.name, manifest.version);
    say(Tag::Strong.of(heading) + " This marks no student's work.")?;
    if arguments.update_snapshots {
        for path in audit::update_snapshots(&mut exercise, arguments.lang.as_deref())? {
            say(format!("Updated {path}.").into())?;
        }
    }
    terminal::progress("Compiling… (the very first time takes half a minute)");
    let plan = Plan {
        seed: arguments.seed.unwrap_or(exercise.manifest.seed),
        seeds: arguments.seeds.unwrap_or(1),
        only: arguments.only.as_deref(),
        language: arguments.lang.as_deref(),
        samples: true,
        mutants: arguments.mutants,
        progress: &terminal::progress_bar,
    };
    let audit = audit::audit(&exercise, &plan)?;
    terminal::end_progress();
    match arguments.format {
        Format::Json => print_json(&audit)?,
        Format::Junit => terminal::print_data(&table::render_junit(&audit))?,
        _ => terminal::print(&table::render(&audit))?,
    }
    Ok(Exit::from_success(audit.sound))
}

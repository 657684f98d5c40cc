//! `grader package`.

use std::path::Path;

use super::Exit;
use super::arguments::{Audience, Package};
use crate::audit::{self, Plan, table};
use crate::authoring::handout::{self, Handout};
use crate::error::{Error, Result};
use crate::exercise::{Exercise, Marks};
use crate::files::{self, Files};
use crate::terminal;
use crate::text::{Tag, Text, words};

pub fn run(arguments: &Package) -> Result<Exit> {
    let (exercise, out) = (Exercise::open_whole(&arguments.exercise)?, &arguments.out);
    let is_itself = |own: &&std::path::PathBuf| own.canonicalize().ok() == out.canonicalize().ok();
    if exercise.path.as_ref().filter(is_itself).is_some() {
        return Err(Error::input(format!(
            "{} is the exercise itself. Name another place.",
            out.display()
        )));
    }
    if !is_sound(&exercise)? {
        return Ok(Exit::Failed);
    }
    match arguments.audience {
        Audience::Students => for_students(&exercise, out)?,
    }
    Ok(Exit::Success)
}

/// A bundled exercise is known to be. Samples test only hints, so they are not marked.
fn is_sound(exercise: &Exercise) -> Result<bool> {
    if exercise.path.is_none() {
        return Ok(true);
    }
    terminal::progress("Auditing…");
    let seed = exercise.manifest.seed;
    let plan = Plan {
        seed,
        seeds: 1,
        only: None,
        language: None,
        samples: false,
        mutants: false,
        progress: &terminal::progress,
    };
    let audit = audit::audit(exercise, &plan)?;
    terminal::end_progress();
    if !audit.sound {
        terminal::print(
            &(Tag::Strong.of("Nothing was written, because the audit found a fault.\n")
                + table::render(&audit)),
        )?;
    }
    Ok(audit.sound)
}

fn for_students(exercise: &Exercise, out: &Path) -> Result<()> {
    terminal::progress("Recording the solution's results…");
    let Handout { exercise: handout, unkeyed } = handout::of(exercise)?;
    terminal::end_progress();
    write(&handout.files, out)?;

    let (shown, hidden) = (handout.manifest.max(), handout.manifest.withheld(None));
    let are = if hidden == Marks::whole(1) { "is" } else { "are" };
    let mut text = (Tag::Strong.of(format!("Wrote {}.", out.display()))
        + format!(
            " Students can check {shown} of its {} marks; {hidden} {are} hidden.",
            exercise.manifest.max()
        ))
    .wrapped();
    let mut notes = Vec::new();
    if !unkeyed.is_empty() {
        notes.push(format!(
            "Marking {} takes the answers, so that is hidden too. To hand them out, set `reveal`.",
            words::list(&unkeyed, "and")
        ));
    }
    if !exercise.is_declared() {
        notes.push(format!(
            "The checks and the solutions of {} are public, in the grader's source.",
            exercise.module.name
        ));
    }
    for note in notes {
        text += Text::with_commands(&note).wrapped_beside(Tag::Caution.of("note: "));
    }
    let name = words::shell_word(&out.file_name().unwrap_or_default().to_string_lossy());
    terminal::print(
        &(text + "They begin with " + Tag::Command.of(format!("grader start {name}")) + "\n"),
    )
}

fn write(contents: &Files, out: &Path) -> Result<()> {
    files::Room::FOR_AN_EXERCISE.holds(contents).map_err(|why| {
        Error::input(format!("{why}. Lower `trials`, shorten the inputs, or hide that check."))
    })?;
    if !files::is_zip(out) {
        return contents.write_new(out);
    }
    let folder = out.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| contents.write_zip(out)).map_err(|cause| Error::cannot_write(out, &cause))
}

//! `grader package`.

use std::path::Path;

use super::arguments::{Audience, Package};
use super::{Exit, autograde};
use crate::audit::{self, Plan, table};
use crate::authoring::bundle::{self, Bundle};
use crate::authoring::handout::{self, Handout};
use crate::class::grading;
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
    if arguments.late_penalty.is_some() && arguments.audience != Audience::Gradescope {
        return Err(Error::input(
            "only a Gradescope bundle knows when work was due. Leave out `--late-penalty`.",
        ));
    }
    if !is_sound(&exercise)? {
        return Ok(Exit::Failed);
    }
    match arguments.audience {
        Audience::Students => for_students(&exercise, out)?,
        Audience::Gradescope => for_gradescope(&exercise, arguments)?,
        Audience::Classroom50 => for_classroom50(&exercise, out)?,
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

fn for_gradescope(exercise: &Exercise, arguments: &Package) -> Result<()> {
    let seed = exercise.manifest.private_seed.unwrap_or_else(grading::private_seed);
    let flags = [
        arguments.late_penalty.map(|penalty| format!("--late-penalty={penalty}")),
        arguments.time_zone.as_ref().map(|zone| format!("--time-zone={zone}")),
    ];
    let flags: Vec<String> = flags.into_iter().flatten().collect();
    write_bundle(&bundle::gradescope(exercise, seed, &flags)?, &arguments.out)?;
    let advice = format!(
        " Upload it as a zip under Configure Autograder. It marks on the private seed {seed}, so \
         keep it from students. `grader grade --seed {seed}` gives the same marks here."
    );
    terminal::print(
        &(Tag::Strong.of(format!("Wrote {}.", arguments.out.display()))
            + Text::with_commands(&advice))
        .wrapped(),
    )
}

fn for_classroom50(exercise: &Exercise, out: &Path) -> Result<()> {
    write_bundle(&bundle::classroom50(exercise)?, out)?;
    let advice =
        " Commit its files to CLASSROOM/autograders/ASSIGNMENT in your classroom50 repository.";
    let warning = "Classroom 50 publishes what is there. This has no solution of yours and no private \
        seed, but every check can be read in it, with its expected results. For marks that count, \
        clone the repositories and use `grader grade`.";
    let mut text = (Tag::Strong.of(format!("Wrote {}.", out.display())) + advice).wrapped();
    text += Text::with_commands(warning).wrapped_beside(Tag::Caution.of("note: "));
    if let scale @ 2.. = autograde::whole_number_scale(exercise) {
        let note = format!("Its scores are whole numbers, so each mark counts as {scale} there.");
        text += Text::from(note).wrapped_beside(Tag::Caution.of("note: "));
    }
    terminal::print(&text)
}

fn write(contents: &Files, out: &Path) -> Result<()> {
    handout::refuse_too_large(contents)?;
    files::write_out(contents.as_bytes(), out)
}

fn write_bundle(bundle: &Bundle, out: &Path) -> Result<()> {
    files::write_out(bundle.iter().map(|(path, content)| (*path, &content[..])), out)
}

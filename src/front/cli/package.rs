//! `grader package`.

use std::path::Path;

use super::arguments::{Audience, Package};
use super::{Exit, autograde};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::model::exercise::{Exercise, Marks};
use crate::services::audit::{self, Plan, table};
use crate::services::authoring::bundle::{self, Bundle};
use crate::services::authoring::handout::{self, Handout};
use crate::services::catalog;
use crate::services::class::grading;

const COMMAND: &str = "package";

pub fn run(arguments: &Package) -> Result<Exit> {
    let (exercise, out) = (catalog::open_whole(&arguments.exercise)?, &arguments.out);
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
    if arguments.audience == Audience::Students
        && (arguments.include_hidden || arguments.accept_provisional)
    {
        return Err(Error::input(
            "`--include-hidden` and `--accept-provisional` are for an autograder. Leave them out.",
        ));
    }
    files::refuse_to_replace(out, COMMAND)?;
    if !is_sound(&exercise)? {
        return Ok(Exit::Failed);
    }
    match arguments.audience {
        Audience::Students => for_students(&exercise, out)?,
        Audience::Gradescope => for_gradescope(&exercise, arguments)?,
        Audience::Classroom50 => for_classroom50(&exercise, arguments)?,
    }
    Ok(Exit::Success)
}

/// Bundled exercises are audited in CI, so their audit is skipped here. Samples only test hints, so
/// they are skipped too.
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
        progress: &terminal::progress_bar,
    };
    let audit = audit::audit(exercise, &plan)?;
    terminal::end_progress();
    if !audit.sound {
        terminal::print(
            &(Tag::Strong.of("Nothing was written, because the audit found a fault.\n")
                + table::render(&audit)),
        )?;
    } else {
        terminal::print_aside(&table::advice(&audit));
    }
    Ok(audit.sound)
}

fn for_students(exercise: &Exercise, out: &Path) -> Result<()> {
    terminal::progress("Recording the solution's results…");
    let Handout { exercise: handout, unkeyed } = handout::of(exercise)?;
    terminal::end_progress();
    handout::refuse_too_large(&handout.files)?;
    files::write_out(handout.files.contents(), out, COMMAND)?;

    let (shown, hidden) = (handout.manifest.max(), handout.manifest.withheld(None));
    let are = if hidden == Marks::whole(1) { "is" } else { "are" };
    let mut text = (Tag::Strong.of(format!("Wrote {}.", out.display()))
        + format!(
            " Students can check {shown} of its {} marks; {hidden} {are} hidden.",
            exercise.manifest.max()
        ))
    .wrapped();
    let mut notes = Vec::new();
    if exercise.manifest.hand_checks().next().is_some() {
        notes.push(format!(
            "They are told that {} more await a person. The rubric is left out.",
            exercise.manifest.marks_by_hand()
        ));
    }
    if !unkeyed.is_empty() {
        notes.push(format!(
            "Marking {} takes the answers, so that is hidden too. To hand them out, set `reveal`.",
            words::list(&unkeyed, "and")
        ));
    }
    if exercise.has_module() {
        notes.push(format!(
            "The checks and the solutions of {} are public, in the grader's source.",
            exercise.module_name()
        ));
    }
    text += as_notes(notes);
    let name = words::shell_word(&out.file_name().unwrap_or_default().to_string_lossy());
    terminal::print(
        &(text + "They begin with " + Tag::Command.of(format!("grader start {name}")) + "\n"),
    )
}

fn for_gradescope(exercise: &Exercise, arguments: &Package) -> Result<()> {
    let seed = exercise.manifest.private_seed.unwrap_or_else(grading::private_seed);
    let bundle = bundle::gradescope(exercise, seed, &flags(arguments))?;
    let advice = format!(
        "Upload it as a zip under Configure Autograder. It marks on the private seed {seed}, so \
         keep it from students. `grader grade --seed {seed}` gives the same marks here."
    );
    write_bundle(&bundle, arguments, &advice, hand_marking(exercise, arguments))
}

fn for_classroom50(whole: &Exercise, arguments: &Package) -> Result<()> {
    let (exercise, mut notes) = match arguments.include_hidden {
        true if handout::judges_own_tests(whole) => {
            return Err(Error::input(
                "marking students' own tests takes your solution, which Classroom 50 would publish. Leave out `--include-hidden`.",
            ));
        }
        true => {
            let sealed = catalog::from_files(handout::sealed(whole, whole.manifest.seed)?, None)?;
            let warning = "Classroom 50 publishes this, so anyone can read every check, with its \
                expected results and answers. It has no solution of yours and no private seed.";
            (sealed, vec![warning.to_owned()])
        }
        false => {
            let public = handout::of(whole)?.exercise;
            let (shown, all) = (public.manifest.max(), whole.manifest.max());
            let left_out = format!(
                "Classroom 50 publishes this, so it has only what a handout has: {shown} of the \
                 {all} marks. `--include-hidden` publishes the rest too."
            );
            (public, Vec::from_iter((shown < all).then_some(left_out)))
        }
    };
    if let scale @ 2.. = autograde::whole_number_scale(&exercise) {
        notes.push(format!("Its scores are whole numbers, so each mark counts as {scale} there."));
    }
    notes.extend(hand_marking(&exercise, arguments));
    let unmarked = autograde::prose_marks(whole).less(autograde::prose_marks(&exercise));
    if !unmarked.is_zero() {
        notes.push(format!(
            "Prose questions are left out, since their patterns would show. Set up {unmarked} for hand marking."
        ));
    }
    let advice = "Commit its files to CLASSROOM/autograders/ASSIGNMENT in your classroom50 \
        repository. Students can read its expected results, so for marks that count, clone the \
        repositories and use `grader grade`.";
    write_bundle(&bundle::classroom50(&exercise, &flags(arguments))?, arguments, advice, notes)
}

/// The flags that the bundle's script passes to `grader autograde`.
fn flags(arguments: &Package) -> Vec<String> {
    let flags = [
        arguments.late_penalty.map(|penalty| format!("--late-penalty={penalty}")),
        arguments.time_zone.as_ref().map(|zone| format!("--time-zone={zone}")),
        arguments.accept_provisional.then(|| "--accept-provisional".into()),
    ];
    flags.into_iter().flatten().collect()
}

fn hand_marking(exercise: &Exercise, arguments: &Package) -> Vec<String> {
    let by_hand = Some(exercise.manifest.marks_by_hand()).filter(|marks| !marks.is_zero());
    let by_hand = by_hand.map(|marks| {
        format!("The `by-hand` checks are not in the autograder's score. Set up {marks} for them.")
    });
    prose_marking(exercise, arguments).into_iter().chain(by_hand).collect()
}

fn prose_marking(exercise: &Exercise, arguments: &Package) -> Option<String> {
    let (prose, all) = (autograde::prose_marks(exercise), exercise.manifest.max());
    (!prose.is_zero()).then(|| match arguments.accept_provisional {
        true => format!("Prose earns up to {prose} of its {all} marks by patterns that nobody checks."),
        false => format!(
            "Prose gets feedback there, but no marks. Set the autograder's maximum to {}, and set \
             up {prose} for hand marking. `--accept-provisional` would count the provisional marks.",
            all.less(prose)
        ),
    })
}

fn write_bundle(
    bundle: &Bundle,
    arguments: &Package,
    advice: &str,
    notes: impl IntoIterator<Item = String>,
) -> Result<()> {
    let contents = bundle.files.iter().map(|(path, content)| (*path, content.into()));
    files::write_out(contents, &arguments.out, COMMAND)?;
    let installs = match &bundle.versions[..] {
        [] => String::new(),
        versions => format!(" It installs {}, as here.", words::list(versions, "and")),
    };
    let text = Tag::Strong.of(format!("Wrote {}.", arguments.out.display()))
        + Text::with_commands(&format!(" {advice}{installs}"));
    let must_build = (arguments.audience == Audience::Classroom50
        && !bundle.files.contains_key(bundle::PROGRAM))
    .then(|| "It has no ready-built grader, so each run first takes minutes to build one.".into());
    terminal::print(&(text.wrapped() + as_notes(notes.into_iter().chain(must_build))))
}

fn as_notes(notes: impl IntoIterator<Item = String>) -> Text {
    let shown = |note: String| Text::with_commands(&note).wrapped_beside(Tag::Caution.of("note: "));
    Text::join(notes.into_iter().map(shown), "")
}

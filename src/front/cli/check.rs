//! `grader check`.

use std::path::Path;
use std::sync::mpsc;
use std::{panic, thread};

use super::arguments::{Check, Format};
use super::{Exit, Target, audit, print_json};
use crate::base::error::{Error, Result};
use crate::base::sandbox::Guards;
use crate::base::text::words::shell_word;
use crate::front::terminal;
use crate::language::Sources;
use crate::marking::runner::{Request, Work};
use crate::model::exercise::Exercise;
use crate::model::report::{Report, Status};
use crate::render::{html, junit, platforms, text};
use crate::services::catalog;
use crate::services::progress::Progress;

pub fn run(arguments: &Check) -> Result<Exit> {
    // Trying the guards takes a few milliseconds, which can pass while the exercise is read.
    thread::spawn(Guards::here);
    let target = Target::find(arguments.exercise.as_deref(), arguments.submission.clone())?;
    let Target { exercise, submission } = target.ok_or_else(Target::none_here)?;
    match submission {
        _ if arguments.audit => audit::run(exercise, arguments),
        None if exercise.path.is_some() => audit::run(exercise, arguments),
        None => Err(Error::input(format!(
            "whose work? `grader check {0} SUBMISSION` marks a file, folder or zip, and \
             `grader check {0} --audit` audits the exercise itself.",
            exercise.name()
        ))),
        Some(_)
            if arguments.seeds.is_some()
                || arguments.mutants
                || arguments.update_snapshots
                || arguments.lang.is_some() =>
        {
            Err(Error::input(
                "`--seeds`, `--mutants`, `--lang` and `--update-snapshots` are for audits. Add `--audit`, or leave them out.",
            ))
        }
        Some(path) => {
            let report = mark(&exercise, &path, arguments)?;
            // Record progress only when the student's own workspace is marked in full.
            if arguments.submission.is_none() && arguments.only.is_none() {
                Progress::record(&path, &report);
            }
            match arguments.format {
                Format::Gradescope if !arguments.accept_provisional => {
                    let scored = platforms::without_prose_marks(report.clone(), &exercise.manifest);
                    print_json(&platforms::gradescope(&scored))?
                }
                format => show(&report, format)?,
            }
            verdict(&report)
        }
    }
}

fn mark(exercise: &Exercise, path: &Path, arguments: &Check) -> Result<Report> {
    let seed = arguments.seed.unwrap_or(exercise.manifest.seed);
    let only = arguments.only.as_deref();
    exercise.manifest.select(only)?;
    terminal::progress("Compiling… (the very first time takes longer)");
    // Read and build on the same thread, so that the build reuses the memory freed after reading.
    let (tell, told) = mpsc::channel();
    let (marker, prestarted, work) = thread::scope(|scope| {
        let work = scope.spawn(move || {
            let sources = Sources::read(path, exercise)?;
            let _ = tell.send(sources.language(exercise));
            Work::build(exercise, &sources)
        });
        let marker = catalog::marker_for(exercise)?;
        let prestarted = marker.prestart(told.recv().ok().flatten());
        Ok((marker, prestarted, work.join().unwrap_or_else(|bug| panic::resume_unwind(bug))?))
    })?;
    terminal::progress("Marking…");
    let command = as_typed(arguments);
    let replay = &|id: &str| format!("{command} --only {} --seed {seed}", shell_word(id));
    let report = marker.mark_with(&prestarted, &work, &Request { seed, only, replay });
    terminal::end_progress();
    report
}

/// The command without its flags.
fn as_typed(arguments: &Check) -> String {
    let submission = arguments.submission.iter().map(|path| path.display().to_string());
    let named = arguments.exercise.iter().cloned().chain(submission);
    named.fold("grader check".into(), |command, word| format!("{command} {}", shell_word(&word)))
}

fn show(report: &Report, format: Format) -> Result<()> {
    let nothing_marked = report.checks.iter().all(|check| check.status == Status::Error);
    match format {
        Format::Text if nothing_marked => {}
        Format::Text => terminal::print(&text::render(report))?,
        Format::Json => print_json(report)?,
        Format::Junit => terminal::print_data(&junit::render(report))?,
        Format::Gradescope => print_json(&platforms::gradescope(report))?,
        Format::Html => terminal::print_data(&html::render(report))?,
    }
    Ok(())
}

fn verdict(report: &Report) -> Result<Exit> {
    match report.fault() {
        Some(cause) if report.checks.iter().any(|check| check.is_unsound) => Err(Error::Machine(
            format!("the exercise is at fault, so its author must audit it. {cause}"),
        )),
        Some(cause) => Err(Error::Machine(cause.to_owned())),
        None => Ok(Exit::from_success(report.is_success())),
    }
}

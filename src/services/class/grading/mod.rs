//! One run of `grader grade`: bringing a gradebook up to date with a download.

mod enrol;
mod manual_links;
mod recorder;
mod screening;
mod workers;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use jiff::ZonedDateTime;

use self::workers::Context;
use super::download::Download;
use super::final_mark::StudentGrade;
use super::gradebook::{self, Gradebook, Scores, Settings};
use super::lateness::{self, Extension, Penalty};
use super::marking::ClassMarker;
use super::scheme::Scheme;
use super::sheet::Sheet;
use super::time::{self, Written};
use super::{Class, export};
use crate::base::error::{Error, Result};
use crate::model::exercise::Exercise;

/// A seed this large is beyond guessing, and is still exact in any JSON reader.
const SEED_BITS: u32 = 48;

/// An option that is `None` keeps the value stored in the gradebook.
pub struct Options<'a> {
    pub sheet: Option<&'a Sheet>,
    pub seed: Option<u64>,
    /// As typed. `none` removes the deadline.
    pub deadline: Option<&'a str>,
    pub penalty: Option<Penalty>,
    /// Each is `STUDENT=WHEN`.
    pub extensions: &'a [String],
    /// Whether to mark even what has not changed.
    pub regrades: bool,
    /// Whether students who are no longer in the download leave the class.
    pub prunes: bool,
    /// Each is `HANDIN=STUDENT`.
    pub links: &'a [String],
    /// Whether to mark what looks like another assignment's work.
    pub is_forced: bool,
    pub jobs: usize,
    /// Called with the number of hand-ins done, and the total.
    pub progress: &'a dyn Fn(usize, usize),
}

pub struct Run {
    pub class: Class,
    /// How many students did not need marking again.
    pub unchanged: usize,
    /// Each earlier student's score before this run, by key.
    pub before: BTreeMap<String, Scores>,
    /// Those who were in the class before this run, and have been taken out of it.
    pub removed: Vec<StudentGrade>,
}

/// A gradebook is made in `folder` only once the exercise and the download have been screened.
/// `open` opens it, and is called once.
pub fn grade(
    folder: &Path,
    open: impl Fn() -> Result<Gradebook>,
    (exercise, download): (&Exercise, &Download),
    options: &Options,
) -> Result<(Gradebook, Run)> {
    let load = |book: &Gradebook| book.settings()?.map(|_| Class::load(book)).transpose();
    let fresh_seed = private_seed();
    let screened = |old: Option<&Class>| {
        let settings = settings_for(folder, old, fresh_seed, exercise, options)?;
        let context = Context {
            class_marker: ClassMarker::new(exercise, settings.seed)?,
            exercise,
            download,
        };
        context.screen(old, options.is_forced).map(|()| (settings, context))
    };
    let as_new = (!folder.join(gradebook::FILE).exists()).then(|| screened(None)).transpose()?;
    let book = open()?;
    let old = load(&book)?;
    let (settings, context) = match as_new {
        Some(as_new) if old.is_none() => as_new,
        _ => screened(old.as_ref())?,
    };
    let run = update(&book, old, settings, &context, options);
    // Refresh the output files even if marking failed, so that they show what was recorded.
    let refreshed = book.settings().and_then(|own| own.map_or(Ok(()), |_| export::refresh(&book)));
    run.and_then(|run| refreshed.map(|()| (book, run)))
}

fn update(
    book: &Gradebook,
    old: Option<Class>,
    mut settings: Settings,
    context: &Context,
    options: &Options,
) -> Result<Run> {
    let mut removed = old.map(|old| old.grades).unwrap_or_default();
    let jobs = book.change(|| {
        book.save_content(&settings.exercise, &context.exercise.files_for_marking())?;
        book.save_scheme(&Scheme::of(context.exercise))?;
        options.sheet.map(|sheet| book.save_sheet(sheet)).transpose()?;
        let jobs = enrol::enrol(book, context, (&removed, &mut settings), options)?;
        book.save_settings(&settings)?;
        // Loading finds any mistake in the sheet's times, before anything is kept.
        let class = Class::load(book)?;
        for typed in options.extensions {
            extend(&class, &mut settings, typed)?;
        }
        book.save_settings(&settings)?;
        Ok(jobs)
    })?;
    let dropped: HashSet<String> =
        book.students()?.into_iter().filter(|own| own.is_dropped).map(|own| own.key).collect();
    removed.retain(|own| own.student.source.is_some() && dropped.contains(&own.student.key));
    removed.shrink_to_fit();
    let unchanged = workers::mark_all(book, &jobs, context, options)?;
    let before = settings.unfinished.take().unwrap_or_default();
    book.write(|| book.save_settings(&settings))?;
    Ok(Run { class: Class::load(book)?, unchanged, before, removed })
}

/// Checks the options that can be checked without a gradebook.
pub fn validate(options: &Options) -> Result<()> {
    let deadline = options.deadline.filter(|typed| !is_none(typed)).map(lateness::read_deadline);
    deadline.transpose().map(drop).map_err(Error::Input)
}

pub fn private_seed() -> u64 {
    rand::random::<u64>() >> (u64::BITS - SEED_BITS)
}

fn settings_for(
    folder: &Path,
    old: Option<&Class>,
    fresh_seed: u64,
    exercise: &Exercise,
    options: &Options,
) -> Result<Settings> {
    if let Some(old) = old.map(|old| &old.scheme.name).filter(|old| *old != exercise.name()) {
        return Err(Error::input(format!(
            "{} is the gradebook of {old}, not of {}. Name another folder after `--out`.",
            folder.display(),
            exercise.name()
        )));
    }
    let scores = old
        .iter()
        .flat_map(|old| &old.grades)
        .map(|own| (own.student.key.clone(), own.scores()))
        .collect();
    let mut settings = old.map_or_else(
        || Settings { seed: fresh_seed, ..Settings::default() },
        |old| old.settings.clone(),
    );
    let offered = exercise.manifest.private_seed;
    settings.seed = options
        .seed
        .or(offered.filter(|_| offered != settings.offered_seed))
        .unwrap_or(settings.seed);
    (settings.exercise, settings.offered_seed) =
        (exercise.files_for_marking().fingerprint(), offered);
    settings.unfinished.get_or_insert(scores);

    let policy = &mut settings.lateness;
    if let Some(typed) = options.deadline {
        policy.deadline = (!is_none(typed))
            .then(|| lateness::read_deadline(typed))
            .transpose()
            .map_err(Error::Input)?;
    }
    if policy.deadline.is_none() && (options.penalty.is_some() || !options.extensions.is_empty()) {
        return Err(Error::input(
            "there is no deadline to be late for. Add `--deadline`, with its time zone.",
        ));
    }
    policy.penalty = options.penalty.or(policy.penalty);
    Ok(settings)
}

fn extend(class: &Class, settings: &mut Settings, typed: &str) -> Result<()> {
    let form = "Write STUDENT=3d, STUDENT=12h or \"STUDENT=2026-03-30 17:00\".";
    let (student, when) = typed
        .rsplit_once('=')
        .ok_or(Error::input(format!("`{typed}` is not an extension. {form}")))?;
    let (key, extensions) = (&class.find(student)?.student.key, &mut settings.lateness.extensions);
    if is_none(when) {
        extensions.remove(key);
        return Ok(());
    }
    let until = || Extension::until(&Written::typed(when)?, &class.zone());
    let extension = Extension::length(when).map_or_else(until, Ok);
    let extension =
        extension.map_err(|why| Error::input(format!("the extension `{when}` {why}. {form}")))?;
    if let (Extension::Until(until), Some(deadline)) = (extension, &settings.lateness.deadline)
        && until <= deadline.timestamp()
    {
        return Err(Error::input(format!(
            "the extension `{when}` is {}, which is not after the deadline, {}. Correct one of them.",
            time::in_full(&ZonedDateTime::new(until, class.zone())),
            time::in_full(deadline)
        )));
    }
    extensions.insert(key.clone(), extension);
    Ok(())
}

fn is_none(typed: &str) -> bool {
    typed.trim().eq_ignore_ascii_case("none")
}

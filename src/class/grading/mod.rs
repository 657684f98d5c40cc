//! One run of `grader grade`: bringing a gradebook up to date with a download.

mod enrol;
mod workers;

use std::collections::BTreeMap;

use super::Class;
use super::download::Download;
use super::gradebook::{Gradebook, Scores, Settings};
use super::lateness::{self, Extension, Penalty};
use super::marking::Examination;
use super::scheme::Scheme;
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::exercise::Exercise;

/// A seed this large is beyond guessing, and is still exact in any JSON reader.
const SEED_BITS: u32 = 48;

/// What is `None` stays as the gradebook has it.
pub struct Options<'a> {
    pub sheet: Option<&'a Sheet>,
    pub seed: Option<u64>,
    /// As typed. `none` takes it away.
    pub deadline: Option<&'a str>,
    pub penalty: Option<Penalty>,
    /// Each is `STUDENT=WHEN`.
    pub extensions: &'a [String],
    /// Whether to mark even what has not changed.
    pub regrades: bool,
    /// Whether students who are no longer in the download leave the class.
    pub prunes: bool,
    pub jobs: usize,
    /// It is told how many hand-ins are done, of how many.
    pub progress: &'a dyn Fn(usize, usize),
}

pub struct Run {
    pub class: Class,
    /// How many students' earlier marks still held.
    pub unchanged: usize,
    /// Each earlier student's score before this run, by key.
    pub before: BTreeMap<String, Scores>,
}

pub fn grade(
    book: &Gradebook,
    exercise: &Exercise,
    download: &Download,
    options: &Options,
) -> Result<Run> {
    let old = book.settings()?.map(|_| Class::load(book)).transpose()?;
    let mut settings = settings_for(book, old.as_ref(), exercise, options)?;
    let examination = Examination::new(exercise, settings.seed)?;
    let jobs = book.write(|| {
        book.save_content(&settings.exercise, &exercise.files)?;
        book.save_scheme(&Scheme::of(exercise))?;
        options.sheet.map(|sheet| book.save_sheet(sheet)).transpose()?;
        let jobs = enrol::enrol(book, download, (old, &mut settings), options)?;
        book.save_settings(&settings)?;
        // Loading finds any mistake in the sheet's times, before anything is kept.
        let class = Class::load(book)?;
        for typed in options.extensions {
            extend(&class, &mut settings, typed)?;
        }
        book.save_settings(&settings)?;
        Ok(jobs)
    })?;
    let unchanged = workers::mark_all(
        book,
        &jobs,
        &workers::Bench { examination, exercise, download },
        options,
    )?;
    let before = settings.unfinished.take().unwrap_or_default();
    book.write(|| book.save_settings(&settings))?;
    Ok(Run { class: Class::load(book)?, unchanged, before })
}

/// A mistake in these needs no gradebook to be seen.
pub fn validate(options: &Options) -> Result<()> {
    let deadline = options.deadline.filter(|typed| !is_none(typed)).map(lateness::read_deadline);
    deadline.transpose().map(drop).map_err(Error::Input)
}

pub fn private_seed() -> u64 {
    rand::random::<u64>() >> (u64::BITS - SEED_BITS)
}

fn settings_for(
    book: &Gradebook,
    old: Option<&Class>,
    exercise: &Exercise,
    options: &Options,
) -> Result<Settings> {
    if let Some(old) = old.map(|old| &old.scheme.name).filter(|old| *old != exercise.name()) {
        return Err(Error::input(format!(
            "{} is the gradebook of {old}, not of {}. Name another folder after `--out`.",
            book.folder.display(),
            exercise.name()
        )));
    }
    let scores = old
        .iter()
        .flat_map(|old| &old.standings)
        .map(|own| (own.student.key.clone(), own.scores()))
        .collect();
    let mut settings = old.map_or_else(
        || Settings { seed: private_seed(), ..Settings::default() },
        |old| old.settings.clone(),
    );
    let offered = exercise.manifest.private_seed;
    settings.seed = options
        .seed
        .or(offered.filter(|_| offered != settings.offered_seed))
        .unwrap_or(settings.seed);
    (settings.exercise, settings.offered_seed) = (exercise.files.fingerprint(), offered);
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
    let extension = Extension::read(when, &class.zone(), None);
    extensions.insert(
        key.clone(),
        extension.map_err(|why| Error::input(format!("the extension `{when}` {why}. {form}")))?,
    );
    Ok(())
}

fn is_none(typed: &str) -> bool {
    typed.trim().eq_ignore_ascii_case("none")
}

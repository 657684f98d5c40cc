//! Proving that an exercise is sound: the reference, the stub, the samples and the snapshots.

mod samples;
mod snapshots;
pub mod table;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

pub use snapshots::update as update_snapshots;

use crate::error::{Error, Result};
use crate::exercise::{Exercise, Marks};
use crate::language::{self, Language};
use crate::report::{self, Report, Status};
use crate::runner::{Marker, Request, Work};
use crate::text::words;
use samples::{Expected, Sample};

#[derive(Serialize)]
pub struct Audit {
    pub format: u32,
    /// Always "audit", so that no script takes it for a student's report.
    pub kind: &'static str,
    pub exercise: String,
    pub title: String,
    pub version: String,
    pub seed: u64,
    /// How many seeds were tried, counting up from `seed`.
    pub seeds: u64,
    pub sound: bool,
    pub rows: Vec<Row>,
    /// The exercise's languages that this machine cannot run.
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub language: &'static str,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Row {
    pub kind: Kind,
    pub name: String,
    pub score: Option<Marks>,
    pub max: Option<Marks>,
    /// The checks that lost marks, leaving out those that were not run.
    pub fails: Vec<String>,
    /// How it falls short. The row holds if there is none.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Reference,
    Stub,
    Right,
    Wrong,
    Snapshot,
}

pub struct Plan<'a> {
    pub seed: u64,
    pub seeds: u64,
    /// A part or a check.
    pub only: Option<&'a str>,
    /// The one language to audit.
    pub language: Option<&'a str>,
    /// Told how many submissions are done, and how many there are.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

pub fn audit(exercise: &Exercise, plan: &Plan) -> Result<Audit> {
    exercise.manifest.select(plan.only)?;
    let (languages, skipped) = languages(exercise, plan.language)?;
    let mut samples = samples::all(exercise)?;
    samples.retain(|sample| {
        let own = sample.sources.language(exercise);
        own.is_none_or(|own| languages.iter().any(|language| language.id() == own.id()))
    });
    let snapshots = snapshots::compare(exercise, &languages)?;
    // The checks cannot run without their snapshots, and those rows say which is missing.
    let mut rows = match snapshots::all_exist(exercise) {
        true => sample_rows(exercise, &samples, plan)?,
        false => Vec::new(),
    };
    rows.extend(snapshots);
    let manifest = &exercise.manifest;
    Ok(Audit {
        format: report::FORMAT,
        kind: "audit",
        exercise: manifest.name.clone(),
        title: manifest.title.clone(),
        version: manifest.version.clone(),
        seed: plan.seed,
        seeds: plan.seeds,
        sound: rows.iter().all(|row| row.problem.is_none()),
        rows,
        skipped,
    })
}

/// The languages that can be audited here, of which there must be one, and those that cannot.
fn languages(
    exercise: &Exercise,
    only: Option<&str>,
) -> Result<(Vec<&'static dyn Language>, Vec<Skipped>)> {
    let first = language::chosen(exercise, only)?;
    let wanted = if only.is_some() { vec![first] } else { language::offered_by(exercise) };
    let (mut installed, mut skipped) = (Vec::new(), Vec::new());
    for language in wanted {
        match language.installed() {
            Ok(_) => installed.push(language),
            Err(cause) => {
                skipped.push(Skipped { language: language.id(), reason: cause.to_string() })
            }
        }
    }
    match skipped.first().filter(|_| installed.is_empty()) {
        Some(first) => Err(Error::Machine(first.reason.clone())),
        None => Ok((installed, skipped)),
    }
}

fn sample_rows(exercise: &Exercise, samples: &[Sample], plan: &Plan) -> Result<Vec<Row>> {
    let marker = Marker::new(exercise)?;
    let done = AtomicUsize::new(0);
    let rows = samples.par_iter().map(|sample| {
        let row = sample_row(exercise, &marker, sample, plan);
        (plan.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, samples.len());
        row
    });
    rows.collect()
}

fn sample_row(exercise: &Exercise, marker: &Marker, sample: &Sample, plan: &Plan) -> Result<Row> {
    let mut row = Row::new(sample.kind, &sample.name);
    let work = match Work::build(exercise, &sample.sources) {
        Err(Error::Input(why)) => {
            return Ok(Row { problem: Some(why), ..row });
        }
        work => work?,
    };
    let mark = |seed: u64, only: Option<&str>| {
        marker.mark(&work, &Request { seed, only, replay: &|_| String::new() })?.unless_faulty()
    };
    let report = mark(plan.seed, plan.only)?;
    (row.score, row.max) = (Some(report.score), Some(report.max));
    (row.fails, row.problem) = (fails(&report), problem(sample, &report));

    // A wrong sample only has to keep losing marks, which its first failing check shows quickly.
    let only = row.fails.first().filter(|_| sample.kind == Kind::Wrong).map(String::as_str);
    for seed in (1..plan.seeds).map(|offset| plan.seed.wrapping_add(offset)) {
        if row.problem.is_some() {
            break;
        }
        let problem = problem(sample, &mark(seed, only.or(plan.only))?);
        row.problem = problem.map(|problem| format!("On seed {seed}: {problem}"));
    }
    Ok(row)
}

fn fails(report: &Report) -> Vec<String> {
    let lost = report.checks.iter().filter(|check| match check.status {
        Status::Failed => true,
        Status::Review => check.score < check.max,
        _ => false,
    });
    lost.map(|check| check.id.clone()).collect()
}

fn problem(sample: &Sample, report: &Report) -> Option<String> {
    if let Some(error) = report.diagnostics.first() {
        return Some(format!("It does not compile: {}", error.headline()));
    }
    let mut checks = report.checks.iter();
    match (sample.kind, &sample.expected) {
        (Kind::Wrong, Some(expected)) => unexpected(expected, report),
        (Kind::Wrong, None) => {
            Some(format!("It is not declared. Add it to {}.", samples::EXPECTED))
        }
        (Kind::Stub, _) => checks
            .find(|check| check.score > Marks::ZERO)
            .map(|check| format!("It should earn nothing, but passes {}.", check.id)),
        _ => checks.find(|check| check.score < check.max || !check.status.is_success()).map(
            |check| format!("It should earn full marks, but loses {}: {}", check.id, check.message),
        ),
    }
}

fn unexpected(expected: &Expected, report: &Report) -> Option<String> {
    let listed = report.checks.iter().map(|check| &check.id);
    let declared: Vec<String> = listed.filter(|id| expected.fails.contains(id)).cloned().collect();
    let named = |ids: &[String]| {
        if ids.is_empty() { "nothing".into() } else { words::list(ids, "and") }
    };
    let actual = fails(report);
    if actual != declared {
        return Some(format!("It should fail {}, but fails {}.", named(&declared), named(&actual)));
    }
    let mistake = expected.mistake.as_ref().filter(|_| declared.len() == expected.fails.len())?;
    let failures = report.checks.iter().filter_map(|check| check.failure.as_ref());
    let found: Vec<String> = failures.filter_map(|f| f.explanation.mistake.clone()).collect();
    (!found.contains(mistake))
        .then(|| format!("Its hint should be for {mistake}, but is for {}.", named(&found)))
}

impl Row {
    fn new(kind: Kind, name: &str) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            score: None,
            max: None,
            fails: Vec::new(),
            problem: None,
        }
    }
}

//! Proving that an exercise is sound: the solution, the starter, the samples and the snapshots.

mod mutants;
mod samples;
mod snapshots;
pub mod table;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

pub use snapshots::update as update_snapshots;

use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::language::{self, Language};
use crate::marking::runner::{Request, Work};
use crate::marking::{declared, suite};
use crate::model::exercise::{Exercise, MANIFEST, Marks};
use crate::model::report::{self, CheckReport, Report, Status};
use crate::render::text;
use crate::services::authoring::scaffold;
use crate::services::catalog;
use mutants::Mutation;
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutants: Vec<Mutation>,
    /// The exercise's languages that this machine cannot run.
    pub skipped: Vec<Skipped>,
    /// What its author should know, though it is no fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<String>,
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
    /// What is wrong, or `None` if the row passes.
    pub problem: Option<String>,
    /// For a wrong sample, what its author would be told about the first check that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Reference,
    Stub,
    Empty,
    Right,
    Wrong,
    Snapshot,
    Signatures,
    Keys,
}

pub struct Plan<'a> {
    pub seed: u64,
    pub seeds: u64,
    /// A part or a check.
    pub only: Option<&'a str>,
    /// The one language to audit.
    pub language: Option<&'a str>,
    /// Whether to mark `samples/`.
    pub samples: bool,
    pub mutants: bool,
    /// Called with the current task, the number of steps done, and the total.
    pub progress: &'a (dyn Fn(&str, usize, usize) + Sync),
}

pub fn audit(exercise: &Exercise, plan: &Plan) -> Result<Audit> {
    exercise.manifest.select(plan.only)?;
    let (languages, skipped) = languages(exercise, plan.language)?;
    let mut samples = samples::all(exercise)?;
    samples.retain(|sample| {
        let own = sample.sources.language(exercise);
        own.is_none_or(|own| languages.iter().any(|language| language.id() == own.id()))
            && (plan.samples || matches!(sample.kind, Kind::Reference | Kind::Stub | Kind::Empty))
    });
    let snapshots = snapshots::compare(exercise, &languages)?;
    // Skip the samples if a snapshot is missing: the checks need it, and its own row reports it.
    let mut rows = match snapshots::all_exist(exercise) {
        true => sample_rows(exercise, &samples, plan)?,
        false => Vec::new(),
    };
    rows.extend(snapshots);
    let reads_source = exercise.manifest.checks().any(|(_, check)| check.reads_source());
    let has_names = !exercise.is_plain_module()
        && (exercise.has_signatures() || reads_source || !exercise.runs_tests());
    for language in languages.iter().filter(|_| has_names) {
        let problem = declared::mismatches(exercise, *language).join(" ");
        let problem = Some(problem).filter(|problem| !problem.is_empty());
        rows.push(Row { problem, ..Row::new(Kind::Signatures, language.id()) });
    }
    let idle = declared::idle_keys(exercise).into_iter();
    rows.extend(idle.map(|why| Row { problem: Some(why), ..Row::new(Kind::Keys, MANIFEST) }));
    for halt in catalog::marker_for(exercise).iter().flat_map(|marker| marker.broken_listings()) {
        rows.push(Row { problem: Some(halt.summary("")), ..Row::new(Kind::Keys, MANIFEST) });
    }
    // Run mutants only if every row passes: if the solution loses marks, all would count as caught.
    let rows_hold = rows.iter().all(|row| row.problem.is_none());
    let mutated = languages.iter().filter(|_| plan.mutants && rows_hold);
    let mutants: Vec<Mutation> =
        mutated.map(|language| mutants::run(exercise, *language, plan)).collect::<Result<_>>()?;
    let mut advice = declared::advice(exercise, languages[0]);
    advice.extend(suite::advice(exercise, languages[0]));
    advice.extend(scaffold::stale_brief(exercise));
    let manifest = &exercise.manifest;
    Ok(Audit {
        format: report::FORMAT,
        kind: "audit",
        exercise: manifest.name.clone(),
        title: manifest.title.clone(),
        version: manifest.version.clone(),
        seed: plan.seed,
        seeds: plan.seeds,
        sound: rows_hold && mutants.iter().all(Mutation::holds),
        rows,
        mutants,
        skipped,
        advice,
    })
}

/// The languages that can be audited on this machine, and those that cannot. Fails if none can.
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
    let marker = catalog::marker_for(exercise)?;
    let counted = (0..plan.seeds).map(|offset| plan.seed.wrapping_add(offset));
    let seeds: Vec<u64> = counted.chain(exercise.manifest.private_seed).collect();
    let (done, all) = (AtomicUsize::new(0), samples.len() * seeds.len());
    let rows = samples.par_iter().map(|sample| {
        let work = match Work::build(exercise, &sample.sources) {
            Err(Error::Input(why) | Error::Submission(why)) => {
                return Ok(Row { problem: Some(why), ..Row::new(sample.kind, &sample.name) });
            }
            work => work?,
        };
        sample_row(sample, &seeds, plan.only, &|seed, only| {
            let command = format!("grader check {} {}", exercise.name(), sample.name);
            let replay = &|id: &str| format!("{command} --only {id} --seed {seed}");
            let report = marker.mark(&work, &Request { seed, only, replay })?;
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            (plan.progress)("Auditing", done, all);
            if report.checks.iter().any(|check| check.is_unsound) {
                Ok(report)
            } else {
                report.unless_faulty()
            }
        })
    });
    rows.collect()
}

type Mark<'a> = &'a dyn Fn(u64, Option<&str>) -> Result<Report>;

fn sample_row(sample: &Sample, seeds: &[u64], only: Option<&str>, mark: Mark) -> Result<Row> {
    let (mut row, report) = (Row::new(sample.kind, &sample.name), mark(seeds[0], only)?);
    (row.score, row.max) = (Some(report.score), Some(report.max));
    (row.fails, row.problem) = (fails(&report), problem(sample, &report));
    let failed = report.checks.iter().find(|check| check.status == Status::Failed);
    row.feedback = failed
        .filter(|_| sample.kind == Kind::Wrong)
        .map(|check| (text::check_line(check) + text::check_details(check)).to_string());

    // A wrong sample only has to keep losing marks, which its first failing check shows quickly.
    let first = row.fails.first().filter(|_| sample.kind == Kind::Wrong).map(String::as_str);
    for seed in &seeds[1..] {
        if row.problem.is_some() {
            break;
        }
        let problem = problem(sample, &mark(*seed, first.or(only))?);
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
    if let Some(error) = report.diagnostics.first().filter(|_| sample.must_compile) {
        return Some(format!("It does not compile: {}", error.headline()));
    }
    let mut checks = report.checks.iter();
    if let Some(check) = checks.clone().find(|check| check.is_unsound) {
        let is_first = sample.kind == Kind::Reference;
        return Some(if is_first {
            check.message.clone()
        } else {
            "It cannot be marked until that is mended.".into()
        });
    }
    match (sample.kind, &sample.expected) {
        (Kind::Wrong, Some(expected)) => unexpected(expected, report),
        (Kind::Wrong, None) => {
            Some(format!("It is not declared. Add it to {}.", samples::EXPECTED))
        }
        (Kind::Stub | Kind::Empty, _) => checks
            .find(|check| check.score > Marks::ZERO)
            .map(|check| format!("It should earn nothing, but passes {}. Make that check harder, or give it `needs = [\"*\"]`.", check.id)),
        _ => checks.find(|check| check.score < check.max || !check.status.is_success()).map(
            |check| {
                format!(
                    "It should earn full marks, but loses {}: {}",
                    check.id,
                    with_its_case(check)
                )
            },
        ),
    }
}

fn with_its_case(check: &CheckReport) -> String {
    let Some(failure) = check.failure.as_ref().filter(|failure| !failure.input.is_empty()) else {
        return check.message.clone();
    };
    let shown = [
        ("input", &failure.input),
        ("expected", &failure.explanation.expected),
        ("actual", &failure.explanation.actual),
    ];
    let fields = shown.into_iter().filter(|(_, text)| !text.is_empty());
    let fields = fields.map(|(name, text)| text.beside(format!("{name:<10}")).to_string());
    format!("{}\n{}", check.message, fields.collect::<String>().trim_end())
}

fn unexpected(expected: &Expected, report: &Report) -> Option<String> {
    let listed = report.checks.iter().map(|check| &check.id);
    let declared: Vec<String> = listed.filter(|id| expected.fails.contains(id)).cloned().collect();
    let named = |ids: &[String]| {
        if ids.is_empty() { "nothing".into() } else { words::list(ids, "and") }
    };
    let actual = fails(report);
    if actual != declared && !expected.fails.is_empty() {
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
            feedback: None,
        }
    }
}

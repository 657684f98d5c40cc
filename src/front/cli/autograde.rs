//! What a bundle's scripts run, in the platform's own layout. It is not for people.

use std::path::Path;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde_json::{Value, json};

use super::arguments::{Autograde, Platform};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::sandbox::{Guards, Promise};
use crate::base::text::Text;
use crate::front::terminal;
use crate::language::{self, Sources};
use crate::marking::runner::{Marker, Request};
use crate::model::exercise::{Exercise, Marks};
use crate::model::report::Report;
use crate::render::platforms;
use crate::services::catalog;
use crate::services::class::lateness::{self, Lateness};
use crate::services::class::time::Written;

/// The keys of `result.json` that are copied from the environment, each with its variable.
const PASSED_ON: [(&str, &str); 8] = [
    ("classroom", "CLASSROOM"),
    ("assignment", "ASSIGNMENT"),
    ("assignment_type", "ASSIGNMENT_TYPE"),
    ("owner", "OWNER"),
    ("submission", "SUBMISSION_TAG"),
    ("commit", "COMMIT_URL"),
    ("release", "RELEASE_URL"),
    ("review", "REVIEW_URL"),
];

/// A report, or why the hand-in cannot be marked.
type Marked = Result<Report, String>;

pub fn run(arguments: &Autograde) -> Result<()> {
    let exercise = catalog::read(&arguments.exercise)?;
    match arguments.platform {
        Platform::Setup => language::offered_by(&exercise).into_iter().try_for_each(|language| {
            mark_sources(&exercise, &language.starter(&exercise)?.into()).map(drop)
        }),
        Platform::Gradescope => gradescope(&exercise, arguments),
        Platform::Classroom50 => classroom50(&exercise, arguments),
    }
}

/// What every mark must be multiplied by to be a whole number.
pub fn whole_number_scale(exercise: &Exercise) -> u64 {
    let is_enough = |scale: &u64| {
        exercise
            .manifest
            .checks()
            .all(|(_, check)| (check.marks.hundredths() * scale).is_multiple_of(100))
    };
    [1, 10].into_iter().find(is_enough).unwrap_or(100)
}

pub fn prose_marks(exercise: &Exercise) -> Marks {
    let checks = exercise.manifest.checks().map(|(_, check)| check);
    checks.filter(|check| check.prose().is_some()).map(|check| check.marks).sum()
}

fn gradescope(exercise: &Exercise, arguments: &Autograde) -> Result<()> {
    let out = Path::new("results/results.json");
    let _ = std::fs::remove_file(out);
    let marked =
        out_of_reach(&arguments.exercise, || mark(exercise, Path::new("submission"), arguments))?;
    let mut results = match &marked {
        Ok(report) => platforms::gradescope(report),
        Err(why) => platforms::results(Marks::ZERO, why),
    };
    if let Some((report, penalty)) = marked.as_ref().ok().zip(arguments.late_penalty) {
        let (due, handed_in) = times(arguments.time_zone.as_deref())?;
        let days = due.as_ref().map_or(0, |due| lateness::days_late(due, handed_in));
        if let Some(due) = due.filter(|_| days > 0) {
            let cost = penalty.after(days, report.max).min(report.score);
            let late = Lateness::Late { days, due: due.timestamp() }
                .described(Some(handed_in), due.time_zone());
            let output = results["output"].as_str().unwrap_or_default();
            results["output"] =
                format!("{output}{} Marks deducted: {cost}.\n", late.unwrap_or_default()).into();
            results["score"] = json!(report.score.less(cost));
        }
    }
    files::save(out, format!("{results:#}\n"))
}

/// Calls `run`. If the sandbox cannot restrict file access, `secret` (the expected results) is
/// deleted first and restored afterwards.
fn out_of_reach<T>(secret: &Path, run: impl FnOnce() -> Result<T>) -> Result<T> {
    let unenforced = Guards::here()?.unenforced();
    Promise::warning(&unenforced)
        .into_iter()
        .for_each(|warning| terminal::print_aside(&Text::from(warning).wrapped()));
    if !unenforced.contains(&Promise::Files) {
        return run();
    }
    let content = std::fs::read(secret).map_err(|cause| Error::cannot_read(secret, &cause))?;
    std::fs::remove_file(secret).map_err(|cause| Error::cannot_write(secret, &cause))?;
    let outcome = run();
    files::save(secret, content).and(outcome)
}

/// The due date, with any extension that these students have, and the time of submission.
fn times(zone: Option<&str>) -> Result<(Option<ZonedDateTime>, Timestamp)> {
    let unusable = |why: &str| {
        Error::Machine(format!(
            "submission_metadata.json {why}, so lateness is unknown. Make the bundle without `--late-penalty`."
        ))
    };
    let metadata = std::fs::read("submission_metadata.json").map_err(|_| unusable("is missing"))?;
    let metadata: Value = serde_json::from_slice(&metadata).map_err(|_| unusable("is not JSON"))?;
    let time = |value: &Value| Written::read(value.as_str()?, None).ok()?.exactly(None).ok();
    let users = metadata["users"].as_array().into_iter().flatten();
    let due = users.chain([&metadata]).filter_map(|own| time(&own["assignment"]["due_date"])).max();
    let zone = zone.and_then(|name| TimeZone::get(name).ok());
    let due =
        due.map(|due| zone.map_or(due.clone(), |zone| ZonedDateTime::new(due.timestamp(), zone)));
    Ok((due, time(&metadata["created_at"]).ok_or(unusable("has no `created_at`"))?.timestamp()))
}

fn classroom50(exercise: &Exercise, arguments: &Autograde) -> Result<()> {
    // Remove any result files that the student committed.
    let outputs = ["result.json", "release-body.md"].map(Path::new);
    outputs.iter().for_each(|path| drop(std::fs::remove_file(path)));
    let scale = whole_number_scale(exercise);
    let (mut result, feedback) = match mark(exercise, Path::new("."), arguments)? {
        Ok(report) => (platforms::classroom50(&report, scale), platforms::feedback(&report)),
        Err(why) => {
            let by_hand =
                if arguments.accept_provisional { Marks::ZERO } else { prose_marks(exercise) };
            let max = exercise.manifest.max().less(by_hand).hundredths() * scale / 100;
            let test = json!({"test-name": "The work can be marked.", "passed": false, "score": 0, "max-score": max});
            (json!({"score": 0, "max-score": max, "tests": [test]}), Text::from(why).wrapped())
        }
    };
    result["schema"] = "classroom50/result/v1".into();
    result["datetime"] = Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string().into();
    for (key, variable) in PASSED_ON {
        result[key] = std::env::var(variable).unwrap_or_default().into();
    }
    files::save(outputs[1], platforms::release_body(&feedback))?;
    files::save(outputs[0], format!("{result:#}\n"))
}

fn mark(exercise: &Exercise, submission: &Path, arguments: &Autograde) -> Result<Marked> {
    match Sources::read(submission, exercise).and_then(|sources| mark_sources(exercise, &sources)) {
        Err(Error::Submission(why)) => Ok(Err(why)),
        Ok(report) if !arguments.accept_provisional => {
            Ok(Ok(platforms::without_prose_marks(report, &exercise.manifest)))
        }
        report => report.map(Ok),
    }
}

/// Marks the parts one at a time, sharing a runtime, since autograder machines have little memory.
fn mark_sources(exercise: &Exercise, sources: &Sources) -> Result<Report> {
    let marker = catalog::marker_for(exercise)
        .map(Marker::for_a_class)
        .map_err(|error| Error::Machine(error.to_string()))?;
    let request = Request { seed: exercise.manifest.seed, only: None, replay: &|_| String::new() };
    marker.build_and_mark(sources, &request)
}

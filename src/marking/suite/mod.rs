//! Checks that a test framework judges: the instructor's tests, and the student's own.

mod baseline;
mod examples;
mod failure;
mod own_tests;
pub mod public;
mod run;
mod unused;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub use baseline::{Baseline, Listed, is_named};
pub use examples::PublicTests;
pub use run::{Results, Sitting, Tried};

use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::protocol::Halt;
use crate::language::{self, Language};
use crate::marking::runner::{Judged, Request, TestJudge, Work, check_report};
use crate::model::exercise::{Check, CheckKind, Exercise, Marks, Part};
use crate::model::report::CheckReport;

/// Remembers each language's baseline, since every student in a class needs the same one.
#[derive(Default)]
pub struct Suites(Mutex<HashMap<&'static str, Result<Arc<Baseline>, Halt>>>);

impl TestJudge for Suites {
    fn judge(
        &self,
        exercise: &Exercise,
        checks: &[(&Part, &Check)],
        work: &Work,
        request: &Request,
        stops_at_loss: bool,
    ) -> Vec<CheckReport> {
        let (Some(language), Some(program)) = (work.language, &work.program) else {
            return Vec::new();
        };
        let sitting = Sitting {
            exercise,
            language,
            cache: work.cache.as_ref(),
            seed: request.seed,
            stops_at_loss,
        };
        let theirs: Vec<&Check> =
            checks.iter().map(|own| own.1).filter(|own| !own.tests().is_empty()).collect();
        let ran = (!theirs.is_empty()).then(|| {
            let baseline = self.baseline(exercise, language)?;
            let results = match run::why_not_runnable(program) {
                Some(halt) => baseline
                    .wanted(&sitting, &theirs)
                    .into_iter()
                    .map(|(id, _)| (id, Tried::halted(halt.clone())))
                    .collect(),
                None => baseline.run(&sitting, &work.sources, &theirs)?,
            };
            Ok::<_, Halt>((baseline, results))
        });
        let mut own_tests = own_tests::Judge::new(&sitting, work);
        let reports = checks.iter().map(|(part, check)| {
            let (judged, share) = match (&check.kind, &ran) {
                (CheckKind::OwnTests(rule), _) => {
                    (own_tests.judge(rule, exercise.manifest.limits_of(check.id())), 0.0)
                }
                (_, Some(Ok((baseline, results)))) => baseline.judge(&sitting, check, results),
                (_, Some(Err(halt))) => (Judged::CutShort(halt.clone()), 0.0),
                (_, None) => unreachable!("a check that names tests has had them run"),
            };
            let test = failure::test_in(&judged);
            let mut report = check_report(part, check, "", judged, (request, &program.wording));
            if let Some(failure) = &mut report.failure {
                failure.explanation.test = test;
            }
            report.score = report.score.max(Marks::from_hundredths(
                (check.marks.hundredths() as f64 * share).round() as u64,
            ));
            report
        });
        reports.collect()
    }
}

impl Suites {
    fn baseline(
        &self,
        exercise: &Exercise,
        language: &'static dyn Language,
    ) -> Result<Arc<Baseline>, Halt> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known.get(language.id()).cloned();
        let found = found.unwrap_or_else(|| Baseline::of(exercise, language).map(Arc::new));
        if !matches!(found, Err(Halt::Interrupted | Halt::Machine { .. })) {
            known.insert(language.id(), found.clone());
        }
        found
    }
}

/// The exercise's files, with only the tests of the checks that are shown, and a record of those.
pub fn showing(
    exercise: &Exercise,
    languages: &[&'static dyn Language],
    is_shown: impl Fn(&Check) -> bool,
) -> Result<Files> {
    let mut files = exercise.files.clone();
    let has_tests = exercise.manifest.checks().any(|(_, check)| !check.tests().is_empty());
    for &language in languages {
        let (id, folder) = (language.id(), format!("{}/tests/", language.id()));
        files.retain(|path, _| !path.starts_with(&folder));
        if !has_tests {
            continue;
        }
        let baseline = Baseline::of(exercise, language).map_err(Halt::into_error)?;
        files.extend(
            baseline
                .files_showing(exercise, language, &is_shown)
                .map_err(Halt::into_error)?
                .inside(&folder),
        );
        let shown = baseline.named(exercise, language, &is_shown);
        files.insert(
            format!("{id}/{}", baseline::RECORD),
            baseline.record(|test| shown.contains(&test)),
        );
        let mut hidden = baseline.named(exercise, language, |check| !is_shown(check));
        hidden.retain(|test| !shown.contains(test));
        for (path, text) in
            exercise.files.under(&format!("{id}/stub")).iter().filter(|own| language.owns(own.0))
        {
            files.insert(
                format!("{id}/stub/{path}"),
                public::starter_file(language, (path, text), &hidden),
            );
        }
    }
    Ok(files)
}

/// What the audit says of tests that no check names.
pub fn advice(exercise: &Exercise, language: &'static dyn Language) -> Option<String> {
    exercise.manifest.checks().find(|(_, check)| !check.tests().is_empty())?;
    let (baseline, tests) = (Baseline::of(exercise, language).ok()?, exercise.tests(language.id()));
    let (named, skipped) =
        (baseline.named(exercise, language, |_| true), public::skipped(language, &tests));
    let ids = baseline.tests.iter().map(|test| &*test.id);
    let mut unnamed = ids.filter(|id| {
        !named.contains(id) && !skipped.iter().any(|own| own == public::without_case(id))
    });
    let first = unnamed.next()?;
    let others =
        Some(unnamed.count()).filter(|count| *count > 0).map(|count| format!(" or {count} more"));
    Some(format!(
        "No check names the test {first}{}. Such a test is not run, and no handout has it.",
        others.unwrap_or_default()
    ))
}

/// Finds any check whose tests or faulty versions are not in the exercise.
pub fn validate(exercise: &Exercise) -> Result<()> {
    for (_, check) in exercise.manifest.checks().filter(|(_, check)| check.runs_tests()) {
        for id in language::offered_by(exercise).into_iter().map(Language::id) {
            let lacks = |folder: &str| !exercise.files.paths().any(|path| path.starts_with(folder));
            let problem = match &check.kind {
                CheckKind::OwnTests(rule) => rule.catch.iter().map(|name| format!("{id}/faulty/{name}/")).find(|own| lacks(own))
                    .map(|folder| format!("there is no {folder}. Put there the files of the solution that differ in that version.")),
                _ => lacks(&format!("{id}/tests/")).then(|| format!("there are no tests in {id}/tests. Put them there.")),
            };
            problem.map_or(Ok(()), |why| Err(exercise.error_at(&check.id, &why)))?;
        }
    }
    Ok(())
}

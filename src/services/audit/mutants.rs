//! Finding the holes in a mark scheme: small faults in the solution that cost no marks.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::Plan;
use crate::base::error::{Error, Result};
use crate::language::{Language, Sources, mutate, testing};
use crate::marking::runner::{Marker, Request, Work};
use crate::model::exercise::{Exercise, Waiver};
use crate::services::catalog;

/// What came of the mutants of one language's solution.
#[derive(Serialize)]
pub struct Mutation {
    pub language: &'static str,
    pub caught: usize,
    pub waived: usize,
    /// Mutants that do not compile, and so say nothing about the checks.
    pub invalid: usize,
    pub survivors: Vec<Change>,
    /// The waivers that excuse no survivor, each as its line in the manifest and a sentence.
    pub stale: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Change {
    pub file: String,
    pub line: usize,
    pub function: Option<String>,
    /// The line without its indent, and what it became.
    pub from: String,
    pub to: String,
    /// The further lines of a statement that was dropped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<String>,
}

#[derive(PartialEq)]
enum MutantOutcome {
    Invalid,
    Caught,
    Survived,
}

impl Mutation {
    pub fn holds(&self) -> bool {
        self.survivors.is_empty() && self.stale.is_empty()
    }
}

pub fn run(exercise: &Exercise, language: &'static dyn Language, plan: &Plan) -> Result<Mutation> {
    let (marker, mutants) =
        (catalog::marker_for(exercise)?.until_a_loss(), all(exercise, language));
    let (done, likeliest) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let outcomes = mutants.par_iter().map(|(_, sources)| {
        let outcome = outcome(exercise, &marker, sources, plan.seed, &likeliest);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        (plan.progress)(&format!("Mutants in {}", language.name()), done, mutants.len());
        outcome
    });
    let outcomes: Vec<MutantOutcome> = outcomes.collect::<Result<_>>()?;
    let count = |outcome: MutantOutcome| outcomes.iter().filter(|own| **own == outcome).count();
    let survived =
        mutants.iter().zip(&outcomes).filter(|(_, outcome)| **outcome == MutantOutcome::Survived);
    let survived: Vec<Change> = survived.map(|((change, _), _)| change.clone()).collect();

    let waivers =
        exercise.manifest.waivers.iter().filter(|own| own.language.get_ref() == language.id());
    let waived = waivers.flat_map(|waiver| waiver.to.all().iter().map(move |to| (waiver, to)));
    let stale = waived
        .clone()
        .filter(|(waiver, to)| !survived.iter().any(|change| excuses(waiver, to, change)));
    let stale = stale.map(|(waiver, to)| {
        let why =
            format!("no surviving mutant turns that line into `{to}`. Take it out of the waiver.");
        exercise.error_at(&waiver.language, &why).to_string()
    });
    let is_waived =
        |change: &&Change| waived.clone().any(|(waiver, to)| excuses(waiver, to, change));
    Ok(Mutation {
        language: language.id(),
        caught: count(MutantOutcome::Caught),
        waived: survived.iter().filter(is_waived).count(),
        invalid: count(MutantOutcome::Invalid),
        stale: stale.collect(),
        survivors: survived.iter().filter(|change| !is_waived(change)).cloned().collect(),
    })
}

fn excuses(waiver: &Waiver, to: &str, change: &Change) -> bool {
    let is_same = |one: &str, other: &str| one.split_whitespace().eq(other.split_whitespace());
    is_same(&waiver.from, &change.from)
        && is_same(to, &change.to)
        && (waiver.function.is_none() || waiver.function == change.function)
}

/// Only the lines that the stub lacks are changed, since the rest are supplied.
fn all(exercise: &Exercise, language: &dyn Language) -> Vec<(Change, Sources)> {
    let solution = Sources::solution(exercise, language);
    let (stub, mut mutants) = (exercise.stub(language.id()), Vec::new());
    // The solution may have model tests, for a check on the students' own.
    let is_answer = |&(path, text): &(&str, &str)| {
        let has_tests =
            language.testing().is_some_and(|own| !own.read(path, text).tests.is_empty());
        language.owns(path) && (!has_tests || testing::is_work(language, (path, text), &stub))
    };
    for (path, text) in solution.files.iter().filter(is_answer) {
        let diff = TextDiff::from_lines(stub.get(path).unwrap_or_default(), text);
        let written = diff.iter_all_changes().filter(|line| line.tag() == ChangeTag::Insert);
        let written: HashSet<usize> =
            written.filter_map(|line| Some(line.new_index()? + 1)).collect();
        for mutant in mutate::mutants(language, text, |line| written.contains(&line)) {
            let pairs = text.lines().zip(mutant.text.lines().chain([""])).skip(mutant.line - 1);
            let mut changed =
                pairs.filter(|(old, new)| old != new).map(|(old, new)| (old.trim(), new.trim()));
            let (from, to) = changed.next().unwrap_or_default();
            let change = Change {
                file: format!("{}/solution/{path}", language.id()),
                line: mutant.line,
                function: mutant.function,
                from: from.to_owned(),
                to: to.to_owned(),
                dropped: changed.map(|(old, _)| old.to_owned()).collect(),
            };
            let mut sources = solution.clone();
            sources.files.insert(path, &mutant.text);
            mutants.push((change, sources));
        }
    }
    mutants
}

/// Marks a mutant part by part, and stops at the first lost mark. Starts with `likeliest`, the part
/// that caught the last mutant.
fn outcome(
    exercise: &Exercise,
    marker: &Marker,
    sources: &Sources,
    seed: u64,
    likeliest: &AtomicUsize,
) -> Result<MutantOutcome> {
    let work = match Work::build(exercise, sources) {
        Err(Error::Submission(_)) => return Ok(MutantOutcome::Invalid),
        work => work?,
    };
    if work.program.as_ref().is_none_or(|program| !program.errors().is_empty()) {
        return Ok(MutantOutcome::Invalid);
    }
    let parts = &exercise.manifest.parts;
    let order = parts.iter().enumerate().cycle().skip(likeliest.load(Ordering::Relaxed));
    for (index, part) in order
        .take(parts.len())
        .filter(|(_, part)| part.checks.iter().any(|check| !check.is_written()))
    {
        let request = Request { seed, only: Some(part.id()), replay: &|_| String::new() };
        let report = marker.mark(&work, &request)?.unless_faulty()?;
        if report.score < report.max {
            likeliest.store(index, Ordering::Relaxed);
            return Ok(MutantOutcome::Caught);
        }
    }
    Ok(MutantOutcome::Survived)
}

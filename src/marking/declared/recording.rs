//! The solution's results on the public seed, which a handout has in place of the solution.
//!
//! A file for each check and language has a script on each line, the smallest first. A line that
//! starts with `~` lists the results of many runs of the script above it. One that starts with `^`
//! has the kinds of collection in each of its results, which format 1 does not record.

use super::distribution;
use super::scenario::Trial;
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::notation::{Containers, Script, Type, Value};
use crate::base::protocol::Halt;
use crate::language::{self, Language};
use crate::model::exercise::Exercise;

const HEADINGS: [&str; 2] = ["format 1", "format 2"];
const MOST_SAMPLE_BYTES: usize = 250_000;

/// The recordings of every check of `exercise`, and the custom invariants that they use.
pub fn take(exercise: &Exercise) -> Result<Files> {
    let (mut files, manifest) = (Files::default(), &exercise.manifest);
    for (check, language) in super::checks(exercise)?.iter().flat_map(|check| {
        language::offered_by(exercise).into_iter().map(move |language| (check, language))
    }) {
        let id = &check.plan.id;
        let trials = check.trials(language, manifest.seed, manifest.limits_of(id));
        let trials = trials.map_err(Halt::into_error)?;
        files.insert(path(exercise, language, id), written(&trials));
        for path in
            check.plan.customs().chain(&check.plan.condition).map(|custom| custom.path(language))
        {
            exercise.files.get(&path).into_iter().for_each(|text| files.insert(&path, text));
        }
    }
    Ok(files)
}

pub fn read(
    exercise: &Exercise,
    language: &'static dyn Language,
    check: &str,
) -> Result<Vec<Trial>, String> {
    let recorded = language::of_solution(exercise, language);
    let path = path(exercise, recorded, check);
    let damaged = |why: &str| {
        format!("{} cannot be read ({why}). Download the handout again.", exercise.shown(&path))
    };
    let mut lines = exercise.files.get(&path).ok_or_else(|| damaged("it is missing"))?.lines();
    if !HEADINGS.contains(&lines.next().unwrap_or_default().trim()) {
        return Err(format!(
            "{} is in a newer format. Install a newer grader.",
            exercise.shown(&path)
        ));
    }
    let mut trials: Vec<Trial> = Vec::new();
    for line in lines.filter(|line| !line.trim().is_empty()) {
        if let Some((sample, trial)) = line.strip_prefix('~').zip(trials.last_mut()) {
            let kind = trial.script.0.last().and_then(|last| last.function.result.clone());
            let sample = Value::read(sample, &Type::List(Box::new(kind.unwrap_or(Type::Any))));
            trial.sample =
                sample.map_err(|why| damaged(&why))?.parts().into_iter().cloned().collect();
        } else if let Some((kinds, trial)) = line.strip_prefix('^').zip(trials.last_mut()) {
            let kinds: Vec<Containers> =
                serde_json::from_str(kinds).map_err(|why| damaged(&why.to_string()))?;
            let kinds = kinds.into_iter().filter(|_| recorded.id() == language.id());
            trial.script.0.iter_mut().zip(kinds).for_each(|(step, own)| step.containers = own);
        } else {
            let script =
                Script::read(line, &exercise.interface, None).map_err(|why| damaged(&why))?;
            trials.push(Trial { script, origin: None, sample: Vec::new() });
        }
    }
    if trials.is_empty() { Err(damaged("it is empty")) } else { Ok(trials) }
}

fn written(trials: &[Trial]) -> String {
    let mut trials: Vec<&Trial> = trials.iter().collect();
    trials.sort_by_cached_key(|trial| trial.script.size());
    let mut text = format!("{}\n", HEADINGS[1]);
    for Trial { script, sample, .. } in trials {
        text += &format!("{script}\n");
        let kinds: Vec<&Containers> = script.0.iter().map(|step| &step.containers).collect();
        if kinds.iter().any(|own| !own.is_empty()) {
            text += &format!("^{}\n", serde_json::json!(kinds));
        }
        if !sample.is_empty() {
            text += &format!("~{}\n", Value::List(fitting(sample).to_vec()));
        }
    }
    text
}

/// Cuts a sample to about `MOST_SAMPLE_BYTES`. That only makes the distribution test more lenient.
fn fitting(sample: &[Value]) -> &[Value] {
    let runs = MOST_SAMPLE_BYTES / (sample[0].to_string().len() + 2);
    &sample[..runs.max(distribution::FEWEST_RUNS).min(sample.len())]
}

/// The path of a check's recording. The number keeps apart ids that give the same file name.
fn path(exercise: &Exercise, language: &dyn Language, check: &str) -> String {
    let number =
        exercise.manifest.checks().take_while(|(_, other)| other.id() != check).count() + 1;
    let name = check.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("{}/recorded/{number}-{name:.40}.txt", language.id())
}

//! From a submission to its report.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Conversation, Halt, Scenario, feedback};
use crate::error::{Error, Result};
use crate::exercise::{Check, Exercise, Part};
use crate::language::rust::Rust;
use crate::language::{Language, Launch, Program};
use crate::report::{CheckReport, Report, Status};
use crate::submission::Sources;
use crate::text::words;

/// A submission, built once and ready to be marked on any seed.
pub struct Work {
    pub language: Option<&'static dyn Language>,
    pub program: Option<Program>,
}

pub struct Request<'a> {
    pub seed: u64,
    /// A part or a check.
    pub only: Option<&'a str>,
    /// Gives the command that repeats a check.
    pub replay: &'a (dyn Fn(&str) -> String + Sync),
}

pub struct Marker<'a> {
    exercise: &'a Exercise,
    scenarios: Vec<Box<dyn Scenario>>,
}

impl Work {
    /// A machine that cannot build the code still gets a report, in which the checks say so.
    pub fn build(exercise: &Exercise, sources: &Sources) -> Result<Self> {
        let language = sources.language(exercise);
        let program = match language.map(|language| language.build(exercise, sources)) {
            Some(Err(Error::Machine(cause))) => Some(Program::new(Launch::Unavailable(cause))),
            built => built.transpose()?,
        };
        Ok(Self { language, program })
    }

    /// The reference solution that is linked into the grader.
    pub fn reference(exercise: &Exercise) -> Result<Self> {
        Ok(Self {
            language: Some(&Rust),
            program: Some(Program::reference(exercise)?),
        })
    }
}

impl<'a> Marker<'a> {
    pub fn new(exercise: &'a Exercise) -> Result<Self> {
        let scenarios = (exercise.module.scenarios)(exercise)?;
        let known: Vec<&str> = scenarios
            .iter()
            .flat_map(|scenario| scenario.checks())
            .collect();
        for (_, check) in exercise.manifest.checks() {
            if !known.contains(&check.id()) {
                let (module, id) = (exercise.module.name, check.id());
                let fix = words::suggestion(id, &known);
                let problem = format!("the module `{module}` has no check `{id}`. {fix}");
                return Err(exercise.error_at(&check.id, &problem));
            }
        }
        Ok(Self {
            exercise,
            scenarios,
        })
    }

    pub fn mark(&self, work: &Work, request: &Request) -> Result<Report> {
        let manifest = &self.exercise.manifest;
        let listed = manifest.select(request.only)?;
        let needed = self.with_needs(&listed);
        let parts = manifest.parts.par_iter();
        let mut judged: HashMap<String, CheckReport> = parts
            .flat_map_iter(|part| self.run_part(part, &needed, work, request))
            .map(|check| (check.id.clone(), check))
            .collect();

        let mut checks: Vec<CheckReport> = Vec::new();
        for (part, check) in manifest
            .checks()
            .filter(|(_, check)| needed.contains(&check.id()))
        {
            let unmet = checks.iter().find(|earlier| {
                check.needs().any(|need| need == earlier.id) && !earlier.status.is_success()
            });
            let blank = CheckReport::new(part, check);
            let own = judged.remove(check.id());
            checks.push(match (unmet, own) {
                (Some(need), _) if need.status == Status::Error => blank.error(&need.message),
                (Some(need), _) => blank.not_run(format!("It needs {} to pass first.", need.id)),
                (None, Some(own)) => own,
                (None, None) => blank.not_run("No code was handed in."),
            });
        }
        checks.retain(|check| listed.contains(&check.id.as_str()));
        Ok(Report::new(manifest, work, request.seed, checks))
    }

    fn with_needs(&self, listed: &[&'a str]) -> Vec<&'a str> {
        let mut needed = listed.to_vec();
        let checks: Vec<_> = self.exercise.manifest.checks().collect();
        for (_, check) in checks.into_iter().rev() {
            if needed.contains(&check.id()) {
                needed.extend(check.needs());
            }
        }
        needed
    }

    /// Runs a part's scenarios in order, each in a fresh process.
    fn run_part(
        &self,
        part: &Part,
        needed: &[&str],
        work: &Work,
        request: &Request,
    ) -> Vec<CheckReport> {
        let Some(program) = &work.program else {
            return Vec::new();
        };
        let find = |id: &str| {
            part.checks
                .iter()
                .find(|c| c.id() == id && needed.contains(&id))
        };
        let mut reports: Vec<CheckReport> = Vec::new();
        // For each method that is too costly to call again, the check that says why.
        let mut abandoned: HashMap<&str, &str> = HashMap::new();
        for scenario in &self.scenarios {
            let checks: Vec<Option<&Check>> = scenario.checks().into_iter().map(find).collect();
            if checks.iter().all(Option::is_none) {
                continue;
            }
            let method = scenario.method();
            if let Some(first) = abandoned.get(method) {
                let why = format!("`{method}` had to be stopped in {first}.");
                let checks = checks.into_iter().flatten();
                reports.extend(checks.map(|check| CheckReport::new(part, check).not_run(&why)));
                continue;
            }
            let mut conversation = Conversation::new(program, self.exercise.manifest.limits);
            let results = scenario.run(&mut conversation, request.seed);
            for ((id, check), judged) in scenario.checks().into_iter().zip(checks).zip(results) {
                if judged.halt().is_some_and(Halt::is_costly) {
                    abandoned.entry(method).or_insert(id);
                }
                reports.extend(
                    check.map(|check| feedback::report(part, check, method, judged, request)),
                );
            }
        }
        reports
    }
}

//! The checks that a manifest declares, and the REPL of an exercise that has only those.

mod advice;
mod comparison;
mod distribution;
mod idle;
mod invariant;
mod judge;
mod listings;
mod names;
mod oracle;
mod plan;
mod prompts;
pub mod recording;
mod row;
mod runs;
mod scenario;
mod wire;
mod workbench;

use std::cell::LazyCell;

pub use advice::advice;
pub use idle::idle_keys;
pub use listings::Listings;
pub use names::{bind, mismatches};

use crate::base::error::Result;
use crate::base::notation::{Outcome, Script};
use crate::base::random::Choices;
use crate::marking::module::{Module, Snapshot};
use crate::marking::play::Game;
use crate::marking::runner::reference::Reference;
use crate::marking::runner::{Scenario, Scenarios};
use crate::model::exercise::Exercise;
use plan::Plan;
use scenario::Declared;

/// The module of every exercise whose manifest names none.
pub struct NoModule;

impl Module for NoModule {
    fn scenarios(&self, _: &Exercise) -> Result<Scenarios> {
        Ok(Scenarios::new())
    }

    fn snapshots(&self, exercise: &Exercise) -> Vec<Snapshot> {
        snapshots(exercise)
    }

    fn game(&self, exercise: &Exercise, _: &mut Choices) -> Box<dyn Game> {
        Box::new(workbench::Workbench::new(exercise))
    }
}

/// Finds any mistake in the declared checks.
pub fn validate(exercise: &Exercise) -> Result<()> {
    Plan::all(exercise).and(runs(exercise)).map(drop)
}

/// One for each check that has `cases`, `runs`, `generate` or `run`.
pub fn scenarios(exercise: &Exercise) -> Result<Scenarios> {
    let boxed = |check: Declared| -> Box<dyn Scenario> { Box::new(check) };
    Ok(checks(exercise)?.into_iter().map(boxed).chain(runs(exercise)?).collect())
}

fn runs(exercise: &Exercise) -> Result<Scenarios> {
    let checks = exercise.manifest.checks().filter(|(_, check)| !check.runs().is_empty());
    checks
        .map(|(_, check)| Ok(Box::new(runs::Runs::new(exercise, check)?) as Box<dyn Scenario>))
        .collect()
}

fn checks(exercise: &Exercise) -> Result<Vec<Declared>> {
    // A reference copies the exercise, so none is made unless a check needs it.
    let reference = LazyCell::new(|| Reference::new(exercise));
    Plan::all(exercise)?.into_iter().map(|plan| Declared::new(plan, reference.clone())).collect()
}

fn snapshots(exercise: &Exercise) -> Vec<Snapshot> {
    let mut snapshots = Vec::new();
    for plan in Plan::all(exercise).unwrap_or_default() {
        let options =
            wire::CallOptions { ignores_prompts: plan.ignores_prompts, ..Default::default() };
        snapshots.extend(plan.runs.into_iter().map(|(name, Script(steps))| {
            Snapshot::new(&name, move |program| {
                let answer = wire::call(program, &steps[0], options)?;
                Ok(match answer.outcome {
                    Outcome::Value(output) => {
                        prompts::without_questions(&output.bare(), &answer.reads)
                    }
                    error => error.to_string(),
                })
            })
        }));
    }
    snapshots
}

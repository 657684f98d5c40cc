//! The checks and the REPL of an exercise that declares them in its manifest, and has no module.

mod chance;
mod idle;
mod invariant;
mod judge;
mod likeness;
mod names;
pub mod notation;
mod plan;
mod prompts;
pub mod recording;
mod reference;
mod row;
mod scenario;
mod wire;
mod workbench;

use std::sync::Arc;

use include_dir::Dir;

pub use idle::{advice, idle_keys};
pub use names::{bind, mismatches};

use crate::error::Result;
use crate::exercise::{Exercise, Module, Snapshot};
use crate::language::Profile;
use crate::runner::{Scenario, Scenarios};
use notation::{Outcome, Script};
use plan::Plan;
use reference::Reference;
use scenario::Declared;

/// It stands in the place of a module, so that nothing else tells the two kinds apart.
pub static MODULE: Module = Module {
    name: "",
    folder: Dir::new("", &[]),
    scenarios,
    snapshots,
    game: |exercise, _| Box::new(workbench::Workbench::new(exercise)),
    game_profile: Profile::Quick,
    style: "",
    route: None,
    serve_reference: || (),
};

/// Finds any mistake in the declared checks.
pub fn validate(exercise: &Exercise) -> Result<()> {
    Plan::all(exercise).map(drop)
}

fn scenarios(exercise: &Exercise) -> Result<Scenarios> {
    let boxed = |check: Declared| -> Box<dyn Scenario> { Box::new(check) };
    Ok(checks(exercise)?.into_iter().map(boxed).collect())
}

fn checks(exercise: &Exercise) -> Result<Vec<Declared>> {
    let reference = Arc::new(Reference::new(exercise));
    Plan::all(exercise)?.into_iter().map(|plan| Declared::new(plan, reference.clone())).collect()
}

fn snapshots(exercise: &Exercise) -> Vec<Snapshot> {
    let mut snapshots = Vec::new();
    for plan in Plan::all(exercise).unwrap_or_default() {
        let manner = wire::Manner { ignores_prompts: plan.ignores_prompts, ..Default::default() };
        snapshots.extend(plan.runs.into_iter().map(|(name, Script(steps))| {
            Snapshot::new(&name, move |program| {
                let answer = wire::call(program, &steps[0], manner)?;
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

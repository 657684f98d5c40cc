//! Notes for an exercise's author, on checks that may fail right work.

use super::plan::Plan;
use super::prompts;
use super::wire::{self, CallOptions};
use crate::base::notation::{Kind, Outcome};
use crate::language::Language;
use crate::marking::runner::Conversation;
use crate::marking::runner::reference::Reference;
use crate::model::exercise::Exercise;

pub fn advice(exercise: &Exercise, language: &'static dyn Language) -> Vec<String> {
    let plans = Plan::all(exercise).unwrap_or_default();
    // A right sample shows that the checks allow an answer other than the solution.
    let has_second = exercise.files.paths().any(|path| path.starts_with("samples/right/"));
    let after_refusal = plans.iter().find(|plan| !has_second && goes_on(plan)).map(|plan| {
        format!(
            "{} goes on after a call is refused, so students must match whatever the solution does then. \
             Put a second right answer in samples/right to test that, or set `stop-at-error = true`.",
            plan.id
        )
    });
    let mut exact = plans.iter().filter(|plan| !plan.ignores_prompts);
    let with_prompts = exact.find(|plan| prints_a_prompt(plan, exercise, language) == Some(true));
    let with_prompts = with_prompts.map(|plan| {
        format!(
            "{} compares prompts too, so students must word theirs as the solution does. \
             Give the wording in the brief, or add `ignore = [\"prompts\"]`.",
            plan.id
        )
    });
    after_refusal.into_iter().chain(with_prompts).collect()
}

/// Whether the check makes more calls on an object after one has failed.
fn goes_on(plan: &Plan) -> bool {
    !plan.stops_at_error
        && plan.patterns.iter().any(|own| {
            own.has_steps() && own.functions().any(|f| f.may_fail && f.kind == Kind::Method)
        })
}

/// Runs the solution on the check's first input, with and without its prompts. `None` if the check
/// runs no program, or the solution fails, which the audit reports elsewhere.
fn prints_a_prompt(
    plan: &Plan,
    exercise: &Exercise,
    language: &'static dyn Language,
) -> Option<bool> {
    plan.functions().find(|function| function.kind == Kind::Program)?;
    let fixed = plan.cases.iter().chain(plan.runs.iter().map(|(_, run)| run)).cloned();
    let generated = plan.generate(0).into_iter().map(|(script, _)| script);
    let mut steps = fixed.chain(generated).flat_map(|script| script.0);
    let step = steps.find(|step| step.function.kind == Kind::Program)?;
    let reference = Reference::new(exercise);
    let mut solution =
        Conversation::new(reference.program(language).ok()?, exercise.manifest.limits);
    let mut output = |ignores_prompts: bool| {
        let options = CallOptions { ignores_prompts, ..CallOptions::default() };
        let answer = wire::call(&mut solution, &step, options).ok()?;
        let Outcome::Value(output) = answer.outcome else { return None };
        Some(prompts::without_questions(&output.bare(), &answer.reads))
    };
    Some(output(false)? != output(true)?)
}

//! Asking the solution what a script should give.

use std::sync::{Arc, PoisonError};

use super::comparison::clipped;
use super::plan::Plan;
use super::prompts::Prompts;
use super::wire;
use crate::base::notation::{Kind, Outcome, Script, Step, Value};
use crate::base::protocol::Halt;
use crate::base::terms::Terms;
use crate::language::{self, Language};
use crate::marking::runner::{Conversation, reference::Reference};
use crate::model::exercise::Limits;

/// The solution's seed. Student code never gets it, so a check that depends on how random numbers
/// are drawn fails its audit.
pub const SEED: u32 = 0;
/// How many generated runs show which of the solution's lines are prompts.
const RUNS_TO_LEARN_FROM: usize = 24;

/// A solution that is running for one check.
pub struct Solution<'a> {
    program: Conversation<'a>,
    /// The solution's prompts, if the check ignores prompts.
    prompts: Option<Arc<Prompts>>,
    /// If it is not, the student's language may lack its kinds of collection.
    is_in_same_language: bool,
    stops_at_error: bool,
    compares_messages: bool,
}

impl<'a> Solution<'a> {
    pub fn new(
        reference: &'a Reference,
        language: &'static dyn Language,
        limits: Limits,
        plan: Option<&Plan>,
    ) -> Result<Self, Halt> {
        let (students, language) = (language, language::of_solution(&reference.exercise, language));
        let mut program = Conversation::new(reference.program(language)?, limits);
        let prompts = plan.filter(|plan| plan.ignores_prompts).map(|plan| {
            let mut known = plan.prompts.lock().unwrap_or_else(PoisonError::into_inner);
            let known = known.entry(language.id());
            known.or_insert_with(|| Arc::new(learn_prompts(&mut program, plan))).clone()
        });
        Ok(Self {
            program,
            prompts,
            is_in_same_language: students.id() == language.id(),
            stops_at_error: plan.is_some_and(|plan| plan.stops_at_error),
            compares_messages: plan.is_some_and(|plan| plan.compares_messages),
        })
    }

    /// Runs the script on the solution, and fills in each expected outcome that is missing.
    /// Methods of an object that could not be made are left out.
    pub fn complete(&mut self, script: &Script, seed: u32) -> Result<Script, Halt> {
        // Whether the last object was made, and the one before it.
        let (mut done, mut were_made) = (Script::default(), [false; 2]);
        wire::begin(&mut self.program, script).map_err(|halt| blame(halt, script))?;
        for step in &script.0 {
            if step.function.kind == Kind::Method && !were_made[usize::from(step.is_on_earlier)] {
                continue;
            }
            done.0.push(step.clone());
            let (catches, ignores_prompts) = (step.function.may_fail, self.prompts.is_some());
            let given = wire::call(
                &mut self.program,
                step,
                wire::CallOptions { catches, ignores_prompts, seed, watches_arguments: false },
            );
            self.program.take_transcript();
            let given = given.map_err(|halt| blame(halt, &done))?;
            let last = done.0.last_mut().expect("one was just added");
            if let (Some(Outcome::Error(accepted)), Outcome::Error(own)) =
                (&mut last.expected, &given.outcome)
            {
                // Feedback names the first kind, and the others may be of other languages.
                accepted.sort_by_key(|kind| !own.contains(kind));
            }
            let outcome = fitted(step, given.outcome)?;
            if step.function.kind == Kind::Constructor {
                were_made = [outcome.is_none(), were_made[0]];
            }
            last.expected = last.expected.take().or(outcome.clone());
            let has_message = self.compares_messages && matches!(outcome, Some(Outcome::Error(_)));
            last.message = last.message.take().or(has_message.then_some(given.message));
            if self.is_in_same_language {
                last.containers = given.containers;
            }
            if let (Some(prompts), Some(Outcome::Value(output))) = (&self.prompts, &outcome)
                && let Some(Outcome::Value(Value::Text(expected))) = &mut last.expected
            {
                *expected = prompts.taken_from(expected, &(output.bare(), given.reads));
            }
            if self.stops_at_error && matches!(outcome, Some(Outcome::Error(_))) {
                break;
            }
        }
        Ok(done)
    }
}

impl Drop for Solution<'_> {
    fn drop(&mut self) {
        self.program.release();
    }
}

/// Runs the solution to find its prompts. A run that fails is reported later, in marking.
fn learn_prompts(solution: &mut Conversation, plan: &Plan) -> Prompts {
    let generated = plan.generate(0).into_iter().map(|(script, _)| script).take(RUNS_TO_LEARN_FROM);
    let runs = plan.runs.iter().map(|(_, run)| run.clone());
    let steps = plan.cases.iter().cloned().chain(runs).chain(generated).flat_map(|script| script.0);
    let runs = steps.filter(|step| step.function.kind == Kind::Program).map_while(|step| {
        let options = wire::CallOptions { ignores_prompts: true, ..Default::default() };
        match wire::call(solution, &step, options).ok()? {
            wire::Answer { outcome: Outcome::Value(output), reads, .. } => {
                Some((output.bare(), reads))
            }
            _ => None,
        }
    });
    Prompts::learn(&runs.collect::<Vec<_>>())
}

/// Turns the solution's outcome into the expected one. Fails if it does not fit the signature.
fn fitted(step: &Step, given: Outcome) -> Result<Option<Outcome>, Halt> {
    let function = &step.function;
    let fitted = match (&given, &function.result) {
        (Outcome::Error(kinds), _) if function.may_fail => {
            Some(Some(Outcome::Error(kinds.iter().take(1).cloned().collect())))
        }
        (Outcome::Value(Value::None), None) => Some(None),
        (Outcome::Value(value), Some(kind)) => kind.conform(value).map(Outcome::Value).map(Some),
        _ => None,
    };
    fitted.ok_or_else(|| {
        let (call, given) = (clipped(&step.call()), clipped(&given.to_string()));
        Halt::unsound(format!(
            "The solution gives {given} for {call}, which does not fit the signature `{function}`."
        ))
    })
}

fn blame(halt: Halt, script: &Script) -> Halt {
    let Some(step) = script.0.last().filter(|_| halt.is_the_programs()) else {
        return halt;
    };
    let (calls, summary) =
        (clipped(&script.calls(&Terms::NOTATION).join("; ")), halt.summary(&step.function.name));
    let fix = match halt {
        Halt::Panicked { .. } if step.function.kind != Kind::Program => {
            Some("If it should, end its signature with `or error`; if not, leave that input out.")
        }
        Halt::TooSlow(_) => Some("Raise `call-ms`, or lower `trials`."),
        _ => None,
    };
    let why = format!("The solution fails on {calls}: {}.", summary.trim_end_matches('.'));
    Halt::Unsound { why, fix: fix.map(str::to_owned) }
}

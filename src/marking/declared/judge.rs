//! Running one script on a student's program, and judging each outcome as it comes.

use super::comparison::{Comparison, clipped, shown};
use super::invariant::{Custom, Invariant};
use super::oracle;
use super::plan::Plan;
use super::prompts;
use super::wire::{self, Answer, CallOptions};
use crate::base::notation::{Outcome, Script, Step, Value};
use crate::base::protocol::Halt;
use crate::base::terms::Terms;
use crate::base::text::{Tag, Text, words};
use crate::language::{self, Language};
use crate::marking::runner::{Cause, Conversation, Violation};
use crate::model::exercise::Exercise;

/// One check's rules, and the programs of its custom invariants.
pub struct Judge<'a> {
    plan: &'a Plan,
    customs: Vec<Conversation<'a>>,
}

/// The index of the step that went wrong, and how.
pub type FailedStep = (usize, Cause);

impl<'a> Judge<'a> {
    pub fn new(
        plan: &'a Plan,
        exercise: &Exercise,
        language: &'static dyn Language,
    ) -> Result<Self, Halt> {
        let customs = plan.customs().map(|custom| custom.start(exercise, language));
        Ok(Self { plan, customs: customs.collect::<Result<_, _>>()? })
    }

    /// `None` if the check has custom invariants, which are programs.
    pub fn without_programs(plan: &'a Plan) -> Option<Self> {
        plan.customs().next().is_none().then_some(Self { plan, customs: Vec::new() })
    }

    /// Gives the result of the last call.
    pub fn run(
        &mut self,
        program: &mut Conversation,
        script: &Script,
        seed: u32,
    ) -> Result<Value, FailedStep> {
        wire::begin(program, script).map_err(|halt| (0, Cause::Halt(halt)))?;
        program.take_transcript();
        let (mut result, terms) = (Value::None, language::terms(program.wording()));
        for (index, step) in script.0.iter().enumerate() {
            let options = CallOptions {
                catches: matches!(step.expected, Some(Outcome::Error(_))),
                ignores_prompts: self.plan.ignores_prompts,
                watches_arguments: self.plan.comparison.keeps_arguments,
                // Each call has a seed of its own, and none has the reference's.
                seed: seed.wrapping_add(index as u32).max(oracle::SEED + 1),
            };
            let answer = call(program, step, options, &self.plan.comparison)
                .map_err(|halt| (index, Cause::Halt(halt)))?;
            let compared =
                compare(step, &answer, &self.plan.comparison, (program.printed(), terms));
            result = compared.map_err(|violation| (index, Cause::Violation(violation)))?;
            if index + 1 == script.0.len() && matches!(answer.outcome, Outcome::Value(_)) {
                self.invariants(step, &result, terms).map_err(|cause| (index, cause))?;
            }
        }
        Ok(result)
    }

    pub fn invariants(&mut self, step: &Step, result: &Value, terms: &Terms) -> Result<(), Cause> {
        let mut customs = self.customs.iter_mut();
        // Skip a call with no result, such as the constructor that ends a script cut short.
        for invariant in self.plan.invariants.iter().filter(|_| step.function.result.is_some()) {
            invariant.judge(&step.arguments, result, terms).map_err(Cause::Violation)?;
            if let Invariant::Custom(custom) = invariant {
                let arguments = step.arguments.iter().chain([result]).cloned().collect();
                let asked = Step::new(custom.signature.clone(), arguments);
                let program = customs.next().expect("each has a program");
                let complaint = ask(program, &asked).map_err(Cause::Halt)?;
                if let Some(summary) = complaint {
                    return Err(Cause::Violation(
                        Violation::new(summary).showing((Text::default(), shown(result, terms))),
                    ));
                }
            }
        }
        Ok(())
    }
}

impl Drop for Judge<'_> {
    fn drop(&mut self) {
        self.customs.iter_mut().for_each(Conversation::release);
    }
}

/// Whether the arguments of the script's last call meet a check's `where`.
pub fn is_allowed(
    condition: &Custom,
    program: &mut Conversation,
    script: &Script,
) -> Result<bool, Halt> {
    let arguments = script.0.last().map(|last| last.arguments.clone()).unwrap_or_default();
    Ok(ask(program, &Step::new(condition.signature.clone(), arguments))?.is_none())
}

/// Runs a custom invariant and returns its complaint, if any. A result that crashes it is wrong.
fn ask(program: &mut Conversation, step: &Step) -> Result<Option<String>, Halt> {
    let answer = wire::call(program, step, CallOptions::default()).map(|answer| answer.outcome);
    program.take_transcript();
    let (name, terms) = (&step.function.name, language::terms(program.wording()));
    match answer {
        Ok(Outcome::Value(Value::Bool(true) | Value::None)) => Ok(None),
        Ok(Outcome::Value(Value::Text(why))) => {
            Ok(Some(words::clipped(&why, 400)).filter(|why| !why.is_empty()))
        }
        Ok(Outcome::Value(Value::Bool(false))) => {
            Ok(Some(format!("The result breaks the rule `{name}`.")))
        }
        Ok(other) => Err(Halt::unsound(format!(
            "The invariant `{name}` gives {}. Return true or false, or a sentence for a wrong result.",
            described(&other, terms)
        ))),
        Err(halt) if !halt.is_the_programs() => Err(halt),
        Err(halt) if !halt.depends_on_input() => Err(Halt::unsound(halt.summary_in(name, terms))),
        Err(halt) => {
            Ok(Some(format!("The result cannot be examined: {}", halt.summary_in(name, terms))))
        }
    }
}

/// Calls a student's code. Its prompts are left out of the answer.
pub fn call(
    program: &mut Conversation,
    step: &Step,
    options: CallOptions,
    comparison: &Comparison,
) -> Result<Answer, Halt> {
    let mut answer = wire::call(program, step, options)?;
    if let (Outcome::Value(Value::Text(output)), [_, ..]) = (&mut answer.outcome, &answer.reads[..])
    {
        let expected = match &step.expected {
            Some(Outcome::Value(Value::Text(expected))) => Some(&**expected),
            _ => None,
        };
        *output = prompts::fitted(output, &answer.reads, expected, comparison);
    }
    Ok(answer)
}

/// If the answer has the wrong kind of collection at some depth, such as a tuple for a list, names
/// the kind that it has and the kind that the solution has.
fn other_container<'a>(step: &'a Step, answer: &'a Answer) -> Option<[&'a str; 2]> {
    answer.containers.difference(&step.containers).find_map(|(depth, own)| {
        let (_, wanted) = step.containers.iter().find(|(other, _)| other == depth)?;
        Some([own, wanted].map(|kind| match &**kind {
            "iterable" => "a generator or another iterable",
            "tuple" => "a tuple",
            "set" => "a set",
            _ => "a list",
        }))
    })
}

/// The result in its declared type, if the outcome is the one expected.
pub fn compare(
    step: &Step,
    answer: &Answer,
    comparison: &Comparison,
    (printed, terms): (&str, &Terms),
) -> Result<Value, Violation> {
    let (name, is_output, outcome) = (step.function.key(), step.function.prints, &answer.outcome);
    let violation = |summary: String| {
        let expected =
            step.expected.as_ref().map(|expected| Tag::Good.of(described(expected, terms)));
        Violation::new(summary)
            .showing((expected.unwrap_or_default(), Tag::Bad.of(described(outcome, terms))))
    };
    if let Some((index, after)) = answer.changed.as_ref().filter(|_| comparison.keeps_arguments) {
        let summary =
            format!("`{name}` should leave `{}` unchanged.", step.function.parameters[*index].0);
        let sides = comparison.difference(&step.arguments[*index], after, terms);
        return Err(Violation::new(summary).mistake("changed-argument").showing(sides));
    }
    let value = match (&step.expected, outcome) {
        (Some(Outcome::Error(wanted)), Outcome::Error(kinds)) => {
            // An error with no kind is from a language that has only one.
            return match wanted.is_empty()
                || kinds.is_empty()
                || kinds.iter().any(|kind| wanted.contains(kind))
            {
                true => match step
                    .message
                    .as_ref()
                    .filter(|own| !comparison.is_same_output(own, &answer.message))
                {
                    Some(wanted) => {
                        let [wanted, own] =
                            [wanted, &answer.message].map(|text| Value::Text(text.clone()));
                        let violation =
                            Violation::new(format!("The error of `{name}` has the wrong message."));
                        Err(violation
                            .mistake("wrong-message")
                            .showing(comparison.difference(&wanted, &own, terms)))
                    }
                    None => Ok(Value::None),
                },
                false => Err(violation(format!("`{name}` gives the wrong kind of error."))
                    .mistake("wrong-error")),
            };
        }
        (Some(Outcome::Error(_)), _) if answer.returns_error => {
            let summary = format!("`{name}` returns the error. Use `raise` in place of `return`.");
            return Err(violation(summary).mistake("no-error"));
        }
        (Some(Outcome::Error(_)), _) => {
            return Err(
                violation(format!("`{name}` should give an error here.")).mistake("no-error")
            );
        }
        (_, Outcome::Error(_)) => {
            return Err(
                violation(format!("`{name}` should give no error here.")).mistake("needless-error")
            );
        }
        (_, Outcome::Value(value)) => value,
    };
    let Some(kind) = &step.function.result else {
        return Ok(Value::None);
    };
    let result = kind.conform(value).ok_or_else(|| {
        let summary = match value {
            _ if step.function.is_variable => format!("`{name}` should be {}.", kind.in_words()),
            Value::None if !printed.is_empty() => {
                format!("`{name}` returns nothing. Printing a result does not return it.")
            }
            Value::None => format!("`{name}` returns nothing. Does every path end in a `return`?"),
            _ => format!("The result of `{name}` should be {}.", kind.in_words()),
        };
        violation(summary).mistake("wrong-type")
    })?;
    if let Some([own, wanted]) = other_container(step, answer) {
        let summary = format!("`{name}` gives {own} where it should give {wanted}.");
        return Err(Violation::new(summary).mistake("wrong-type").showing((wanted, own)));
    }
    match &step.expected {
        Some(Outcome::Value(expected)) if !comparison.holds(expected, &result, is_output) => {
            // Of a returned value and a changed argument, show the first that is wrong.
            let both = expected.parts().into_iter().zip(result.parts()).enumerate();
            let wrong = both
                .filter(|_| step.function.returns_too)
                .find(|(_, (one, other))| !comparison.holds(one, other, false));
            let (place, (expected, result)) = wrong.unwrap_or((1, (expected, &result)));
            let summary = match step.function.changes.filter(|_| place == 1) {
                Some(index) => format!(
                    "`{name}` does not leave `{}` as it should.",
                    step.function.parameters[index].0
                ),
                None if step.function.is_variable => format!("`{name}` has the wrong value."),
                None if is_output => "The output is not as it should be.".to_owned(),
                None => format!("`{name}` gives the wrong result."),
            };
            Err(Violation::new(summary).showing(match (expected, result) {
                (Value::Text(one), Value::Text(other)) if is_output => {
                    comparison.output_difference(one, other)
                }
                _ => comparison.difference(expected, result, terms),
            }))
        }
        _ => Ok(result),
    }
}

pub fn described(outcome: &Outcome, terms: &Terms) -> String {
    match outcome {
        Outcome::Value(value) => shown(value, terms),
        Outcome::Error(kinds) => {
            kinds.first().map_or("an error".into(), |kind| format!("an error: {}", clipped(kind)))
        }
    }
}

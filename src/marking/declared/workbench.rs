//! The REPL's game for a declared exercise: calling its functions, beside the reference.

use std::sync::Arc;

use super::comparison::Comparison;
use super::judge::{self, Judge};
use super::oracle::{self, Solution};
use super::plan::Plan;
use super::recording;
use super::row::Row;
use super::wire::{self, CallOptions};
use crate::base::notation::{Kind, Outcome, Script, Step, Value};
use crate::base::protocol::Halt;
use crate::base::text::{Tag, Text};
use crate::language::{self, Language};
use crate::marking::play::{Command, Game, MoveContext, MoveError};
use crate::marking::runner::reference::Reference;
use crate::marking::runner::{Cause, Violation};
use crate::model::exercise::{Exercise, Wording};

const COMMANDS: &[Command] = &[
    Command {
        name: "call",
        arguments: "NAME(VALUES)",
        help: "call a function; you may leave out `call`",
    },
    Command { name: "functions", arguments: "", help: "list what you can call" },
];
const EXAMPLES_OF_A_CHECK: usize = 3;
/// The most calls in a generated example.
const LONGEST_EXAMPLE: usize = 6;

#[derive(Clone)]
pub struct Workbench {
    reference: Arc<Reference>,
    plans: Arc<Vec<Plan>>,
    /// The calls made so far on the current object, starting with its constructor.
    earlier: Script,
    /// The calls of the last move.
    rows: Vec<Row>,
    moves: usize,
    /// The functions as the starter of the program's language writes them.
    headings: Arc<Vec<String>>,
    wording: Wording,
}

impl Workbench {
    pub fn new(exercise: &Exercise) -> Self {
        let mut plans = Plan::all(exercise).unwrap_or_default();
        plans.sort_by_key(|plan| plan.is_hidden);
        let reference = Reference::new(exercise);
        Self {
            reference,
            plans: Arc::new(plans),
            earlier: Script::default(),
            rows: Vec::new(),
            moves: 0,
            headings: Arc::default(),
            wording: Wording::default(),
        }
    }

    fn call(&mut self, line: &str, context: &mut MoveContext) -> Result<(), MoveError> {
        let (plans, reference) = (self.plans.clone(), self.reference.clone());
        let named = |plan: &'_ Plan| line.strip_suffix(&format!(" for {}", plan.id));
        let check = plans.iter().find(|plan| named(plan).is_some());
        let typed = check.and_then(named).unwrap_or(line);
        let typed = Script::read(typed, &reference.exercise.interface, self.earlier.object());
        let typed = typed.map_err(MoveError::Refused)?;
        if typed.0[0].function.kind == Kind::Constructor {
            self.earlier = Script::default();
        }
        let last = &typed.0[typed.0.len() - 1].function;
        let calling = || plans.iter().filter(|plan| plan.functions().any(|own| own == last));
        let plan = check.or(calling().find(|plan| plan.compares_last())).or(calling().next());

        let known = self.earlier.0.len();
        let whole = Script([self.earlier.0.clone(), typed.0].concat());
        let whole = self.expect(whole, language::of(context.program.wording()), plan)?;
        self.rows = whole.0[known.min(whole.0.len())..]
            .iter()
            .map(|step| Row { step: step.clone(), own: None })
            .collect();
        if context.program.is_real() {
            self.try_out(&whole, known, (plan, check), context)?;
        }
        let failed = |row: &Row| row.own.as_ref().is_some_and(|(outcome, _)| outcome.is_none());
        for Row { step, .. } in self.rows.iter().take_while(|row| !failed(row)) {
            match step.function.kind {
                Kind::Constructor if matches!(step.expected, Some(Outcome::Error(_))) => {
                    self.earlier.0.clear()
                }
                Kind::Constructor | Kind::Method => self.earlier.0.push(step.clone()),
                Kind::Function | Kind::Program => {}
            }
        }
        self.moves += 1;
        Ok(())
    }

    /// Fills in what the reference gives, as far as that is known.
    fn expect(
        &self,
        mut script: Script,
        language: &'static dyn Language,
        plan: Option<&Plan>,
    ) -> Result<Script, MoveError> {
        let exercise = &self.reference.exercise;
        if !exercise.is_handout() {
            let solution = Solution::new(&self.reference, language, exercise.manifest.limits, plan);
            return solution
                .and_then(|mut solution| solution.complete(&script, oracle::SEED))
                .map_err(|halt| match halt {
                    Halt::Machine { cause } => MoveError::Machine(cause),
                    Halt::Interrupted => MoveError::Interrupted,
                    Halt::Unsound { why, .. } => {
                        MoveError::Refused(format!("the exercise does not cover that. {why}"))
                    }
                    halt => MoveError::Refused(halt.summary("")),
                });
        }
        let recorded =
            self.plans.iter().flat_map(|plan| recording::read(exercise, language, &plan.id));
        for trial in recorded.flatten() {
            let shared = script.0.iter_mut().zip(trial.script.0);
            for (own, known) in shared.take_while(|(own, known)| {
                own.call() == known.call() && own.function == known.function
            }) {
                let is_done = own.function.result.is_none().then_some(Outcome::Value(Value::None));
                own.expected = own.expected.take().or(known.expected).or(is_done);
                own.containers = known.containers;
            }
        }
        Ok(script)
    }

    /// Runs the script on the student's code, and judges the calls after the first `known`. `plan`
    /// says how results are compared. Invariants apply only if a `check` is being replayed.
    fn try_out(
        &mut self,
        whole: &Script,
        known: usize,
        (plan, check): (Option<&Plan>, Option<&Plan>),
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        let comparison = plan.map_or_else(Comparison::default, |plan| plan.comparison.clone());
        let id = plan.map_or("", |plan| &plan.id);
        let begun = wire::begin(context.program, whole);
        context.answer((id, ""), begun)?;
        for (index, step) in whole.0.iter().enumerate() {
            let key = step.function.key();
            let options = CallOptions {
                catches: step.function.may_fail
                    && !matches!(step.expected, Some(Outcome::Value(_))),
                ignores_prompts: plan.is_some_and(|plan| plan.ignores_prompts),
                watches_arguments: comparison.keeps_arguments,
                seed: context.choices.seed(),
            };
            let called = judge::call(context.program, step, options, &comparison);
            let Some(row) = index.checked_sub(known) else {
                called.map(drop).or_else(|halt| context.answer((id, &key), Err(halt)))?;
                continue;
            };
            let printed = context.program.printed().to_owned();
            let answer = match context.answer((id, &key), called) {
                Err(MoveError::Halted) => None,
                answer => Some(answer?),
            };
            let verdict = answer.as_ref().map(|answer| {
                self.verdict(
                    step,
                    answer,
                    (&comparison, &printed),
                    check.filter(|_| index + 1 == whole.0.len()),
                    context,
                )
            });
            let is_right = verdict
                .clone()
                .map_or(Some(false), |verdict| verdict.map(|verdict| verdict.is_ok()));
            context.judge((id, &key), verdict.flatten().unwrap_or(Ok(())));
            self.rows[row].own = Some((answer.map(|answer| answer.outcome), is_right));
            if is_right == Some(false) {
                self.rows.truncate(row + 1);
                break;
            }
        }
        Ok(())
    }

    /// Judges one answer. `None` if the reference's result is unknown or just one valid answer.
    fn verdict(
        &self,
        step: &Step,
        answer: &wire::Answer,
        (comparison, printed): (&Comparison, &str),
        check: Option<&Plan>,
        context: &MoveContext,
    ) -> Option<Result<(), Violation>> {
        let (outcome, terms) = (&answer.outcome, language::terms(&self.wording));
        let is_free = |plan: &Plan| !plan.compares_last() && plan.last() == Ok(&step.function);
        let is_open = check.map_or(self.plans.iter().any(is_free), is_free);
        let mut step = step.clone();
        step.expected.take_if(|expected| is_open && matches!(expected, Outcome::Value(_)));
        let is_known = step.expected.is_some()
            || check.is_some_and(|check| check.random_runs().is_none())
            || (step.function.result.is_none() && !self.reference.exercise.is_handout());
        let result = match (judge::compare(&step, answer, comparison, (printed, terms)), outcome) {
            (_, Outcome::Error(_)) if !is_known => return None,
            (Err(violation), _) => return Some(Err(violation)),
            (Ok(result), _) => result,
        };
        let judge = check.and_then(|check| {
            Judge::new(check, &self.reference.exercise, language::of(context.program.wording()))
                .ok()
        });
        match judge
            .filter(|_| matches!(outcome, Outcome::Value(_)))
            .map(|mut judge| judge.invariants(&step, &result, terms))
        {
            Some(Err(Cause::Violation(violation))) => Some(Err(violation)),
            _ => is_known.then_some(Ok(())),
        }
    }

    fn examples(&self) -> Vec<String> {
        let seed = self.reference.exercise.manifest.seed;
        let scripts = self.plans.iter().filter(|plan| !plan.is_hidden).flat_map(|plan| {
            let generated = plan.generate(seed).into_iter().map(|(script, _)| script);
            let generated = generated
                .filter(|script| script.0.len() <= LONGEST_EXAMPLE && plan.condition.is_none());
            let runs = plan.runs.iter().map(|(_, run)| run.clone());
            plan.cases.iter().cloned().chain(runs).chain(generated).take(EXAMPLES_OF_A_CHECK)
        });
        scripts
            .map(|script| script.calls(language::terms(&self.wording)).join("; "))
            .filter(|line| line.len() < 200)
            .collect()
    }

    fn functions(&self) -> Text {
        if !self.reference.exercise.has_signatures() {
            return Text::with_commands(
                "This exercise has nothing to call. Type `check` for your marks.\n",
            );
        }
        let functions = self.headings.iter();
        let mut text = Text::join(
            functions.map(|function| Text::from("  ") + Tag::Command.of(function) + "\n"),
            "",
        );
        if let Some(example) =
            self.examples().into_iter().min_by_key(|line| line.len().abs_diff(25))
        {
            let example = self.wording.sentence(&example);
            text += Text::with_commands(&format!(
                "Type a call such as `{example}`, or `step` for an example."
            ))
            .wrapped();
        }
        text
    }
}

impl Game for Workbench {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn play(
        &mut self,
        command: &str,
        arguments: &[&str],
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        match (command, arguments) {
            ("call", [_, ..]) => self.call(context.line.trim()[command.len()..].trim(), context),
            ("functions", []) => {
                context.only_look();
                context.say_as_it_is(self.functions());
                Ok(())
            }
            _ => Err(MoveError::Misused),
        }
    }

    fn set_wording(&mut self, wording: &Wording) {
        self.wording = wording.clone();
        self.headings =
            Arc::new(super::names::headings(&self.reference.exercise, language::of(wording)));
    }

    fn step(&self) -> String {
        let examples = self.examples();
        let next = examples.iter().cycle().nth(self.moves);
        next.map_or("functions".into(), |example| format!("call {example}"))
    }

    fn next(&self) -> Vec<&'static str> {
        vec!["step", "functions"]
    }

    fn board(&self) -> Text {
        let is_handout = self.reference.exercise.is_handout();
        match self.rows.is_empty() {
            true => self.functions(),
            false => {
                Text::join(self.rows.iter().map(|row| row.lines(is_handout, &self.wording)), "")
            }
        }
    }

    fn copy(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

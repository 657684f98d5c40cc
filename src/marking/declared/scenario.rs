//! A declared check as a scenario: its trials, and the smallest that fails.

use std::sync::{Arc, Mutex, PoisonError};

use super::comparison::clipped;
use super::judge::{self, FailedStep, Judge};
use super::oracle::{self, Solution};
use super::plan::{Origin, Plan};
use super::{distribution, recording};
use crate::base::error::Result;
use crate::base::notation::{Kind, Outcome, Pattern, Script, Value};
use crate::base::protocol::{Halt, Transcript};
use crate::base::random::Choices;
use crate::base::terms::Terms;
use crate::base::text::{Text, words};
use crate::language::{self, Language};
use crate::marking::runner::reference::Reference;
use crate::marking::runner::{
    Cause, Conversation, Counterexample, Example, IsWanted, Judged, Miss, Retry, Scenario, minimise,
};
use crate::model::exercise::Limits;

/// How many scripts `random` is tried on.
const SAMPLED: usize = 3;
const SEEDS_REMEMBERED: usize = 8;
/// Shrinking stops once it has tried this many choices in all.
const SHRINKING_EFFORT: usize = 1_000_000;
const LINES_SHOWN: usize = 12;
const LONGEST_MOVE: usize = 5_000;

pub struct Declared {
    pub plan: Plan,
    reference: Arc<Reference>,
    method: String,
    /// The scripts that do not depend on the seed: the cases, and the runs with their snapshots.
    fixed: Vec<Script>,
    /// Trials cached by language and seed, since every student in a class gets the same ones.
    remembered: Mutex<Vec<Remembered>>,
}

type Remembered = ((&'static str, u64), Arc<Vec<Trial>>);

/// A script, with all that is expected of it.
pub struct Trial {
    pub script: Script,
    pub origin: Option<Origin>,
    /// The reference's results over many runs, if `random` is tested on this script.
    pub sample: Vec<Value>,
}

impl Trial {
    /// Compares a student's results over many runs with the sample, if there is one.
    fn judge_spread(&self, results: &[Value], terms: &Terms) -> Result<(), FailedStep> {
        if self.sample.is_empty() {
            return Ok(());
        }
        distribution::judge(&self.sample, results, terms)
            .map_err(|violation| (self.script.0.len() - 1, Cause::Violation(violation)))
    }
}

/// A trial that went wrong, with all that is needed to try others like it.
struct Failed<'a, 'j> {
    check: &'a Declared,
    judge: &'a mut Judge<'j>,
    seed: u32,
    /// The pattern that it was drawn from, and the solution, which says what to expect of others.
    origin: Option<(&'a Pattern, Solution<'a>)>,
    /// The program of the check's `where`.
    condition: Option<Conversation<'a>>,
    /// How many choices have been tried.
    effort: usize,
}

impl Retry for Failed<'_, '_> {
    type Case = Script;

    fn draw(&mut self, choices: &mut Choices) -> Option<Script> {
        self.effort += choices.left();
        let (pattern, solution) =
            self.origin.as_mut().filter(|_| self.effort < SHRINKING_EFFORT)?;
        let script = pattern.draw(choices);
        let condition = self.check.plan.condition.as_ref().zip(self.condition.as_mut());
        match condition
            .map_or(Ok(true), |(own, program)| judge::is_allowed(own, program, &script))
            .ok()?
        {
            true => self.check.expect(solution, &script).ok(),
            // A script with no calls never fails, so shrinking goes on with others.
            false => Some(Script::default()),
        }
    }

    fn run(&mut self, script: &Script, program: &mut Conversation) -> Option<Counterexample> {
        let failed_step = self.judge.run(program, script, self.seed).err()?;
        let terms = language::terms(program.wording());
        Some(self.check.counterexample(script, failed_step, program.take_transcript(), terms))
    }
}

impl Declared {
    pub fn new(plan: Plan, reference: Arc<Reference>) -> Result<Self> {
        let mut fixed = plan.cases.clone();
        for (name, run) in plan.runs.iter().filter(|_| !reference.exercise.is_handout()) {
            let mut run = run.clone();
            run.0[0].expected =
                Some(Outcome::Value(Value::Text(reference.exercise.snapshot(name)?.into())));
            fixed.push(run);
        }
        let first = plan.functions().next().expect("a plan makes a call");
        let method = first.owner.clone().unwrap_or(first.name.clone());
        Ok(Self { plan, reference, method, fixed, remembered: Mutex::default() })
    }

    pub fn trials(
        &self,
        language: &'static dyn Language,
        seed: u64,
        limits: Limits,
    ) -> Result<Arc<Vec<Trial>>, Halt> {
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, trials)) = remembered.iter().find(|(key, _)| *key == (language.id(), seed))
        {
            return Ok(trials.clone());
        }
        let exercise = &self.reference.exercise;
        let trials = Arc::new(match exercise.is_handout() {
            true => recording::read(exercise, language, &self.plan.id).map_err(Halt::unsound)?,
            false => self.ask(
                &mut Solution::new(&self.reference, language, limits, Some(&self.plan))?,
                self.generate(language, seed)?,
                seed,
            )?,
        });
        remembered.truncate(SEEDS_REMEMBERED - 1);
        remembered.insert(0, ((language.id(), seed), trials.clone()));
        Ok(trials)
    }

    /// The generated scripts that meet the check's `where`.
    fn generate(
        &self,
        language: &'static dyn Language,
        seed: u64,
    ) -> Result<Vec<(Script, Origin)>, Halt> {
        let Some(condition) = &self.plan.condition else { return Ok(self.plan.generate(seed)) };
        let (mut program, mut fault) = (condition.start(&self.reference.exercise, language)?, None);
        let scripts = self.plan.generate_where(seed, |script| {
            fault.is_none()
                && judge::is_allowed(condition, &mut program, script)
                    .map_err(|halt| fault = Some(halt))
                    == Ok(true)
        });
        let why =
            format!("No generated input of {} meets its `where`. Narrow `generate`.", self.plan.id);
        fault.or(scripts.is_empty().then(|| Halt::unsound(why))).map_or(Ok(scripts), Err)
    }

    fn ask(
        &self,
        solution: &mut Solution,
        generated: Vec<(Script, Origin)>,
        seed: u64,
    ) -> Result<Vec<Trial>, Halt> {
        let fixed = self.fixed.iter().map(|script| (script.clone(), None));
        let generated = generated.into_iter().map(|(script, origin)| (script, Some(origin)));
        let (mut trials, mut sampled) = (Vec::new(), Vec::new());
        let mut seeds = Choices::seeded(seed, &format!("{} reference", self.plan.id));
        for (script, origin) in fixed.chain(generated) {
            let mut trial =
                Trial { script: self.expect(solution, &script)?, origin, sample: Vec::new() };
            let has_result = trial
                .script
                .0
                .last()
                .is_some_and(|last| !matches!(last.expected, Some(Outcome::Error(_))));
            if let Some(runs) = self.plan.random_runs()
                && has_result
                && sampled.len() < SAMPLED
                && !sampled.contains(&script)
            {
                for _ in 0..runs {
                    let mut run = solution.complete(&script, seeds.seed())?;
                    if let Some(Outcome::Value(result)) = run.0.pop().and_then(|last| last.expected)
                    {
                        trial.sample.push(result);
                    }
                }
                // Drop a sample that never varies, such as the shuffles of a list of one item.
                match trial.sample.iter().any(|result| *result != trial.sample[0]) {
                    true => sampled.push(script),
                    false => trial.sample.clear(),
                }
            }
            trials.push(trial);
        }
        match self.plan.random_runs().is_some() && sampled.is_empty() {
            true => Err(Halt::unsound(format!(
                "The solution is never random in {}. Leave `random` out, or give larger inputs.",
                self.plan.id
            ))),
            false => Ok(trials),
        }
    }

    /// Fills in the solution's outcomes. Where invariants alone judge the last call, its result is
    /// left out, unless it is an error.
    fn expect(&self, solution: &mut Solution, script: &Script) -> Result<Script, Halt> {
        let mut whole = solution.complete(script, oracle::SEED)?;
        if let Some(last) = whole.0.last_mut().filter(|_| !self.plan.compares_last())
            && matches!(last.expected, Some(Outcome::Value(_)))
        {
            last.expected = script.0.last().and_then(|own| own.expected.clone());
        }
        Ok(whole)
    }

    /// With `calls_ahead`, plain functions are called in batches.
    fn judged(
        &self,
        program: &mut Conversation,
        seed: u64,
        calls_ahead: bool,
    ) -> Result<Judged, Halt> {
        let language = language::of(program.wording());
        let trials = self.trials(language, seed, program.limits())?;
        let mut judge = Judge::new(&self.plan, &self.reference.exercise, language)?;
        let runs: Vec<(&Trial, u32)> = (trials.iter().zip(self.students_seeds(&trials, seed)))
            .flat_map(|(trial, seeds)| seeds.into_iter().map(move |seed| (trial, seed)))
            .collect();
        let is_one_call = |trial: &Trial| matches!(&trial.script.0[..], [only] if only.function.kind == Kind::Function);
        let calls_ahead = calls_ahead && trials.iter().all(is_one_call);
        let (mut results, terms) = (Vec::new(), &language.descriptor().terms);
        for (index, &(trial, own_seed)) in runs.iter().enumerate() {
            let run = |program: &mut Conversation, (trial, seed): &(&Trial, u32)| {
                let _ = judge.run(program, &trial.script, *seed);
            };
            if calls_ahead && !program.call_ahead(runs[index..].iter(), run) {
                // What a function keeps between calls counts, so begin again.
                return self.judged(program, seed, false);
            }
            match judge.run(program, &trial.script, own_seed) {
                Ok(result) => results.push(result),
                Err(step) => {
                    return self.smallest_failure(program, &mut judge, (trial, own_seed), step);
                }
            }
            if results.len() >= trial.sample.len()
                && let Err(step) = trial.judge_spread(&std::mem::take(&mut results), terms)
            {
                let found = self.counterexample(&trial.script, step, Vec::new(), terms);
                return Ok(Judged::Failed(Box::new(found)));
            }
        }
        Ok(Judged::Passed { note: None })
    }

    fn smallest_failure(
        &self,
        program: &mut Conversation,
        judge: &mut Judge,
        (trial, seed): (&Trial, u32),
        failed_step: FailedStep,
    ) -> Result<Judged, Halt> {
        let language = language::of(program.wording());
        let terms = &language.descriptor().terms;
        let found =
            self.counterexample(&trial.script, failed_step, program.take_transcript(), terms);
        let (pattern, choices) =
            trial.origin.clone().filter(|_| found.cause.is_worth_repeating()).unzip();
        let solution =
            || Solution::new(&self.reference, language, program.limits(), Some(&self.plan));
        let origin = pattern.map(|at| Ok((&self.plan.patterns[at], solution()?))).transpose()?;
        let condition = self.plan.condition.as_ref().filter(|_| origin.is_some());
        let condition =
            condition.map(|own| own.start(&self.reference.exercise, language)).transpose()?;
        let mut failed = Failed { check: self, judge, seed, origin, condition, effort: 0 };
        let smallest = minimise(&mut failed, program, (&trial.script, choices), found);
        Ok(Judged::Failed(Box::new(smallest)))
    }

    /// For each trial, the seed of each time that a student's code runs it.
    fn students_seeds(&self, trials: &[Trial], seed: u64) -> Vec<Vec<u32>> {
        let mut seeds = Choices::seeded(seed, &format!("{} student", self.plan.id));
        let of_trial = |own: &Trial| (0..own.sample.len().max(1)).map(|_| seeds.seed()).collect();
        trials.iter().map(of_trial).collect()
    }

    /// Runs one trial on each of `seeds`. Threads share a judge only if it has programs of its own.
    fn try_alone(
        &self,
        trial: &Trial,
        seeds: &[u32],
        shared: &Mutex<Judge>,
        program: &mut Conversation,
    ) -> Result<(), FailedStep> {
        let mut run = |seed: &u32| match Judge::without_programs(&self.plan) {
            Some(mut judge) => judge.run(program, &trial.script, *seed),
            None => shared.lock().unwrap_or_else(PoisonError::into_inner).run(
                program,
                &trial.script,
                *seed,
            ),
        };
        let results: Vec<Value> = seeds.iter().map(&mut run).collect::<Result<_, _>>()?;
        trial.judge_spread(&results, language::terms(program.wording()))
    }

    /// Describes a failure, with the script cut off after the step that went wrong.
    fn counterexample(
        &self,
        script: &Script,
        (index, mut cause): FailedStep,
        mut transcript: Transcript,
        terms: &Terms,
    ) -> Counterexample {
        let script = Script(script.0[..=index].to_vec());
        let function = &script.0[index].function;
        let mut moves: Vec<String> =
            script.0.iter().map(|step| format!("call {}", Script(vec![step.clone()]))).collect();
        // In the game, a move that makes an object forgets the earlier one.
        if script.objects_made() > 1 {
            moves = vec![format!("call {script}")];
        }
        *moves.last_mut().expect("a script has a call") += &format!(" for {}", self.plan.id);
        // A module's game has no `call` move.
        let can_replay = !self.reference.exercise.has_module();
        if !can_replay || moves.iter().any(|line| line.len() > LONGEST_MOVE) {
            (moves, transcript) = (Vec::new(), Vec::new());
        }
        let input = match (function.kind, &script.0[index].arguments[..]) {
            (Kind::Program, [input]) if input.bare().is_empty() => "(no input)".into(),
            (Kind::Program, [input]) => excerpt(input.bare().lines().map(str::to_owned).collect()),
            _ => excerpt(script.calls(terms)),
        };
        if let Cause::Violation(violation) = &mut cause
            && script.objects_made() > 1
        {
            violation.summary += " There is more than one object here.";
        }
        Counterexample {
            method: Some(function.key()),
            cause,
            input,
            moves,
            transcript,
            repeatable: true,
        }
    }
}

impl Scenario for Declared {
    fn method(&self) -> &str {
        &self.method
    }

    fn methods(&self) -> Vec<String> {
        self.plan.functions().map(|function| function.key()).collect()
    }

    fn checks(&self) -> Vec<&str> {
        vec![&self.plan.id]
    }

    /// Higher than the default: code that hangs on one check's inputs may finish on another's.
    fn patience(&self) -> usize {
        4
    }

    fn run(&self, program: &mut Conversation, seed: u64) -> Vec<Judged> {
        vec![self.judged(program, seed, true).unwrap_or_else(Judged::CutShort)]
    }

    fn examples(
        &self,
        like: &Conversation,
        seed: u64,
        _: IsWanted,
    ) -> Result<Vec<Example<'_>>, Halt> {
        let language = language::of(like.wording());
        let trials = self.trials(language, seed, like.limits())?;
        let judge =
            Arc::new(Mutex::new(Judge::new(&self.plan, &self.reference.exercise, language)?));
        let mut examples = Vec::new();
        for (index, seeds) in self.students_seeds(&trials, seed).into_iter().enumerate() {
            let trial = &trials[index];
            let (trials, judge) = (trials.clone(), judge.clone());
            let mut example = Example::new(vec![self.plan.id.clone()], move |program| {
                let failed_step = self.try_alone(&trials[index], &seeds, &judge, program).err()?;
                let Counterexample { cause, input, .. } = self.counterexample(
                    &trials[index].script,
                    failed_step,
                    Vec::new(),
                    &language.descriptor().terms,
                );
                Some(Miss { check: self.plan.id.clone(), cause, input })
            });
            example.is_statistical = !trial.sample.is_empty();
            examples.push((trial.script.size(), example));
        }
        examples.sort_by_key(|(size, _)| *size);
        Ok(examples.into_iter().map(|(_, example)| example).collect())
    }
}

/// Joins the lines. If there are many, keeps only the first and the last few.
pub fn excerpt(mut lines: Vec<String>) -> Text {
    if let Some(extra @ 2..) = lines.len().checked_sub(LINES_SHOWN) {
        lines.splice(1..=extra, [format!("… {} …", words::count(extra, "more line"))]);
    }
    lines.iter().map(|line| clipped(line)).collect::<Vec<_>>().join("\n").into()
}

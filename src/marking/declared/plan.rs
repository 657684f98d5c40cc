//! One check's declarations, parsed and validated.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use toml::Spanned;

use super::comparison::Comparison;
use super::invariant::{Custom, Invariant};
use super::prompts::Prompts;
use crate::base::error::Result;
use crate::base::notation::{Pattern, Script, Signature, Step, Value};
use crate::base::random::Choices;
use crate::model::exercise::{Calls, Check, Exercise, Ignored};

/// Default numbers of trials. Each comes to about 500 to 1,500 calls, or to 100 runs of a program.
const TRIALS_OF_A_FUNCTION: usize = 500;
const TRIALS_OF_STEPS: usize = 150;
const TRIALS_OF_A_PROGRAM: usize = 100;
/// Generation stops after about this many random choices, since all trials are held in memory.
const MOST_CHOICES: usize = 400_000;
/// How many draws may be refused by `where`, on average, for each one that is used.
const DRAWS_FOR_A_TRIAL: usize = 20;
const MOST_STEPS: usize = 1_000;

pub struct Plan {
    pub id: String,
    pub is_hidden: bool,
    pub cases: Vec<Script>,
    /// Each run of the program, and the name of its snapshot.
    pub runs: Vec<(String, Script)>,
    pub patterns: Vec<Pattern>,
    trials: usize,
    /// Rules for the result of each script's last call.
    pub invariants: Vec<Invariant>,
    /// Which generated arguments of the last call are to be used.
    pub condition: Option<Custom>,
    pub compares_messages: bool,
    pub comparison: Comparison,
    pub ignores_prompts: bool,
    pub stops_at_error: bool,
    /// The prompts of each language's solution, once they are known.
    pub prompts: Mutex<HashMap<&'static str, Arc<Prompts>>>,
}

/// The index of a pattern, and the choices that it was given.
pub type Origin = (usize, Vec<u64>);

impl Plan {
    pub fn all(exercise: &Exercise) -> Result<Vec<Self>> {
        let checks = exercise.manifest.checks().map(|(_, check)| check);
        checks.filter_map(|check| Some(Self::new(exercise, check, check.calls()?))).collect()
    }

    fn new(exercise: &Exercise, check: &Check, calls: &Calls) -> Result<Self> {
        let interface = &exercise.interface;
        let case = |case: &Spanned<String>| {
            Script::read(case.get_ref(), interface, None)
                .map_err(|why| exercise.error_at(case, &why))
        };
        let patterns = patterns(exercise, check, calls)?;
        let usual = match patterns.first() {
            Some(first) if first.has_steps() => TRIALS_OF_STEPS,
            Some(first) if first.last() == interface.program() => TRIALS_OF_A_PROGRAM,
            _ => TRIALS_OF_A_FUNCTION,
        };
        let mut plan = Self {
            id: check.id().to_owned(),
            is_hidden: check.hidden,
            cases: calls.cases.iter().map(case).collect::<Result<_>>()?,
            runs: runs(exercise, calls)?,
            trials: calls.trials.map_or(usual, |trials| trials.get().into()),
            patterns,
            invariants: Vec::new(),
            condition: None,
            compares_messages: calls.compares_messages,
            comparison: Comparison::of(calls),
            ignores_prompts: calls.ignore.contains(&Ignored::Prompts),
            stops_at_error: calls.stop_at_error,
            prompts: Mutex::default(),
        };
        for text in &calls.invariants {
            let invariant =
                plan.last().and_then(|last| Invariant::read(text.get_ref(), last, exercise));
            plan.invariants.push(invariant.map_err(|why| exercise.error_at(text, &why))?);
        }
        if let Some(name) = &calls.condition {
            let condition = plan
                .last()
                .and_then(|last| Custom::new(name.get_ref().clone(), last, None, exercise));
            plan.condition = Some(condition.map_err(|why| exercise.error_at(name, &why))?);
        }
        let is_silent = |function: &Arc<Signature>| function.result.is_none() && !function.may_fail;
        if let Some(last) = plan.functions().last().filter(|_| plan.functions().all(is_silent)) {
            let why = format!(
                "no call in {} has a result, so any code would pass. End with one that has, or \
                 give the signature of `{}` a `-> TYPE`, a `mut` parameter or `prints`.",
                plan.id, last.name
            );
            return Err(exercise.error_at(&check.id, &why));
        }
        Ok(plan)
    }

    /// The function of every call in the cases, runs and patterns, in that order, with repeats.
    pub fn functions(&self) -> impl Iterator<Item = &Arc<Signature>> {
        let scripts = self.cases.iter().chain(self.runs.iter().map(|(_, run)| run));
        let written = scripts.flat_map(|script| &script.0).map(|step| &step.function);
        written.chain(self.patterns.iter().flat_map(Pattern::functions))
    }

    /// Whether the last call of a script must give what the reference's does.
    pub fn compares_last(&self) -> bool {
        self.invariants.is_empty()
            || self.invariants.iter().any(|own| matches!(own, Invariant::Reference))
    }

    pub fn customs(&self) -> impl Iterator<Item = &Custom> {
        self.invariants.iter().filter_map(|invariant| match invariant {
            Invariant::Custom(custom) => Some(&**custom),
            _ => None,
        })
    }

    /// The number of runs for the `random` invariant, if the check has one.
    pub fn random_runs(&self) -> Option<usize> {
        self.invariants.iter().find_map(|invariant| match invariant {
            Invariant::Random(runs) => Some(*runs),
            _ => None,
        })
    }

    /// Generates the scripts for `seed`. Duplicates are dropped, unless the result may vary.
    pub fn generate(&self, seed: u64) -> Vec<(Script, Origin)> {
        self.generate_where(seed, |_| true)
    }

    /// Like [`Self::generate`], but draws another in place of each that `is_allowed` refuses.
    pub fn generate_where(
        &self,
        seed: u64,
        mut is_allowed: impl FnMut(&Script) -> bool,
    ) -> Vec<(Script, Origin)> {
        let (mut choices, mut seen) = (Choices::seeded(seed, &self.id), HashSet::new());
        let (mut scripts, mut made, mut allowed) = (Vec::new(), 0, 0);
        for (index, pattern) in
            self.patterns.iter().enumerate().cycle().take(self.trials * DRAWS_FOR_A_TRIAL)
        {
            let (script, record) = (pattern.draw(&mut choices), choices.take_record());
            made += record.len();
            if is_allowed(&script) {
                allowed += 1;
                if !self.compares_last() || seen.insert(script.to_string()) {
                    scripts.push((script, (index, record)));
                }
            }
            if allowed == self.trials || (made > MOST_CHOICES && index + 1 == self.patterns.len()) {
                break;
            }
        }
        scripts
    }

    /// The one function that every script ends with.
    pub fn last(&self) -> Result<&Signature, String> {
        let scripts = self.cases.iter().chain(self.runs.iter().map(|(_, run)| run));
        let written = scripts.map(|script| script.0.last().map(|step| &step.function));
        let mut lasts: Vec<_> = written.chain(self.patterns.iter().map(Pattern::last)).collect();
        lasts.dedup();
        match lasts[..] {
            [Some(only)] => Ok(only),
            _ => Err("invariants and `where` are about the last call. End every case with the same function, \
                      after any `...`."
                .into()),
        }
    }
}

fn patterns(exercise: &Exercise, check: &Check, calls: &Calls) -> Result<Vec<Pattern>> {
    let (interface, mut patterns) = (&exercise.interface, Vec::new());
    let Some(generate) = &calls.generate else {
        return Ok(patterns);
    };
    let refuse = |why: &str| exercise.error_at(generate, why);
    for text in generate.get_ref().all() {
        let mut pattern = Pattern::read(text, interface, None).map_err(|why| refuse(&why))?;
        for step in &calls.steps {
            pattern
                .add_step(step.get_ref(), interface)
                .map_err(|why| exercise.error_at(step, &why))?;
        }
        if pattern.lacks_steps() {
            return Err(refuse("`...` stands for calls that are chosen from `steps`. List some."));
        }
        if let Some([least, most]) = calls.length {
            if least > most || most > MOST_STEPS {
                let why = format!(
                    "`length` is the fewest steps and the most, up to {MOST_STEPS}. Correct it."
                );
                return Err(exercise.error_at(&check.id, &why));
            }
            pattern.length = Some(least..=most);
        }
        patterns.push(pattern);
    }
    if patterns.is_empty() {
        Err(refuse("`generate` is empty. Write a call in it."))
    } else {
        Ok(patterns)
    }
}

fn runs(exercise: &Exercise, calls: &Calls) -> Result<Vec<(String, Script)>> {
    let mut runs: Vec<_> = calls.runs.iter().collect();
    runs.sort_by_key(|(name, _)| name.span().start);
    let run = |(name, input): (&Spanned<String>, &String)| {
        let refuse = |why| exercise.error_at(name, why);
        let function = exercise.interface.program().cloned();
        let function = function
            .ok_or_else(|| refuse("`runs` need a program. Add \"main\" to `signatures`."))?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.get_ref().is_empty() || !name.get_ref().chars().all(is_plain) {
            return Err(refuse(
                "a run's name is its snapshot's too. Use letters, digits, - and _.",
            ));
        }
        let others = exercise
            .manifest
            .checks()
            .filter_map(|(_, other)| other.calls()?.runs.get(&**name.get_ref()));
        if others.into_iter().any(|other| other != input) {
            return Err(refuse("another check has a different run of this name. Rename one."));
        }
        let step = Step::new(function, vec![Value::Text(input.clone())]);
        Ok((name.get_ref().clone(), Script(vec![step])))
    };
    runs.into_iter().map(run).collect()
}

//! The instructor's own code: the solution that says what to expect, and custom invariants.

use std::sync::{Mutex, OnceLock};

use super::invariant::Custom;
use super::likeness::shown;
use super::notation::{Kind, Outcome, Script, Step, Value};
use super::wire;
use crate::error::Error;
use crate::exercise::{Exercise, Limits};
use crate::language::{self, Language, Profile, Program};
use crate::runner::{Conversation, Halt};
use crate::submission::Sources;

/// No student is given it, so a check that leans on how random numbers are used fails its audit.
pub const SEED: u32 = 0;

pub struct Reference {
    pub exercise: Exercise,
    solutions: Builds,
}

/// A program for each language, built when it is first needed.
#[derive(Default)]
pub struct Builds {
    programs: [OnceLock<Program>; language::ALL.len()],
    building: Mutex<()>,
}

/// A running solution.
pub struct Solution<'a>(Conversation<'a>);

impl Builds {
    fn get(
        &self,
        language: &'static dyn Language,
        what: &str,
        input: impl FnOnce() -> (Exercise, Sources),
    ) -> Result<&Program, Halt> {
        let index = language::ALL.iter().position(|other| other.id() == language.id());
        let (program, _alone) = (&self.programs[index.unwrap_or_default()], self.building.lock());
        if let Some(program) = program.get() {
            return Ok(program);
        }
        let (exercise, sources) = input();
        let built = language::build(language, &exercise, &sources, Profile::Quick);
        let built = built.map_err(|error| match error {
            Error::Input(why) => unsound(format!("{what} cannot be built: {why}")),
            Error::Machine(cause) => Halt::Machine { cause },
            Error::Interrupted => Halt::Interrupted,
        })?;
        match built.errors().first() {
            Some(error) => Err(unsound(format!("{what} does not compile: {}.", error.headline()))),
            None => Ok(program.get_or_init(|| built)),
        }
    }
}

impl Reference {
    pub fn new(exercise: &Exercise) -> Self {
        Self { exercise: exercise.clone(), solutions: Builds::default() }
    }

    pub fn solution(
        &self,
        language: &'static dyn Language,
        limits: Limits,
    ) -> Result<Solution<'_>, Halt> {
        let input = || (self.exercise.clone(), Sources::solution(&self.exercise, language));
        let program =
            self.solutions.get(language, &format!("{}/solution", language.id()), input)?;
        Ok(Solution(Conversation::new(program, limits)))
    }

    /// A custom invariant is built as the only function of an exercise of its own.
    pub fn invariant<'a>(
        &self,
        custom: &'a Custom,
        preferred: &'static dyn Language,
    ) -> Result<Conversation<'a>, Halt> {
        let (language, files) =
            custom.source(&self.exercise, preferred).expect("it was found on loading");
        let program = custom.builds.get(language, &custom.path(language), || {
            let mut exercise = self.exercise.clone();
            let stub =
                files.iter().map(|(name, text)| (format!("{}/stub/{name}", language.id()), text));
            let api = self.exercise.files.iter().filter(|(path, _)| *path == "rust/api.rs");
            exercise.files = stub.chain(api.map(|(path, text)| (path.to_owned(), text))).collect();
            exercise.interface.functions = vec![custom.signature.clone()];
            let parameters = &custom.signature.parameters;
            let records = &mut exercise.interface.records;
            records.retain(|record| parameters.iter().any(|(_, kind)| kind.holds(record)));
            exercise.manifest.bindings.values_mut().for_each(|binding| binding.names.clear());
            super::bind(&mut exercise);
            (exercise, files.clone().into())
        })?;
        Ok(Conversation::new(program, self.exercise.manifest.limits))
    }
}

impl Solution<'_> {
    /// The script with each outcome that was not written down, as the solution gives it.
    /// Methods of an object that could not be made are left out.
    pub fn complete(
        &mut self,
        script: &Script,
        ignores_prompts: bool,
        seed: u32,
    ) -> Result<Script, Halt> {
        let (mut done, mut has_object) = (Script::default(), false);
        wire::begin(&mut self.0, script).map_err(|halt| blame(halt, script))?;
        for step in &script.0 {
            if step.function.kind == Kind::Method && !has_object {
                continue;
            }
            done.0.push(step.clone());
            let manner = wire::Manner { catches: step.function.may_fail, ignores_prompts, seed };
            let given = wire::call(&mut self.0, step, manner).map_err(|halt| blame(halt, &done));
            self.0.take_transcript();
            let outcome = fitted(step, given?)?;
            if step.function.kind == Kind::Constructor {
                has_object = outcome.is_none();
            }
            let last = done.0.last_mut().expect("one was just added");
            last.expected = last.expected.take().or(outcome);
        }
        Ok(done)
    }
}

/// What to expect of a student, if the solution's outcome fits the signature.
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
        let (call, given) = (shown(&step.call()), shown(&given));
        unsound(format!(
            "The solution gives {given} for {call}, which does not fit the signature `{function}`."
        ))
    })
}

fn blame(halt: Halt, script: &Script) -> Halt {
    let Some(step) = script.0.last().filter(|_| halt.is_the_programs()) else {
        return halt;
    };
    let (calls, summary) = (shown(&script.calls().join("; ")), halt.summary(&step.function.name));
    let fix = match halt {
        Halt::Panicked { .. } if step.function.kind != Kind::Program => {
            " If it should, end its signature with `or error`; if not, leave that input out."
        }
        Halt::TooSlow => " Raise `call-ms`, or lower `trials`.",
        _ => "",
    };
    unsound(format!("The solution fails on {calls}: {}.{fix}", summary.trim_end_matches('.')))
}

pub fn unsound(why: String) -> Halt {
    Halt::Unsound { why }
}

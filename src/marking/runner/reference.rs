//! The way to an exercise's reference solution.
//!
//! A module's solution is linked into the grader, so that playing needs no compiler. Any other is
//! built as a student's would be, once, when it is first needed.

use std::sync::{Arc, Mutex, OnceLock};

use super::Work;
use crate::base::error::Result;
use crate::base::protocol::Halt;
use crate::language::{self, Executable, Language, Launch, Profile, Program, Sources};
use crate::model::exercise::{Exercise, Wording};

/// The hidden subcommand under which the grader itself serves a linked solution.
pub const SERVE_REFERENCE: &str = "serve-reference";

/// The program that a game runs on in place of a student's. An exercise with no module has none:
/// its game shows the solution's results beside the student's.
pub fn to_play(exercise: &Exercise) -> Result<Program> {
    let Some(module) = exercise.original() else {
        let wording = Wording::new(&exercise.manifest, language::chosen(exercise, None)?.id());
        return Ok(Program { wording, ..Program::new(Launch::Absent) });
    };
    let executable = Executable::grader([SERVE_REFERENCE, module.name])?;
    Ok(Program { is_linked: true, ..Program::new(Launch::Native(executable)) })
}

/// The solution as work to mark. The linked one lacks any function that a copy has added.
pub fn to_mark(exercise: &Exercise) -> Result<Work> {
    if !exercise.is_plain_module() {
        let language = language::chosen(exercise, None)?;
        return Work::build(exercise, &Sources::solution(exercise, language));
    }
    let original = exercise.open_original()?;
    let solution = Sources::solution(&original, language::LINKED);
    let mut work = Work::read(&original, &solution, Some(language::LINKED))?;
    work.program = Some(to_play(exercise)?);
    Ok(work)
}

/// The solution in each language, for checks that compare a student's code with it.
pub struct Reference {
    pub exercise: Exercise,
    builds: Builds,
}

impl Reference {
    pub fn new(exercise: &Exercise) -> Arc<Self> {
        Arc::new(Self { exercise: exercise.clone(), builds: Builds::default() })
    }

    pub fn program(&self, language: &'static dyn Language) -> Result<&Program, Halt> {
        let input = || (self.exercise.clone(), Sources::solution(&self.exercise, language));
        self.builds.get(language, &format!("{}/solution", language.id()), input)
    }
}

/// Some code of the instructor's in each language, built when it is first needed.
#[derive(Default)]
pub struct Builds {
    programs: [OnceLock<Program>; language::ALL.len()],
    building: Mutex<()>,
}

impl Builds {
    /// `what` names the code in messages. Any error in it is the exercise's fault.
    pub fn get(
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
        let built = built.map_err(|error| Halt::in_building(what, error))?;
        match built.diagnostics.first() {
            Some(error) => Err(Halt::unsound(format!(
                "{what} does not compile: {}.",
                error.headline().trim_end_matches('.')
            ))),
            None => Ok(program.get_or_init(|| built)),
        }
    }
}

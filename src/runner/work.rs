//! A submission that has been built and read, ready to be marked on any seed.

use crate::error::{Error, Result};
use crate::exercise::{Exercise, Wording};
use crate::language::rust::Rust;
use crate::language::{self, Job, Language, Launch, Outline, Profile, Program, Shelf};
use crate::submission::Sources;
use crate::written::Answers;

#[derive(Default)]
pub struct Work {
    pub language: Option<&'static dyn Language>,
    pub program: Option<Program>,
    pub outline: Outline,
    pub answers: Answers,
    /// What was adjusted or left out in reading it.
    pub notes: Vec<String>,
    /// Where the program lies.
    pub shelf: Option<Shelf>,
}

impl Work {
    /// A machine that cannot build the code still gets a report, in which the checks say so.
    pub fn build(exercise: &Exercise, sources: &Sources) -> Result<Self> {
        Self::build_on(Shelf::of_programs, exercise, sources)
    }

    /// Like [`Self::build`], but nothing stays in the cache: a class would flood it.
    pub fn build_once(exercise: &Exercise, sources: &Sources) -> Result<Self> {
        Self::build_on(Shelf::throwaway, exercise, sources)
    }

    fn build_on(
        shelf: fn() -> Result<Shelf>,
        exercise: &Exercise,
        sources: &Sources,
    ) -> Result<Self> {
        let language = sources.language(exercise);
        let mut work = Self::read(exercise, sources, language)?;
        let built = language.map(|language| {
            let job = Job { profile: Profile::Quick, shelf: work.shelf.insert(shelf()?) };
            language::build_as(language, exercise, sources, job)
        });
        work.program = match built {
            Some(Err(Error::Machine(cause))) => Some(Program::new(Launch::Unavailable(cause))),
            built => built.transpose()?,
        };
        Ok(work)
    }

    /// A module's reference solution is linked into the grader. Any other has to be built.
    pub fn reference(exercise: &Exercise) -> Result<Self> {
        if exercise.is_declared() {
            let language = language::chosen(exercise, None)?;
            return Self::build(exercise, &Sources::solution(exercise, language));
        }
        let linked = Exercise::bundled(exercise.module.name)?;
        Ok(Self {
            program: Some(Program::reference(exercise)?),
            ..Self::read(&linked, &Sources::solution(&linked, &Rust), Some(&Rust))?
        })
    }

    pub fn wording(&self) -> Wording {
        self.program.as_ref().map(|program| program.wording.clone()).unwrap_or_default()
    }

    fn read(
        exercise: &Exercise,
        sources: &Sources,
        language: Option<&'static dyn Language>,
    ) -> Result<Self> {
        let has_rules = exercise.manifest.checks().any(|(_, check)| check.reads_source());
        let outline =
            language.filter(|_| has_rules).map(|language| language.outline(exercise, sources));
        let answers =
            sources.answers(exercise)?.map(|(_, text)| Answers::read(text, &exercise.manifest));
        Ok(Self {
            language,
            program: None,
            outline: outline.transpose()?.unwrap_or_default(),
            answers: answers.unwrap_or_default(),
            notes: sources.notes.clone(),
            shelf: None,
        })
    }
}

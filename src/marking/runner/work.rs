//! A submission that has been built and read, ready to be marked on any seed.

use std::{panic, thread};

use crate::base::error::{Error, Result};
use crate::language::{
    self, CacheFolder, Job, Language, Launch, Outline, Profile, Program, Sources,
};
use crate::marking::written::Answers;
use crate::model::exercise::{Exercise, Wording};

/// Work up to this size is parsed while it builds. Two syntax trees of a huge file at once would
/// take too much memory.
const MOST_BYTES_READ_BESIDE: usize = 48 << 10;

#[derive(Default)]
pub struct Work {
    pub language: Option<&'static dyn Language>,
    pub program: Option<Program>,
    pub sources: Sources,
    pub outline: Outline,
    pub answers: Answers,
    /// The folder that holds the program. A throwaway folder is deleted when this is dropped.
    pub cache: Option<CacheFolder>,
}

impl Work {
    /// Builds and reads the code. If this machine cannot build it, the checks report that later.
    pub fn build(exercise: &Exercise, sources: &Sources) -> Result<Self> {
        Self::build_on(CacheFolder::of_programs, exercise, sources, sources.language(exercise))
    }

    /// Like [`Self::build`], but nothing stays in the cache: a class would flood it.
    pub fn build_once(exercise: &Exercise, sources: &Sources) -> Result<Self> {
        Self::build_on(CacheFolder::throwaway, exercise, sources, sources.language(exercise))
    }

    /// Like [`Self::build_once`], for code whose language is known.
    pub fn build_in(
        language: &'static dyn Language,
        exercise: &Exercise,
        sources: &Sources,
    ) -> Result<Self> {
        Self::build_on(CacheFolder::throwaway, exercise, sources, Some(language))
    }

    fn build_on(
        cache: fn() -> Result<CacheFolder>,
        exercise: &Exercise,
        sources: &Sources,
        language: Option<&'static dyn Language>,
    ) -> Result<Self> {
        let mut used = None;
        let (read, built) = thread::scope(|scope| {
            let read = || Self::read(exercise, sources, language);
            let bytes: usize = sources.files.iter().map(|(_, text)| text.len()).sum();
            let beside = (bytes <= MOST_BYTES_READ_BESIDE).then(|| scope.spawn(read));
            let built = language.map(|language| {
                let job = Job { profile: Profile::Quick, cache: used.insert(cache()?) };
                language::build_as(language, exercise, sources, job)
            });
            let joined =
                beside.map(|read| read.join().unwrap_or_else(|bug| panic::resume_unwind(bug)));
            (joined.unwrap_or_else(read), built)
        });
        let read = read?;
        let program = match built {
            Some(Err(Error::Machine(cause))) => language.map(|language| Program {
                wording: Wording::new(&exercise.manifest, language.id()),
                ..Program::new(Launch::Unavailable(cause))
            }),
            built => built.transpose()?,
        };
        Ok(Self { program, cache: used, ..read })
    }

    pub fn wording(&self) -> Wording {
        self.program.as_ref().map(|program| program.wording.clone()).unwrap_or_default()
    }

    pub(super) fn read(
        exercise: &Exercise,
        sources: &Sources,
        language: Option<&'static dyn Language>,
    ) -> Result<Self> {
        let has_rules = exercise.manifest.checks().any(|(_, check)| check.reads_source());
        let outline = language.filter(|_| has_rules).map(|language| {
            let starter = || language.outline_of_all(&exercise.stub(language.id()));
            language.outline(exercise, sources).map(|own| own.with_overloads_of(starter))
        });
        let answers =
            sources.answers(exercise)?.map(|(_, text)| Answers::read(text, &exercise.manifest));
        Ok(Self {
            language,
            program: None,
            sources: sources.clone(),
            outline: outline.transpose()?.unwrap_or_default(),
            answers: answers.unwrap_or_default(),
            cache: None,
        })
    }
}

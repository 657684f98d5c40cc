//! A game, and which program it runs on: the reference, or the student's code as it is now.

use super::Assignment;
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::language::{self, CacheFolder, Launch, Program, Sources};
use crate::marking::play::{NewGame, Session};
use crate::marking::runner::answered::{self, Answered};
use crate::marking::runner::reference;
use crate::marking::written::Answers;
use crate::model::exercise::Exercise;
use crate::model::report::{CheckReport, Diagnostic, Failure};
use crate::services::catalog;

pub struct Player {
    pub assignment: Assignment,
    pub session: Session,
    plays_own_code: bool,
    /// The code that the game runs on. It is built only when a move needs it.
    loaded: Option<Files>,
    /// The folders that hold the builds of answers under headings.
    _caches: Vec<CacheFolder>,
}

/// The game has been replayed on the student's newest code.
pub struct Reloaded {
    pub is_edit: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Player {
    pub fn new(assignment: Assignment, seed: Option<u64>) -> Result<Self> {
        let exercise = assignment.exercise.clone();
        let sources =
            assignment.work.as_ref().map(|path| Sources::read(path, &exercise)).transpose()?;
        let seed = seed.unwrap_or(exercise.manifest.seed);
        let new_game: NewGame =
            |exercise, choices| catalog::module_of(exercise).game(exercise, choices);
        Ok(Self {
            session: Session::new(exercise.clone(), new_game, reference::to_play(&exercise)?, seed),
            plays_own_code: sources.is_some_and(|sources| {
                sources.language(&exercise).is_some() || has_answers_in_code(&sources, &exercise)
            }),
            assignment,
            loaded: None,
            _caches: Vec::new(),
        })
    }

    pub fn plays_own_code(&self) -> bool {
        self.plays_own_code
    }

    pub fn use_reference(&mut self) -> Result<()> {
        let mut program = reference::to_play(&self.assignment.exercise)?;
        if !program.is_linked {
            program.wording = self.assignment.wording();
        }
        self.session.reload(program)?;
        (self.plays_own_code, self.loaded) = (false, None);
        Ok(())
    }

    /// Puts the game on the student's code as it is now, unless it is there already.
    pub fn use_own_code(&mut self) -> Result<Option<Reloaded>> {
        let sources = self.assignment.sources()?.ok_or_else(|| self.assignment.no_work())?;
        let exercise = &self.assignment.exercise;
        let language = sources.language(exercise);
        let answers =
            sources.answers(exercise)?.filter(|_| has_answers_in_code(&sources, exercise));
        let own =
            sources.files.iter().filter(|(path, _)| language.is_some_and(|own| own.owns(path)));
        let code: Files = own.chain(answers).collect();
        if code.is_empty() {
            return Err(self.assignment.no_work());
        } else if self.loaded.as_ref() == Some(&code) {
            return Ok(None);
        }
        (self.assignment.progress)("Compiling your code…");
        let answered = Answered::all(exercise, &sources)?;
        let program = program_to_play(exercise, &sources, &answered)?;
        self._caches = answered.into_iter().filter_map(|own| own.work.cache).collect();
        (self.assignment.progress)("");
        let diagnostics = program.errors();
        self.session.reload(program)?;
        self.plays_own_code = true;
        Ok(Some(Reloaded { is_edit: self.loaded.replace(code).is_some(), diagnostics }))
    }

    /// Queues the smallest failing case of a part or a check, on the student's code.
    pub fn replay(&mut self, only: Option<&str>) -> Result<(CheckReport, Failure)> {
        let report = self.assignment.mark(only)?.ok_or_else(|| self.assignment.no_work())?;
        let mut failures =
            report.checks.iter().filter_map(|check| Some((check, check.failure.as_ref()?)));
        let Some((check, failure)) = failures.find(|(_, failure)| !failure.moves.is_empty()) else {
            return Err(Error::Input(match report.first_to_mend() {
                Some(check) => {
                    format!("{} has no case to step through. {}", check.id, check.message)
                }
                None => "nothing fails there, so there is nothing to replay.".to_owned(),
            }));
        };
        self.use_own_code()?;
        self.session.reset(self.session.view().seed, &failure.moves);
        Ok((check.clone(), failure.clone()))
    }
}

fn has_answers_in_code(sources: &Sources, exercise: &Exercise) -> bool {
    let text = sources.answers(exercise).ok().flatten().map(|(_, text)| text);
    text.is_some_and(|text| Answers::read(text, &exercise.manifest).has_code())
}

/// The student's code, with their answers under headings to stand in for what it lacks.
fn program_to_play(
    exercise: &Exercise,
    sources: &Sources,
    answered: &[Answered],
) -> Result<Program> {
    if let Some(program) = answered::in_place_of_code(exercise, sources, answered)
        .and_then(|own| own.work.program.clone())
    {
        return Ok(program);
    }
    let answers: Vec<(String, Program)> = answered
        .iter()
        .filter_map(|own| Some((own.part.id().to_owned(), own.work.program.clone()?)))
        .collect();
    let program = match sources.language(exercise) {
        Some(language) => language::build(
            language,
            exercise,
            sources,
            catalog::module_of(exercise).game_profile(),
        )?,
        None => {
            let wording = answers.first().map(|(_, own)| own.wording.clone()).unwrap_or_default();
            Program { wording, ..Program::new(Launch::Absent) }
        }
    };
    Ok(Program { answers, ..program })
}

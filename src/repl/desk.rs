//! One open exercise: the student's work, the game, and which program the game runs on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::hints::Hints;
use crate::error::{Error, Result};
use crate::exercise::{Exercise, Part, Wording};
use crate::files::{self, Files};
use crate::language::{self, Diagnostic, Language, Program};
use crate::play::Session;
use crate::report::Report;
use crate::runner::{Marker, Request, Work};
use crate::submission::Sources;
use crate::text::words;
use crate::{terminal, written};

const ANSWERS: &str = "answers.md";

pub struct Desk {
    pub exercise: Arc<Exercise>,
    pub session: Session,
    /// The file, folder or zip with the student's work.
    pub work: Option<PathBuf>,
    plays_own_code: bool,
    /// The code that the game runs on. It is built only when a move needs it.
    loaded: Option<Files>,
    /// What `hint` goes on with.
    pub hints: Option<Hints>,
    pub last_report: Option<Report>,
    /// The question that `quiz` asked last.
    pub last_question: Option<usize>,
}

/// The game has been replayed on the student's newest code.
pub struct Reloaded {
    pub is_edit: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Desk {
    pub fn new(exercise: Exercise, work: Option<PathBuf>, seed: Option<u64>) -> Result<Self> {
        let sources = work.as_ref().map(|path| Sources::read(path, &exercise)).transpose()?;
        let exercise = Arc::new(exercise);
        let seed = seed.unwrap_or(exercise.manifest.seed);
        Ok(Self {
            session: Session::new(exercise.clone(), Program::reference(&exercise)?, seed),
            plays_own_code: sources.is_some_and(|sources| sources.language(&exercise).is_some()),
            exercise,
            work,
            loaded: None,
            hints: None,
            last_report: None,
            last_question: None,
        })
    }

    /// The language of the student's work, or else the exercise's first.
    pub fn language(&self) -> Result<&'static dyn Language> {
        let own =
            self.sources().ok().flatten().and_then(|sources| sources.language(&self.exercise));
        own.map_or_else(|| language::chosen(&self.exercise, None), Ok)
    }

    pub fn wording(&self) -> Wording {
        let own =
            self.language().map(|language| Wording::new(&self.exercise.manifest, language.id()));
        own.unwrap_or_default()
    }

    /// The brief in the student's language, or its section for one part.
    pub fn brief(&self, part: Option<&Part>) -> Result<Option<String>> {
        let brief = self.exercise.brief(self.language()?.id())?;
        Ok(match part {
            Some(part) => written::section(&self.exercise, &brief, part),
            None => Some(brief),
        })
    }

    pub fn plays_own_code(&self) -> bool {
        self.plays_own_code
    }

    pub fn use_reference(&mut self) -> Result<()> {
        self.session.reload(Program::reference(&self.exercise)?)?;
        (self.plays_own_code, self.loaded) = (false, None);
        Ok(())
    }

    /// Puts the game on the student's code as it is now, unless it is there already.
    pub fn use_own_code(&mut self) -> Result<Option<Reloaded>> {
        let sources = self.sources()?.ok_or_else(|| self.no_work())?;
        let language = sources.language(&self.exercise).ok_or_else(|| self.no_work())?;
        let code: Files = sources.files.iter().filter(|(path, _)| language.owns(path)).collect();
        if self.loaded.as_ref() == Some(&code) {
            return Ok(None);
        }
        terminal::progress("Compiling your code…");
        let program =
            language::build(language, &self.exercise, &sources, self.exercise.module.game_profile)?;
        terminal::end_progress();
        let diagnostics = program.errors();
        self.session.reload(program)?;
        self.plays_own_code = true;
        Ok(Some(Reloaded { is_edit: self.loaded.replace(code).is_some(), diagnostics }))
    }

    /// Marks the student's work, if there is any.
    pub fn mark(&self, only: Option<&str>) -> Result<Option<Report>> {
        self.exercise.manifest.select(only)?;
        let Some(sources) = self.sources()? else {
            return Ok(None);
        };
        terminal::progress("Marking…");
        self.report(&Work::build(&self.exercise, &sources)?, only).map(Some)
    }

    pub fn mark_reference(&self, only: Option<&str>) -> Result<Report> {
        self.report(&Work::reference(&self.exercise)?, only)
    }

    /// Marks always use the exercise's own seed, whichever one the game is on.
    fn report(&self, work: &Work, only: Option<&str>) -> Result<Report> {
        let request = Request {
            seed: self.exercise.manifest.seed,
            only,
            replay: &|id| format!("replay {id}"),
        };
        Marker::new(&self.exercise)?.mark(work, &request)?.unless_faulty()
    }

    /// The work, with the answers that lie beside a single file or in the current folder.
    pub fn sources(&self) -> Result<Option<Sources>> {
        let mut sources =
            self.work.as_ref().map(|path| Sources::read(path, &self.exercise)).transpose()?;
        if let Some(path) = self.loose_answers().filter(|path| path.is_file()) {
            let text = files::read(&path, self.exercise.manifest.limits.into())?
                .files
                .get(ANSWERS)
                .unwrap_or_default()
                .to_owned();
            sources.get_or_insert_default().files.insert(ANSWERS, text);
        }
        Ok(sources)
    }

    /// Where `quiz` saves.
    pub fn answers_path(&self) -> Result<PathBuf> {
        let (None, Some(work)) = (self.loose_answers(), &self.work) else {
            return Ok(self.loose_answers().unwrap_or(ANSWERS.into()));
        };
        if work.is_dir() {
            let sources = Sources::read(work, &self.exercise)?;
            return Ok(
                work.join(sources.answers(&self.exercise)?.map_or(ANSWERS, |(path, _)| path))
            );
        }
        match has_ending(work, "zip") {
            true => Err(Error::input(
                "answers cannot be saved into a zip. Unpack it, and open the folder.",
            )),
            false => Ok(work.clone()),
        }
    }

    /// Where the answers belong, if that is outside the work itself.
    fn loose_answers(&self) -> Option<PathBuf> {
        let is_code = |path: &Path| {
            path.is_file() && !["zip", "md", "txt"].iter().any(|ending| has_ending(path, ending))
        };
        match &self.work {
            _ if !self.exercise.manifest.takes_writing() => None,
            None => Some(ANSWERS.into()),
            Some(path) => is_code(path).then(|| path.with_file_name(ANSWERS)),
        }
    }

    /// The id of the part or check that `typed` names, as `1b-iii` or as `1(b)(iii)`.
    pub fn id(&self, typed: &[&str]) -> Result<Option<String>> {
        if typed.is_empty() {
            return Ok(None);
        }
        let (typed, manifest) = (typed.join(" "), &self.exercise.manifest);
        let ids = manifest.ids();
        let exact = ids.iter().find(|id| **id == typed);
        let loose = || ids.iter().find(|id| written::is_same_number(id, &typed));
        let id = exact.or_else(loose).map_or(typed.clone(), |id| id.to_string());
        manifest.select(Some(&id))?;
        Ok(Some(id))
    }

    /// The part that `typed` names, or that holds the check which it names.
    pub fn part(&self, typed: &[&str]) -> Result<Option<&Part>> {
        let id = self.id(typed)?;
        let mut checks = self.exercise.manifest.checks();
        let found = checks.find(|(part, check)| {
            id.as_deref().is_some_and(|id| id == part.id() || id == check.id())
        });
        Ok(found.map(|(part, _)| part))
    }

    pub fn no_work(&self) -> Error {
        let name = words::shell_word(self.exercise.name());
        Error::input(format!(
            "you have no code here yet. Type `begin` to get a starter, or `open {name} PATH` to name your work."
        ))
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

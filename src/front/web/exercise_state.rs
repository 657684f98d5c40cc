//! What is kept for one exercise while it is served: its game, and its latest marks.

use std::sync::atomic::AtomicU64;
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::playing::GameState;
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::language::Sources;
use crate::model::report::Report;
use crate::model::why::Why;
use crate::services::progress::Progress;
use crate::services::student::Assignment;

type Task = Box<dyn FnOnce(&mut Option<GameState>) + Send>;

pub struct ExerciseState {
    pub assignment: Assignment,
    pub seed: Option<u64>,
    /// Goes up whenever the game changes, so that a tab can tell if another has made a move.
    pub turn: AtomicU64,
    /// The game lives on a thread of its own, which is started when it is first played.
    game: OnceLock<Sender<Task>>,
    /// A report, and the revision of the work that it is for.
    marked: Mutex<Option<(String, Report)>>,
    /// The last answer to `why`, with the revision and the check that it is for.
    answered: Mutex<Option<(String, Why)>>,
    saving: Mutex<()>,
}

impl ExerciseState {
    pub fn new(assignment: Assignment, seed: Option<u64>) -> Self {
        Self {
            assignment,
            seed,
            turn: AtomicU64::new(0),
            game: OnceLock::new(),
            marked: Mutex::default(),
            answered: Mutex::default(),
            saving: Mutex::default(),
        }
    }

    /// Tells this piece of work from any other, for the drafts that a browser keeps.
    pub fn identity(&self) -> String {
        let place = self
            .assignment
            .work
            .as_deref()
            .unwrap_or(".".as_ref())
            .canonicalize()
            .unwrap_or_default();
        fingerprint([self.assignment.exercise.name(), &place.to_string_lossy()])
    }

    /// A hash of the student's work, which changes whenever the work does.
    pub fn revision(&self) -> String {
        revision_of(&self.assignment.sources())
    }

    /// The revision of the work as it is now, and its marks if there is any work.
    pub fn report(&self) -> Result<(String, Option<Report>)> {
        let mut marked = self.marked.lock().unwrap_or_else(PoisonError::into_inner);
        let sources = self.assignment.sources();
        let revision = revision_of(&sources);
        let Some(sources) = sources? else { return Ok((revision, None)) };
        if marked.as_ref().is_none_or(|(old, _)| *old != revision) {
            let report = self.assignment.mark_sources(&sources, None)?;
            self.assignment.work.as_ref().map(|work| Progress::record(work, &report));
            *marked = Some((revision.clone(), report));
        }
        Ok((revision, marked.as_ref().map(|(_, report)| report.clone())))
    }

    pub fn why(&self, only: Option<&str>) -> Result<Why> {
        let mut answered = self.answered.lock().unwrap_or_else(PoisonError::into_inner);
        let question = format!("{} {only:?}", self.revision());
        let known = answered.take().filter(|(earlier, _)| *earlier == question);
        let answer = known.map_or_else(|| self.assignment.why(only), |(_, answer)| Ok(answer))?;
        Ok(answered.insert((question, answer)).1.clone())
    }

    pub fn with_game<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut GameState) -> T + Send + 'static,
    ) -> Result<T> {
        let game = self.game.get_or_init(|| {
            let (sender, tasks) = mpsc::channel::<Task>();
            thread::spawn(move || {
                let mut game_state = None;
                tasks.into_iter().for_each(|task| task(&mut game_state));
            });
            sender
        });
        let (assignment, seed, (sender, outcome)) =
            (self.assignment.clone(), self.seed, mpsc::channel());
        let _ = game.send(Box::new(move |game_state| {
            let started = game_state.take().map_or_else(|| GameState::new(assignment, seed), Ok);
            let _ = sender.send(started.map(|started| act(game_state.insert(started))));
        }));
        outcome.recv().map_err(|_| {
            Error::Machine(
                "the game has stopped, through a bug. Start `grader serve` again.".into(),
            )
        })?
    }

    /// The lock to hold while saving an answer, so that two saves cannot overwrite each other.
    pub fn saving(&self) -> MutexGuard<'_, ()> {
        self.saving.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn revision_of(sources: &Result<Option<Sources>>) -> String {
    match sources {
        Ok(sources) => {
            sources.as_ref().map(|sources| sources.files.fingerprint()).unwrap_or_default()
        }
        Err(error) => fingerprint([&*error.to_string()]),
    }
}

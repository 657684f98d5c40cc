//! `grader serve`: the games and the self-check in a browser, on this machine alone.
//!
//! Pages are rendered on the server. The script only sends actions and shows the replies.

mod actions;
mod begin;
mod boxes;
mod code;
mod diagnosis;
mod exercise_state;
mod guard;
mod markdown;
mod marks;
mod pages;
mod playing;
mod questions;
mod reply;
pub mod review;
mod routes;
mod server;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::error::Result;
use crate::front::terminal;
use crate::services::catalog;
use crate::services::student::Assignment;
use exercise_state::ExerciseState;

struct Site {
    token: String,
    /// The exercise that the server was opened on, if any, comes first.
    exercise_states: Mutex<Vec<Arc<ExerciseState>>>,
}

/// Runs until it is interrupted.
pub fn run(opening: Option<Assignment>, port: Option<u16>, seed: Option<u64>) -> Result<()> {
    opening.as_ref().map(Assignment::sources).transpose()?;
    let first = opening.as_ref().map(|assignment| assignment.exercise.name().to_owned());
    // If another exercise's workspace is broken, serve that exercise without any work.
    let others =
        catalog::names().into_iter().filter(|name| Some(*name) != first.as_deref()).map(|name| {
            Assignment::find(name).or_else(|_| Ok(Assignment::new(catalog::bundled(name)?, None)))
        });
    let exercise_states = opening.map(Ok).into_iter().chain(others).map(|assignment| {
        Ok(Arc::new(ExerciseState::new(begin::with_work_nearby(assignment?), seed)))
    });
    let exercise_states: Vec<_> = exercise_states.collect::<Result<_>>()?;
    let wanted = if first.is_some() { 1 } else { exercise_states.len() };
    let has_work = exercise_states.iter().take(wanted).any(|own| own.assignment.work.is_some());
    let site =
        Arc::new(Site { token: guard::new_token(), exercise_states: Mutex::new(exercise_states) });

    let path = first.map_or(String::new(), |name| format!("{name}/play"));
    let listener = server::listen(port, &path, &site.token)?;
    if !has_work {
        terminal::print(
            &"There is no workspace here. The page offers to begin one in this folder.\n".into(),
        )?;
    }
    server::serve(listener, routes::all(site))
}

impl Site {
    fn exercise_states(&self) -> MutexGuard<'_, Vec<Arc<ExerciseState>>> {
        self.exercise_states.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn exercise_state(&self, name: &str) -> Option<Arc<ExerciseState>> {
        self.exercise_states().iter().find(|own| own.assignment.exercise.name() == name).cloned()
    }
}

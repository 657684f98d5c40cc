//! What a page can ask for.

use serde::Deserialize;

use super::diagnosis::{self, Traced};
use super::exercise_state::ExerciseState;
use super::reply::Reply;
use super::{marks, questions};
use crate::base::error::Result;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", tag = "action")]
pub enum Action {
    /// Has the work changed?
    Revision,
    Marks,
    /// The game after these moves, on the newest code.
    Play {
        moves: Vec<String>,
    },
    Replay {
        check: String,
    },
    /// `times` is how often it has been asked before.
    Why {
        check: String,
        times: usize,
    },
    Trace {
        what: Traced,
    },
    /// What to show in place of those two, once the work has changed.
    Outdated,
    /// What is saved for each question.
    Boxes,
    /// `base` is the saved answer that the student was looking at.
    Answer {
        part: usize,
        text: String,
        base: String,
    },
    Reveal {
        part: usize,
        text: String,
    },
}

pub fn obey(exercise_state: &ExerciseState, action: Action) -> Result<Reply> {
    match action {
        Action::Revision => {
            let mut reply = Reply::default();
            reply.revision = Some(exercise_state.revision());
            Ok(reply)
        }
        Action::Marks => Ok(marks::all(exercise_state)),
        Action::Play { moves } => {
            exercise_state.with_game(move |game_state| game_state.play(&moves))
        }
        Action::Replay { check } => {
            exercise_state.with_game(move |game_state| game_state.replay(&check))?
        }
        Action::Why { check, times } => Ok(diagnosis::why(exercise_state, &check, times)),
        Action::Trace { what } => Ok(diagnosis::trace(exercise_state, what)),
        Action::Outdated => Ok(diagnosis::outdated()),
        Action::Boxes => questions::boxes(&exercise_state.assignment),
        Action::Answer { part, text, base } => {
            questions::answer(exercise_state, part, &text, &base)
        }
        Action::Reveal { part, text } => questions::reveal(&exercise_state.assignment, part, &text),
    }
}

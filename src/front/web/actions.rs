//! What a page can ask for.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use serde::Deserialize;

use super::boxes::Edit;
use super::diagnosis::{self, Traced};
use super::exercise_state::ExerciseState;
use super::reply::Reply;
use super::{Site, begin, code, marks, questions};
use crate::base::error::Result;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", tag = "action")]
pub enum Action {
    /// Has the work or the game changed?
    Revision,
    Marks,
    /// The game after these moves, on the newest code. `turn` is the one that the page was showing.
    Play {
        moves: Vec<String>,
        turn: Option<u64>,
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
    Answers,
    /// `base` is the saved answer that the student was looking at.
    Answer {
        part: usize,
        text: String,
        base: String,
    },
    Reveal {
        part: usize,
    },
    /// What is saved in each source file.
    Files,
    File {
        id: String,
        text: String,
        base: String,
    },
    Begin {
        language: String,
    },
}

pub fn obey(site: &Site, exercise_state: &Arc<ExerciseState>, action: Action) -> Result<Reply> {
    let shared = exercise_state.clone();
    match action {
        Action::Revision => Ok(Reply {
            revision: Some(exercise_state.revision()),
            turn: Some(exercise_state.turn.load(SeqCst)),
            ..Reply::default()
        }),
        Action::Marks => Ok(marks::all(exercise_state)),
        Action::Play { moves, turn } => exercise_state.with_game(move |game_state| {
            let is_behind =
                !moves.is_empty() && turn.is_some_and(|own| own != shared.turn.load(SeqCst));
            let reply = if is_behind { game_state.refuse() } else { game_state.play(&moves) };
            let moved = u64::from(!is_behind && !moves.is_empty());
            Reply { turn: Some(shared.turn.fetch_add(moved, SeqCst) + moved), ..reply }
        }),
        Action::Replay { check } => exercise_state.with_game(move |game_state| {
            shared.turn.fetch_add(1, SeqCst);
            game_state.replay(&check)
        })?,
        Action::Why { check, times } => Ok(diagnosis::why(exercise_state, &check, times)),
        Action::Trace { what } => {
            exercise_state.turn.fetch_add(u64::from(matches!(what, Traced::Typed(_))), SeqCst);
            Ok(diagnosis::trace(exercise_state, what))
        }
        Action::Outdated => Ok(diagnosis::outdated()),
        Action::Answers => questions::contents(&exercise_state.assignment),
        Action::Answer { part, text, base } => questions::save(
            exercise_state,
            part,
            &Edit { id: &part.to_string(), text: &text, base: &base },
        ),
        Action::Reveal { part } => questions::reveal(exercise_state, part),
        Action::Files => code::contents(&exercise_state.assignment),
        Action::File { id, text, base } => {
            Ok(code::save(exercise_state, &Edit { id: &id, text: &text, base: &base }))
        }
        Action::Begin { language } => Ok(begin::begin(site, exercise_state, &language)),
    }
}

//! What a page can ask for.

use serde::Deserialize;

use super::reply::Reply;
use super::room::Room;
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

pub fn obey(room: &Room, action: Action) -> Result<Reply> {
    match action {
        Action::Revision => {
            let mut reply = Reply::default();
            reply.revision = Some(room.revision());
            Ok(reply)
        }
        Action::Marks => Ok(marks::all(room)),
        Action::Play { moves } => room.at_the_table(move |table| table.play(&moves)),
        Action::Replay { check } => room.at_the_table(move |table| table.replay(&check))?,
        Action::Boxes => questions::boxes(&room.homework),
        Action::Answer { part, text, base } => questions::answer(room, part, &text, &base),
        Action::Reveal { part, text } => questions::reveal(&room.homework, part, &text),
    }
}

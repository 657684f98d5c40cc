//! One open exercise, and what the REPL remembers about it between commands.

use super::hints::Hints;
use super::why::Asked;
use crate::base::error::Result;
use crate::front::terminal;
use crate::model::report::Report;
use crate::services::student::{Assignment, Player};

pub struct OpenExercise {
    pub assignment: Assignment,
    pub player: Player,
    /// The hints that the next `hint` command continues from.
    pub hints: Option<Hints>,
    pub last_report: Option<Report>,
    /// The last answer to `why`, which the next one may add to.
    pub asked: Option<Asked>,
    /// Whether the game has moved since the work was last marked, so that `trace` means that move.
    pub has_just_moved: bool,
    /// The question that `quiz` asked last.
    pub last_question: Option<usize>,
}

impl OpenExercise {
    pub fn new(assignment: Assignment, seed: Option<u64>) -> Result<Self> {
        let assignment = Assignment { progress: terminal::progress, ..assignment };
        let player = Player::new(assignment.clone(), seed)?;
        Ok(Self {
            assignment,
            player,
            hints: None,
            last_report: None,
            asked: None,
            has_just_moved: false,
            last_question: None,
        })
    }
}

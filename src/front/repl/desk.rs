//! One open exercise, and what the REPL remembers of the talk about it.

use std::ops::{Deref, DerefMut};

use super::hints::Hints;
use crate::base::error::Result;
use crate::front::terminal;
use crate::model::report::Report;
use crate::services::study::{Homework, Player};

pub struct Desk {
    player: Player,
    /// What `hint` goes on with.
    pub hints: Option<Hints>,
    pub last_report: Option<Report>,
    /// The question that `quiz` asked last.
    pub last_question: Option<usize>,
}

impl Desk {
    pub fn new(homework: Homework, seed: Option<u64>) -> Result<Self> {
        let player = Player::new(Homework { progress: terminal::progress, ..homework }, seed)?;
        Ok(Self { player, hints: None, last_report: None, last_question: None })
    }
}

impl Deref for Desk {
    type Target = Player;

    fn deref(&self) -> &Player {
        &self.player
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Player {
        &mut self.player
    }
}

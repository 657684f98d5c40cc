//! The code behind an exercise: its checks and its game.

use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::language::Profile;
use crate::marking::play::Game;
use crate::marking::runner::{Conversation, Scenarios};
use crate::model::exercise::Exercise;

/// Each bundled exercise has one of its own. Every other exercise shares `declared::NoModule`.
pub trait Module: Sync {
    fn scenarios(&self, exercise: &Exercise) -> Result<Scenarios>;

    fn snapshots(&self, exercise: &Exercise) -> Vec<Snapshot>;

    fn game(&self, exercise: &Exercise, choices: &mut Choices) -> Box<dyn Game>;

    /// How a student's code is built for the game.
    fn game_profile(&self) -> Profile {
        Profile::Quick
    }

    /// The CSS for the game's page.
    fn style(&self) -> &'static str {
        ""
    }

    fn route(&self) -> Option<Route> {
        None
    }

    /// Answers calls on standard input with the Rust solution that is linked in, if there is one.
    fn serve_reference(&self) {}
}

/// A POST endpoint of `grader serve`. It needs no token, so it must never run student code.
#[derive(Clone, Copy)]
pub struct Route {
    pub path: &'static str,
    pub largest_body: usize,
    /// Turns the query and the body into a JSON response.
    pub answer: fn(&HashMap<String, String>, &[u8]) -> Result<String>,
}

/// Output of the reference solution that is kept in `snapshots/`.
pub struct Snapshot {
    pub name: String,
    pub take: Box<Take>,
}

type Take = dyn Fn(&mut Conversation) -> Result<String, Halt>;

impl Snapshot {
    pub fn new(
        name: &str,
        take: impl Fn(&mut Conversation) -> Result<String, Halt> + 'static,
    ) -> Self {
        Self { name: name.to_owned(), take: Box::new(take) }
    }
}

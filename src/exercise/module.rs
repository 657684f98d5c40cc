//! What a bundled exercise links into the binary.

use std::collections::HashMap;

use include_dir::Dir;

use super::Exercise;
use crate::error::Result;
use crate::files::Files;
use crate::language::Profile;
use crate::play::Game;
use crate::runner::{Choices, Conversation, Halt, Scenarios};

pub struct Module {
    /// What `module = "…"` in a manifest selects it by.
    pub name: &'static str,
    pub folder: Dir<'static>,
    pub scenarios: fn(&Exercise) -> Result<Scenarios>,
    pub snapshots: fn(&Exercise) -> Vec<Snapshot>,
    pub game: fn(&Exercise, &mut Choices) -> Box<dyn Game>,
    /// How a student's code is built for the game.
    pub game_profile: Profile,
    /// The CSS for its game's page.
    pub style: &'static str,
    pub route: Option<Route>,
    /// Answers calls on standard input with the Rust reference solution.
    pub serve_reference: fn(),
}

/// Something that `grader serve` answers a POST to. It needs no token, so it may run only the reference.
#[derive(Clone, Copy)]
pub struct Route {
    pub path: &'static str,
    pub largest_body: usize,
    /// From the query and the body, to JSON.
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

    pub fn path(name: &str) -> String {
        format!("snapshots/{name}.txt")
    }
}

impl Module {
    pub fn files(&self) -> Files {
        Files::embedded(&self.folder)
    }
}

//! Game Wheel: scramble 40 prize cards, and play a two-player game with them.

mod board;
mod cards;
mod diagnose;
mod game;
mod games;
mod lines;
mod page;
mod play;
mod round;
mod scramble;
mod script;

use include_dir::{Dir, include_dir};

use crate::base::error::Result;
use crate::base::random::Choices;
use crate::marking::module::{Module, Snapshot};
use crate::marking::play::Game;
use crate::marking::runner::Scenarios;
use crate::model::exercise::{Bundled, Exercise};

pub const FILES: Bundled = Bundled { name: "wheel", folder: &FOLDER };
static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises/wheel");

pub struct WheelModule;

impl Module for WheelModule {
    fn scenarios(&self, exercise: &Exercise) -> Result<Scenarios> {
        Ok([scramble::scenario()].into_iter().chain(game::scenarios(exercise)?).collect())
    }

    fn snapshots(&self, exercise: &Exercise) -> Vec<Snapshot> {
        game::snapshots(exercise)
    }

    fn game(&self, _: &Exercise, _: &mut Choices) -> Box<dyn Game> {
        Box::new(play::WheelGame::default())
    }

    fn style(&self) -> &'static str {
        include_str!("page.css")
    }

    fn serve_reference(&self) {
        rust::adapter::serve();
    }
}

/// The reference solution, arranged as it is in a student's crate.
mod rust {
    pub mod adapter;
    mod api;
    #[path = "solution/src/wheel.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

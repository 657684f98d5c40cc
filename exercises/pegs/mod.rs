//! Triangle peg solitaire, and the State pattern.

mod board;
mod checks;
mod clicks;
mod draw;
mod page;
mod play;
mod rules;
mod solver;
mod wiring;

use include_dir::{Dir, include_dir};

use crate::base::error::Result;
use crate::base::random::Choices;
use crate::marking::module::{Module, Snapshot};
use crate::marking::play::Game;
use crate::marking::runner::Scenarios;
use crate::model::exercise::{Bundled, Exercise};

pub const FILES: Bundled = Bundled { name: "pegs", folder: &FOLDER };
static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises/pegs");

pub struct PegsModule;

impl Module for PegsModule {
    fn scenarios(&self, _: &Exercise) -> Result<Scenarios> {
        Ok(wiring::scenarios().into_iter().chain(checks::scenarios()).collect())
    }

    fn snapshots(&self, _: &Exercise) -> Vec<Snapshot> {
        checks::snapshots()
    }

    fn game(&self, _: &Exercise, _: &mut Choices) -> Box<dyn Game> {
        Box::new(play::PegsGame::default())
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
    #[path = "solution/src/pegs.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

//! Road Rage: an exam paper about a game. Its written questions are in `exercise.toml` alone.

mod character;
mod page;
mod play;
mod prizes;
mod spaces;
mod storing;
mod updates;

use include_dir::{Dir, include_dir};

use crate::base::error::Result;
use crate::base::random::Choices;
use crate::marking::module::{Module, Snapshot};
use crate::marking::play::Game;
use crate::marking::runner::Scenarios;
use crate::model::exercise::{Bundled, Exercise};

pub const FILES: Bundled = Bundled { name: "road", folder: &FOLDER };
static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises/road");

pub struct RoadModule;

impl Module for RoadModule {
    fn scenarios(&self, _: &Exercise) -> Result<Scenarios> {
        let parts = [
            prizes::scenarios(),
            storing::scenarios(),
            character::scenarios(),
            updates::scenarios(),
        ];
        Ok(parts.into_iter().flatten().collect())
    }

    fn snapshots(&self, _: &Exercise) -> Vec<Snapshot> {
        updates::snapshots()
    }

    fn game(&self, _: &Exercise, choices: &mut Choices) -> Box<dyn Game> {
        Box::new(play::RoadGame::new(choices))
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
    #[path = "solution/src/road.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

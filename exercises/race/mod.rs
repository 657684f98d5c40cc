//! Sorting and Fibonacci races, with bets on who wins.

mod betting;
mod fibonacci;
mod heat;
mod identity;
mod lanes;
mod page;
mod play;
mod racers;
mod route;
mod sorting;
mod try_out;

use include_dir::{Dir, include_dir};

use crate::base::error::Result;
use crate::base::random::Choices;
use crate::language::Profile;
use crate::marking::module::{Module, Route, Snapshot};
use crate::marking::play::Game;
use crate::marking::runner::Scenarios;
use crate::model::exercise::{Bundled, Exercise};

pub const FILES: Bundled = Bundled { name: "race", folder: &FOLDER };
static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises/race");

pub struct RaceModule;

impl Module for RaceModule {
    fn scenarios(&self, _: &Exercise) -> Result<Scenarios> {
        Ok([sorting::scenarios(), fibonacci::scenarios(), betting::scenarios()]
            .into_iter()
            .flatten()
            .collect())
    }

    fn snapshots(&self, _: &Exercise) -> Vec<Snapshot> {
        fibonacci::snapshots()
    }

    fn game(&self, _: &Exercise, _: &mut Choices) -> Box<dyn Game> {
        Box::new(play::RaceGame::default())
    }

    fn game_profile(&self) -> Profile {
        Profile::Optimised
    }

    fn route(&self) -> Option<Route> {
        Some(route::SORT)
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
    #[path = "solution/src/race.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

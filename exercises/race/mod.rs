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

use include_dir::include_dir;

use crate::exercise::Module;
use crate::language::Profile;

pub static MODULE: Module = Module {
    name: "race",
    folder: include_dir!("$CARGO_MANIFEST_DIR/exercises/race"),
    scenarios: |_| {
        Ok([sorting::scenarios(), fibonacci::scenarios(), betting::scenarios()]
            .into_iter()
            .flatten()
            .collect())
    },
    snapshots: |_| fibonacci::snapshots(),
    game: |_, _| Box::new(play::RaceGame::default()),
    game_profile: Profile::Optimised,
    style: include_str!("page.css"),
    route: Some(route::SORT),
    serve_reference: rust::adapter::serve,
};

/// The reference solution, arranged as it is in a student's crate.
mod rust {
    pub mod adapter;
    mod api;
    #[path = "solution/src/race.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

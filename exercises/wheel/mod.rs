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

use include_dir::include_dir;

use crate::exercise::Module;
use crate::language::Profile;

pub static MODULE: Module = Module {
    name: "wheel",
    folder: include_dir!("$CARGO_MANIFEST_DIR/exercises/wheel"),
    scenarios: |exercise| {
        Ok([scramble::scenario()].into_iter().chain(game::scenarios(exercise)?).collect())
    },
    snapshots: game::snapshots,
    game: |_, _| Box::new(play::WheelGame::default()),
    game_profile: Profile::Quick,
    style: include_str!("page.css"),
    route: None,
    serve_reference: rust::adapter::serve,
};

/// The reference solution, arranged as it is in a student's crate.
mod rust {
    pub mod adapter;
    mod api;
    #[path = "solution/src/wheel.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

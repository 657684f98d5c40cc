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

use include_dir::include_dir;

use crate::exercise::Module;
use crate::language::Profile;

pub static MODULE: Module = Module {
    name: "pegs",
    folder: include_dir!("$CARGO_MANIFEST_DIR/exercises/pegs"),
    scenarios: |_| Ok(wiring::scenarios().into_iter().chain(checks::scenarios()).collect()),
    snapshots: |_| checks::snapshots(),
    game: |_, _| Box::new(play::PegsGame::default()),
    game_profile: Profile::Quick,
    style: include_str!("page.css"),
    route: None,
    serve_reference: rust::adapter::serve,
};

/// The reference solution, arranged as it is in a student's crate.
mod rust {
    pub mod adapter;
    mod api;
    #[path = "solution/src/pegs.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

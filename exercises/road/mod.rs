//! Road Rage: an exam paper about a game. Its written questions are in `exercise.toml` alone.

mod character;
mod page;
mod play;
mod prizes;
mod spaces;
mod storing;
mod updates;

use include_dir::include_dir;

use crate::exercise::Module;
use crate::language::Profile;

pub static MODULE: Module = Module {
    name: "road",
    folder: include_dir!("$CARGO_MANIFEST_DIR/exercises/road"),
    scenarios: |_| {
        Ok([
            prizes::scenarios(),
            storing::scenarios(),
            character::scenarios(),
            updates::scenarios(),
        ]
        .into_iter()
        .flatten()
        .collect())
    },
    snapshots: |_| updates::snapshots(),
    game: |_, choices| Box::new(play::RoadGame::new(choices)),
    game_profile: Profile::Quick,
    style: include_str!("page.css"),
    route: None,
    serve_reference: rust::adapter::serve,
};

/// The reference solution, arranged as it is in a student's crate.
mod rust {
    pub mod adapter;
    mod api;
    #[path = "solution/src/road.rs"]
    mod solution;

    use crate::language::rust::driver as grader_driver;
}

//! The exercises that are linked into the grader.

mod pegs;
mod race;
mod road;
mod wheel;

use crate::marking::module::Module;
use crate::model::exercise::Bundled;

/// Each exercise's files and its code, in the order in which they are listed.
pub static ALL: [(Bundled, &dyn Module); 4] = [
    (wheel::FILES, &wheel::WheelModule),
    (road::FILES, &road::RoadModule),
    (pegs::FILES, &pegs::PegsModule),
    (race::FILES, &race::RaceModule),
];

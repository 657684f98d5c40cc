//! What a student does with an exercise, whether in the REPL or in a browser.

mod answers;
mod assignment;
mod diagnosis;
mod player;
mod snippet;

pub use answers::Saved;
pub use assignment::Assignment;
pub use player::{Player, Reloaded};

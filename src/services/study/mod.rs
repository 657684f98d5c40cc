//! What a student does with an exercise, whether in the REPL or in a browser.

mod answers;
mod homework;
mod player;
mod snippet;

pub use answers::Saved;
pub use homework::Homework;
pub use player::{Player, Reloaded};

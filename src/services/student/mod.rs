//! What a student does with an exercise, whether in the REPL or in a browser.

mod answers;
mod assignment;
mod diagnosis;
mod player;
mod snippet;
mod source_files;

pub use answers::{Current, Saved};
pub use assignment::Assignment;
pub use player::{Player, Reloaded};
pub use source_files::SourceFile;

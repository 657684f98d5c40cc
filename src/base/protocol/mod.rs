//! What can come of calling a program, as plain data.

mod halt;
mod transcript;

pub use halt::{Halt, Stall};
pub use transcript::{Exchange, Outcome, Transcript};

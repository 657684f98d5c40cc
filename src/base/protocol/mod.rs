//! What can come of calling a program, as plain data.

mod halt;
mod probe;
mod transcript;

pub use halt::{Halt, Stall};
pub use probe::{EVENT_MARK, Event, EventKind, OUT_OF_TIME, Probe, Record};
pub use transcript::{Exchange, Outcome, Transcript};

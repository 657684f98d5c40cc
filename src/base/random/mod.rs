//! Seeded randomness for generating cases, and shrinking a case that fails.

mod choices;
mod shrink;

pub use choices::Choices;
pub use shrink::{Attempt, shrink};

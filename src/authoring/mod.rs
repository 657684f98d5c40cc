//! Making exercises from exercises: a first one, a copy to adapt, and a handout.

pub mod handout;
pub mod scaffold;

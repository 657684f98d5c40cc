//! Making exercises from exercises: a first one, a copy to adapt, and a handout.

pub mod bundle;
pub mod handout;
pub mod import;
pub mod own_source;
pub mod scaffold;

//! `trace` and `why`: running a student's failing case again, watched or with small changes.
//!
//! Both use only public checks and copies of the code, so neither can leak a hidden input or change
//! a mark. The same holds for recognising a mistake by a sample.

mod cases;
mod confirm;
pub mod mistakes;
mod search;
mod subject;
mod suspicion;
mod trace;
mod trial;
mod version;
mod why;

pub use subject::Subject;
pub use why::Patience;

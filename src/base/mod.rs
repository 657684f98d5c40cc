//! Building blocks that know nothing of exercises or marks.
//!
//! Each module imports only those above it.

pub mod error;

pub mod text;

pub mod files;

pub mod random;

pub mod terms;

pub mod notation;

pub mod protocol;

pub mod sandbox;

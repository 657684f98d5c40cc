//! From a submission to its report, and playing a game on it.
//!
//! Each module imports only those above it.

pub mod written;

pub mod submission;

pub mod runner;

pub mod play;

pub mod module;

pub mod declared;

pub mod suite;

pub mod diagnosis;

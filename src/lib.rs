//! An autograder and REPL for programming courses.
//!
//! The command line is the interface; `docs/architecture.md` maps the code.

// Shared by everything.
mod error;
mod files;
mod text;

// Stages, which never import a front end.
mod audit;
mod authoring;
mod declared;
mod exercise;
mod language;
mod play;
mod progress;
mod report;
mod reveal;
mod runner;
mod sandbox;
mod study;
mod submission;
mod written;

// Front ends.
mod class;
mod cli;
mod repl;
mod terminal;
mod web;

#[path = "../exercises/mod.rs"]
mod bundled;

#[cfg(test)]
mod properties;

pub use cli::main;

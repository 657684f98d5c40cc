//! An autograder and REPL for programming courses.
//!
//! The command line is the interface; `docs/architecture.md` maps the code.

// Each layer imports only those above it. `tests/cli/layers.rs` holds them to this order.
mod base;

mod model;

mod language;

mod render;

mod marking;

#[path = "../exercises/mod.rs"]
mod exercises;

mod services;

mod front;

#[cfg(test)]
mod properties;

pub use front::cli::main;

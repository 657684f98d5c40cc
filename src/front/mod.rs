//! The ways in: the command line, the REPL and the browser.
//!
//! Each module imports only those above it.

pub mod terminal;

pub mod web;

pub mod repl;

pub mod cli;

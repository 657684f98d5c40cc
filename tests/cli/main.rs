//! The binary, driven as a user drives it.

#![allow(clippy::unwrap_used)]

mod audit;
mod bad_input;
mod cache;
mod feedback;
mod formats;
mod misbehaving;
mod repl;
mod submissions;
mod support;
mod workspace;

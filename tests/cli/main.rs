//! The binary, driven as a user drives it.

#![allow(clippy::unwrap_used)]

mod audit;
mod bad_input;
mod cache;
mod feedback;
mod formats;
mod live;
mod misbehaving;
mod pack;
mod quiz;
mod repl;
mod submissions;
mod support;
#[cfg(unix)]
mod terminal;
mod watch;
mod workspace;
mod written;

//! An exercise, a report, a trace and the answer to `why`, as plain data.
//!
//! Each module imports only those above it.

pub mod exercise;

pub mod report;

pub mod trace;

pub mod why;

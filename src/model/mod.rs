//! An exercise and a report, as plain data.
//!
//! Each module imports only those above it.

pub mod exercise;

pub mod report;

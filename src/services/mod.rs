//! What students and instructors do: each is a whole task, with no printing in it.
//!
//! Each module imports only those above it.

pub mod catalog;

pub mod workspace;

pub mod progress;

pub mod reveal;

pub mod student;

pub mod authoring;

pub mod audit;

pub mod class;

//! Work is marked as its own toolchain would run it.

mod java;
mod python;
mod rust;

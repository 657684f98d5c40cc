//! The notation in which a manifest, a recording and a student at the REPL all write calls.
//!
//! Every `Err` here is a sentence that names the cause and the fix.

mod generator;
mod interface;
mod script;
mod syntax;
mod types;
mod value;
mod walk;

pub use interface::{Interface, Kind, Signature};
pub use script::{Containers, Outcome, Pattern, Script, Step};
pub use syntax::{Expression, expression};
pub use types::Type;
pub use value::Value;

#[cfg(test)]
mod tests;

//! What an exercise says about each of its languages, and how to recognise work on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Spanned;

/// A `[language.ID]` table.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Binding {
    /// For each method as the checks name it, what this language calls it.
    pub names: BTreeMap<String, Names>,
    /// `Class.method`s that the adapter may watch or stand in for.
    pub intercept: Vec<String>,
    /// Words that tell the program's real `main` from others, if a check runs it.
    pub main_holds: Vec<String>,
    /// Java: whether to make a second build that records comparisons and arithmetic.
    pub watch: bool,
    /// Rust: further crates that students may use.
    pub crates: BTreeMap<Spanned<String>, Crate>,
}

/// A dependency from crates.io, as Cargo.toml has it.
#[derive(Clone, Deserialize, Serialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a version, or a table with `version` and `features`"
)]
pub enum Crate {
    Version(String),
    Detailed { version: String, features: Vec<String> },
}

/// One name, or several of which the first that the student has written counts.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

/// Another assignment that is easily taken for this one.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookalike {
    /// Its code uses this name,
    pub uses: String,
    /// and not this one.
    pub lacks: String,
    /// What it is, in words that follow "It is work on".
    pub is: String,
}

impl Names {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

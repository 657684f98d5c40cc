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
    /// Rust: the name under which tests import the student's crate, and the edition of both.
    pub crate_name: Option<Spanned<String>>,
    pub edition: Option<Spanned<String>>,
    /// Python: what pip is to install.
    pub packages: Vec<Spanned<String>>,
    /// Java: jars in the exercise, by their paths, and in Maven, as `group:artifact:version`.
    pub jars: Vec<Spanned<String>>,
    /// Where the tests lie in a student's project, if not in the language's usual place.
    pub tests_folder: Option<Spanned<String>>,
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

impl Binding {
    /// Whether it names a library that is not in the exercise's own folder.
    pub fn fetches_libraries(&self) -> bool {
        let mut jars = self.jars.iter();
        !self.crates.is_empty()
            || !self.packages.is_empty()
            || jars.any(|own| !own.get_ref().ends_with(".jar"))
    }
}

impl Names {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

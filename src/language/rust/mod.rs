//! Rust: one direct run of `rustc`, against libraries that are built once.
//!
//! A student's Cargo.toml and build.rs are never read.

mod build;
mod compile;
pub mod driver;
mod layout;
mod locate;
pub mod outline;
mod repair;
mod stub;
mod syntax;
mod toolchain;

use super::tree::Tree;
use super::{Installed, Language, Outline, Profile, Program};
use crate::error::Result;
use crate::exercise::Exercise;
use crate::files::Files;
use crate::submission::Sources;

pub struct Rust;

impl Language for Rust {
    fn id(&self) -> &'static str {
        "rust"
    }

    fn name(&self) -> &'static str {
        "Rust"
    }

    fn ending(&self) -> &'static str {
        ".rs"
    }

    fn depth(&self, text: &str) -> usize {
        Tree::parse(text, tree_sitter_rust::LANGUAGE).depth()
    }

    fn installed(&self) -> Result<Installed> {
        locate::rustc()
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = exercise.files.under("rust/stub");
        files.insert("src/api.rs", exercise.file("rust/api.rs")?);
        files.insert("src/main.rs", exercise.file("rust/main.rs")?);
        files.insert("Cargo.toml", cargo_manifest(exercise));
        files.insert(".gitignore", "/target\n");
        Ok(files)
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, profile: Profile) -> Result<Program> {
        build::build(exercise, &sources.files, profile)
    }

    fn outline(&self, exercise: &Exercise, sources: &Sources) -> Result<Outline> {
        let layout = layout::Layout::new(exercise, &sources.files)?;
        let own = sources.files.iter().filter(|(path, _)| layout.is_students_module(path));
        let functions =
            own.flat_map(|(path, text)| outline::functions(path, &layout::module_name(path), text));
        Ok(Outline { functions: functions.collect(), ..Outline::default() })
    }
}

fn cargo_manifest(exercise: &Exercise) -> String {
    let crates = toolchain::CRATES.map(|(name, version)| format!("{name} = \"{version}\"\n"));
    format!(
        "[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         # Your work is marked with these crates and no others.\n[dependencies]\n{}\n\
         # This project stands alone, even inside another one's folder.\n[workspace]\n",
        exercise.name(),
        crates.concat()
    )
}

/// The driver's hook. A linked reference draws only on the generator that it is handed.
fn reseed(_seed: u64) {}

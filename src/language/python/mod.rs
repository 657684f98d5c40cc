//! Python: the student's files are run by a driver, one top-level statement at a time.
//!
//! No installed package and no `sitecustomize.py` is loaded, so marks are the same on every machine.

mod build;
mod interpreter;
mod outline;
mod rehearsal;

use super::tree::Tree;
use super::{Installed, Language, Outline, Profile, Program};
use crate::error::Result;
use crate::exercise::Exercise;
use crate::files::Files;
use crate::submission::Sources;

const ID: &str = "python";

pub struct Python;

impl Language for Python {
    fn id(&self) -> &'static str {
        ID
    }

    fn name(&self) -> &'static str {
        "Python"
    }

    fn ending(&self) -> &'static str {
        ".py"
    }

    fn depth(&self, text: &str) -> usize {
        Tree::parse(text, tree_sitter_python::LANGUAGE).depth()
    }

    fn installed(&self) -> Result<Installed> {
        interpreter::locate()
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = exercise.files.under("python/stub");
        files.insert(".gitignore", "__pycache__/\n");
        Ok(files)
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, _: Profile) -> Result<Program> {
        build::build(exercise, &sources.files)
    }

    fn outline(&self, exercise: &Exercise, sources: &Sources) -> Result<Outline> {
        Ok(outline::of(&build::Selection::new(exercise, &sources.files).own))
    }
}

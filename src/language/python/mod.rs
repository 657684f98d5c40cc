//! Python: a driver imports the student's files, and repairs only those that Python cannot import.
//!
//! No installed package and no `sitecustomize.py` is loaded, so marks are the same on every machine.

mod build;
mod dry_run;
mod interpreter;
mod outline;
mod selection;

use super::{Blocks, Descriptor, Executable, Function, Installed, Job, Language, Outline, Program};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::notation::{Kind, Signature};
use crate::language::Sources;
use crate::model::exercise::Exercise;

const ID: &str = "python";

static DESCRIPTOR: Descriptor = Descriptor {
    id: ID,
    name: "Python",
    ending: ".py",
    comment: "#",
    openings: &["def "],
    blocks: Blocks::Indentation,
    has_file_per_class: false,
    has_access_rules: false,
    release_numbers: 2,
    frame_prefix: |path| format!("\"{path}\", line "),
    jplag_id: "python3",
};

pub struct Python;

impl Language for Python {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn installed(&self) -> Result<Installed> {
        interpreter::locate()
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = exercise.files.under("python/stub");
        files.insert(".gitignore", "__pycache__/\n");
        Ok(files)
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program> {
        build::build(exercise, sources, job.cache)
    }

    fn runtime(&self, exercise: &Exercise) -> Result<Option<Executable>> {
        Ok(Some(interpreter::Interpreter::for_exercise(exercise)?.runtime()))
    }

    fn outline(&self, exercise: &Exercise, sources: &Sources) -> Result<Outline> {
        Ok(outline::of(&selection::Selection::new(exercise, &sources.files)?.own))
    }

    fn survey(&self, files: &Files) -> Outline {
        outline::of(files)
    }

    fn spelling(&self, signature: &Signature, found: Option<&Function>) -> Option<String> {
        let name = found.map_or(&signature.name, |found| &found.name);
        match (signature.kind, &signature.owner) {
            (Kind::Program, _) => None,
            (Kind::Constructor, _) => Some(format!("{}.__init__", signature.name)),
            (_, Some(owner)) => Some(format!("{owner}.{name}")),
            (_, None) => Some(name.clone()),
        }
    }
}

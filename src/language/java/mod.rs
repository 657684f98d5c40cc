//! Java: one warm compiler for all builds, and JVMs of its own for each submission.
//!
//! A student's build files are never read, and annotation processors never run.

mod build;
mod compiler;
mod edits;
mod graft;
mod hooks;
mod jdk;
mod needs;
mod outline;
mod packages;
mod project;
mod randomness;
mod repair;
mod spares;
mod syntax;
mod unit;

use super::{
    Blocks, Descriptor, Executable, Function, Installed, Job, Language, Outline, Profile, Program,
};
use crate::base::error::Result;
use crate::base::files::{self, Files};
use crate::base::notation::{Kind, Signature};
use crate::language::Sources;
use crate::model::exercise::Exercise;

const ID: &str = "java";
/// The package of the grader's own classes.
const DRIVER: &str = "grader_driver";

static DESCRIPTOR: Descriptor = Descriptor {
    id: ID,
    name: "Java",
    ending: ".java",
    comment: "//",
    openings: &[
        "public class ",
        "public static ",
        "public ArrayList<",
        "import java.",
        "private static ",
    ],
    blocks: Blocks::Braces,
    has_file_per_class: true,
    has_access_rules: true,
    release_numbers: 1,
    frame_prefix: |path| format!("({}:", files::name_of(path)),
    jplag_id: "java",
};

pub struct Java;

impl Language for Java {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn installed(&self) -> Result<Installed> {
        jdk::locate()
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = exercise.files.under("java/stub");
        files.insert(".gitignore", "*.class\n");
        Ok(files)
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program> {
        build::build(exercise, &sources.files, job)
    }

    fn runtime(&self, exercise: &Exercise) -> Result<Option<Executable>> {
        build::runtime(exercise, Profile::Quick).map(Some)
    }

    fn outline(&self, exercise: &Exercise, sources: &Sources) -> Result<Outline> {
        let project = project::Project::new(exercise, &sources.files)?;
        Ok(Outline { supplied: project.complete_classes(), ..outline::of(project.own_units()) })
    }

    fn survey(&self, files: &Files) -> Outline {
        let units =
            files.iter().map(|(path, text)| unit::Unit::new(path, text, unit::Origin::Supplied));
        outline::of(units.collect::<Vec<_>>().iter())
    }

    fn spelling(&self, signature: &Signature, found: Option<&Function>) -> Option<String> {
        let owner = found.and_then(|found| found.owner.as_ref()).or(signature.owner.as_ref());
        let name = found
            .filter(|_| signature.kind != Kind::Program)
            .map_or(&signature.name, |found| &found.name);
        Some(format!("{}.{name}", owner.map_or("Main", String::as_str)))
    }
}

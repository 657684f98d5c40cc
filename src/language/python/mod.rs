//! Python: a driver imports the student's files, and repairs only those that Python cannot import.
//!
//! No installed package and no `sitecustomize.py` is loaded, so marks are the same on every machine.

mod build;
mod chosen_files;
mod dry_run;
mod interpreter;
mod outline;

use include_dir::include_dir;

use super::{
    Blocks, Descriptor, Executable, Function, Grammar, Installed, Job, Language, Outline, Program,
    Selection,
};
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
    placeholders: &["NotImplementedError", "TODO"],
    tools_files: &["sitecustomize.py", "usercustomize.py", "setup.py", "conftest.py"],
    supplied_files: &[],
    build_output: "__pycache__/",
    template: include_dir!("$CARGO_MANIFEST_DIR/src/language/python/template"),
    installer: include_str!("install.sh"),
    grammar: Grammar {
        load: || tree_sitter_python::LANGUAGE.into(),
        functions: &["function_definition"],
        for_loops: &["for_statement"],
        while_loops: &["while_statement"],
        operations: &[
            "augmented_assignment",
            "binary_operator",
            "boolean_operator",
            "comparison_operator",
        ],
        unary_operations: &["not_operator", "unary_operator"],
        numbers: &["integer", "float"],
        string_content: "string_content",
        complaints: &["raise ", "assert"],
        statements: &[
            "break_statement",
            "continue_statement",
            "expression_statement",
            "if_statement",
            "raise_statement",
            "return_statement",
        ],
        empty_statement: |_| "pass",
        is_scaffolding: |tree, node| match node.kind() {
            "comparison_operator" => tree.text_of(node).contains("__name__"),
            kind => kind == "decorator",
        },
    },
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

    fn installed(&self) -> Result<Installed> {
        interpreter::locate()
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program> {
        build::build(exercise, sources, job.cache)
    }

    fn runtime(&self, exercise: &Exercise) -> Result<Option<Executable>> {
        Ok(Some(interpreter::Interpreter::for_exercise(exercise)?.runtime()))
    }

    fn select(&self, exercise: &Exercise, files: &Files) -> Result<Selection> {
        Ok(Selection {
            own: chosen_files::ChosenFiles::new(exercise, files)?.own,
            ..Selection::default()
        })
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

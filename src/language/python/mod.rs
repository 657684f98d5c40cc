//! Python: a driver imports the student's files, and repairs only those that Python cannot import.
//!
//! Only the packages that the manifest names are loaded, and no `sitecustomize.py`, so marks do not
//! depend on what a machine has installed.

mod build;
mod chosen_files;
mod dry_run;
mod interpreter;
mod outline;
mod packages;
mod suite;

use include_dir::include_dir;

use super::{
    Answer, Blocks, Descriptor, Executable, Function, Grammar, Installed, Job, Language, Outline,
    Program, Selection,
};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::notation::{Kind, Signature};
use crate::base::terms::Terms;
use crate::language::{Sources, Testing};
use crate::model::exercise::Exercise;

const ID: &str = "python";

static DESCRIPTOR: Descriptor = Descriptor {
    id: ID,
    name: "Python",
    ending: ".py",
    comment: "#",
    openings: &["def "],
    placeholders: &["NotImplementedError", "TODO"],
    keywords: "False None True and as assert async await break case class continue def del elif else except \
        finally for from global if import in is lambda match nonlocal not or pass raise return self try \
        while with yield",
    tools_files: &["sitecustomize.py", "usercustomize.py", "setup.py", "conftest.py"],
    supplied_files: &[],
    own_keys: &["packages"],
    build_output: "__pycache__/",
    template: include_dir!("$CARGO_MANIFEST_DIR/src/language/python/template"),
    installer: include_str!("install.sh"),
    grammar: Some(&GRAMMAR),
    advice: include_str!("advice.toml"),
    fixes: include_str!("fixes.toml"),
    blocks: Blocks::Indentation,
    has_file_per_class: false,
    has_top_level_variables: true,
    has_access_rules: false,
    terms: Terms {
        none: "None",
        yes: "True",
        no: "False",
        threw: "raised",
        placeholder: Some("`raise NotImplementedError`"),
    },
    leaves_a_process: true,
    release_numbers: 2,
    frame_prefix: |path| format!("\"{path}\", line "),
    jplag_id: "python3",
};

static GRAMMAR: Grammar = Grammar {
    load: || tree_sitter_python::LANGUAGE.into(),
    functions: &["function_definition"],
    closures: &["lambda"],
    blocks: &["block", "module"],
    declarations: &[],
    bindings: &[
        ("parameters", ""),
        ("lambda_parameters", ""),
        ("default_parameter", "name"),
        ("typed_parameter", ""),
        ("typed_default_parameter", "name"),
        ("assignment", "left"),
        ("augmented_assignment", "left"),
        ("for_statement", "left"),
        ("for_in_clause", "left"),
        ("as_pattern_target", ""),
        ("named_expression", "name"),
    ],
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
        build::build(exercise, sources, None, job.cache)
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = super::stub_with_gitignore(self, exercise);
        let requirements = Some(packages::requirements(exercise)).filter(|own| !own.is_empty());
        files.extend(requirements.map(|own| ("requirements.txt", own)));
        Ok(files)
    }

    fn validate(&self, exercise: &Exercise) -> Result<()> {
        packages::validate(exercise)
    }

    fn testing(&self) -> Option<&dyn Testing> {
        Some(self)
    }

    fn libraries(&self, exercise: &Exercise) -> Result<Vec<String>> {
        packages::install(exercise, &self.installed()?.path).map(|_| packages::named(exercise))
    }

    fn runtime(&self, exercise: &Exercise) -> Result<Option<Executable>> {
        Ok(Some(interpreter::Interpreter::for_exercise(exercise)?.runtime()))
    }

    fn select(&self, exercise: &Exercise, files: &Files) -> Result<Selection> {
        Ok(Selection {
            own: chosen_files::ChosenFiles::new(exercise, files, &exercise.tests(ID))?.own,
            ..Selection::default()
        })
    }

    fn survey(&self, files: &Files) -> Outline {
        outline::of(files)
    }

    /// A method without `self` is pseudocode that borrows Python's `def`.
    fn resembles(&self, answer: &Answer) -> bool {
        let has_self = answer.text.replace(' ', "").contains("(self");
        DESCRIPTOR.has_opening(answer.text) && (has_self || answer.class().is_none())
    }

    /// Python needs nothing around a function, and an adapter may accept a bare method.
    fn around(&self, _: &Exercise, answer: &Answer) -> Files {
        Files::from_iter([("answer.py", answer.text)])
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

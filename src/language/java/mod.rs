//! Java: one warm compiler for all builds, and JVMs of its own for each submission.
//!
//! A student's build files are never read, and annotation processors never run.

mod build;
mod compiler;
mod edits;
mod graft;
mod hooks;
mod import;
mod jars;
mod jdk;
mod modifiers;
mod needs;
mod outline;
mod packages;
mod pitfalls;
mod probes;
mod project;
mod randomness;
mod repair;
mod spares;
mod suite;
mod syntax;
mod unit;

use include_dir::include_dir;

use super::{
    Blocks, Descriptor, Executable, Function, Grammar, Installed, Job, Language, Outline, Profile,
    Program, Selection,
};
use crate::base::error::Result;
use crate::base::files::{self, Files};
use crate::base::notation::{Kind, Signature};
use crate::base::terms::Terms;
use crate::language::probes::Probes;
use crate::language::{Sources, Testing};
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
    placeholders: &["TODO"],
    keywords: "abstract boolean break byte case catch char class continue default do double else enum \
        extends false final finally float for if implements import instanceof int interface long new null \
        package private protected public record return short static super switch this throw throws true \
        try var void while",
    tools_files: &["module-info.java", "package-info.java"],
    supplied_files: &[],
    own_keys: &["jars"],
    build_output: "*.class",
    template: include_dir!("$CARGO_MANIFEST_DIR/src/language/java/template"),
    installer: include_str!("install.sh"),
    grammar: Some(&GRAMMAR),
    advice: include_str!("advice.toml"),
    fixes: include_str!("fixes.toml"),
    blocks: Blocks::Braces,
    has_file_per_class: true,
    has_top_level_variables: false,
    has_access_rules: true,
    terms: Terms::USUAL,
    leaves_a_process: false,
    release_numbers: 1,
    frame_prefix: |path| format!("({}:", files::name_of(path)),
    jplag_id: "java",
};

static GRAMMAR: Grammar = Grammar {
    load: || tree_sitter_java::LANGUAGE.into(),
    functions: &syntax::METHODS,
    closures: &["lambda_expression"],
    blocks: &["block", "constructor_body", "switch_block_statement_group"],
    declarations: &["local_variable_declaration"],
    bindings: &[
        ("formal_parameter", "name"),
        ("catch_formal_parameter", "name"),
        ("variable_declarator", "name"),
        ("enhanced_for_statement", "name"),
        ("resource", "name"),
        ("lambda_expression", "parameters"),
        ("inferred_parameters", ""),
    ],
    for_loops: &["for_statement", "enhanced_for_statement"],
    while_loops: &["while_statement", "do_statement"],
    operations: &["assignment_expression", "binary_expression", "update_expression"],
    unary_operations: &["unary_expression"],
    numbers: &["decimal_integer_literal", "decimal_floating_point_literal"],
    string_content: "string_fragment",
    complaints: &["throw ", "assert"],
    statements: &[
        "break_statement",
        "continue_statement",
        "expression_statement",
        "if_statement",
        "return_statement",
        "throw_statement",
    ],
    empty_statement: |parent| match parent.kind() {
        "block" | "constructor_body" => "",
        _ => ";",
    },
    is_scaffolding: |_, node| node.kind() == "annotation",
};

pub struct Java;

impl Language for Java {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn installed(&self) -> Result<Installed> {
        jdk::locate()
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program> {
        build::build(exercise, &sources.files, None, job)
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let (mut files, names) =
            (super::stub_with_gitignore(self, exercise), jars::named(exercise));
        files.extend(exercise.files.under("java/lib").inside("lib/"));
        let in_maven: Vec<_> = names.iter().filter_map(|name| jars::coordinates(name)).collect();
        if !in_maven.is_empty() && files.get("pom.xml").is_none() {
            files.insert("pom.xml", jars::pom(&in_maven));
        }
        Ok(files)
    }

    fn validate(&self, exercise: &Exercise) -> Result<()> {
        jars::validate(exercise)
    }

    fn testing(&self) -> Option<&dyn Testing> {
        Some(self)
    }

    fn probes(&self) -> Option<&dyn Probes> {
        Some(self)
    }

    fn libraries(&self, exercise: &Exercise) -> Result<Vec<String>> {
        jars::install(exercise).map(|_| jars::named(exercise))
    }

    fn runtime(&self, exercise: &Exercise) -> Result<Option<Executable>> {
        build::runtime(exercise, Profile::Quick, jars::install(exercise)?.as_deref()).map(Some)
    }

    fn select(&self, exercise: &Exercise, files: &Files) -> Result<Selection> {
        let project = project::Project::new(exercise, files, None)?;
        Ok(Selection { own: project.own_files(), supplied_types: project.complete_classes() })
    }

    fn survey(&self, files: &Files) -> Outline {
        let units =
            files.iter().map(|(path, text)| unit::Unit::new(path, text, unit::Origin::Supplied));
        outline::of(units.collect::<Vec<_>>().iter())
    }

    fn pitfalls(&self, files: &Files) -> Vec<String> {
        files
            .iter()
            .flat_map(|(path, text)| pitfalls::strings_compared_by_identity(path, text))
            .collect()
    }

    fn spelling(&self, signature: &Signature, found: Option<&Function>) -> Option<String> {
        let owner = found.and_then(|found| found.owner.as_ref()).or(signature.owner.as_ref());
        let name = found
            .filter(|_| signature.kind != Kind::Program)
            .map_or(&signature.name, |found| &found.name);
        Some(format!("{}.{name}", owner.map_or("Main", String::as_str)))
    }
}

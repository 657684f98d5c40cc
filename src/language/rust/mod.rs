//! Rust: one direct run of `rustc`, against libraries that are built once.
//!
//! A student's Cargo.toml is read but never given to Cargo, and their build.rs never runs.

mod adapter;
mod build;
mod cargo;
mod compile;
pub mod driver;
mod layout;
mod libtest;
mod locate;
mod modules;
mod outline;
mod probes;
mod repair;
mod stub;
mod suite;
mod syntax;
mod toolchain;

use include_dir::include_dir;

use super::{
    Blocks, Descriptor, Function, Grammar, Installed, Job, Language, Outline, Program, Selection,
};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::notation::Signature;
use crate::base::terms::Terms;
use crate::language::probes::Probes;
use crate::language::{Sources, Testing};
use crate::model::exercise::Exercise;

const ID: &str = "rust";

static DESCRIPTOR: Descriptor = Descriptor {
    id: ID,
    name: "Rust",
    ending: ".rs",
    comment: "//",
    openings: &["impl ", "use super::", "use crate::", "pub fn ", "fn "],
    placeholders: &["todo!", "TODO"],
    keywords: "Self as async await break const continue crate dyn else enum false fn for if impl in let \
        loop match mod move mut pub ref return self static struct super trait true type unsafe use where \
        while",
    tools_files: &["build.rs"],
    supplied_files: &["api.rs", "main.rs"],
    own_keys: &["crates", "crate-name", "edition"],
    build_output: "/target",
    template: include_dir!("$CARGO_MANIFEST_DIR/src/language/rust/template"),
    installer: include_str!("install.sh"),
    grammar: Some(&GRAMMAR),
    advice: include_str!("advice.toml"),
    fixes: include_str!("fixes.toml"),
    blocks: Blocks::Braces,
    has_file_per_class: false,
    has_top_level_variables: false,
    has_access_rules: false,
    terms: Terms { none: "None", placeholder: Some("todo!"), ..Terms::USUAL },
    leaves_a_process: false,
    release_numbers: 2,
    frame_prefix: |path| format!(" ./{path}:"),
    jplag_id: "rust",
};

static GRAMMAR: Grammar = Grammar {
    load: || tree_sitter_rust::LANGUAGE.into(),
    functions: &["function_item"],
    closures: &["closure_expression"],
    blocks: &["block"],
    declarations: &["let_declaration"],
    bindings: &[
        ("parameter", "pattern"),
        ("self_parameter", ""),
        ("closure_parameters", ""),
        ("let_declaration", "pattern"),
        ("let_condition", "pattern"),
        ("for_expression", "pattern"),
        ("match_arm", "pattern"),
    ],
    for_loops: &["for_expression"],
    while_loops: &["while_expression", "loop_expression"],
    operations: &["binary_expression", "compound_assignment_expr", "range_expression"],
    unary_operations: &["unary_expression"],
    numbers: &["integer_literal", "float_literal"],
    string_content: "string_content",
    complaints: &["panic!", "assert", "unreachable!", "expect(", "Err(", "ok_or("],
    statements: &["expression_statement"],
    empty_statement: |parent| if parent.kind() == "block" { "" } else { ";" },
    is_scaffolding: |tree, node| match node.kind() {
        "mod_item" => tree.field(node, "name") == "tests",
        kind => kind.contains("attribute_item"),
    },
};

pub struct Rust;

impl Language for Rust {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn installed(&self) -> Result<Installed> {
        locate::rustc()
    }

    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = super::stub_with_gitignore(self, exercise);
        let manifest = cargo_manifest(exercise, &files)?;
        for name in DESCRIPTOR.supplied_files {
            match exercise.file(&format!("rust/{name}")) {
                Err(_) if !exercise.has_module() => {}
                supplied => files.insert(format!("src/{name}"), supplied?),
            }
        }
        files.insert("Cargo.toml", manifest);
        Ok(files)
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program> {
        build::build(exercise, &with_included(sources), job)
    }

    fn validate(&self, exercise: &Exercise) -> Result<()> {
        toolchain::validate(exercise)
    }

    fn testing(&self) -> Option<&dyn Testing> {
        Some(self)
    }

    fn probes(&self) -> Option<&dyn Probes> {
        Some(self)
    }

    fn libraries(&self, exercise: &Exercise) -> Result<Vec<String>> {
        let named: Vec<_> = exercise
            .manifest
            .binding(ID)
            .crates
            .into_keys()
            .map(toml::Spanned::into_inner)
            .collect();
        if !named.is_empty() {
            toolchain::Toolchain::get(&toolchain::crates(exercise))?;
        }
        Ok(named)
    }

    fn select(&self, exercise: &Exercise, files: &Files) -> Result<Selection> {
        let layout = layout::Layout::new(exercise, files)?;
        let own = files.iter().filter(|(path, _)| layout.is_students_module(path)).collect();
        Ok(Selection { own, ..Selection::default() })
    }

    fn survey(&self, files: &Files) -> Outline {
        let functions = files
            .iter()
            .flat_map(|(path, text)| outline::functions(path, &modules::module_name(path), text));
        let values = files.iter().flat_map(|(path, text)| outline::values(path, text));
        Outline { functions: functions.collect(), values: values.collect(), ..Outline::default() }
    }

    fn resembles(&self, answer: &super::Answer) -> bool {
        DESCRIPTOR.has_opening(answer.text) || answer.text.contains("::new(")
    }

    fn spelling(&self, _: &Signature, _: Option<&Function>) -> Option<String> {
        None
    }
}

/// The files, with any data that `include_str!` may ask for.
fn with_included(sources: &Sources) -> Files {
    let data = sources.data.keys().filter(|path| sources.files.get(path).is_none());
    let texts =
        data.filter_map(|path| Some((&**path, str::from_utf8(sources.saved_bytes(path)?).ok()?)));
    sources.files.iter().chain(texts).collect()
}

/// The name of the student's package.
fn crate_name(exercise: &Exercise) -> String {
    exercise
        .manifest
        .binding(ID)
        .crate_name
        .map_or(exercise.name().into(), toml::Spanned::into_inner)
}

fn cargo_manifest(exercise: &Exercise, stub: &Files) -> Result<String> {
    let (name, edition) = (crate_name(exercise), exercise.manifest.binding(ID).edition);
    let edition = edition.as_ref().map_or(layout::NEWEST_EDITION, |own| own.get_ref());
    let root =
        (!exercise.has_module()).then(|| modules::declared_root(exercise, stub)).transpose()?;
    let target = match root.flatten() {
        None | Some("src/lib.rs" | "src/main.rs") => String::new(),
        Some(root) if exercise.interface.program().is_some() => {
            format!("[[bin]]\nname = \"{name}\"\npath = {root:?}\n\n")
        }
        Some(root) => format!("[lib]\npath = {root:?}\n\n"),
    };
    Ok(format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n\n{target}\
         # Your work is marked with these crates and no others.\n[dependencies]\n{}\n\
         # This project stands alone, even inside another one's folder.\n[workspace]\n",
        toolchain::dependencies(&toolchain::crates(exercise))
    ))
}

/// The driver's hook. A linked reference draws only on the generator that it is handed.
fn reseed(_seed: u64) {}

/// The driver's hook. A linked reference is never watched.
fn begin_probe(_probe: &serde_json::Value) {}

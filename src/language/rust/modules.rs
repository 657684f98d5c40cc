//! Which of a submission's files are modules, and which is the crate's root.

use std::cmp::Reverse;

use super::DESCRIPTOR;
use super::syntax::Syntax;
use crate::base::error::{Error, Result};
use crate::base::files::{Files, folder_of, name_of};
use crate::language::select;
use crate::model::exercise::Exercise;

/// The crate's root is the file that says `mod api`.
pub fn own_root(files: &Files) -> Result<Option<&str>> {
    let is_root = |(path, text): &(&str, &str)| {
        is_module(path) && text.contains("mod") && declared_modules(text).contains(&"api")
    };
    let mut roots: Vec<&str> = files.iter().filter(is_root).map(|(path, _)| path).collect();
    let rank = |path: &str| ["main.rs", "lib.rs"].iter().position(|name| *name == name_of(path));
    roots.sort_by_key(|path| Reverse(rank(path)));
    let Some((root, others)) = roots.split_first() else {
        return Ok(None);
    };
    let is_rival = |other: &&&str| folder_of(other) != folder_of(root) || rank(root).is_none();
    match others.iter().find(is_rival) {
        Some(rival) => Err(Error::rivals(root, rival)),
        None => Ok(Some(root)),
    }
}

/// Rust files, apart from those that Cargo would build as crates of their own.
pub fn is_module(path: &str) -> bool {
    let is_separate = |folder: &str| ["tests", "examples", "benches", "bin"].contains(&folder);
    let is_source = path.contains("src/") && !path.contains("src/bin/");
    select::is_candidate(&DESCRIPTOR, path)
        && (is_source || !folder_of(path).split('/').any(is_separate))
}

/// `wheel` for `wheel.rs`, `wheel/mod.rs`, `wheel-1.rs` and `Wheel (2).rs`.
pub fn module_name(path: &str) -> String {
    let path = path.strip_suffix("/mod.rs").unwrap_or(path);
    let start = name_of(path).split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
    let name = start.unwrap_or_default().to_lowercase();
    let is_reserved = ["self", "super", "crate", "std", "core", "rand"].contains(&&*name);
    match name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_reserved {
        true => name,
        false => format!("work_{name}"),
    }
}

pub fn mentions_from_root(text: &str, module: &str) -> bool {
    let mut statements = text.split(';').filter(|s| s.contains("crate::") || s.contains("super::"));
    statements.any(|s| s.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w == module))
}

pub fn declared_modules(text: &str) -> Vec<&str> {
    Syntax::parse(text).modules().iter().map(|module| module.name).collect()
}

/// `path`, relative to `folder`.
pub fn relative(path: &str, folder: &str) -> String {
    match path.strip_prefix(folder) {
        Some(inside) => inside.to_owned(),
        None => format!("../{}", relative(path, folder_of(folder.trim_end_matches('/')))),
    }
}

/// The crate root for an exercise with no module, whose stub is a whole crate. It is the file that
/// no other declares and that has work in it.
pub fn declared_root<'a>(exercise: &Exercise, files: &'a Files) -> Result<Option<&'a str>> {
    let stub = exercise.stub("rust");
    let is_untouched = |text: &str| text.contains("todo!") && select::is_starter(text, &stub);
    let modules = || files.iter().filter(|(path, _)| is_module(path));
    let declared: Vec<&str> = modules().flat_map(|(_, text)| declared_modules(text)).collect();
    let usual =
        if exercise.interface.program().is_some() { ["lib", "main"] } else { ["main", "lib"] };
    let is_about_it = |text: &str| {
        let mut functions = exercise.interface.functions.iter();
        functions.any(|function| text.contains(&format!("fn {}", function.name)))
            || !declared_modules(text).is_empty()
    };
    let rank = |(path, text): select::File| {
        let name = module_name(path);
        let is_outermost = !declared.contains(&&*name) && name != "api";
        Reverse((
            is_outermost,
            is_about_it(text),
            !is_untouched(text),
            usual.iter().position(|own| *own == name),
        ))
    };
    select::best(modules(), rank, is_about_it)
}

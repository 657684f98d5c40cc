//! An exercise in Exercism's layout.

use std::path::Path;

use serde::Deserialize;

use super::{Assignment, is_a_build_file, read, take, without_test_roots};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, folder_of, name_of};
use crate::base::text::words;
use crate::language;

const CONFIG: &str = ".meta/config.json";
const BRIEF: [&str; 3] = ["introduction.md", "instructions.md", "instructions.append.md"];
const TEST_FOLDERS: [&str; 2] = ["tests/", "src/test/"];

#[derive(Deserialize)]
struct Config {
    files: Paths,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Paths {
    /// The files that students edit.
    solution: Vec<String>,
    test: Vec<String>,
    #[serde(alias = "exemplar")]
    example: Vec<String>,
    /// The files that they may only read.
    editor: Vec<String>,
}

/// `None` if the folder is not one of Exercism's.
pub fn from_exercism(folder: &Path) -> Result<Option<Assignment>> {
    let config = folder.join(CONFIG);
    let Ok(text) = std::fs::read(&config) else { return Ok(None) };
    let unreadable = |why: &dyn std::fmt::Display| {
        Error::input(format!("{} cannot be used: {why}. Correct it.", config.display()))
    };
    let paths = serde_json::from_str::<Config>(&files::decode(&text))
        .map_err(|why| unreadable(&why))?
        .files;
    let (mut stub, meta) = (read(folder)?, read(&folder.join(".meta"))?);
    let mut assignment = Assignment { includes_skipped: true, ..Assignment::default() };
    let own = &mut assignment.files;

    own.project = take(&mut stub, |path, _| is_a_build_file(path));
    own.project.extend(
        meta.iter()
            .filter(|(path, _)| path.starts_with("Cargo"))
            .map(|(path, text)| (format!("meta/{path}"), text)),
    );
    // Beside the tests there may be helpers and data, which the configuration does not list.
    let is_beside_tests =
        |path: &str| paths.test.iter().any(|test| !test.contains('/') && !path.contains('/'));
    let is_listed = |list: &[String], path: &str| list.iter().any(|own| own == path);
    let tests = take(&mut stub, |path, _| {
        TEST_FOLDERS.iter().any(|start| path.starts_with(start))
            || (is_beside_tests(path)
                && !is_listed(&paths.solution, path)
                && !is_listed(&paths.editor, path))
    });
    own.tests = without_test_roots(
        tests
            .into_iter()
            .map(|(path, text)| {
                (path.trim_start_matches("tests/").trim_start_matches("src/").to_owned(), text)
            })
            .collect(),
    );
    if stub.paths().any(|path| path.starts_with("src/main/java/")) {
        assignment.tests_folder = Some("src/test/java".into());
    }

    let examples =
        examples(&paths, &meta).ok_or_else(|| unreadable(&"its `example` is missing"))?;
    own.supplied = take(&mut stub, |path, text| {
        is_listed(&paths.editor, path)
            && examples.get(path).is_none_or(|own| own.trim() == text.trim())
    });
    own.solution = stub.clone();
    own.solution.extend(examples.iter().filter(|(path, _)| own.supplied.get(path).is_none()));
    own.stub = stub;

    let docs = read(&folder.join(".docs")).unwrap_or_default();
    let brief: Vec<&str> = BRIEF.iter().filter_map(|name| docs.get(name)).map(str::trim).collect();
    let brief = brief.join("\n\n").replace("# Instructions append\n\n", "");
    assignment.brief = (!brief.is_empty()).then(|| brief + "\n");
    let name = folder
        .canonicalize()
        .ok()
        .and_then(|own| Some(own.file_name()?.to_string_lossy().replace('-', " ")));
    assignment.title = name.map(|name| words::capitalised(&name));
    Ok(Some(assignment))
}

/// The example solution, at the paths that a student's would have.
fn examples(paths: &Paths, meta: &Files) -> Option<Files> {
    let is_code = |path: &&String| language::is_code(path);
    let (first, example) =
        (paths.solution.iter().find(is_code)?, paths.example.iter().find(is_code)?);
    let example = example.strip_prefix(".meta/")?;
    // Java's examples have a folder of their own, and the names that a student's files have.
    if example.contains('/') {
        let [from, to] = [example, first].map(|path| {
            path.find("java/").map_or(folder_of(path), |at| &path[..at + "java/".len()])
        });
        return Some(meta.under(from.trim_end_matches('/')).inside(to))
            .filter(|own| !own.is_empty());
    }
    let pairs = paths.example.iter().filter(is_code).zip(paths.solution.iter().filter(is_code));
    pairs.map(|(example, own)| Some((own, meta.get(name_of(example))?))).collect()
}

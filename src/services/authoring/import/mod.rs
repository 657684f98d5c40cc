//! Making an exercise from an assignment that has tests already, with a check for each test.

mod exercism;
mod manifest;
mod paths;
mod trial;

use std::path::Path;

pub use exercism::from_exercism;
pub use paths::from_paths;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, ReadLimits, name_of, notebook};
use crate::language::testing::Imported;
use crate::language::{self, Language};
use crate::model::exercise::MANIFEST;
use manifest::Draft;

/// Files that tell a build tool what a project needs.
const BUILD_FILES: [&str; 5] =
    ["Cargo.toml", "build.gradle", "build.gradle.kts", "pom.xml", "requirements.txt"];
/// What build tools and editors leave at the top of a project.
const LEFTOVERS: [&str; 6] = ["gradle", "settings.gradle", "mvnw", "build/", "out/", "Cargo.lock"];

#[derive(Default)]
pub struct Assignment {
    pub files: Imported,
    pub includes_skipped: bool,
    title: Option<String>,
    brief: Option<String>,
    /// Where the tests lie in a student's project, if not in the language's usual place.
    tests_folder: Option<String>,
}

/// The exercise's files, and a sentence for each thing that its author should know.
pub fn exercise(
    mut assignment: Assignment,
    name: &str,
    language: Option<&'static dyn Language>,
    progress: &dyn Fn(&str),
) -> Result<(Files, Vec<String>)> {
    let language = language.map_or_else(|| language_of(&assignment.files.solution), Ok)?;
    let testing =
        language.testing().ok_or(Error::input(format!("{} has no tests.", language.name())))?;
    let mut binding = testing.import(&mut assignment.files)?;
    binding.extend(assignment.tests_folder.map(|folder| ("tests-folder".into(), folder.into())));

    let Imported { stub, solution, supplied, tests, extra, .. } = assignment.files;
    let folders = [
        ("stub/", stub),
        ("solution/", solution),
        ("supplied/", supplied),
        ("tests/", tests),
        ("", extra),
    ];
    let inside =
        folders.into_iter().map(|(folder, own)| own.inside(&format!("{}/{folder}", language.id())));
    let mut files: Files = inside.flatten().collect();
    files.extend(assignment.brief.map(|brief| ("README.md", brief)));
    ReadLimits::FOR_AN_EXERCISE
        .holds(&files)
        .map_err(|why| Error::input(format!("{why}. Leave it out.")))?;

    let mut draft = Draft::new(name, assignment.title, language, binding);
    let tests = trial::run(&files, &mut draft, assignment.includes_skipped, progress)?;
    files.insert(MANIFEST, draft.written(&tests));
    Ok((files, draft.remarks(&tests)))
}

fn language_of(solution: &Files) -> Result<&'static dyn Language> {
    let code = notebook::with_code(solution.clone());
    let size = |language: &&dyn Language| -> usize {
        code.iter().filter(|(path, _)| language.owns(path)).map(|(_, text)| text.len()).sum()
    };
    language::ALL.into_iter().max_by_key(size).filter(|own| size(own) > 0).ok_or_else(|| {
        let names = crate::base::text::words::list(language::ALL.map(Language::name), "or");
        Error::input(format!(
            "the solution has no {names} code. Name its file or folder after `--solution`."
        ))
    })
}

/// A file or a folder, with its data byte for byte.
fn read(path: &Path) -> Result<Files> {
    let files::Found { mut files, data, .. } =
        files::read(path, ReadLimits::FOR_AN_EXERCISE, language::is_code)?;
    let is_text =
        |path: &str| language::is_code(path) || is_a_build_file(path) || path.ends_with(".md");
    for (path, bytes) in
        data.iter().filter(|(path, _)| !path.ends_with(".class") && !path.ends_with(".pyc"))
    {
        match is_text(path) {
            true => files.insert(path, files::decode(bytes)),
            false => files.insert_bytes(path, bytes),
        }
    }
    files.retain(|path, _| {
        language::is_code(name_of(path)) && !path.contains('/')
            || !LEFTOVERS.iter().any(|start| path.starts_with(start))
    });
    Ok(files)
}

fn is_a_build_file(path: &str) -> bool {
    BUILD_FILES.contains(&name_of(path))
}

/// Moves the files that `is_taken` accepts out of `from`.
fn take(from: &mut Files, is_taken: impl Fn(&str, &str) -> bool) -> Files {
    let mut taken = from.clone();
    taken.retain(&is_taken);
    from.retain(|path, text| !is_taken(path, text));
    taken
}

/// Paths without the folders that Gradle and Maven keep tests in.
fn without_test_roots(tests: Files) -> Files {
    let roots = [
        "src/test/java/",
        "src/test/resources/",
        "test/java/",
        "test/resources/",
        "java/",
        "resources/",
    ];
    let has_roots = tests.paths().any(|path| path.contains("java/"));
    let bare = |path: &str| {
        roots
            .iter()
            .find_map(|root| path.strip_prefix(root))
            .filter(|_| has_roots)
            .unwrap_or(path)
            .to_owned()
    };
    tests.into_iter().map(|(path, text)| (bare(&path), text)).collect()
}

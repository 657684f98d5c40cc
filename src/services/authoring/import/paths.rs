//! An assignment that is given as the paths of its stub, its solution and its tests.

use std::path::{Path, PathBuf};

use super::{
    Assignment, BUILD_FILES, is_a_build_file, language_of, read, take, without_test_roots,
};
use crate::base::error::{Error, Result};
use crate::base::files::{Files, name_of, notebook};
use crate::language::{Language, testing};

pub fn from_paths(
    stub_path: &Path,
    solution_path: &Path,
    test_paths: &[PathBuf],
) -> Result<Assignment> {
    let (mut stub, mut solution) = (read(stub_path)?, read(solution_path)?);
    let language = language_of(&solution)?;
    let (mut assignment, mut tests) = (Assignment::default(), Files::default());
    for path in test_paths {
        tests.extend(read(path)?);
    }
    assignment.files.project = build_files(
        [stub_path, solution_path].into_iter().chain(test_paths.iter().map(|own| &**own)),
    );
    assignment.brief = stub.get("README.md").map(str::to_owned);
    for own in [&mut stub, &mut solution, &mut tests] {
        own.retain(|path, _| !is_a_build_file(path) && path != "README.md");
    }
    if stub_path.is_file() && solution_path.is_file() {
        name_alike(language, [&mut stub, &mut solution], &tests);
    }

    // A project may hold its tests, and a file of code may have them inside it.
    let is_work = |path: &str, text: &str, stub: &Files| {
        language.owns(path)
            && testing::is_work(language, (path, text), &notebook::with_code(stub.clone()))
    };
    let inline = |path: &str, text: &str| language.testing()?.inline_tests(path, text);
    let has_tests = |path: &str, text: &str| {
        language.testing().is_some_and(|own| !own.read(path, text).tests.is_empty())
    };
    let is_in_tests_folder =
        |path: &str| path.split('/').any(|step| ["test", "tests"].contains(&step));
    let mut work = stub.clone();
    work.retain(|path, text| {
        !is_in_tests_folder(path) && (!has_tests(path, text) || holds_code(language, path, text))
    });
    let carriers = take(&mut tests, |path, text| {
        is_work(path, text, &work) || work.iter().any(|own| own.1 == text) && language.owns(path)
    });
    let mut tests = without_test_roots(
        tests
            .into_iter()
            .map(|(path, text)| (path.trim_start_matches("tests/").to_owned(), text))
            .collect(),
    );
    solution.retain(|path, text| {
        !is_in_tests_folder(path)
            && (is_work(path, text, &work)
                || !has_tests(path, text)
                    && !tests.iter().any(|own| own == (path, text) && language.owns(path)))
    });
    work.retain(|path, text| !tests.iter().any(|own| own == (path, text) && language.owns(path)));
    for (path, text) in carriers.iter() {
        let only = work
            .paths()
            .find(|own| language.owns(own))
            .filter(|_| work.paths().filter(|own| language.owns(own)).count() == 1);
        let home = work.paths().find(|own| name_of(own) == name_of(path)).or(only);
        tests.extend(inline(home.unwrap_or(path), text));
    }
    for path in test_paths.iter().filter(|path| path.is_file()) {
        let beside = helpers_beside(path, &tests, language);
        tests.extend(beside.iter().filter(|(path, text)| {
            !is_work(path, text, &work) && work.paths().all(|own| name_of(own) != *path)
        }));
    }
    if !tests.iter().any(|(path, text)| has_tests(path, text) || language.owns(path)) {
        return Err(Error::input(format!(
            "{} holds no {} tests. Name their files or their folder after `--tests`.",
            test_paths[0].display(),
            language.name()
        )));
    }

    let is_in_a_folder = test_paths.iter().any(|path| {
        let folder = if path.is_dir() { Some(&**path) } else { path.parent() };
        folder.and_then(Path::file_name).is_some_and(|name| name == "tests" || name == "test")
    });
    assignment.tests_folder = match work.paths().any(|path| path.starts_with("src/main/java/")) {
        true => Some("src/test/java".into()),
        false => is_in_a_folder
            .then(|| "tests".into())
            .filter(|_| language.testing().is_some_and(|own| own.usual_folder().is_empty())),
    };
    let own = &mut assignment.files;
    let is_data =
        |path: &str| !language.owns(path) && !path.ends_with(".ipynb") && !path.ends_with(".md");
    own.supplied = take(&mut work, |path, _| is_data(path));
    solution.retain(|path, _| !is_data(path) || own.supplied.bytes(path).is_none());
    let lacked =
        work.iter().filter(|(path, _)| solution.paths().all(|own| name_of(own) != name_of(path)));
    own.solution = lacked
        .filter(|(path, text)| !is_work(path, text, &solution))
        .chain(solution.iter())
        .collect();
    (own.stub, own.tests) = (work, tests);
    if own.stub.is_empty() {
        return Err(Error::input(format!(
            "{} holds no {} code. Name what students start from after `--stub`.",
            stub_path.display(),
            language.name()
        )));
    }
    Ok(assignment)
}

/// Whether a file that has tests is also one that students write their answer in.
fn holds_code(language: &dyn Language, path: &str, text: &str) -> bool {
    let Some(testing) = language.testing() else { return false };
    // A function may be nothing but its examples.
    let has_examples = testing.read(path, text).tests.iter().any(|own| own.examples.is_some());
    let words = |text: &str| text.split_whitespace().count();
    let tests = testing.inline_tests(path, text).filter(|_| language.owns(path));
    tests.is_some_and(|(_, tests)| has_examples || words(&tests) < words(text))
}

/// Gives a lone stub and a lone solution the one name that the tests know them by.
fn name_alike(language: &dyn Language, [stub, solution]: [&mut Files; 2], tests: &Files) {
    let only = |files: &Files| {
        files
            .iter()
            .next()
            .map(|(path, text)| (path.to_owned(), text.to_owned()))
            .unwrap_or_default()
    };
    let ((stubs, starter), (solutions, answer)) = (only(stub), only(solution));
    let path = language
        .testing()
        .map_or(stubs.clone(), |own| own.place([&stubs, &solutions], &starter, tests));
    let with_ending = |own: &str| {
        format!(
            "{}.{}",
            path.rsplit_once('.').map_or(&*path, |own| own.0),
            own.rsplit('.').next().unwrap_or_default()
        )
    };
    *stub = Files::from_iter([(with_ending(&stubs), starter)]);
    *solution = Files::from_iter([(with_ending(&solutions), answer)]);
}

/// The build files that are in these folders, or in the project that these files are in.
fn build_files<'a>(paths: impl Iterator<Item = &'a Path>) -> Files {
    let mut found = Files::default();
    for (index, path) in paths.filter_map(|path| path.canonicalize().ok()).enumerate() {
        let start = if path.is_dir() { &*path } else { path.parent().unwrap_or(&path) };
        let is_inner = |folder: &&Path| {
            folder.file_name().is_some_and(|name| {
                ["src", "main", "test", "tests", "java"].iter().any(|own| name == *own)
            })
        };
        let depth = start.ancestors().take_while(is_inner).count();
        let files = start
            .ancestors()
            .take(depth + 1)
            .flat_map(|folder| BUILD_FILES.map(|name| folder.join(name)));
        found.extend(
            files
                .filter_map(|file| read(&file).ok())
                .flat_map(|own| own.inside(&format!("{index}/"))),
        );
    }
    found
}

/// The files beside one file of tests that the tests import or open, and pytest's conftest.py.
fn helpers_beside(file: &Path, tests: &Files, language: &dyn Language) -> Files {
    let folder = file.parent().filter(|own| !own.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let lines = || tests.iter().flat_map(|(_, text)| text.lines());
    let is_used = |name: &str| match name.strip_suffix(language.ending()) {
        Some("conftest") => true,
        Some(stem) => lines().any(|line| {
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let is_import =
                ["import ", "from ", "mod "].iter().any(|start| line.starts_with(start))
                    || line.contains(&format!("extends {stem}"));
            is_import && words.any(|word| word == stem)
        }),
        None => lines()
            .any(|line| ['"', '\''].iter().any(|quote| line.contains(&format!("{quote}{name}")))),
    };
    let mut found = Files::default();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if tests.bytes(&name).is_none()
            && is_used(&name)
            && (entry.path().is_file() || lines().any(|line| line.contains(&format!("{name}/"))))
        {
            let inside = if entry.path().is_dir() { format!("{name}/") } else { String::new() };
            found.extend(read(&entry.path()).unwrap_or_default().inside(&inside));
        }
    }
    found
}

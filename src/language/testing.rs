//! What a language does so that its test frameworks can judge checks.

use std::ops::Range;

use tree_sitter::Node;

use super::{Job, Program, Sources};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::model::exercise::Exercise;

pub trait Testing: Sync {
    /// What can be told about a file of tests from its syntax.
    fn read(&self, path: &str, text: &str) -> TestFile;

    /// If a file of code has tests inside it: where an exercise keeps them, and the text with
    /// nothing else in it. Lines keep their numbers.
    fn inline_tests(&self, _path: &str, _text: &str) -> Option<(String, String)> {
        None
    }

    /// Where tests lie in a project, unless the manifest says. It is empty or ends with `/`.
    fn usual_folder(&self) -> &'static str {
        ""
    }

    /// The path for the work, where the stub and the solution are a file each, with these `names`.
    fn place(&self, [stub, _solution]: [&str; 2], _starter: &str, _tests: &Files) -> String {
        stub.to_owned()
    }

    /// Builds `tests` with `sources`, as a program that answers the calls `list` and `test`.
    fn build(
        &self,
        exercise: &Exercise,
        sources: &Sources,
        tests: &Files,
        job: Job,
    ) -> Result<Program>;

    /// Works out the `[language.ID]` table for an existing assignment, and may add files to it.
    fn import(&self, assignment: &mut Imported) -> Result<toml::Table>;
}

#[derive(Default)]
pub struct TestFile {
    pub tests: Vec<Definition>,
    /// Classes, functions and constants that run only if something names them.
    pub helpers: Vec<Definition>,
    /// Each annotation that makes the framework skip tests.
    pub skips: Vec<Skip>,
}

pub struct Definition {
    /// The classes or modules that it is in, and its own name.
    pub path: Vec<String>,
    /// With its annotations, and the comments above it.
    pub range: Range<usize>,
    /// What must take its place if it is taken out.
    pub filler: &'static str,
    /// For the examples in a docstring, which are named after what they test: that docstring.
    pub examples: Option<Range<usize>>,
}

pub struct Skip {
    pub annotation: Range<usize>,
    /// The test, class or module that it is on.
    pub covers: Range<usize>,
}

/// An assignment that was written for other tools.
#[derive(Default)]
pub struct Imported {
    pub stub: Files,
    pub solution: Files,
    pub supplied: Files,
    pub tests: Files,
    /// Build files, such as Cargo.toml, build.gradle and requirements.txt.
    pub project: Files,
    /// What was named after `--lib`.
    pub libraries: Vec<String>,
    /// Further files for the language's folder in the exercise.
    pub extra: Files,
}

impl Definition {
    /// The definition `node`, which is inside nodes of the kinds `scopes`. `is_preamble` tells what
    /// belongs to it, of all that stands just above.
    pub(super) fn new(
        text: &str,
        node: Node,
        name: &str,
        scopes: &[&str],
        is_preamble: fn(&Node) -> bool,
    ) -> Self {
        let outer = std::iter::successors(node.parent(), Node::parent);
        let names = outer.filter(|own| scopes.contains(&own.kind()));
        let names =
            names.filter_map(|own| Some(&text[own.child_by_field_name("name")?.byte_range()]));
        let mut path: Vec<String> = [name].into_iter().chain(names).map(str::to_owned).collect();
        path.reverse();
        let is_alone = |own: &Node| {
            text[..own.start_byte()].trim_end_matches([' ', '\t']).ends_with('\n')
                || !own.is_extra()
        };
        let above = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
        let first =
            above.take_while(|own| is_preamble(own) && is_alone(own)).last().unwrap_or(node);
        Self { path, range: first.start_byte()..node.end_byte(), filler: "", examples: None }
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}

/// The folder of the tests in a student's project. It is empty or ends with `/`.
pub fn folder(exercise: &Exercise, language: &dyn super::Language) -> String {
    let named = exercise.manifest.binding(language.id()).tests_folder;
    match named.as_ref().map(|own| own.get_ref().trim_matches('/')) {
        Some("" | ".") => String::new(),
        Some(folder) => format!("{folder}/"),
        None => language.testing().map_or("", Testing::usual_folder).to_owned(),
    }
}

/// Whether a file defines any function that the stub does, other than a test.
pub fn is_work(language: &dyn super::Language, file: (&str, &str), stub: &Files) -> bool {
    let functions = |files: &Files| {
        let read =
            files.iter().filter_map(|(path, text)| Some(language.testing()?.read(path, text)));
        let tests: Vec<Definition> = read.flat_map(|file| file.tests).collect();
        let mut all = language.outline_of_all(files).functions;
        all.retain(|own| {
            own.name != "main"
                && !tests.iter().any(|test| test.examples.is_none() && test.name() == own.name)
        });
        all.into_iter().map(|own| (own.owner, own.name)).collect::<Vec<_>>()
    };
    let tasks = functions(stub);
    functions(&Files::from_iter([file])).iter().any(|own| tasks.contains(own))
}

/// Adds the tests' data to a program's working folder, both beside the tests and at the top.
pub(super) fn add_data(program: &mut Program, tests: &Files, folder: &str) {
    let mut data = crate::base::sandbox::DataFiles::default();
    for (path, bytes) in tests.contents() {
        data.add(vec![format!("{folder}{path}")], &bytes);
        if !super::is_code(path) {
            data.add(vec![path.to_owned()], &bytes);
        }
    }
    program.data = data.followed_by(&program.data);
}

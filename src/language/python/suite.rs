//! Python's test frameworks: unittest, doctest, and pytest where the manifest names that package.

use serde_json::{Value, json};
use tree_sitter::Node;

use super::chosen_files::{Modules, module_of};
use super::{GRAMMAR, ID, Python, build, packages};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, name_of};
use crate::language::testing::{self, Definition, Imported, Skip, TestFile, Testing};
use crate::language::tree::{Tree, children, descendants, enclosing, replace_keeping_lines};
use crate::language::{Job, Language, Program, Sources};
use crate::model::exercise::Exercise;

const FUNCTION: &str = "function_definition";
const CLASS: &str = "class_definition";
const PROMPT: &str = ">>>";
/// Methods and names that a framework looks for by itself.
const HOOKS: [&str; 7] =
    ["setup", "teardown", "asyncset", "asynctear", "pytest", "load_tests", "__"];
/// Packages that are well known, each with the name that it is imported by. Any other must be named,
/// since installing whatever has a missing module's name would run a stranger's code.
const KNOWN: [(&str, &str); 14] = [
    ("bs4", "beautifulsoup4"),
    ("gradescope_utils", "gradescope-utils"),
    ("hypothesis", "hypothesis"),
    ("matplotlib", "matplotlib"),
    ("networkx", "networkx"),
    ("numpy", "numpy"),
    ("pandas", "pandas"),
    ("parameterized", "parameterized"),
    ("PIL", "pillow"),
    ("pytest", "pytest"),
    ("requests", "requests"),
    ("scipy", "scipy"),
    ("sklearn", "scikit-learn"),
    ("yaml", "pyyaml"),
];

impl Testing for Python {
    fn read(&self, path: &str, text: &str) -> TestFile {
        let mut file = TestFile::default();
        if !self.owns(path) {
            let (path, range) = (Vec::new(), 0..text.len());
            let examples = Definition { path, examples: Some(range.clone()), range, filler: "" };
            file.tests.extend(text.contains(PROMPT).then_some(examples));
            return file;
        }
        let tree = GRAMMAR.parse(text);
        file.tests
            .extend(docstring(&tree, tree.root()).map(|own| examples(&tree, tree.root(), own)));
        for node in definitions(&tree) {
            let whole =
                node.parent().filter(|own| own.kind() == "decorated_definition").unwrap_or(node);
            let (name, above) =
                (name_defined(&tree, node), &text[whole.start_byte()..node.start_byte()]);
            let definition = definition(&tree, whole, name);
            if node.kind() == FUNCTION && name.starts_with("test") {
                file.tests.push(definition);
            } else if let Some(docstring) = docstring(&tree, node) {
                file.tests.push(match node.kind() {
                    FUNCTION => Definition { examples: Some(docstring.byte_range()), ..definition },
                    _ => examples(&tree, node, docstring),
                });
            } else if !HOOKS.iter().any(|hook| name.to_lowercase().starts_with(hook))
                && !above.contains("autouse")
            {
                file.helpers.push(definition);
            }
            let is_skip = |own: &Node| {
                let called = tree.text_of(*own).split('(').next().unwrap_or_default();
                own.kind() == "decorator" && (called.ends_with(".skip") || called == "@skip")
            };
            let skips = children(whole).into_iter().filter(is_skip);
            file.skips.extend(
                skips.map(|own| Skip { annotation: own.byte_range(), covers: whole.byte_range() }),
            );
        }
        file
    }

    fn inline_tests(&self, path: &str, text: &str) -> Option<(String, String)> {
        let tree = GRAMMAR.parse(text);
        let mut spare = Vec::new();
        all_but_examples(&tree, tree.root(), &mut spare).then_some(())?;
        let mut kept = text.to_owned();
        spare.into_iter().rev().for_each(|range| replace_keeping_lines(&mut kept, range, ""));
        Some((name_of(path).replace(".ipynb.py", ".py"), kept))
    }

    /// The file is named after the module that the tests import its functions from.
    fn place(&self, names: [&str; 2], starter: &str, tests: &Files) -> String {
        let texts = || tests.iter().map(|(_, text)| text);
        let imported: Vec<String> = texts().flat_map(imported_by).collect();
        let tasks = self.outline_of_all(&Files::from_iter([("stub.py", starter)])).functions;
        let provides = |module: &&String| {
            let mut names = tasks.iter().map(|own| own.owner.as_ref().unwrap_or(&own.name));
            let is_used = |name: &String| {
                texts().flat_map(str::lines).any(|line| {
                    line.contains(&format!("{module}.{name}"))
                        || (line.contains(&format!("from {module} import"))
                            && (line.contains(name) || line.ends_with(['*', '('])))
                })
            };
            names.any(is_used)
        };
        let named =
            names.into_iter().find(|name| imported.contains(&module_of(name))).map(str::to_owned);
        named
            .or_else(|| Some(format!("{}.py", imported.iter().find(provides)?)))
            .unwrap_or(names[0].to_owned())
    }

    fn build(
        &self,
        exercise: &Exercise,
        sources: &Sources,
        tests: &Files,
        job: Job,
    ) -> Result<Program> {
        build::build(exercise, sources, Some(tests), job.cache)
    }

    fn import(&self, assignment: &mut Imported) -> Result<toml::Table> {
        let listed =
            assignment.project.iter().filter(|(path, _)| name_of(path).starts_with("requirements"));
        let listed = listed
            .flat_map(|(_, text)| text.lines())
            .map(|line| line.split('#').next().unwrap_or_default().trim());
        let mut wanted: Vec<String> = assignment.libraries.clone();
        if let Some(odd) = wanted.iter().find(|own| !packages::is_requirement(own)) {
            return Err(Error::input(format!(
                "`{odd}` cannot be a package. After `--lib`, give its name on PyPI."
            )));
        }
        let Imported { stub, solution, supplied, tests, .. } = &*assignment;
        let code =
            [stub, solution, supplied, tests].map(|own| files::notebook::with_code(own.clone()));
        let code = || code.iter().flat_map(Files::iter).filter(|(path, _)| self.owns(path));
        let imported: Vec<String> = code().flat_map(|(_, text)| imported_by(text)).collect();
        let is_used = |module: &str| {
            (imported.iter().any(|own| own == module)
                || (module == "pytest" && needs_pytest(tests)))
                && !code().any(|(path, _)| module_of(name_of(path)) == module)
        };
        let known = KNOWN.iter().filter(|(module, _)| is_used(module)).map(|(_, package)| *package);
        for package in listed.filter(|line| packages::is_requirement(line)).chain(known) {
            let is_new =
                wanted.iter().all(|own| packages::name_in(own) != packages::name_in(package));
            wanted.extend(is_new.then(|| package.to_owned()));
        }
        Ok(toml::Table::from_iter((!wanted.is_empty()).then(|| ("packages".into(), wanted.into()))))
    }
}

/// What the driver needs to know of a suite.
pub fn settings(exercise: &Exercise, tests: &Files, modules: &Modules) -> Value {
    let files = on_disk(exercise, tests);
    let (code, data): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| Python.owns(path));
    let is_collected = |(path, text): &&(&str, &str)| {
        name_of(path) != "conftest.py"
            && ["def test", "TestCase", "class Test"].iter().any(|sign| text.contains(sign))
    };
    let has_examples = |(path, text): &(&str, &str)| {
        Python.read(path, text).tests.iter().any(|own| own.examples.is_some())
    };
    let doctests = tests.iter().filter(|(_, text)| text.contains(PROMPT)).filter(has_examples);
    json!({
        "folder": testing::folder(exercise, &Python),
        "paths": code.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        "collected": code.iter().filter(is_collected).map(|(path, _)| path).collect::<Vec<_>>(),
        "data": data.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        "doctests": doctests.map(|(path, text)| (path, files::decode(text.as_bytes()))).collect::<Files>(),
        "modules": modules,
        "uses_pytest": packages::named(exercise).iter().any(|own| packages::name_in(own) == "pytest"),
        "uses_any": code.iter().any(|(_, text)| text.contains("ANY")),
    })
}

/// The tests that are files of their own. Those named like the starter's hold its docstrings.
pub fn on_disk(exercise: &Exercise, tests: &Files) -> Files {
    let (stub, mut files) = (exercise.stub(ID), tests.clone());
    files.retain(|path, text| {
        text.contains("def test")
            || !stub.paths().any(|own| {
                Python.owns(own) && module_of(name_of(own)) == module_of(path) && !text.is_empty()
            })
    });
    files
}

/// Whether any test is a plain function, or in a class that is not unittest's.
fn needs_pytest(tests: &Files) -> bool {
    tests.iter().any(|(path, text)| {
        let is_plain = |test: &Definition| {
            test.examples.is_none()
                && (test.path.len() == 1 || !text.contains("Test") || !text.contains("import"))
        };
        let has_plain_class =
            text.lines().any(|line| line.starts_with("class Test") && !line.contains('('))
                && !text.contains("TestCase");
        name_of(path) == "conftest.py"
            || has_plain_class
            || Python.read(path, text).tests.iter().any(is_plain)
    })
}

/// The first name of each module that `text` imports.
fn imported_by(text: &str) -> Vec<String> {
    let tree = GRAMMAR.parse(text);
    let named =
        tree.all(&["import_statement", "import_from_statement"]).into_iter().flat_map(|line| {
            line.child_by_field_name("module_name").map_or(children(line), |module| vec![module])
        });
    named.filter_map(|own| tree.text_of(own).split(['.', ' ']).next().map(str::to_owned)).collect()
}

/// The functions, classes and assignments that are in no function.
fn definitions<'t>(tree: &'t Tree) -> impl Iterator<Item = Node<'t>> {
    descendants(tree.root()).filter(|node| {
        let is_assignment = node.kind() == "expression_statement"
            && node.parent() == Some(tree.root())
            && node.named_child(0).is_some_and(|own| own.kind() == "assignment");
        (is_assignment || [FUNCTION, CLASS].contains(&node.kind()))
            && enclosing(*node, &[FUNCTION]).is_none()
    })
}

fn name_defined<'a>(tree: &Tree<'a>, node: Node) -> &'a str {
    match node.named_child(0).filter(|own| own.kind() == "assignment") {
        Some(assignment) => tree.field(assignment, "left"),
        None => tree.field(node, "name"),
    }
}

fn definition(tree: &Tree, node: Node, name: &str) -> Definition {
    // A class needs something in it.
    let is_last = node.next_named_sibling().is_none_or(|next| next.is_extra())
        && node.parent() != Some(tree.root());
    let found = Definition::new(tree.text, node, name, &[CLASS], |own| own.kind() == "comment");
    Definition { filler: if is_last { "pass" } else { "" }, ..found }
}

/// The docstring of a module, a class or a function, if it has examples.
fn docstring<'t>(tree: &Tree, owner: Node<'t>) -> Option<Node<'t>> {
    let first = *children(owner.child_by_field_name("body").unwrap_or(owner)).first()?;
    let is_string =
        first.kind() == "expression_statement" && first.named_child(0)?.kind() == "string";
    (is_string && tree.text_of(first).contains(PROMPT)).then_some(first)
}

/// The examples of a module or a class, which are its `docstring` alone.
fn examples(tree: &Tree, owner: Node, docstring: Node) -> Definition {
    let name = if owner == tree.root() { "module" } else { tree.field(owner, "name") };
    let path = definition(tree, owner, name).path;
    Definition {
        path,
        range: docstring.byte_range(),
        filler: "pass",
        examples: Some(docstring.byte_range()),
    }
}

/// Adds to `spare` all of `owner`'s body but examples, and the headers that lead to them. True if
/// there are any examples.
fn all_but_examples(tree: &Tree, owner: Node, spare: &mut Vec<std::ops::Range<usize>>) -> bool {
    let (own, body) = (docstring(tree, owner), owner.child_by_field_name("body").unwrap_or(owner));
    let mut has_any = own.is_some();
    for statement in body.named_children(&mut body.walk()).filter(|node| Some(*node) != own) {
        let inner = statement.child_by_field_name("definition").unwrap_or(statement);
        let mut inside = Vec::new();
        if owner.kind() != FUNCTION
            && [FUNCTION, CLASS].contains(&inner.kind())
            && all_but_examples(tree, inner, &mut inside)
        {
            spare.append(&mut inside);
            has_any = true;
        } else {
            spare.push(statement.byte_range());
        }
    }
    has_any
}

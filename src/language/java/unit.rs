//! One Java file: what it declares, and its text as it is compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use super::edits::Edits;
use super::syntax::{self, TYPES, bodies, essence, full_name};
use crate::language::tree::{Tree, children, descendants};

#[derive(Clone)]
pub struct Unit {
    pub path: String,
    pub text: String,
    pub origin: Origin,
    /// Each top-level class, with where it lies and its essence.
    pub classes: BTreeMap<String, (Range<usize>, String)>,
    /// Those, and the classes inside them.
    pub declared: BTreeSet<String>,
    /// Every name in its code.
    pub mentions: BTreeSet<String>,
    pub methods: Vec<Method>,
    pub package: Option<String>,
    /// Whether it imports a library that is not part of the JDK.
    pub lacks_a_library: bool,
    /// What is left out or replaced in order to build it.
    pub repairs: Vec<(Range<usize>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Student,
    /// The starter's file, for a class that was not handed in.
    Supplied,
    /// The starter's file, for one with this error outside its methods.
    StandsIn(usize),
}

#[derive(Clone)]
pub struct Method {
    /// "Class.method".
    pub name: String,
    pub body: Range<usize>,
    pub essence: String,
    pub has_todo: bool,
    /// It holds no more than a starter would: nothing, or one simple statement.
    pub is_placeholder: bool,
}

impl Unit {
    /// A space that cannot break is one that a web page or a word processor put in.
    pub fn new(path: &str, text: &str, origin: Origin) -> Self {
        let text = text.replace(['\u{a0}', '\u{200b}', '\u{feff}'], " ");
        let tree = syntax::parse(&text);
        let name = |node: Node| tree.field(node, "name").to_owned();
        let top = children(tree.root());
        let classes = top.iter().filter(|node| TYPES.contains(&node.kind()));
        let names = tree.all(&["identifier", "type_identifier"]).into_iter();
        let package = top.iter().find(|node| node.kind() == "package_declaration");
        let mut declared: BTreeSet<String> = tree.all(&TYPES).into_iter().map(name).collect();
        declared.extend(hidden_classes(&tree));
        Self {
            path: path.to_owned(),
            origin,
            classes: classes.map(|c| (name(*c), (c.byte_range(), essence(&tree, *c)))).collect(),
            declared,
            mentions: names.map(|node| tree.text_of(node).to_owned()).collect(),
            methods: bodies(&tree)
                .into_iter()
                .map(|(m, body)| Method::new(&tree, m, body))
                .collect(),
            package: package.map(|node| path_in(&tree, *node)),
            lacks_a_library: false,
            repairs: Vec::new(),
            text: text.clone(),
        }
    }

    pub fn method(&self, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name == name)
    }

    /// Puts the file in the unnamed package with all the others, and returns the libraries that
    /// it imports from outside the JDK. `own` holds the last names of the submission's
    /// packages, and its classes.
    pub fn flatten(&mut self, own: &BTreeSet<String>) -> Vec<String> {
        let tree = syntax::parse(&self.text);
        let (mut libraries, mut is_past_the_top) = (Vec::new(), false);
        for node in children(tree.root()) {
            let (range, path) = (node.byte_range(), path_in(&tree, node));
            let is_own = path.split('.').any(|step| own.contains(step));
            match node.kind() {
                "package_declaration" => self.repairs.push((range, String::new())),
                "import_declaration" if !is_the_jdks(&path) => {
                    libraries.extend(
                        (!is_own).then(|| path.split('.').take(2).collect::<Vec<_>>().join(".")),
                    );
                    self.repairs.push((range, String::new()));
                }
                // Files that were pasted one after another have imports in the middle.
                "import_declaration" if is_past_the_top => {
                    self.repairs.push((0..0, tree.text_of(node).replace('\n', " ")));
                    self.repairs.push((range, String::new()));
                }
                kind => is_past_the_top |= TYPES.contains(&kind),
            }
        }
        self.lacks_a_library = !libraries.is_empty();
        libraries
    }

    /// The start of every set of edits to it.
    pub fn edits(&self) -> Edits {
        let mut edits = Edits::default();
        self.repairs.iter().for_each(|(range, with)| edits.replace(range.clone(), with));
        edits
    }

    /// The line, from 1, and the column, from 0.
    pub fn place_of(&self, offset: usize) -> (usize, usize) {
        let before = self.text.get(..offset).unwrap_or(&self.text);
        let line = before.rsplit('\n').next().unwrap_or_default();
        (1 + before.matches('\n').count(), line.chars().count())
    }
}

impl Method {
    fn new(tree: &Tree, method: Node, body: Node) -> Self {
        let is_work = |node: Node| {
            let is_call =
                node.kind() == "method_invocation" && !tree.text_of(node).contains("print");
            is_call || node.kind() == "ERROR"
        };
        Self {
            name: full_name(tree, method),
            body: body.byte_range(),
            essence: essence(tree, body),
            has_todo: method.kind() == "method_declaration" && tree.text_of(body).contains("TODO"),
            is_placeholder: children(body).len() <= 1
                && descendants(body).count() < 30
                && !descendants(body).any(is_work),
        }
    }
}

/// A missing brace can hide a class from the parser, but not the two words that begin it.
fn hidden_classes(tree: &Tree) -> Vec<String> {
    let keywords = tree.all(&["class"]).into_iter();
    let names =
        keywords.filter_map(|keyword| keyword.next_sibling().filter(|n| n.kind() == "identifier"));
    names.map(|name| tree.text_of(name).to_owned()).collect()
}

/// The dotted name in a `package` or an `import` line.
fn path_in(tree: &Tree, line: Node) -> String {
    let path = children(line).into_iter().find(|part| part.kind().ends_with("identifier"));
    path.map_or("", |path| tree.text_of(path)).split_whitespace().collect()
}

fn is_the_jdks(path: &str) -> bool {
    path.starts_with("java.") || path.starts_with("javax.swing")
}

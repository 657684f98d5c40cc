//! One Java file: what it declares, and its text as it is compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use super::edits::Edits;
use super::syntax::{self, TYPES, bodies, essence, full_name};
use crate::language::braces;
use crate::language::tree::{Tree, children, descendants};

const LOGIC: [&str; 8] = ["for", "while", "if", "switch", "?", "==", "<=", "ERROR"];

#[derive(Clone)]
pub struct Unit {
    pub path: String,
    /// What the student wrote.
    pub original: String,
    /// The text that is parsed: `original` with the `unbalanced` bodies emptied.
    pub text: String,
    pub unbalanced: Vec<Range<usize>>,
    pub origin: Origin,
    /// The top-level classes.
    pub classes: BTreeMap<String, Class>,
    /// The names of all its classes, including nested ones.
    pub declared: BTreeSet<String>,
    /// Every name in its code.
    pub mentions: BTreeSet<String>,
    pub methods: Vec<Method>,
    pub package: Option<String>,
    /// Whether its randomness follows the seed. It does not if the edits for that do not compile.
    pub is_seeded: bool,
    /// What is left out or replaced in order to build it.
    pub repairs: Vec<(Range<usize>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Student,
    /// A file of the tests that judge the rest.
    Test,
    /// The starter's file, for a class that was not handed in.
    Supplied,
    /// The starter's file, replacing one that has the error at this index outside its methods.
    StandsIn(usize),
}

#[derive(Clone)]
pub struct Class {
    pub range: Range<usize>,
    pub essence: String,
}

#[derive(Clone)]
pub struct Method {
    /// "Class.method".
    pub name: String,
    /// All that stands before its body, on one line.
    pub header: String,
    pub body: Range<usize>,
    pub essence: String,
    pub has_todo: bool,
    /// True for a constructor that contains `TODO`. `has_todo` is set only for methods.
    pub is_unfinished_constructor: bool,
    /// Whether it loops, chooses or compares, or is too broken to tell.
    pub has_logic: bool,
    /// The methods and constructors that it calls.
    pub calls: BTreeSet<String>,
}

impl Unit {
    /// Parses a file. Non-breaking and zero-width spaces, left by pasting, become plain ones.
    pub fn new(path: &str, text: &str, origin: Origin) -> Self {
        let original = text.replace(['\u{a0}', '\u{200b}', '\u{feff}'], " ");
        let unbalanced = match syntax::parse(&original).root().has_error() {
            true => braces::unbalanced_bodies(&original, syntax::is_header),
            false => Vec::new(),
        };
        let text = braces::emptied(&original, &unbalanced);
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
            classes: classes
                .map(|c| (name(*c), Class { range: c.byte_range(), essence: essence(&tree, *c) }))
                .collect(),
            declared,
            mentions: names.map(|node| tree.text_of(node).to_owned()).collect(),
            methods: bodies(&tree)
                .into_iter()
                .map(|(m, body)| Method::new(&tree, m, body))
                .collect(),
            package: package.map(|node| syntax::path_in(&tree, *node)),
            is_seeded: origin != Origin::Test,
            repairs: Vec::new(),
            text: text.clone(),
            original,
            unbalanced,
        }
    }

    pub fn method(&self, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name == name)
    }

    /// A starter's file, without those of its classes that the student has.
    pub fn without(&self, is_taken: impl Fn(&str) -> bool) -> Self {
        let mut unit = self.clone();
        for (name, class) in self.classes.iter().filter(|(name, _)| is_taken(name)) {
            unit.repairs.push((class.range.clone(), String::new()));
            unit.methods.retain(|method| !class.range.contains(&method.body.start));
            unit.declared.remove(name);
            unit.classes.remove(name);
        }
        unit
    }

    /// The file's repairs as `Edits`, to which further edits can be added.
    pub fn edits(&self) -> Edits {
        let mut edits = Edits::default();
        self.repairs.iter().for_each(|(range, with)| edits.replace(range.clone(), with));
        edits
    }
}

impl Method {
    fn new(tree: &Tree, method: Node, body: Node) -> Self {
        let calls = descendants(body).filter(|node| node.kind() == "method_invocation");
        let made = descendants(body).filter(|node| node.kind() == "object_creation_expression");
        let names = calls.map(|call| tree.field(call, "name"));
        let classes =
            made.map(|made| tree.field(made, "type")).filter(|class| !class.contains('<'));
        Self {
            name: full_name(tree, method),
            header: tree.text[method.start_byte()..body.start_byte()].replace('\n', " "),
            body: body.byte_range(),
            essence: essence(tree, body),
            has_todo: method.kind() == "method_declaration" && tree.text_of(body).contains("TODO"),
            is_unfinished_constructor: method.kind() != "method_declaration"
                && tree.text_of(body).contains("TODO"),
            has_logic: descendants(body).any(|node| LOGIC.contains(&node.kind()))
                || essence(tree, body) == "{ ; }",
            calls: names
                .chain(classes.filter(|class| !class.ends_with("Exception")))
                .map(str::to_owned)
                .collect(),
        }
    }
}

/// `Main` for `Main.main`.
pub fn class_of(method: &str) -> &str {
    method.split('.').next().unwrap_or(method)
}

/// Finds class names by the `class` keyword, which works even if a missing brace breaks the parse.
fn hidden_classes(tree: &Tree) -> Vec<String> {
    let keywords = tree.all(&["class"]).into_iter();
    let names =
        keywords.filter_map(|keyword| keyword.next_sibling().filter(|n| n.kind() == "identifier"));
    names.map(|name| tree.text_of(name).to_owned()).collect()
}

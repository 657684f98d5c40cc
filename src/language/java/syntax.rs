//! Questions about a Java file's syntax tree.

use tree_sitter::Node;

use crate::language::tree::{Tree, children, descendants, enclosing};

pub const TYPES: [&str; 4] =
    ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];
pub const METHODS: [&str; 2] = ["method_declaration", "constructor_declaration"];

pub fn parse(text: &str) -> Tree<'_> {
    Tree::parse(text, tree_sitter_java::LANGUAGE)
}

/// The name of the class that `node` is in.
pub fn owner<'a>(tree: &Tree<'a>, node: Node) -> &'a str {
    enclosing(node, &TYPES).map_or("", |class| tree.field(class, "name"))
}

/// "Class.method".
pub fn full_name(tree: &Tree, method: Node) -> String {
    format!("{}.{}", owner(tree, method), tree.field(method, "name"))
}

/// The methods and constructors of named classes that have a body, each with that body.
pub fn bodies<'t>(tree: &'t Tree) -> Vec<(Node<'t>, Node<'t>)> {
    let members =
        tree.all(&METHODS).into_iter().filter(|node| enclosing(*node, &METHODS).is_none());
    let bodies = members.filter_map(|method| Some((method, method.child_by_field_name("body")?)));
    bodies.filter(|(_, body)| tree.text_of(*body).ends_with('}')).collect()
}

pub fn has_modifier(member: Node, modifier: &str) -> bool {
    modifier_of(member, modifier).is_some()
}

pub fn modifier_of<'t>(member: Node<'t>, modifier: &str) -> Option<Node<'t>> {
    let modifiers = member.child(0).filter(|first| first.kind() == "modifiers")?;
    modifiers.children(&mut modifiers.walk()).find(|word| word.kind() == modifier)
}

pub fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child_by_field_name("arguments").map(children).unwrap_or_default()
}

/// The code without its comments and its spacing, for telling whether two copies are the same.
pub fn essence(tree: &Tree, node: Node) -> String {
    let is_token = |token: &Node| token.child_count() == 0 || token.kind() == "string_literal";
    let (mut tokens, mut end) = (Vec::new(), 0);
    for token in descendants(node).filter(|token| is_token(token) && !token.is_extra()) {
        // The parts of a string come after the whole of it.
        if token.start_byte() >= end {
            tokens.push(tree.text_of(token));
            end = token.end_byte();
        }
    }
    tokens.join(" ")
}

/// `Random` for `java.util.Random`, and `List` for `List<Card>`.
pub fn simple_name(written: &str) -> &str {
    let path = written.split('<').next().unwrap_or(written);
    path.rsplit('.').next().unwrap_or(path).trim()
}

/// The dotted name in a `package` or an `import` line.
pub fn path_in(tree: &Tree, line: Node) -> String {
    let path = children(line).into_iter().find(|part| part.kind().ends_with("identifier"));
    path.map_or("", |path| tree.text_of(path)).split_whitespace().collect()
}

/// Whether a line looks like the start of a method: some words, and then a bracket.
pub fn is_header(line: &str) -> bool {
    let (start, _) = line.split_once('(').unwrap_or_default();
    let words: Vec<&str> = start.split_whitespace().collect();
    words.len() >= 2
        && !start.contains('=')
        && !words.iter().any(|word| ["record", "new"].contains(word))
}

/// True if a bare `name` refers to a member of `class` through a static import.
pub fn is_imported(tree: &Tree, class: &str, name: &str) -> bool {
    let imports = tree.all(&["import_declaration"]).into_iter().map(|line| tree.text_of(line));
    let mut imports = imports.filter(|line| line.contains("static"));
    let mut methods = tree.all(&["method_declaration"]).into_iter();
    imports.any(|line| [name, "*"].iter().any(|end| line.contains(&format!(".{class}.{end}"))))
        && !methods.any(|method| tree.field(method, "name") == name)
}

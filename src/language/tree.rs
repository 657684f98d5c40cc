//! A file's syntax tree, in any language.

use tree_sitter::{Language, Node, Parser};

pub struct Tree<'a> {
    pub text: &'a str,
    tree: tree_sitter::Tree,
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a str, grammar: impl Into<Language>) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).expect("the grammar fits");
        Self { text, tree: parser.parse(text, None).expect("nothing cancels the parser") }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn depth(&self) -> usize {
        let (mut cursor, mut depth, mut deepest) = (self.tree.walk(), 0, 0);
        loop {
            if cursor.goto_first_child() {
                depth += 1;
                deepest = deepest.max(depth);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return deepest;
                }
                depth -= 1;
            }
        }
    }

    /// Every node of one of these kinds, parents first.
    pub fn all(&self, kinds: &[&str]) -> Vec<Node<'_>> {
        descendants(self.root()).filter(|node| kinds.contains(&node.kind())).collect()
    }

    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |field| self.text_of(field))
    }

    pub fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The node's text, moved to the left margin.
    pub fn unindented(&self, node: Node) -> String {
        let indent = " ".repeat(node.start_position().column);
        self.text_of(node).replace(&format!("\n{indent}"), "\n")
    }
}

/// Counted from 1.
pub fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// `node`, and then each node around it.
pub fn lineage(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

/// Whether `node` is its parent's field of one of these names.
pub fn is_field(node: Node, names: &[&str]) -> bool {
    let field = |name: &&str| node.parent()?.child_by_field_name(name);
    names.iter().any(|name| field(name) == Some(node))
}

/// The nearest node around `node` that is of one of these kinds.
pub fn enclosing<'t>(node: Node<'t>, kinds: &[&str]) -> Option<Node<'t>> {
    std::iter::successors(node.parent(), Node::parent).find(|outer| kinds.contains(&outer.kind()))
}

/// `root` and everything in it, parents first. It does not recurse, so any nesting is safe.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    std::iter::successors(Some(root), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}

/// Replaces `range` with `with`, adding newlines so that later text keeps its line numbers.
pub fn replace_keeping_lines(text: &mut String, range: std::ops::Range<usize>, with: &str) {
    let line_feeds = "\n".repeat(text[range.clone()].matches('\n').count());
    text.replace_range(range, &format!("{with}{line_feeds}"));
}

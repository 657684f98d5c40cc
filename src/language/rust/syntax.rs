//! Questions about a Rust file's syntax tree, and edits that keep its line numbers.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

pub struct Syntax<'a> {
    text: &'a str,
    tree: Tree,
}

/// `mod name;` or `mod name { … }` at the top of a file.
pub struct ModuleItem<'a> {
    pub name: &'a str,
    pub start: usize,
    /// Its code is in a file that the compiler looks for by name.
    pub is_external: bool,
}

/// `impl Trait for Type`.
pub struct TraitImpl {
    /// "Trait for Type", without paths.
    pub name: String,
    pub range: Range<usize>,
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).expect("the grammar fits");
        let tree = parser.parse(text, None).expect("nothing cancels the parser");
        Self { text, tree }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn modules(&self) -> Vec<ModuleItem<'a>> {
        let items = self.top_level("mod_item").into_iter();
        let modules = items.map(|item| ModuleItem {
            name: self.field(item, "name"),
            start: item.start_byte(),
            is_external: item.child_by_field_name("body").is_none() && !self.has_path(item),
        });
        modules.collect()
    }

    pub fn trait_impls(&self) -> Vec<TraitImpl> {
        let last_name = |path: &'a str| path.rsplit("::").next().unwrap_or(path);
        let items = descendants(self.tree.root_node()).filter(|node| node.kind() == "impl_item");
        let impls = items.filter(|item| item.child_by_field_name("trait").is_some());
        let named = impls.map(|item| TraitImpl {
            name: ["trait", "type"].map(|field| last_name(self.field(item, field))).join(" for "),
            range: item.byte_range(),
        });
        named.collect()
    }

    /// `fn main`, with its attributes.
    pub fn main_function(&self) -> Option<Range<usize>> {
        let mut functions = self.top_level("function_item").into_iter();
        let main = functions.find(|function| self.field(*function, "name") == "main")?;
        let start = preamble(main).last().unwrap_or(main).start_byte();
        Some(start..main.end_byte())
    }

    /// The body of the outermost function whose body holds `offset`.
    pub fn body_around(&self, offset: usize) -> Option<Range<usize>> {
        let functions = descendants(self.tree.root_node()).filter(|n| n.kind() == "function_item");
        let mut bodies = functions.filter_map(|function| {
            let body = function.child_by_field_name("body")?;
            let is_closed = self.text_of(body).ends_with('}');
            // An empty body's type error is shown at the return type.
            let returns = function.child_by_field_name("return_type").unwrap_or(body);
            let reach = returns.start_byte()..body.end_byte();
            (is_closed && reach.contains(&offset)).then(|| body.byte_range())
        });
        bodies.next()
    }

    fn top_level(&self, kind: &str) -> Vec<Node<'_>> {
        let root = self.tree.root_node();
        let mut cursor = root.walk();
        root.children(&mut cursor).filter(|node| node.kind() == kind).collect()
    }

    fn has_path(&self, item: Node) -> bool {
        preamble(item).any(|node| self.text_of(node).starts_with("#[path"))
    }

    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |field| self.text_of(field))
    }

    pub fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }
}

/// Puts `with` in the place of `range`, and leaves everything after it on its own line.
pub fn replace_keeping_lines(text: &mut String, range: Range<usize>, with: &str) {
    let line_feeds = "\n".repeat(text[range.clone()].matches('\n').count());
    text.replace_range(range, &format!("{with}{line_feeds}"));
}

/// The attributes and comments before an item, nearest first.
fn preamble(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(item.prev_sibling(), Node::prev_sibling).take_while(|node| {
        matches!(node.kind(), "attribute_item" | "line_comment" | "block_comment")
    })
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

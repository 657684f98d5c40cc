//! Questions about a Rust file's syntax tree.

use std::ops::{Deref, Range};

use tree_sitter::Node;

use crate::language::tree::{Tree, children, descendants};

pub struct Syntax<'a>(Tree<'a>);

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
    pub methods: Vec<Method>,
}

pub struct Method {
    pub name: String,
    pub range: Range<usize>,
    pub body: Range<usize>,
}

impl<'a> Deref for Syntax<'a> {
    type Target = Tree<'a>;

    fn deref(&self) -> &Tree<'a> {
        &self.0
    }
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self(Tree::parse(text, tree_sitter_rust::LANGUAGE))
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
        let items = descendants(self.root()).filter(|node| node.kind() == "impl_item");
        let impls = items.filter(|item| item.child_by_field_name("trait").is_some());
        let named = impls.map(|item| TraitImpl {
            name: ["trait", "type"].map(|field| last_name(self.field(item, field))).join(" for "),
            range: item.byte_range(),
            methods: self.methods_of(item),
        });
        named.collect()
    }

    /// The range of `fn main` with its attributes, and the range of its name.
    pub fn main_function(&self) -> Option<(Range<usize>, Range<usize>)> {
        let mut functions = self.top_level("function_item").into_iter();
        let main = functions.find(|function| self.field(*function, "name") == "main")?;
        let start = preamble(main).last().unwrap_or(main).start_byte();
        Some((start..main.end_byte(), main.child_by_field_name("name")?.byte_range()))
    }

    /// The body of the outermost function whose body holds `offset`.
    pub fn body_around(&self, offset: usize) -> Option<Range<usize>> {
        let functions = descendants(self.root()).filter(|n| n.kind() == "function_item");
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

    /// The function that holds `offset`, or else the item of a module, and its name if it has one.
    pub fn item_around(&self, offset: usize) -> Option<(Range<usize>, String)> {
        let is_item = |node: &Node| {
            let list = node.parent().filter(|list| list.kind() == "declaration_list");
            let is_in_module =
                list.and_then(|list| list.parent()).is_some_and(|own| own.kind() == "mod_item");
            let is_whole = !node.has_error() && node.is_named() && !self.root().has_error();
            node.kind() == "function_item"
                || (is_whole && (is_in_module || node.parent() == Some(self.root())))
        };
        let item = self.around(offset).find(is_item)?;
        let start = preamble(item).last().unwrap_or(item).start_byte();
        Some((start..item.end_byte(), self.field(item, "name").to_owned()))
    }

    /// The `use` line that holds `offset`, or just its entry in a list, and the name that it brings.
    pub fn import_around(&self, offset: usize) -> Option<(Range<usize>, String)> {
        let line = self
            .around(offset)
            .find(|node| node.kind() == "use_declaration" && !node.has_error())?;
        let entry = self.around(offset).find(|node| {
            node.is_named() && node.parent().is_some_and(|own| own.kind() == "use_list")
        });
        let comma = entry.and_then(|entry| entry.next_sibling()).filter(|next| next.kind() == ",");
        let range = match entry {
            Some(entry) => entry.start_byte()..comma.unwrap_or(entry).end_byte(),
            None => preamble(line).last().unwrap_or(line).start_byte()..line.end_byte(),
        };
        let path = self.text_of(entry.unwrap_or(line)).trim_end_matches(';');
        let name = path.rsplit([':', ' ']).next().filter(|_| !path.ends_with('}'));
        Some((range, name.unwrap_or("*").to_owned()))
    }

    /// The nodes that hold `offset`, innermost first.
    fn around(&self, offset: usize) -> impl Iterator<Item = Node<'_>> {
        std::iter::successors(
            self.root().descendant_for_byte_range(offset, offset + 1),
            Node::parent,
        )
    }

    fn methods_of(&self, item: Node) -> Vec<Method> {
        let members = item.child_by_field_name("body").map(children).unwrap_or_default();
        let methods = members.into_iter().filter_map(|member| {
            let body = member.child_by_field_name("body")?.byte_range();
            let start = preamble(member).last().unwrap_or(member).start_byte();
            Some(Method {
                name: self.field(member, "name").to_owned(),
                range: start..body.end,
                body,
            })
        });
        methods.collect()
    }

    fn top_level(&self, kind: &str) -> Vec<Node<'_>> {
        let root = self.root();
        let mut cursor = root.walk();
        root.children(&mut cursor).filter(|node| node.kind() == kind).collect()
    }

    fn has_path(&self, item: Node) -> bool {
        preamble(item).any(|node| self.text_of(node).starts_with("#[path"))
    }
}

/// The attributes and comments before an item, nearest first.
pub fn preamble(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(item.prev_sibling(), Node::prev_sibling).take_while(|node| {
        matches!(node.kind(), "attribute_item" | "line_comment" | "block_comment")
    })
}

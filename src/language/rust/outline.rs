//! Reading the functions of a Rust file, and the names that they use.

use tree_sitter::Node;

use super::syntax::Syntax;
use crate::language::outline::{Function, How, Use};
use crate::language::tree::{descendants, enclosing, line_of};

/// A macro counts as a function, since a loop or a call may be written in one.
pub fn functions(path: &str, module: &str, text: &str) -> Vec<Function> {
    let syntax = Syntax::parse(text);
    let imports = syntax.all(&["use_declaration"]).into_iter().map(|line| tokens(&syntax, line));
    let imports =
        imports.filter(|line| line.iter().any(|(word, _)| ["std", "core"].contains(word)));
    let imported: Vec<&str> = imports.flatten().map(|(word, _)| word).collect();
    let is_function = |node: &Node| matches!(node.kind(), "function_item" | "macro_definition");
    let functions = descendants(syntax.root()).filter(is_function).map(|node| {
        let is_member = |outer: &Node| Some(*outer) == node.parent().and_then(|list| list.parent());
        let owner = enclosing(node, &["impl_item"])
            .filter(is_member)
            .map(|item| syntax.field(item, "type"));
        let parameters = node.child_by_field_name("parameters");
        let tokens = tokens(&syntax, node.child_by_field_name("body").unwrap_or(node));
        Function {
            module: enclosing(node, &["mod_item"])
                .map_or(module, |item| syntax.field(item, "name"))
                .to_owned(),
            is_method: parameters
                .and_then(|list| list.named_child(0))
                .is_some_and(|first| first.kind() == "self_parameter"),
            is_public: true,
            uses: (0..tokens.len()).filter_map(|index| use_at(&tokens, index, &imported)).collect(),
            ..Function::value(syntax.field(node, "name"), owner.map(bare_type), path, node)
                .defined_by(&syntax, node)
        }
    });
    functions.collect()
}

/// The file's fields, constants, statics, type aliases and `use … as` names.
pub fn values(path: &str, text: &str) -> Vec<Function> {
    let syntax = Syntax::parse(text);
    let kinds = [
        "field_declaration",
        "ordered_field_declaration_list",
        "const_item",
        "static_item",
        "type_item",
        "use_as_clause",
    ];
    let values = syntax.all(&kinds).into_iter().map(|node| {
        let name = [syntax.field(node, "name"), syntax.field(node, "alias")].concat();
        let owner = enclosing(node, &["struct_item", "enum_item"]);
        let tokens = tokens(&syntax, node);
        let uses = (0..tokens.len()).filter_map(|index| use_at(&tokens, index, &[]));
        Function {
            uses: uses.filter(|used| used.name != name).collect(),
            ..Function::value(&name, owner.map(|own| syntax.field(own, "name")), path, node)
        }
    });
    values.collect()
}

/// The text and line of each token. Tokens, unlike expressions, exist inside macros too.
fn tokens<'a>(syntax: &Syntax<'a>, body: Node) -> Vec<(&'a str, usize)> {
    let mut skip_to = 0;
    let mut tokens = Vec::new();
    for node in descendants(body) {
        let kind = node.kind();
        if kind.ends_with("comment") || kind.ends_with("string_literal") || kind == "char_literal" {
            skip_to = skip_to.max(node.end_byte());
        } else if node.child_count() == 0 && node.start_byte() >= skip_to {
            tokens.push((syntax.text_of(node), line_of(node)));
        }
    }
    tokens
}

fn use_at(tokens: &[(&str, usize)], index: usize, imported: &[&str]) -> Option<Use> {
    let near = |offset: isize| {
        index.checked_add_signed(offset).and_then(|i| tokens.get(i)).map_or("", |t| t.0)
    };
    let (name, line) = tokens[index];
    if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    let is_called = matches!(near(1), "(" | "!") || (near(1), near(2)) == ("::", "<");
    let how = match near(-1) {
        "fn" | "macro_rules!" => return None,
        "." if is_called => How::Method,
        "." => How::Field,
        // `<Type as Trait>::name`
        "::" if near(-2) == ">" && near(-4) == "as" => How::Qualified(near(-5).to_owned()),
        "::" => How::Qualified(near(-2).to_owned()),
        _ if imported.contains(&name) && (is_called || near(1) == ")") => How::Foreign,
        _ if is_called => How::Called,
        // `.map(name)`
        "(" if near(1) == ")" && near(-3) == "." => How::Called,
        _ => How::Mentioned,
    };
    Some(Use::new(name, how, line))
}

/// `Bubble` for `api::Bubble<T>`.
fn bare_type(written: &str) -> &str {
    let path = written.split('<').next().unwrap_or(written);
    path.rsplit("::").next().unwrap_or(path)
}

//! Mistakes in Java that the compiler does not remark on.

use tree_sitter::Node;

use super::{DESCRIPTOR, syntax};
use crate::language::tree::line_of;
use crate::language::variables::Variables;

/// A sentence about the file's first `==` or `!=` between two strings.
pub fn strings_compared_by_identity(path: &str, text: &str) -> Option<String> {
    let tree = syntax::parse(text);
    let variables = Variables::of(&tree, &super::GRAMMAR, DESCRIPTOR.blocks);
    let is_a_string = |side: Node| {
        let mut visible = variables.at(side.start_byte()).into_iter();
        side.kind() == "string_literal"
            || visible.any(|own| own.name == tree.text_of(side) && own.declared_type == "String")
    };
    let found = tree.all(&["binary_expression"]).into_iter().find(|node| {
        let sides =
            || ["left", "right"].into_iter().filter_map(|side| node.child_by_field_name(side));
        ["==", "!="].contains(&tree.field(*node, "operator"))
            && sides().any(is_a_string)
            && sides().all(|own| own.kind() != "null_literal")
    })?;
    Some(format!(
        "{path}:{} compares strings with `{}`, which asks whether they are the same object, while `equals` compares their text.",
        line_of(found),
        tree.field(found, "operator")
    ))
}

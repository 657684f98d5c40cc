//! The variables of a source file, and where each can be used.

use std::ops::Range;

use tree_sitter::Node;

use super::tree::{Tree, children, descendants, enclosing, lineage};
use super::{Blocks, Grammar};

#[derive(Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// The byte at which it is declared. No two variables share one.
    pub declared_at: usize,
    /// As it is written, or empty.
    pub declared_type: &'a str,
    pub is_parameter: bool,
    /// The byte at which its function or closure starts. A field or a global has none.
    pub owner: Option<usize>,
    scope: Range<usize>,
}

pub struct Variables<'a>(Vec<Variable<'a>>);

impl<'a> Variables<'a> {
    pub fn of(tree: &Tree<'a>, grammar: &Grammar, blocks: Blocks) -> Self {
        let mut all = Vec::new();
        for binder in descendants(tree.root()) {
            let mut fields = grammar.bindings.iter().filter(|own| own.0 == binder.kind());
            let holders = match fields.next() {
                Some((_, "")) => children(binder),
                Some((_, field)) => Vec::from_iter(binder.child_by_field_name(field)),
                None => continue,
            };
            let typed = [Some(binder), binder.parent()].into_iter().flatten();
            let typed = typed.take(if binder.kind() == "variable_declarator" { 2 } else { 1 });
            let declared_type = typed.map(|own| tree.field(own, "type")).collect::<Vec<_>>();
            for name in holders.into_iter().flat_map(|own| names_in(tree, own)) {
                all.extend(scopes(tree, binder, name, grammar, blocks).into_iter().map(|scope| {
                    Variable {
                        name: tree.text_of(name),
                        declared_at: name.start_byte(),
                        declared_type: declared_type.last().copied().unwrap_or_default(),
                        is_parameter: binder.kind().contains("parameter"),
                        owner: grammar.owner(binder).map(|own| own.start_byte()),
                        scope,
                    }
                }));
            }
        }
        Self(all)
    }

    /// Those that can be used at this byte, in the order of their declarations.
    pub fn at(&self, offset: usize) -> Vec<&Variable<'a>> {
        let mut visible: Vec<&Variable> = Vec::new();
        for variable in self.0.iter().filter(|own| own.scope.contains(&offset)) {
            match visible.iter_mut().find(|own| own.name == variable.name) {
                // In Python an assignment to a parameter declares nothing new.
                Some(earlier) if earlier.scope == variable.scope => {}
                Some(earlier) if earlier.scope.start > variable.scope.start => {}
                Some(earlier) => *earlier = variable,
                None => visible.push(variable),
            }
        }
        visible
    }
}

/// The names that a pattern binds. In one, a name with a capital is a type or a constant.
fn names_in<'t>(tree: &Tree, node: Node<'t>) -> Vec<Node<'t>> {
    if node.kind().contains("pattern") {
        let inner = children(node).into_iter().flat_map(|own| names_in(tree, own));
        return inner.filter(|own| !tree.text_of(*own).starts_with(char::is_uppercase)).collect();
    }
    let is_a_name = ["identifier", "self", "shorthand_field_identifier"].contains(&node.kind());
    let is_a_variant = tree.text_of(node) == "None";
    Vec::from_iter(Some(node).filter(|_| is_a_name && !is_a_variant))
}

fn scopes(
    tree: &Tree,
    binder: Node,
    name: Node,
    grammar: &Grammar,
    blocks: Blocks,
) -> Vec<Range<usize>> {
    if blocks == Blocks::Indentation {
        let comprehension = binder.parent().filter(|_| binder.kind() == "for_in_clause");
        let holder = comprehension.or(grammar.owner(binder)).unwrap_or(tree.root());
        return Vec::from_iter(Some(holder.start_byte()..holder.end_byte() + 1));
    }
    for outer in lineage(binder) {
        if grammar.declarations.contains(&outer.kind()) {
            let rest = outer.end_byte()..outer.parent().unwrap_or(outer).end_byte();
            return match binder.child_by_field_name("value") {
                Some(_) => vec![rest],
                None => once_assigned(tree, outer, tree.text_of(name), grammar.blocks),
            };
        }
        let fields: &[&str] =
            if outer.kind() == "match_arm" { &["value"] } else { &["body", "consequence"] };
        if let Some(body) = fields.iter().find_map(|field| outer.child_by_field_name(field)) {
            return vec![body.byte_range()];
        }
    }
    Vec::new()
}

/// Where a variable that is declared with no value probably has one: in the rest of each block that
/// assigns to it, and after each statement that holds such a block.
fn once_assigned(tree: &Tree, declaration: Node, name: &str, blocks: &[&str]) -> Vec<Range<usize>> {
    let mut scopes = Vec::new();
    for later in std::iter::successors(declaration.next_sibling(), Node::next_sibling) {
        let assigns =
            |own: &Node| own.kind() == "assignment_expression" && tree.field(*own, "left") == name;
        for assignment in descendants(later).filter(assigns) {
            let block = enclosing(assignment, blocks).filter(|own| Some(*own) != later.parent());
            scopes.extend(block.map(|own| assignment.end_byte()..own.end_byte()));
            scopes.extend(later.parent().map(|own| later.end_byte()..own.end_byte()));
        }
    }
    scopes
}

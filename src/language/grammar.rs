//! What a language's tree-sitter grammar calls the things that the grader looks for.
//!
//! These are lists of node kinds. Tree-sitter's queries would say the same, but are compiled on
//! every run.

use tree_sitter::Node;

use super::tree::{Tree, lineage};

type Kinds = &'static [&'static str];

pub struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    pub functions: Kinds,
    pub closures: Kinds,
    /// The nodes whose children are statements.
    pub blocks: Kinds,
    /// Statements that declare variables for the rest of their block.
    pub declarations: Kinds,
    /// Each node that names new variables, with the field that has them. With "", its children do.
    pub bindings: &'static [(&'static str, &'static str)],
    pub for_loops: Kinds,
    /// Every other loop.
    pub while_loops: Kinds,
    /// Expressions and assignments with an operator in them, apart from `unary_operations`.
    pub operations: Kinds,
    pub unary_operations: Kinds,
    pub numbers: Kinds,
    /// The text between a string's quotes.
    pub string_content: &'static str,
    /// Words that show a line's strings to be error messages.
    pub complaints: Kinds,
    /// The statements that a mutant may leave out.
    pub statements: Kinds,
    /// What stands in place of a statement that is left out of this node.
    pub empty_statement: fn(parent: Node) -> &'static str,
    /// Whether a node is no part of an answer, as a test or an annotation is not.
    pub is_scaffolding: fn(&Tree, Node) -> bool,
}

impl Grammar {
    pub fn parse<'a>(&self, text: &'a str) -> Tree<'a> {
        Tree::parse(text, (self.load)())
    }

    pub fn is_loop(&self, node: Node) -> bool {
        self.for_loops.contains(&node.kind()) || self.while_loops.contains(&node.kind())
    }

    /// The innermost function or closure that is `node` or holds it.
    pub fn owner<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        let is_owner = |own: &Node| {
            [self.functions, self.closures].iter().any(|all| all.contains(&own.kind()))
        };
        lineage(node).find(is_owner)
    }

    pub fn outermost_function<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        lineage(node).filter(|own| self.functions.contains(&own.kind())).last()
    }
}

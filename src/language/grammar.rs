//! What a language's tree-sitter grammar calls the things that the grader looks for.
//!
//! These are lists of node kinds. Tree-sitter's queries would say the same, but are compiled on
//! every run.

use tree_sitter::Node;

use super::tree::Tree;

type Kinds = &'static [&'static str];

pub struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    pub functions: Kinds,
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
}

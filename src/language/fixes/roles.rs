//! What part a node plays in its statement, and what sort of value it probably has.
//!
//! These are guesses. They only choose which changes are tried, and in what order.

use std::cell::RefCell;
use std::collections::HashMap;

use tree_sitter::Node;

use super::Source;
use crate::language::tree::{children, is_field};

const NUMERIC_TYPES: &str = "int long short byte double float Integer Long Double usize isize u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64";
const COMPARISONS: [&str; 10] = ["<", "<=", ">", ">=", "==", "!=", "in", "not in", "is", "is not"];
const LOGIC: [&str; 4] = ["and", "or", "&&", "||"];

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    /// Any collection, or a string.
    List,
    Truth,
    Other,
    Unknown,
}

impl Sort {
    /// `written` is a type, as it is declared. Python's are hints, but mean the same.
    fn of_type(written: &str) -> Self {
        let written = written.trim_start_matches(['&', ' ']).trim_start_matches("mut ");
        let is_a_collection =
            ["[", "list", "List", "Vec", "Set", "Map", "Deque", "Queue", "Stack", "String", "str"]
                .iter()
                .any(|own| written.contains(own));
        match written {
            "" | "var" => Self::Unknown,
            "bool" | "boolean" | "Boolean" => Self::Truth,
            _ if NUMERIC_TYPES.split(' ').any(|own| own == written) => Self::Number,
            _ if is_a_collection
                && !written.starts_with("Option")
                && !written.starts_with("Result") =>
            {
                Self::List
            }
            _ => Self::Other,
        }
    }

    /// Whether one of the rules' neutral values may be of this sort.
    pub fn has_the_value(self, neutral: &str) -> bool {
        match neutral {
            "true" | "false" => self == Self::Truth,
            "\"\"" => self == Self::List,
            "None" => self == Self::Other,
            "null" => self == Self::List || self == Self::Other,
            _ => self == Self::Number,
        }
    }
}

/// The sort of each variable, by the start of its function and its name.
pub type Sorts<'a> = RefCell<HashMap<(usize, &'a str), Sort>>;

impl<'a> Source<'a> {
    /// Whether the hole `name` may stand for `node` inside a longer pattern.
    pub fn fits(&self, name: &str, node: Node<'a>) -> bool {
        let is_an_expression = node.is_named()
            && !self.is_block(node)
            && !node.kind().contains("argument")
            && !node.kind().ends_with("statement");
        match name {
            "op" | "comparison" => {
                let is_an_operator =
                    !node.is_named() && node.parent().is_some_and(|own| self.is_operation(own));
                is_an_operator
                    && !node.kind().starts_with("..")
                    && COMPARISONS.contains(&node.kind()) == (name == "comparison")
            }
            "name" => node.kind() == "identifier",
            "number" => is_an_expression && self.may_be(Sort::Number, node),
            "list" => is_an_expression && self.may_be(Sort::List, node),
            _ => is_an_expression,
        }
    }

    /// Whether `node` matches a pattern that is only the hole `name`.
    pub fn plays(&self, name: &str, node: Node<'a>) -> bool {
        let Some(parent) = node.parent().filter(|_| self.fits("a", node)) else { return false };
        let is_a_word = node.kind().ends_with("identifier");
        let is_a_member = node.prev_sibling().is_some_and(|own| own.kind() == ".");
        let is_called = self.tree.text[node.end_byte()..].starts_with('(');
        let is_an_operand = self.is_operation(parent)
            || is_field(node, &["value", "array"])
                && self.tree.text[node.end_byte()..].starts_with('[');
        match name {
            "condition" => {
                let is_in_brackets =
                    parent.kind() == "parenthesized_expression" && is_field(parent, &["condition"]);
                let is_whole = is_field(node, &["condition"])
                    || is_in_brackets
                    || parent.kind() == "if_clause";
                is_whole
                    && node.kind() != "parenthesized_expression"
                    && !node.kind().starts_with("let_")
            }
            "test" => self.plays("condition", node) || LOGIC.contains(&self.operator(parent)),
            "returned" => {
                let is_a_tail = self.is_block(parent)
                    && node.next_named_sibling().is_none()
                    && !node.kind().ends_with("declaration");
                parent.kind().starts_with("return_") || parent.kind() == "yield" || is_a_tail
            }
            "iterated" => parent.kind().contains("for_") && is_field(node, &["right", "value"]),
            "assigned" => {
                let is_a_declaration =
                    ["variable_declarator", "let_declaration"].contains(&parent.kind());
                parent.kind().contains("assignment") && is_field(node, &["right"])
                    || is_a_declaration && is_field(node, &["value"])
            }
            "value" => {
                let is_listed = node
                    .prev_sibling()
                    .is_some_and(|own| ["(", "[", ",", ":"].contains(&own.kind()))
                    && parent.kind() != "parenthesized_expression";
                let is_a_bound = ["slice", "range_expression"].contains(&parent.kind());
                let is_a_target = node.kind() == "slice"
                    || node.kind().contains("pattern")
                    || parent.kind().contains("pattern");
                !is_a_target
                    && (is_listed
                        || is_a_bound
                        || COMPARISONS.contains(&self.operator(parent))
                        || ["returned", "iterated", "assigned"]
                            .iter()
                            .any(|own| self.plays(own, node)))
            }
            "literal" => self.grammar.numbers.contains(&node.kind()) && !is_a_member,
            "constant" => {
                self.is_constant(node)
                    && (self.plays("value", node) || self.plays("condition", node))
            }
            "number" => {
                !self.is_constant(node)
                    && (self.plays("value", node) || is_an_operand)
                    && self.may_be(Sort::Number, node)
                    && !self.plays("iterated", node)
            }
            "list" => {
                !self.is_constant(node)
                    && (self.plays("value", node) || is_an_operand)
                    && self.may_be(Sort::List, node)
            }
            "name" => {
                node.kind() == "identifier"
                    && !is_a_member
                    && !is_called
                    && !is_field(node, &["name", "pattern", "macro", "path"])
            }
            "member" => is_a_word && is_a_member,
            "callee" => is_a_word && is_called && !is_a_member,
            "alone" => {
                parent.kind() == "expression_statement" && !node.kind().contains("assignment")
            }
            _ => unreachable!("the rules name no other role"),
        }
    }

    /// Whether it is a number, or one of the language's neutral values.
    pub fn is_constant(&self, node: Node) -> bool {
        let text = self.text(node);
        text.parse::<f64>().is_ok() && !text.starts_with(char::is_alphabetic)
            || self.is_neutral(text)
            || node.kind().starts_with("string")
    }

    pub fn is_neutral(&self, text: &str) -> bool {
        self.rules.neutral.iter().any(|own| own == text)
    }

    /// Whether `node` has an operator between two operands, and is no assignment.
    pub fn is_operation(&self, node: Node) -> bool {
        self.grammar.operations.contains(&node.kind())
            && !node.kind().contains("assign")
            && !node.kind().contains("update")
    }

    /// Empty unless `node` is an operation.
    pub fn operator(&self, node: Node<'a>) -> &'a str {
        node.child(1).filter(|_| self.is_operation(node)).map_or("", |own| own.kind())
    }

    /// Whether an operation that takes the place of `node` would need brackets around it.
    pub fn binds_tightly(&self, node: Node<'a>) -> bool {
        let Some(parent) = node.parent() else { return false };
        let operator = self.operator(parent);
        let is_loose = ["", "+", "..", "..="].contains(&operator)
            || COMPARISONS.contains(&operator)
            || LOGIC.contains(&operator)
            || operator == "-" && is_field(node, &["left"]);
        !is_loose
            || self.tree.text[node.end_byte()..].starts_with(['[', '.']) && operator.is_empty()
            || self.grammar.unary_operations.contains(&parent.kind())
    }

    fn may_be(&self, sort: Sort, node: Node<'a>) -> bool {
        let found = self.sort_of(node);
        found == sort || found == Sort::Unknown && (sort == Sort::Number || !self.is_typed())
    }

    /// Whether a wrong guess is a compile error. That is slow to find out, and never the answer.
    pub fn is_typed(&self) -> bool {
        !self.grammar.declarations.is_empty()
    }

    pub fn cost_of_a_guess(&self) -> u8 {
        1 + u8::from(self.is_typed())
    }

    /// The sort that belongs in place of `node`. For a statement, it is that of the function's result.
    pub fn wanted_sort(&self, node: Node<'a>) -> Sort {
        let function = self
            .grammar
            .owner(node)
            .filter(|_| self.is_statement(node) || self.plays("returned", node));
        let result = function.map(|own| {
            [self.tree.field(own, "type"), self.tree.field(own, "return_type")].concat()
        });
        result
            .filter(|own| !own.is_empty())
            .map_or_else(|| self.sort_of(node), |own| Sort::of_type(&own))
    }

    pub fn sort_of(&self, node: Node<'a>) -> Sort {
        let (text, operator) = (self.text(node), self.operator(node));
        let of_operands = || {
            children(node)
                .into_iter()
                .map(|own| self.sort_of(own))
                .find(|own| *own != Sort::Unknown)
        };
        match node.kind() {
            "call_expression" if text.starts_with(char::is_uppercase) => Sort::Other,
            "identifier" if text == "None" => Sort::Other,
            "identifier" => self.sort_of_variable(text, node),
            "parenthesized_expression" => of_operands().unwrap_or(Sort::Unknown),
            _ if ["+", "*"].contains(&operator) => of_operands().unwrap_or(Sort::Unknown),
            _ if COMPARISONS.contains(&operator) || LOGIC.contains(&operator) => Sort::Truth,
            "true" | "false" | "boolean_literal" | "not_operator" | "instanceof_expression" => {
                Sort::Truth
            }
            _ if text.starts_with('!') => Sort::Truth,
            _ if operator.starts_with("..") => Sort::Other,
            _ if self.tree.text[node.end_byte()..].starts_with('[') => Sort::List,
            kind if !operator.is_empty() || self.grammar.numbers.contains(&kind) => Sort::Number,
            kind if [
                "list",
                "tuple",
                "string",
                "dict",
                "set",
                "array_creation",
                "array_expression",
            ]
            .iter()
            .any(|own| kind.starts_with(own)) =>
            {
                Sort::List
            }
            kind if [
                "none",
                "null",
                "char",
                "self",
                "this",
                "struct_",
                "reference_",
                "macro_",
                "lambda",
                "closure",
                "keyword",
                "object_creation",
                "class_",
                "if_",
                "match_",
                "for_",
                "while_",
                "loop_",
            ]
            .iter()
            .any(|own| kind.starts_with(own)) =>
            {
                Sort::Other
            }
            _ if ["len(", "int(", "abs(", "sum("].iter().any(|own| text.starts_with(own)) => {
                Sort::Number
            }
            _ if [".len()", ".length", ".length()", ".size()"]
                .iter()
                .any(|own| text.ends_with(own)) =>
            {
                Sort::Number
            }
            _ if ["range(", "enumerate(", "zip("].iter().any(|own| text.starts_with(own)) => {
                Sort::Other
            }
            _ if ["sorted(", "list(", "tuple(", "str("].iter().any(|own| text.starts_with(own)) => {
                Sort::List
            }
            _ if children(node).iter().any(|own| own.kind() == "slice") => Sort::List,
            _ if self.is_an_item_of_numbers(node) => Sort::Number,
            _ => Sort::Unknown,
        }
    }

    /// Whether `node` is such as `xs[i]` or `xs.get(i)`, where `xs` is declared to hold numbers.
    fn is_an_item_of_numbers(&self, node: Node) -> bool {
        let text = self.text(node);
        let holder = text
            .split_once(".get(")
            .filter(|_| text.ends_with(')'))
            .or(text.split_once('[').filter(|_| text.ends_with(']')));
        let written = holder.map_or("", |(name, _)| self.declared_type(name, node));
        let mut words =
            written.rsplit(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty());
        words.next().is_some_and(|last| Sort::of_type(last) == Sort::Number)
    }

    /// By its declared type, or else by what the function around `near` does with it.
    pub fn sort_of_variable(&self, name: &'a str, near: Node<'a>) -> Sort {
        let declared = Sort::of_type(self.declared_type(name, near));
        if name == "self" {
            return Sort::Other;
        } else if declared != Sort::Unknown {
            return declared;
        }
        let function = self.function_of(near);
        *self.sorts.borrow_mut().entry((function.start_byte(), name)).or_insert_with(|| {
            let shows = |signs: &[String]| {
                signs.iter().any(|sign| has_word(self.text(function), sign, name))
            };
            match (shows(&self.rules.signs_of_lists), shows(&self.rules.signs_of_numbers)) {
                (true, false) => Sort::List,
                (false, true) => Sort::Number,
                _ => Sort::Unknown,
            }
        })
    }

    pub fn declared_type(&self, name: &str, near: Node) -> &'a str {
        let variable =
            self.variables.at(near.start_byte()).into_iter().find(|own| own.name == name);
        variable.map_or("", |own| own.declared_type)
    }
}

/// Whether `code` has `sign`, with the whole word `name` in place of its `$`.
fn has_word(code: &str, sign: &str, name: &str) -> bool {
    let (before, after) = sign.split_once('$').unwrap_or_default();
    let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(name).any(|(start, _)| {
        let (left, right) = (&code[..start], &code[start + name.len()..]);
        !left.ends_with(is_wordy)
            && !right.starts_with(is_wordy)
            && left.ends_with(before)
            && right.starts_with(after)
    })
}

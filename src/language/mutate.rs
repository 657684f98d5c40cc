//! Small faulty versions of a source file, in any language.

use std::ops::Range;

use tree_sitter::Node;

use super::tree::{Tree, children, descendants, enclosing, line_of, replace_keeping_lines};
use super::{Blocks, Language};

const OPERATIONS: [&str; 12] = [
    "assignment_expression",
    "augmented_assignment",
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "compound_assignment_expr",
    "not_operator",
    "range_expression",
    "unary_expression",
    "unary_operator",
    "update_expression",
];
const FUNCTIONS: [&str; 4] =
    ["function_item", "function_definition", "method_declaration", "constructor_declaration"];
const STATEMENTS: [&str; 7] = [
    "break_statement",
    "continue_statement",
    "expression_statement",
    "if_statement",
    "raise_statement",
    "return_statement",
    "throw_statement",
];
/// Strings on a line with one of these are error messages. No check reads those, so they stay.
const COMPLAINTS: [&str; 8] =
    ["raise ", "throw ", "panic!", "assert", "unreachable!", "expect(", "Err(", "ok_or("];

pub struct Mutant {
    /// The whole file.
    pub text: String,
    pub line: usize,
    pub function: Option<String>,
}

/// One for each small change that can be made on the lines that are `wanted`, counted from 1.
pub fn mutants(language: &dyn Language, text: &str, wanted: impl Fn(usize) -> bool) -> Vec<Mutant> {
    let tree = Tree::parse(text, language.grammar());
    let nodes = descendants(tree.root())
        .filter(|node| wanted(line_of(*node)) && !is_scaffolding(&tree, *node));
    let mutants = nodes.flat_map(|node| {
        let function = enclosing(node, &FUNCTIONS).map(|function| tree.field(function, "name"));
        changes(&tree, node, language).into_iter().map(move |(range, with)| {
            let mut text = text.to_owned();
            replace_keeping_lines(&mut text, range, &with);
            Mutant { text, line: line_of(node), function: function.map(str::to_owned) }
        })
    });
    mutants.collect()
}

/// Tests, and the test for being the main program, are no part of an answer.
fn is_scaffolding(tree: &Tree, node: Node) -> bool {
    let mut around = std::iter::successors(Some(node), Node::parent);
    around.any(|outer| match outer.kind() {
        "mod_item" => tree.field(outer, "name") == "tests",
        "comparison_operator" => tree.text_of(outer).contains("__name__"),
        kind => kind.contains("attribute_item") || kind == "annotation" || kind == "decorator",
    })
}

fn changes(tree: &Tree, node: Node, language: &dyn Language) -> Vec<(Range<usize>, String)> {
    let (text, kind) = (tree.text_of(node), node.kind());
    let parent = node.parent().map_or("", |parent| parent.kind());
    let line = tree.text.lines().nth(line_of(node) - 1).unwrap_or_default();
    let with: Vec<String> = match kind {
        _ if !node.is_named() && OPERATIONS.contains(&parent) => {
            let is_unary = parent.starts_with("unary") || parent == "not_operator";
            operators(kind, is_unary).iter().map(|other| other.to_string()).collect()
        }
        "true" | "false" => {
            let pairs =
                [("true", "false"), ("false", "true"), ("True", "False"), ("False", "True")];
            pairs
                .iter()
                .filter(|(own, _)| *own == text)
                .map(|(_, other)| other.to_string())
                .collect()
        }
        "identifier" | "field_identifier"
            if is_called(tree, node) && ["min", "max"].contains(&text) =>
        {
            vec![if text == "min" { "max" } else { "min" }.into()]
        }
        "string_content" | "string_fragment"
            if !is_docstring(node) && !COMPLAINTS.iter().any(|word| line.contains(word)) =>
        {
            vec![format!("X{text}")]
        }
        _ if ["integer", "float", "decimal_"].iter().any(|start| kind.starts_with(start))
            && parent != "field_expression" =>
        {
            numbers(text)
        }
        _ if can_be_dropped(node) => vec![
            match (language.descriptor().blocks, parent) {
                (Blocks::Indentation, _) => "pass",
                (_, "block" | "constructor_body") => "",
                _ => ";",
            }
            .into(),
        ],
        _ => Vec::new(),
    };
    with.into_iter().map(|with| (node.byte_range(), with)).collect()
}

fn operators(operator: &str, is_unary: bool) -> &'static [&'static str] {
    match operator {
        "!" | "not" | "-" if is_unary => &[""],
        _ if is_unary => &[],
        "<" => &["<=", ">"],
        "<=" => &["<", ">"],
        ">" => &[">=", "<"],
        ">=" => &[">", "<"],
        "==" => &["!="],
        "!=" => &["=="],
        "+" => &["-"],
        "-" | "*" => &["+"],
        "/" | "//" | "%" | "**" => &["*"],
        "+=" => &["-="],
        "-=" | "*=" => &["+="],
        "/=" | "//=" | "%=" => &["*="],
        "++" => &["--"],
        "--" => &["++"],
        "&&" => &["||"],
        "||" => &["&&"],
        "and" => &["or"],
        "or" => &["and"],
        "in" => &["not in"],
        "not in" => &["in"],
        "is" => &["is not"],
        "is not" => &["is"],
        "<<" => &[">>"],
        ">>" => &["<<"],
        "&" => &["|"],
        "|" | "^" => &["&"],
        ".." => &["..="],
        "..=" => &[".."],
        _ => &[],
    }
}

/// One more and one fewer, with any fraction or suffix kept.
fn numbers(literal: &str) -> Vec<String> {
    let literal = literal.replace('_', "");
    let (digits, rest) =
        literal.split_at(literal.find(|c: char| !c.is_ascii_digit()).unwrap_or(literal.len()));
    let number = digits.parse::<u64>().ok().filter(|_| !rest.starts_with(['x', 'b', 'o']));
    let near = number.into_iter().flat_map(|number| [number.checked_add(1), number.checked_sub(1)]);
    near.flatten().map(|near| format!("{near}{rest}")).collect()
}

fn is_called(tree: &Tree, name: Node) -> bool {
    tree.text[name.end_byte()..].starts_with('(')
}

fn is_docstring(content: Node) -> bool {
    content
        .parent()
        .and_then(|string| string.parent())
        .is_some_and(|line| line.kind() == "expression_statement")
}

/// A simple statement, or an `if` with no `else`.
fn can_be_dropped(node: Node) -> bool {
    let inner = children(node)
        .first()
        .copied()
        .filter(|_| node.kind() == "expression_statement")
        .unwrap_or(node);
    STATEMENTS.contains(&node.kind())
        && match inner.kind() {
            "if_statement" | "if_expression" => inner.child_by_field_name("alternative").is_none(),
            "string" | "for_expression" | "while_expression" | "loop_expression"
            | "match_expression" => false,
            _ => true,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(language: &str, code: &str) -> Vec<String> {
        let all = mutants(crate::language::by_id(language).unwrap(), code, |line| line == 2);
        all.iter().map(|mutant| mutant.text.lines().nth(1).unwrap().trim().to_owned()).collect()
    }

    #[test]
    fn operators_bounds_constants_and_statements_are_changed_and_comments_are_not() {
        assert_eq!(
            changed("rust", "fn f(v: Vec<u8>) { g(1);\n g(0..n, !a.0); // 1 + 2\n}"),
            [
                "// 1 + 2",
                "g(1..n, !a.0); // 1 + 2",
                "g(0..=n, !a.0); // 1 + 2",
                "g(0..n, a.0); // 1 + 2"
            ]
        );
        assert_eq!(
            changed("java", "class A { void f() {\n if (a < b) i++;\n} }"),
            ["", "if (a <= b) i++;", "if (a > b) i++;", "if (a < b) ;", "if (a < b) i--;"]
        );
        assert_eq!(
            changed("python", "def f():\n    return max(a, 'x') or True\n"),
            [
                "pass",
                "return min(a, 'x') or True",
                "return max(a, 'Xx') or True",
                "return max(a, 'x') and True",
                "return max(a, 'x') or False"
            ]
        );
    }
}

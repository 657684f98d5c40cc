//! Small faulty versions of a source file, in any language.

use tree_sitter::Node;

use super::tree::{
    Tree, children, descendants, enclosing, line_of, lineage, replace_keeping_lines,
};
use super::{Grammar, Language};

pub struct Mutant {
    /// The whole file.
    pub text: String,
    pub line: usize,
    pub function: Option<String>,
}

/// One for each small change that can be made on the lines that are `wanted`, counted from 1.
pub fn mutants(language: &dyn Language, text: &str, wanted: impl Fn(usize) -> bool) -> Vec<Mutant> {
    let Some(grammar) = language.descriptor().grammar else {
        let edits = language.token_edits(text).into_iter().filter(|edit| wanted(edit.line));
        let mutants = edits.map(|edit| Mutant {
            text: [&text[..edit.range.start], &edit.text, &text[edit.range.end..]].concat(),
            line: edit.line,
            function: edit.function,
        });
        return mutants.collect();
    };
    let tree = grammar.parse(text);
    let is_answer = |node: Node| !lineage(node).any(|outer| (grammar.is_scaffolding)(&tree, outer));
    let nodes = descendants(tree.root()).filter(|node| wanted(line_of(*node)) && is_answer(*node));
    let mutants = nodes.flat_map(|node| {
        let function = enclosing(node, grammar.functions).map(|own| tree.field(own, "name"));
        replacements(&tree, node, grammar).into_iter().map(move |with| {
            let mut text = text.to_owned();
            replace_keeping_lines(&mut text, node.byte_range(), &with);
            Mutant { text, line: line_of(node), function: function.map(str::to_owned) }
        })
    });
    mutants.collect()
}

/// Each text that may be put in place of `node`.
fn replacements(tree: &Tree, node: Node, grammar: &Grammar) -> Vec<String> {
    let Some(parent) = node.parent() else { return Vec::new() };
    let (text, kind) = (tree.text_of(node), node.kind());
    let line = tree.text.lines().nth(line_of(node) - 1).unwrap_or_default();
    let is_unary = grammar.unary_operations.contains(&parent.kind());
    let others: &[&str] = match text {
        _ if !node.is_named() && (is_unary || grammar.operations.contains(&parent.kind())) => {
            operators(kind, is_unary)
        }
        "true" if kind == "true" => &["false"],
        "True" if kind == "true" => &["False"],
        "false" if kind == "false" => &["true"],
        "False" if kind == "false" => &["True"],
        "min" if is_called(tree, node) => &["max"],
        "max" if is_called(tree, node) => &["min"],
        // No check reads the words of an error message, so those stay.
        _ if kind == grammar.string_content
            && !is_docstring(node)
            && !grammar.complaints.iter().any(|word| line.contains(word)) =>
        {
            &[&format!("X{text}")]
        }
        // `pair.0` has a number for a field's name.
        _ if grammar.numbers.contains(&kind) && parent.kind() != "field_expression" => {
            return numbers(text);
        }
        _ if grammar.statements.contains(&kind) && is_simple(node, grammar) => {
            &[(grammar.empty_statement)(parent)]
        }
        _ => &[],
    };
    others.iter().map(|other| other.to_string()).collect()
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
    name.kind().ends_with("identifier") && tree.text[name.end_byte()..].starts_with('(')
}

fn is_docstring(content: Node) -> bool {
    content
        .parent()
        .and_then(|string| string.parent())
        .is_some_and(|line| line.kind() == "expression_statement")
}

/// A statement with no block in it, or an `if` with no `else`.
fn is_simple(statement: Node, grammar: &Grammar) -> bool {
    let expression = children(statement).first().copied();
    let inner = expression.filter(|_| statement.kind() == "expression_statement");
    let (inner, loops) = (inner.unwrap_or(statement), [grammar.for_loops, grammar.while_loops]);
    inner.child_by_field_name("alternative").is_none()
        && !["string", "match_expression"].contains(&inner.kind())
        && !loops.concat().contains(&inner.kind())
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

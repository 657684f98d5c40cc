//! Small changes that may mend a source file, in any language. Nothing here runs them.
//!
//! None is built from a check's inputs or results, so none can be a special case for one of them.

mod expressions;
mod pattern;
mod roles;
mod rules;
mod statements;

use std::collections::{BTreeMap, HashSet};
use std::ops::{Range, RangeInclusive};

use tree_sitter::Node;

use super::tree::{Tree, children, descendants, line_of, lineage};
use super::variables::Variables;
use super::{Descriptor, Grammar, Language, TokenEdit};
use crate::base::files::Files;
use rules::Rules;

const MOST_COST_OF_A_SLIP: u8 = 2;
const COST_OF_REPEATING: u8 = 3;

#[derive(Clone)]
pub struct Fix {
    /// The index of its file.
    pub file: usize,
    pub range: Range<usize>,
    pub text: String,
    /// The bytes to point the student at. There are several if one slip was made several times.
    pub at: Vec<usize>,
    /// A line that a case must reach, for the change to matter to it.
    pub reached_at: usize,
    /// The index of its function in [`functions`]. Top-level code has none.
    pub function: Option<usize>,
    /// How unlikely it is, from 1 for a slip such as `<` for `<=`.
    pub cost: u8,
    /// What to look at, in words that do not give the change away.
    pub about: String,
    /// Whether it brings in a value that one case alone might have suggested.
    pub is_a_new_constant: bool,
    /// Whether it may cause a compile error elsewhere, as by changing a variable's type.
    pub may_break_others: bool,
    /// It is the same for fixes that would mend the same slip in different places.
    slip: Option<String>,
}

/// One file, and all that is known about it.
struct Source<'a> {
    tree: &'a Tree<'a>,
    language: &'static Descriptor,
    grammar: &'static Grammar,
    rules: &'static Rules,
    variables: Variables<'a>,
    functions: Vec<Node<'a>>,
    file: usize,
    sorts: roles::Sorts<'a>,
}

impl Fix {
    fn of_a_token(file: usize, edit: TokenEdit) -> Self {
        Self {
            file,
            at: vec![edit.range.start],
            range: edit.range,
            text: edit.text,
            reached_at: edit.line,
            function: None,
            cost: 1,
            about: edit.about.to_owned(),
            is_a_new_constant: false,
            may_break_others: false,
            slip: None,
        }
    }

    pub fn applied_to(&self, code: &Files) -> Files {
        let each = code.iter().enumerate().map(|(file, (path, text))| match file == self.file {
            true => (path, spliced(text, self.range.clone(), &self.text)),
            false => (path, text.to_owned()),
        });
        each.collect()
    }

    /// Where a byte of the file that this gives was before it. `before` is the text that it changed.
    pub fn origin_of(&self, offset: usize, before: &str) -> usize {
        let range = widened(before, self.range.clone(), &self.text);
        match offset.checked_sub(range.start + self.text.len()) {
            _ if offset < range.start => offset,
            Some(past) => range.end + past,
            // A statement that is moved or added to keeps its lines, so look for this one.
            None => {
                let rest = self.text[offset - range.start..].lines().next().unwrap_or_default();
                before[range.clone()].find(rest).map_or(self.at[0], |found| range.start + found)
            }
        }
    }
}

/// The fixes for statements on the lines that `is_reached` accepts, the cheapest first.
pub fn of(
    language: &dyn Language,
    (file, text): (usize, &str),
    is_reached: impl Fn(usize) -> bool,
) -> Vec<Fix> {
    let Some(grammar) = language.descriptor().grammar else {
        let edits = language.token_edits(text).into_iter().filter(|edit| is_reached(edit.line));
        return edits.map(|edit| Fix::of_a_token(file, edit)).collect();
    };
    let (language, tree) = (language.descriptor(), grammar.parse(text));
    let source = Source {
        language,
        grammar,
        rules: rules::of(language),
        variables: Variables::of(&tree, grammar, language.blocks),
        functions: outermost_functions(&tree, grammar),
        file,
        sorts: Default::default(),
        tree: &tree,
    };
    let mut fixes = Vec::new();
    // A slip may be repeated on lines that one case does not reach, so whole functions are read.
    let is_entered = |own: &Node| (line_of(*own)..=own.end_position().row + 1).any(&is_reached);
    let top_level = children(tree.root()).into_iter().filter(|own| source.is_statement(*own));
    let top_level =
        top_level.flat_map(descendants).filter(|own| grammar.outermost_function(*own).is_none());
    for node in
        source.functions.iter().copied().filter(is_entered).flat_map(descendants).chain(top_level)
    {
        let Some(statement) = source.statement_of(node).filter(|_| !node.is_extra()) else {
            continue;
        };
        if node == statement {
            fixes.extend(statements::fixes(&source, statement));
        }
        fixes.extend(expressions::fixes(&source, node));
    }
    fixes.extend(repeated(text, &fixes, &is_reached));
    fixes.sort_by_key(|fix| fix.cost);
    let mut seen = HashSet::new();
    fixes.retain(|fix| {
        is_reached(fix.reached_at)
            && text[fix.range.clone()] != fix.text
            && seen.insert((fix.range.clone(), fix.text.clone()))
    });
    fixes
}

/// For each slip that a function has in several places, one fix that mends them all.
fn repeated(text: &str, fixes: &[Fix], is_reached: &dyn Fn(usize) -> bool) -> Vec<Fix> {
    let mut groups: BTreeMap<_, Vec<&Fix>> = BTreeMap::new();
    for fix in fixes.iter().filter(|own| own.slip.is_some() && own.cost <= MOST_COST_OF_A_SLIP) {
        let group = groups.entry((fix.function, &fix.slip)).or_default();
        if group.last().is_none_or(|last| last.range.end <= fix.range.start) {
            group.push(fix);
        }
    }
    let merged = groups.into_values().filter(|group| group.len() > 1).filter_map(|group| {
        let (first, last) = (group[0], group[group.len() - 1]);
        let gaps = group.windows(2).map(|pair| &text[pair[0].range.end..pair[1].range.start]);
        Some(Fix {
            range: first.range.start..last.range.end,
            text: group
                .iter()
                .zip(gaps.chain([""]))
                .flat_map(|(own, gap)| [&*own.text, gap])
                .collect(),
            at: group.iter().map(|own| own.range.start).collect(),
            reached_at: group.iter().map(|own| own.reached_at).find(|line| is_reached(*line))?,
            cost: first.cost + COST_OF_REPEATING,
            ..first.clone()
        })
    });
    merged.collect()
}

/// The lines of each function that is in no other.
pub fn functions(language: &dyn Language, text: &str) -> Vec<RangeInclusive<usize>> {
    let Some(grammar) = language.descriptor().grammar else { return Vec::new() };
    let tree = grammar.parse(text);
    let all = outermost_functions(&tree, grammar).into_iter();
    // A definition's own first line is run as the file is loaded.
    let bodies = all.map(|own| own.child_by_field_name("body").unwrap_or(own));
    bodies.map(|own| line_of(own)..=own.end_position().row + 1).collect()
}

fn outermost_functions<'t>(tree: &'t Tree, grammar: &Grammar) -> Vec<Node<'t>> {
    let mut all = tree.all(grammar.functions);
    all.retain(|own| grammar.outermost_function(*own) == Some(*own));
    all
}

/// `text` with `range` replaced. A line that this would leave blank is taken out.
fn spliced(text: &str, range: Range<usize>, with: &str) -> String {
    let range = widened(text, range, with);
    [&text[..range.start], with, &text[range.end..]].concat()
}

fn widened(text: &str, range: Range<usize>, with: &str) -> Range<usize> {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let ends_its_line = text[range.end..].lines().next().is_none_or(|rest| rest.trim().is_empty());
    match before.strip_suffix('\n').filter(|_| with.is_empty() && ends_its_line) {
        Some(before) => before.len()..range.end,
        None => range,
    }
}

impl<'a> Source<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.tree.text_of(node)
    }

    fn is_block(&self, node: Node) -> bool {
        self.grammar.blocks.contains(&node.kind())
    }

    /// The innermost statement that is `node` or holds it, unless that is no code that a case runs.
    fn statement_of(&self, node: Node<'a>) -> Option<Node<'a>> {
        let grammar = self.grammar;
        let statement = lineage(node).find(|own| self.is_statement(*own))?;
        let is_a_definition = ["definition", "_item", "import", "use_", "class_", "label"]
            .iter()
            .any(|word| statement.kind().contains(word));
        let mut between = lineage(node).take_while(|own| *own != statement);
        let is_code = !is_a_definition
            && !between
                .any(|own| own.kind().contains("type") || grammar.functions.contains(&own.kind()))
            && !lineage(node).any(|own| (grammar.is_scaffolding)(self.tree, own))
            && !statement.named_child(0).is_some_and(|own| {
                own.kind() == "string" && statement.kind() == "expression_statement"
            });
        is_code.then_some(statement)
    }

    /// In Java a statement may be the body of an `if` or a loop, with no block around it.
    fn is_statement(&self, node: Node) -> bool {
        let is_in_a_block = node.parent().is_some_and(|own| self.is_block(own));
        let is_a_body = node.kind().ends_with("_statement")
            && super::tree::is_field(node, &["body", "consequence", "alternative"]);
        node.is_named() && !node.is_extra() && (is_in_a_block || is_a_body)
    }

    /// The function that holds `node`, or else the file.
    fn function_of(&self, node: Node<'a>) -> Node<'a> {
        self.grammar.outermost_function(node).unwrap_or(self.tree.root())
    }

    /// A fix that puts `text` in place of `node`.
    fn fix(&self, node: Node<'a>, text: String, cost: u8, about: &str) -> Fix {
        let statement = lineage(node).find(|own| self.is_statement(*own)).unwrap_or(node);
        Fix {
            file: self.file,
            range: node.byte_range(),
            text,
            at: vec![node.start_byte()],
            slip: None,
            reached_at: line_of(statement),
            function: self.functions.iter().position(|own| *own == self.function_of(node)),
            cost,
            about: about.to_owned(),
            is_a_new_constant: false,
            may_break_others: node == statement
                || super::tree::is_field(node, &["left"])
                    && node.parent().is_some_and(|own| own.kind().contains("assignment"))
                || self.grammar.declarations.contains(&statement.kind())
                    && statement.child_by_field_name("type").is_none(),
        }
    }

    /// The spaces that start the line of `node`.
    fn indent(&self, node: Node) -> &'a str {
        let line = &self.tree.text[node.start_byte() - node.start_position().column..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

#[cfg(test)]
mod tests;

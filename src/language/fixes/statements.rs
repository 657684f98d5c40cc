//! Changes to whole statements: leaving one out, moving it, and adding one.

use tree_sitter::Node;

use super::expressions::expanded;
use super::rules::{self, Where};
use super::{Fix, Source, spliced};
use crate::language::Blocks;
use crate::language::tree::{children, descendants, line_of, lineage};

const JUMPS: [&str; 6] = ["return", "break", "continue", "raise", "throw", "panic"];

pub fn fixes<'a>(source: &Source<'a>, statement: Node<'a>) -> Vec<Fix> {
    let mut fixes = insertions(source, statement);
    if source.grammar.declarations.contains(&statement.kind()) {
        fixes.extend(
            moves_out(source, statement)
                .into_iter()
                .filter(|fix| fix.text.starts_with(source.text(statement))),
        );
        return fixes;
    }
    let (range, filler) = removal(source, statement);
    let cost = if is_compound(source, statement) { 4 } else { 3 };
    fixes.push(Fix {
        range,
        ..source.fix(statement, filler.into(), cost, "whether this belongs here at all")
    });
    fixes.extend(moves_out(source, statement));
    fixes.extend(moves_back(source, statement));
    fixes
}

fn first_word<'a>(source: &Source<'a>, statement: Node) -> &'a str {
    source
        .text(statement)
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default()
}

fn is_compound(source: &Source, statement: Node) -> bool {
    descendants(statement).skip(1).any(|own| source.is_statement(own))
}

fn is_jump(source: &Source, statement: Node) -> bool {
    JUMPS.contains(&first_word(source, statement))
}

fn about_its_place(source: &Source, statement: Node) -> String {
    match first_word(source, statement) {
        word if is_jump(source, statement) || is_compound(source, statement) => {
            format!("where this `{word}` stands")
        }
        _ => "where this line stands".into(),
    }
}

/// What to cut so that `statement` is gone, and what must take its place. An `else` goes with its
/// only statement.
fn removal(source: &Source, statement: Node) -> (std::ops::Range<usize>, &'static str) {
    let Some(block) = statement.parent() else { return (statement.byte_range(), "") };
    let is_alone = !source.is_block(block) || children(block).len() == 1;
    match block.parent().filter(|own| is_alone && own.kind() == "else_clause") {
        Some(clause) => (clause.byte_range(), ""),
        None if is_alone => (statement.byte_range(), (source.grammar.empty_statement)(block)),
        None => (statement.byte_range(), ""),
    }
}

/// The text of `statement`, for a line that starts with `indent`.
fn moved(source: &Source, statement: Node, indent: &str) -> String {
    source
        .text(statement)
        .replace(&format!("\n{}", source.indent(statement)), &format!("\n{indent}"))
}

/// To just after, or just before, each loop or branch that holds it.
fn moves_out<'a>(source: &Source<'a>, statement: Node<'a>) -> Vec<Fix> {
    let (owner, about) = (source.grammar.owner(statement), about_its_place(source, statement));
    let holders = lineage(statement).skip(1).take_while(|own| Some(*own) != owner);
    let holders = holders.filter(|own| {
        source.is_statement(*own) && own.parent().is_some_and(|block| source.is_block(block))
    });
    let (cut, filler) = removal(source, statement);
    let mut fixes = Vec::new();
    let can_go_to = |holder: &Node<'a>| {
        let is_lost = |name: &str| {
            let sees = |at: usize| source.variables.at(at).iter().any(|own| own.name == name);
            sees(statement.start_byte()) && !sees(holder.start_byte())
        };
        !descendants(statement).any(|own| own.kind() == "identifier" && is_lost(source.text(own)))
    };
    for holder in holders.filter(|own| source.statement_of(*own).is_some()).filter(can_go_to) {
        let (start, indent) = (holder.start_byte(), source.indent(holder));
        let rest = spliced(source.text(holder), cut.start - start..cut.end - start, filler);
        let own = moved(source, statement, indent);
        let is_last = statement.next_named_sibling().is_none_or(|next| next.is_extra());
        let is_first = statement.prev_named_sibling().is_none_or(|last| last.is_extra());
        let after =
            Some((format!("{}\n{indent}{own}", rest.trim_end()), if is_last { 2 } else { 4 }));
        let before = (!is_jump(source, statement))
            .then(|| (format!("{own}\n{indent}{}", rest.trim_end()), if is_first { 2 } else { 4 }));
        for (text, cost) in after.into_iter().chain(before) {
            fixes.push(Fix {
                at: vec![statement.start_byte()],
                ..source.fix(holder, text, cost, &about)
            });
        }
    }
    fixes
}

/// To before the statement above it, or to the end of a block of that statement.
fn moves_back<'a>(source: &Source<'a>, statement: Node<'a>) -> Vec<Fix> {
    let earlier = std::iter::successors(statement.prev_named_sibling(), Node::prev_named_sibling);
    let Some(above) = earlier
        .into_iter()
        .find(|own| !own.is_extra())
        .filter(|own| source.statement_of(*own) == Some(*own))
    else {
        return Vec::new();
    };
    let (start, about) = (above.start_byte(), about_its_place(source, statement));
    let fix = |text: String, cost| Fix {
        range: start..statement.end_byte(),
        at: vec![statement.start_byte()],
        ..source.fix(above, text, cost, &about)
    };
    let between = &source.tree.text[above.end_byte()..statement.start_byte()];
    let mut fixes = Vec::new();
    if !is_jump(source, statement) && !source.grammar.declarations.contains(&above.kind()) {
        fixes.push(fix([source.text(statement), between, source.text(above)].concat(), 3));
    }
    let is_last_inside = |own: &Node| {
        source.is_statement(*own) && own.next_named_sibling().is_none_or(|next| next.is_extra())
    };
    for last in
        descendants(above).skip(1).filter(is_last_inside).filter(|own| !is_jump(source, *own))
    {
        let (head, tail) = (
            &source.tree.text[start..last.start_byte()],
            &source.tree.text[last.end_byte()..above.end_byte()],
        );
        let indent = source.indent(last);
        let both = format!("{}\n{indent}{}", source.text(last), moved(source, statement, indent));
        let has_block = last.parent().is_some_and(|own| source.is_block(own));
        fixes.push(fix(
            if has_block {
                format!("{head}{both}{tail}")
            } else {
                format!("{head}{{ {both} }}{tail}")
            },
            3,
        ));
    }
    fixes
}

/// New statements just before `statement`, and just after it if it ends its block.
fn insertions<'a>(source: &Source<'a>, statement: Node<'a>) -> Vec<Fix> {
    let indent = source.indent(statement);
    let starts_its_line = statement.start_position().column == indent.len();
    let block = statement.parent().filter(|own| source.is_block(*own));
    let Some(block) = block.filter(|_| starts_its_line || source.language.blocks == Blocks::Braces)
    else {
        return Vec::new();
    };
    let own: Vec<Node> =
        children(block).into_iter().filter(|own| source.statement_of(*own) == Some(*own)).collect();
    let is_a_body =
        block.parent().is_some_and(|own| source.grammar.functions.contains(&own.kind()));
    let is_in_a_loop = lineage(block).any(|own| source.grammar.is_loop(own));
    let is_last = own.last() == Some(&statement)
        && !is_jump(source, statement)
        && !source.plays("returned", statement);
    let unit = if indent.contains('\t') { "\t" } else { "    " };
    let mut fixes = Vec::new();
    for (about, (cost, place, templates)) in rules::each(&source.rules.insertions) {
        let (goes_before, goes_after) = match place {
            Where::StartOfFunction => (is_a_body && own.first() == Some(&statement), false),
            Where::EndOfFunction => (false, is_last && is_a_body),
            Where::InLoop => (false, is_last && is_in_a_loop),
            Where::Anywhere => (true, is_last),
        };
        for (text, extra) in templates
            .iter()
            .filter(|_| goes_before || goes_after)
            .flat_map(|own| expanded(source, own, statement))
        {
            let text = text.replace("    ", unit).replace('\n', &format!("\n{indent}"));
            let fix = |text: String| source.fix(statement, text, cost + extra, about);
            if goes_before {
                let start = statement.start_byte();
                fixes.push(Fix {
                    range: start..start,
                    may_break_others: false,
                    ..fix(format!("{text}\n{indent}"))
                });
            }
            if goes_after {
                let last_line = statement.end_byte() - statement.end_position().column;
                let at = if line_of(statement) > statement.end_position().row {
                    statement.start_byte()
                } else {
                    last_line
                };
                fixes.push(Fix {
                    at: vec![at],
                    may_break_others: false,
                    ..fix(format!("{}\n{indent}{text}", source.text(statement)))
                });
            }
        }
    }
    fixes
}

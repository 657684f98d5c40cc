//! Changes inside one statement: the tables' swaps and rewrites, and the order of listed things.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::pattern::Captures;
use super::roles::Sort;
use super::{Fix, Source, rules};
use crate::base::text::words;
use crate::language::tree::{children, descendants};
use crate::language::variables::Variable;

/// The most choices for one `?` in a rule. The nearest in the file are kept.
const MOST_CHOICES: usize = 14;
const LONGEST_BORROWED_EXPRESSION: usize = 40;

static CHOICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\?[a-z]+").expect("the pattern is valid"));
static HOLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$[a-z]+").expect("the pattern is valid"));

/// Some code, and how much it adds to the cost of a rule.
type Choice = (String, u8);

pub fn fixes<'a>(source: &Source<'a>, node: Node<'a>) -> Vec<Fix> {
    let mut fixes = swaps(source, node);
    if node.is_named() && !source.is_block(node) {
        fixes.extend(rewrites(source, node));
        fixes.extend(reorderings(source, node));
    }
    fixes
}

fn swaps<'a>(source: &Source<'a>, node: Node<'a>) -> Vec<Fix> {
    let text = source.text(node);
    let is_swappable = match node.kind().ends_with("identifier") {
        true => source.plays("member", node) || source.plays("callee", node),
        // `<` is a bracket too, and `in` is part of a `for`.
        false => node.parent().is_some_and(|own| {
            source.grammar.operations.contains(&own.kind())
                || own.kind() == "assignment"
                || !node.is_named()
                    && node.prev_sibling().is_none()
                    && text.starts_with(char::is_alphabetic)
        }),
    };
    let sets = rules::each(&source.rules.swaps)
        .filter(|(_, (_, set))| is_swappable && set.iter().any(|own| own == text));
    // Only `+` applies to anything but numbers.
    let is_on_text = source.is_typed()
        && node
            .prev_sibling()
            .is_some_and(|left| ![Sort::Number, Sort::Unknown].contains(&source.sort_of(left)));
    let each = sets.flat_map(|(about, (cost, set))| {
        let fitting = set
            .iter()
            .filter(|own| !is_on_text || !own.starts_with(['-', '*', '/', '%', '<', '>']));
        fitting.map(move |own| Fix {
            slip: Some(format!("{text} {own}")),
            ..source.fix(node, own.clone(), *cost, about)
        })
    });
    each.collect()
}

fn rewrites<'a>(source: &Source<'a>, node: Node<'a>) -> Vec<Fix> {
    let mut fixes = Vec::new();
    for (about, (cost, pattern, templates)) in rules::each(&source.rules.rewrites) {
        let captures = match pattern.only_hole() {
            Some(role) => source.plays(role, node).then(|| vec![(role, node)]),
            None => pattern.captures(source.tree, node, &|name, own| source.fits(name, own)),
        };
        let Some(captures) = captures else { continue };
        let is_a_guess = |(name, own): &(&str, Node<'a>)| {
            ["number", "list"].contains(name) && source.sort_of(*own) == Sort::Unknown
        };
        let cost =
            cost + if captures.iter().any(is_a_guess) { source.cost_of_a_guess() } else { 0 };
        for (text, extra) in templates.iter().flat_map(|template| expanded(source, template, node))
        {
            // `$a + 1` for any `$a` is no slip, but `total` for `totl` is.
            let slip = Some(format!(
                "{text} {}",
                if pattern.only_hole().is_some() && pattern.only_hole() != Some("alone") {
                    source.text(node)
                } else {
                    about
                }
            ));
            let text = filled(source, &text, &captures)
                .replace('\n', &format!("\n{}", source.indent(node)));
            let is_a_literal = text.parse::<f64>().is_ok() || source.is_neutral(&text);
            let is_a_new_constant =
                is_a_literal && !(source.is_neutral(&text) && source.is_neutral(source.text(node)));
            let text = if source.binds_tightly(node) && has_an_operator(&text) {
                format!("({text})")
            } else {
                text
            };
            fixes.push(Fix {
                is_a_new_constant,
                slip,
                ..source.fix(node, text, cost + extra, about)
            });
        }
    }
    fixes
}

/// Each pair of things with commas between them, the other way round.
fn reorderings<'a>(source: &Source<'a>, node: Node<'a>) -> Vec<Fix> {
    let is_listed = |own: &Node| {
        [own.prev_sibling(), own.next_sibling()].iter().flatten().any(|next| next.kind() == ",")
    };
    let items: Vec<Node> = children(node).into_iter().filter(is_listed).collect();
    let pairs = items
        .iter()
        .enumerate()
        .flat_map(|(index, one)| items[index + 1..].iter().map(move |other| (*one, *other)));
    let fixes = pairs.filter(|_| items.len() <= 5).map(|(one, other)| {
        let between = &source.tree.text[one.end_byte()..other.start_byte()];
        let text = [source.text(other), between, source.text(one)].concat();
        Fix {
            range: one.start_byte()..other.end_byte(),
            ..source.fix(one, text, 2, "the order of things")
        }
    });
    fixes.collect()
}

/// Whether `code` has a space outside its brackets.
fn has_an_operator(code: &str) -> bool {
    let mut depth = 0;
    code.chars().any(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ' ' && depth == 0
    })
}

/// `template` with what each `$` stands for. An operation gets brackets where it needs them.
fn filled(source: &Source, template: &str, captures: &Captures) -> String {
    let filled = HOLE.replace_all(template, |found: &regex::Captures| {
        let (_, node) = captures
            .iter()
            .find(|(name, _)| *name == &found[0][1..])
            .expect("a rule uses its own holes");
        let (before, after) =
            (&template[..found.get_match().start()], &template[found.get_match().end()..]);
        let is_tight = before.ends_with(['!', '-']) || after.starts_with(['[', '.']);
        let text = source.text(*node);
        if is_tight && has_an_operator(text) { format!("({text})") } else { text.to_owned() }
    });
    filled.into_owned()
}

/// `template` with every mix of choices for its `?`s, as they are at `node`.
pub fn expanded<'a>(source: &Source<'a>, template: &str, node: Node<'a>) -> Vec<Choice> {
    let Some(first) = CHOICE.find(template) else { return vec![(template.to_owned(), 0)] };
    let each = choices(source, &first.as_str()[1..], node).into_iter().take(MOST_CHOICES).flat_map(
        |(choice, extra)| {
            // A `?` or a `$` in the student's code would be read as one of the rule's.
            let is_safe = !choice.contains(['?', '$']);
            let rest =
                is_safe.then(|| expanded(source, &template.replace(first.as_str(), &choice), node));
            rest.into_iter().flatten().map(move |(text, more)| (text, extra + more))
        },
    );
    each.collect()
}

fn choices<'a>(source: &Source<'a>, name: &str, node: Node<'a>) -> Vec<Choice> {
    let (text, function) = (source.text(node), source.function_of(node));
    let mut variables = source.variables.at(node.start_byte());
    variables.sort_by_key(|own| (own.owner.is_none(), own.declared_at > node.end_byte()));
    let of_sort = |sort: Sort, is_wanted: &dyn Fn(&Variable) -> bool| -> Vec<Choice> {
        let wanted = variables.iter().filter(|own| is_wanted(own));
        let each = wanted.filter_map(|own| match source.sort_of_variable(own.name, node) {
            found if found == sort => Some((own.name.to_owned(), 0)),
            Sort::Unknown => Some((own.name.to_owned(), source.cost_of_a_guess())),
            _ => None,
        });
        each.collect()
    };
    let nearby = |within: Node<'a>, is_wanted: &dyn Fn(Node<'a>) -> bool| -> Vec<Choice> {
        let mut found: Vec<Node> = descendants(within).filter(|own| is_wanted(*own)).collect();
        found.sort_by_key(|own| own.start_byte().abs_diff(node.start_byte()));
        let mut all: Vec<Choice> = Vec::new();
        for own in found.into_iter().map(|own| source.text(own)) {
            all.extend(
                (own != text && all.iter().all(|(known, _)| known != own))
                    .then(|| (own.to_owned(), 0)),
            );
        }
        all
    };
    let is_called = |own: Node| source.tree.text[own.end_byte()..].starts_with('(');
    let is_an_array = |own: &Variable| own.declared_type.ends_with("[]");
    let arguments = |own: Node| own.next_named_sibling().map(|own| own.named_child_count());
    match name {
        "name" => variables.iter().map(|own| (own.name.to_owned(), 0)).collect(),
        "number" => of_sort(Sort::Number, &|_| true),
        "list" => of_sort(Sort::List, &|own| !is_an_array(own)),
        "array" => of_sort(Sort::List, &is_an_array),
        "local" => {
            let owner = source.grammar.owner(node).map(|own| own.start_byte());
            variables
                .iter()
                .filter(|own| own.owner == owner)
                .map(|own| (own.name.to_owned(), 0))
                .collect()
        }
        "object" => {
            let may_be_null = |own: &&&Variable<'a>| {
                ![Sort::Number, Sort::Truth].contains(&source.sort_of_variable(own.name, node))
            };
            variables.iter().filter(may_be_null).map(|own| (own.name.to_owned(), 0)).collect()
        }
        "mutable" => {
            let is_mutable = |own: &&&Variable| {
                own.name != "self" && source.tree.text[..own.declared_at].ends_with("mut ")
            };
            variables.iter().filter(is_mutable).map(|own| (own.name.to_owned(), 0)).collect()
        }

        "givenarray" => of_sort(Sort::List, &|own| own.is_parameter && is_an_array(own)),
        "givenlist" => of_sort(Sort::List, &|own| own.is_parameter && !is_an_array(own)),
        "givennumber" => of_sort(Sort::Number, &|own| own.is_parameter),
        "like" => {
            let is_undefined =
                node.kind() == "identifier" && variables.iter().all(|own| own.name != text);
            let spelt =
                words::nearest(text, &variables.iter().map(|own| own.name).collect::<Vec<_>>())
                    .filter(|_| is_undefined);
            let each = variables.iter().map(|own| {
                (
                    own.name,
                    if spelt == Some(own.name) {
                        Some(0)
                    } else {
                        unlikeness(source, own.name, node)
                    },
                )
            });
            each.filter_map(|(name, extra)| Some((name.to_owned(), extra?))).collect()
        }
        "neutral" => {
            let wanted = Some(source.wanted_sort(node))
                .filter(|own| source.is_typed() && *own != Sort::Unknown);
            let fitting = source
                .rules
                .neutral
                .iter()
                .filter(|own| wanted.is_none_or(|sort| sort.has_the_value(own)));
            fitting
                .map(|own| (own.clone(), u8::from(source.is_typed() && wanted.is_none())))
                .collect()
        }
        // What a call that stands alone was probably meant to change.
        "first" => {
            let mut names = descendants(node).map(|own| source.text(own));
            Vec::from_iter(
                names
                    .find(|name| variables.iter().any(|own| own.name == *name))
                    .map(|own| (own.to_owned(), 0)),
            )
        }
        "near" => {
            let near = text
                .parse::<i32>()
                .into_iter()
                .flat_map(|own| [own.saturating_add(1), own.saturating_sub(1)]);
            // Changing the sign before it does the same, and reads better than `a + -1`.
            let has_a_sign = source.tree.text[..node.start_byte()].trim_end().ends_with(['+', '-']);
            let all = near.map(|own| (own, 0)).chain([0, 1, -1, 2, 10].map(|own| (own, 1)));
            let fitting = all.filter(|(number, _)| *number >= 0 || !has_a_sign);
            fitting.map(|(number, cost)| (number.to_string(), cost)).collect()
        }
        "member" => nearby(source.tree.root(), &|own| {
            source.plays("member", own)
                && is_called(own) == is_called(node)
                && (!source.is_typed() || arguments(own) == arguments(node))
        }),
        "function" => source
            .functions
            .iter()
            .map(|own| (source.tree.field(*own, "name").to_owned(), 0))
            .collect(),
        "expression" => nearby(function, &|own| {
            own.child_count() > 0
                && own.byte_range().len() <= LONGEST_BORROWED_EXPRESSION
                && source.plays("value", own)
                && !source.is_constant(own)
                && ![Sort::Other, Sort::Truth].contains(&source.sort_of(own))
                && (!source.is_typed() || source.sort_of(own) == source.wanted_sort(node))
        }),
        _ => unreachable!("the rules name no other choice"),
    }
}

/// How ill the variable `name` would fit in place of `node`. `None` if it would not compile.
fn unlikeness<'a>(source: &Source<'a>, name: &'a str, node: Node<'a>) -> Option<u8> {
    let sorts = [source.sort_of_variable(name, node), source.wanted_sort(node)];
    let types = [name, source.text(node)].map(|own| source.declared_type(own, node));
    match sorts {
        [Sort::Number, Sort::Number] => Some(0),
        _ if source.is_typed() && !types.contains(&"") && types[0] != types[1] => {
            (sorts[0] == sorts[1]).then_some(3)
        }
        [Sort::Unknown, Sort::Unknown] => Some(source.cost_of_a_guess() - 1),
        [one, other] if one == other => Some(0),
        [Sort::Unknown, _] | [_, Sort::Unknown] => Some(source.cost_of_a_guess()),
        _ => (!source.is_typed()).then_some(1),
    }
}

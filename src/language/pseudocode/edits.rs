//! Small changes to single tokens, which serve as mutants and as the fixes that `why` tries.

use super::lexer::{self, Kind, Token};
use super::parser::{self, Reading};
use crate::language::TokenEdit;

/// Each word or sign of a group may be put in place of the others.
const GROUPS: [(&str, &[&str]); 6] = [
    ("the comparison", &["<", "<=", ">", ">="]),
    ("the comparison", &["==", "!="]),
    ("the operator", &["+", "-", "*"]),
    ("the operator", &["+=", "-=", "="]),
    ("the condition", &["and", "or"]),
    ("the value", &["true", "false"]),
];
const OTHERS: [(&str, &str, &str); 4] = [
    ("the operator", "/", " DIV "),
    ("the operator", "div", " MOD "),
    ("the operator", "div", "/"),
    ("the operator", "mod", " DIV "),
];

pub fn all(text: &str) -> Vec<TokenEdit> {
    let file = parser::parse(text, Reading::Loose);
    let methods = file.classes.iter().flat_map(|class| &class.methods);
    let functions: Vec<_> = file.functions.iter().chain(methods).collect();
    let edits = lexer::tokens(text).into_iter().flat_map(|token| {
        let function = functions.iter().find(|own| own.bytes.contains(&token.start));
        replacements(&token).into_iter().map(move |(about, text)| TokenEdit {
            range: token.start..token.end,
            text,
            line: token.line,
            function: function.map(|own| own.name.to_string()),
            about,
        })
    });
    edits.collect()
}

fn replacements(token: &Token) -> Vec<(&'static str, String)> {
    let value = &*token.value;
    match token.kind {
        Kind::Number => {
            let near = value
                .parse::<i64>()
                .into_iter()
                .flat_map(|own| [own.checked_add(1), own.checked_sub(1)]);
            near.flatten()
                .filter(|own| *own >= 0)
                .map(|own| ("the number", own.to_string()))
                .collect()
        }
        Kind::Word | Kind::Sign if value != "=" => {
            let groups = GROUPS.iter().filter(|(_, group)| group.contains(&value));
            let alike =
                groups.flat_map(|(about, group)| group.iter().map(move |own| (*about, *own)));
            let others = OTHERS.iter().filter(|own| own.1 == value).map(|own| (own.0, own.2));
            let all = alike.chain(others).filter(|(_, own)| *own != value);
            all.map(|(about, own)| (about, own.to_owned())).collect()
        }
        _ => Vec::new(),
    }
}

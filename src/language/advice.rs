//! One plain sentence for each of a language's commonest errors, from its `advice.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::{ALL, Language};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    error: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// A pattern for the toolchain's message.
    message: String,
    /// A pattern that the line of code must match too.
    #[serde(default)]
    code: String,
    /// `$1` stands for the first group of `message`.
    says: String,
}

/// The sentence of the first rule that fits. An exception's `message` starts with its name and a colon.
pub fn on_error(language: &dyn Language, message: &str, code: &str) -> Option<String> {
    static TABLES: LazyLock<BTreeMap<&str, Table>> = LazyLock::new(|| {
        let read = |own: &dyn Language| {
            toml::from_str(own.descriptor().advice).expect("the table is well formed")
        };
        ALL.into_iter().map(|own| (own.id(), read(own))).collect()
    });
    let pattern = |text: &str| Regex::new(text).expect("the table's patterns are valid");
    TABLES.get(language.id())?.error.iter().find_map(|rule| {
        let found = pattern(&rule.message)
            .captures(message)
            .filter(|_| pattern(&rule.code).is_match(code))?;
        let mut sentence = String::new();
        found.expand(&rule.says, &mut sentence);
        Some(sentence)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_is_valid_and_none_matches_an_unrelated_error() {
        for language in ALL {
            let table: Table = toml::from_str(language.descriptor().advice).unwrap();
            table.error.iter().for_each(|rule| drop(Regex::new(&rule.code).unwrap()));
            assert_eq!(on_error(language, "ValueError: the queue is full", "x = f(1)"), None);
        }
    }
}

//! The tables of changes: `common.toml`, and each language's `fixes.toml`.
//!
//! In each table, a key says what the student is told to look at, and a rule starts with its cost.
//! In a pattern, `$a` stands for any expression, and the other names are in `roles.rs`. In what
//! takes its place, `?name` and the like stand for each of several choices, from `expressions.rs`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::pattern::Pattern;
use crate::language::{ALL, Descriptor};

/// Rules, under what the student is told to look at.
type Table<Rule> = BTreeMap<String, Vec<Rule>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    /// Values that a function may give when there is nothing to work on.
    pub neutral: Vec<String>,
    /// Text that shows the variable `$` to hold a list or a string, or else a number.
    pub signs_of_lists: Vec<String>,
    pub signs_of_numbers: Vec<String>,
    /// Operators, keywords and functions, each of which may be a slip for another in its set.
    pub swaps: Table<(u8, Vec<String>)>,
    /// A pattern, and what may take its place.
    pub rewrites: Table<(u8, Pattern, Vec<String>)>,
    /// Where a statement may be missing, and what it may be.
    pub insertions: Table<(u8, Where, Vec<String>)>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Where {
    StartOfFunction,
    EndOfFunction,
    /// At the end of a block that is in a loop.
    InLoop,
    Anywhere,
}

pub fn of(language: &Descriptor) -> &'static Rules {
    static RULES: LazyLock<BTreeMap<&str, Rules>> =
        LazyLock::new(|| ALL.iter().map(|own| (own.id(), read(own.descriptor().fixes))).collect());
    &RULES[language.id]
}

fn read(own: &str) -> Rules {
    let [mut all, own]: [Rules; 2] = [include_str!("common.toml"), own]
        .map(|text| toml::from_str(text).expect("the rules are well formed"));
    all.neutral.extend(own.neutral);
    all.signs_of_lists.extend(own.signs_of_lists);
    all.signs_of_numbers.extend(own.signs_of_numbers);
    merge(&mut all.swaps, own.swaps);
    merge(&mut all.rewrites, own.rewrites);
    merge(&mut all.insertions, own.insertions);
    all
}

fn merge<Rule>(table: &mut Table<Rule>, more: Table<Rule>) {
    more.into_iter().for_each(|(about, rules)| table.entry(about).or_default().extend(rules));
}

/// Each rule of a table, with its key.
pub fn each<Rule>(table: &Table<Rule>) -> impl Iterator<Item = (&str, &Rule)> {
    table.iter().flat_map(|(about, rules)| rules.iter().map(move |rule| (&**about, rule)))
}

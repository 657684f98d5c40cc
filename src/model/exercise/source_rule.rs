//! Rules about how code is written.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Names;

/// Which members must be hidden and which must not, in a language that has `private`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AccessRule {
    /// The classes whose fields must be private. `Class.field` also requires that field.
    pub private_fields: Vec<String>,
    /// The `Class.method`s that must be public.
    pub public: Vec<String>,
    /// For each class, the types that it must extend or implement, directly or not.
    pub inherits: BTreeMap<String, Names>,
}

/// A rule about how a function is written. It covers the functions that it calls too.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceRule {
    /// `name`, or `Type::name`.
    pub function: String,
    /// Constructs, and library methods and types, that it must not use. A final `*` stands for any
    /// ending.
    #[serde(default)]
    pub forbid: Vec<String>,
    pub require: Option<Construct>,
    /// The name of the mistake whose hints are shown when the rule is broken.
    pub mistake: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    ForLoop,
    WhileLoop,
    /// Of any kind.
    Loop,
    Recursion,
}

impl AccessRule {
    /// Every class that the rule is about, apart from those of its `public` methods.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let with_fields = self.private_fields.iter().filter_map(|own| own.split('.').next());
        with_fields.chain(self.inherits.keys().map(String::as_str))
    }
}

impl SourceRule {
    pub fn forbidden_constructs(&self) -> impl Iterator<Item = Construct> {
        self.forbid.iter().filter_map(|name| Construct::named(name))
    }

    /// An error message if no code could ever break this rule.
    pub fn flaw(&self) -> Option<String> {
        if self.forbid.is_empty() && self.require.is_none() {
            return Some("`source` asks nothing. Give it `forbid` or `require`.".into());
        }
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        self.forbid.iter().filter(|name| Construct::named(name).is_none()).find_map(|name| {
            let last = name.split(|c| !is_in_name(c)).rfind(|word| !word.is_empty());
            let fix = match last.filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
                Some(word @ ("for" | "while")) => format!("Write `{word}-loop`."),
                Some(word) if word == name.strip_suffix('*').unwrap_or(name) => return None,
                Some(word) => format!("Write just `{word}`."),
                None => "Name a function, a type, `loop` or `recursion`.".into(),
            };
            Some(format!("no code can break `forbid = [{name:?}]`. {fix}"))
        })
    }
}

impl Construct {
    fn named(name: &str) -> Option<Self> {
        toml::Value::from(name).try_into().ok()
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::ForLoop => "`for` loop",
            Self::WhileLoop => "`while` loop",
            Self::Loop => "loop",
            Self::Recursion => "recursion",
        }
    }
}

//! Plain data, whatever the language.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;

use crate::base::terms::Terms;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Kept sorted, as a map's entries are.
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Record(String, Vec<(String, Value)>),
    /// Any other value, as its language prints it.
    Other(String),
}

impl Value {
    pub fn int(number: impl Into<BigInt>) -> Self {
        Self::Int(number.into())
    }

    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort_by(Self::order);
        Self::Set(items)
    }

    pub fn map(mut entries: Vec<(Self, Self)>) -> Self {
        entries.sort_by(|(one, _), (other, _)| one.order(other));
        Self::Map(entries)
    }

    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(*number),
            Self::Int(number) => number.to_string().parse().ok(),
            _ => None,
        }
    }

    /// The values directly inside it.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Record(_, fields) => fields.iter().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        }
    }

    /// Numbers go by size, text by character, and anything else by its parts in turn.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(one), Self::Int(other)) => one.cmp(other),
            // Adding zero makes -0.0 the same as 0.0.
            (Self::Float(one), Self::Float(other)) => (one + 0.0).total_cmp(&(other + 0.0)),
            (Self::Bool(one), Self::Bool(other)) => one.cmp(other),
            (Self::Text(one), Self::Text(other)) => one.cmp(other),
            (Self::None, _) | (_, Self::None) => (*other == Self::None).cmp(&(*self == Self::None)),
            _ => {
                let (one, other) = (self.parts(), other.parts());
                let mut pairs = one.iter().zip(&other).map(|(one, other)| one.order(other));
                pairs.find(|order| order.is_ne()).unwrap_or(one.len().cmp(&other.len()))
            }
        }
    }

    /// As a program would print it: text has no quotes.
    pub fn bare(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            _ => self.to_string(),
        }
    }

    /// As it is written in the language that has these terms.
    pub fn written(&self, terms: &Terms) -> String {
        let items = || commas(self.parts().into_iter().map(|item| item.written(terms)));
        let entry = |key: &str, to: &Self| format!("{key}: {}", to.written(terms));
        match self {
            Self::None => terms.none.to_owned(),
            Self::Bool(truth) => if *truth { terms.yes } else { terms.no }.to_owned(),
            Self::Int(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Text(text) => format!("{text:?}"),
            Self::List(_) => format!("[{}]", items()),
            Self::Tuple(_) => format!("({})", items()),
            Self::Set(_) => format!("{{{}}}", items()),
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, to)| entry(&key.written(terms), to));
                format!("{{{}}}", commas(entries))
            }
            Self::Record(name, fields) => {
                format!("{name}({})", commas(fields.iter().map(|(key, to)| entry(key, to))))
            }
            Self::Other(shown) => shown.clone(),
        }
    }
}

/// Writes the value in the notation, so that it parses back as the same value.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(&Terms::NOTATION))
    }
}

pub fn commas(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

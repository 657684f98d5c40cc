//! The values that pseudocode works with.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;

use super::syntax::Name;

/// Arrays and objects are shown to this depth, so that one which holds itself can be shown.
pub const DEEPEST_SHOWN: usize = 6;
/// Reading a longer number would take time that grows with the square of its length.
const MOST_DIGITS: usize = 10_000;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    /// Only for a whole number that does not fit an `Int`.
    Big(Rc<BigInt>),
    Real(f64),
    Text(Rc<str>),
    Array(Rc<RefCell<Vec<Value>>>),
    Dictionary(Rc<RefCell<Vec<(Value, Value)>>>),
    Object(Rc<Object>),
}

#[derive(Debug)]
pub struct Object {
    pub class: Name,
    pub attributes: RefCell<Variables>,
}

/// Names and their values, in the order in which they were first set.
#[derive(Clone, Debug, Default)]
pub struct Variables(pub Vec<(Name, Value)>);

impl Variables {
    /// The variable that is spelt just as `name` is.
    pub fn exact(&self, name: &Name) -> Option<usize> {
        self.0.iter().position(|(own, _)| own.text == name.text)
    }

    /// The same, or else one with another spelling of the name.
    pub fn loose(&self, name: &Name) -> Option<usize> {
        self.exact(name).or_else(|| self.0.iter().position(|(own, _)| own == name))
    }

    pub fn get(&self, name: &Name) -> Option<Value> {
        self.loose(name).map(|index| self.0[index].1.clone())
    }

    /// Sets the variable at `index`, or adds one if there is none.
    pub fn set_at(&mut self, index: Option<usize>, name: &Name, value: Value) {
        match index {
            Some(index) => self.0[index].1 = value,
            None => self.0.push((name.clone(), value)),
        }
    }

    pub fn set(&mut self, name: &Name, value: Value) {
        self.set_at(self.loose(name), name, value);
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        i64::try_from(&number).map_or_else(|_| Self::Big(Rc::new(number)), Self::Int)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::Array(Rc::new(RefCell::new(items.into_iter().collect())))
    }
}

impl Value {
    pub fn number(text: &str) -> Option<Self> {
        let text =
            Some(text.trim()).filter(|own| own.len() <= MOST_DIGITS && !own.contains('_'))?;
        let real = || text.parse().ok().filter(|own: &f64| own.is_finite()).map(Self::Real);
        text.parse::<BigInt>().ok().map(Self::from).or_else(real)
    }

    pub fn dictionary(entries: Vec<(Self, Self)>) -> Self {
        Self::Dictionary(Rc::new(RefCell::new(entries)))
    }

    pub fn as_real(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Big(number) => number.to_string().parse().ok(),
            Self::Real(number) => Some(*number),
            _ => None,
        }
    }

    /// A real number counts if it has no fraction.
    pub fn as_whole(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Real(number) => Some(*number as i64).filter(|whole| *whole as f64 == *number),
            _ => None,
        }
    }

    pub fn as_big(&self) -> Option<BigInt> {
        match self {
            Self::Int(number) => Some((*number).into()),
            Self::Big(number) => Some((**number).clone()),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(truth) => *truth,
            Self::Text(text) => !text.is_empty(),
            Self::Array(items) => !items.borrow().is_empty(),
            Self::Dictionary(entries) => !entries.borrow().is_empty(),
            _ => self.as_real() != Some(0.0),
        }
    }

    /// Its elements, characters or keys, as they are now.
    pub fn items(&self) -> Option<Vec<Self>> {
        Some(match self {
            Self::Array(items) => items.borrow().clone(),
            Self::Text(text) => text.chars().map(|own| Self::from(&*own.to_string())).collect(),
            Self::Dictionary(entries) => entries.borrow().iter().map(|own| own.0.clone()).collect(),
            _ => return None,
        })
    }

    /// A copy that shares no array with it, down to `depth` levels.
    pub fn copied(&self, depth: usize) -> Self {
        match (self, depth.checked_sub(1)) {
            (Self::Array(items), Some(left)) => {
                items.borrow().iter().map(|own| own.copied(left)).collect()
            }
            _ => self.clone(),
        }
    }

    /// `None` if the two have no order, as a number and a string have not.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(one), Self::Int(other)) => Some(one.cmp(other)),
            (Self::Text(one), Self::Text(other)) => Some(one.cmp(other)),
            _ => match self.as_big().zip(other.as_big()) {
                Some((one, other)) => Some(one.cmp(&other)),
                None => self.as_real()?.partial_cmp(&other.as_real()?),
            },
        }
    }

    /// What it is, in words that can follow "is".
    pub fn kind(&self) -> String {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a Boolean",
            Self::Int(_) | Self::Big(_) | Self::Real(_) => "a number",
            Self::Text(_) => "a string",
            Self::Array(_) => "an array",
            Self::Dictionary(_) => "a dictionary",
            Self::Object(object) => return format!("an object of class {}", object.class),
        }
        .to_owned()
    }

    /// As `print` shows it.
    pub fn printed(&self) -> String {
        if let Self::Text(text) = self { text.to_string() } else { self.code() }
    }

    /// As it would be written in code.
    pub fn code(&self) -> String {
        self.code_within(DEEPEST_SHOWN)
    }

    fn code_within(&self, depth: usize) -> String {
        let inner = |value: &Self| {
            depth.checked_sub(1).map_or("…".into(), |left| value.code_within(left))
        };
        let commas = |all: Vec<String>| all.join(", ");
        match self {
            Self::Null => "null".into(),
            Self::Bool(truth) => truth.to_string(),
            Self::Int(number) => number.to_string(),
            Self::Big(number) => number.to_string(),
            Self::Real(number) => format!("{number:?}"),
            Self::Text(text) => format!("{text:?}"),
            Self::Array(items) => {
                format!("[{}]", commas(items.borrow().iter().map(inner).collect()))
            }
            Self::Dictionary(entries) => {
                let entry = |(key, to): &(Self, Self)| format!("{}: {}", inner(key), inner(to));
                format!("{{{}}}", commas(entries.borrow().iter().map(entry).collect()))
            }
            Self::Object(object) => {
                let attribute = |(name, to): &(Name, Self)| format!("{name}: {}", inner(to));
                let attributes = object.attributes.borrow().0.iter().map(attribute).collect();
                format!("{}({})", object.class, commas(attributes))
            }
        }
    }
}

/// Objects are equal only to themselves. Everything else is compared by what it holds.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(one), Self::Bool(other)) => one == other,
            (Self::Array(one), Self::Array(other)) => Rc::ptr_eq(one, other) || one == other,
            (Self::Dictionary(one), Self::Dictionary(other)) => {
                let (one, other) = (one.borrow(), other.borrow());
                one.len() == other.len() && one.iter().all(|entry| other.contains(entry))
            }
            (Self::Object(one), Self::Object(other)) => Rc::ptr_eq(one, other),
            _ => self.order(other) == Some(Ordering::Equal),
        }
    }
}

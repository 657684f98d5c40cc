//! The types that a signature can name, and whether a value is of one.

use std::fmt;
use std::sync::Arc;

use super::Value;
use super::syntax::Reader;
use super::value::commas;
use crate::base::text::words::{self, plain};

const NAMES: [&str; 8] = ["int", "float", "bool", "string", "list", "set", "map", "option"];
/// What Rust, Java and Python call these types, for suggestions in error messages.
const SYNONYMS: [(&str, &[&str]); 6] = [
    ("int", &["i32", "i64", "u32", "u64", "usize", "long", "integer"]),
    ("float", &["f32", "f64", "double"]),
    ("string", &["str", "char"]),
    ("list", &["vec", "array", "arraylist"]),
    ("map", &["dict", "hashmap"]),
    ("option", &["optional"]),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Int,
    Float,
    Bool,
    Text,
    List(Box<Type>),
    Set(Box<Type>),
    Option(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Record(Arc<Record>),
    /// The pieces of a generated string may be of any type.
    Any,
}

#[derive(Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<(String, Type)>,
}

impl Type {
    pub fn read(reader: &mut Reader, records: &[Arc<Record>]) -> Result<Self, String> {
        if reader.skip("(") {
            return reader.items(")", |reader| Self::read(reader, records)).map(Self::Tuple);
        }
        reader.skip("&");
        let name = reader.name()?;
        if let Some(record) = records.iter().find(|record| record.name == name) {
            return Ok(Self::Record(record.clone()));
        }
        let inner = reader.skip("<").then(|| reader.items(">", |r| Self::read(r, records)));
        let inner: Vec<_> = inner.transpose()?.into_iter().flatten().map(Box::new).collect();
        Ok(match (&*name, &inner[..]) {
            ("int", []) => Self::Int,
            ("float", []) => Self::Float,
            ("bool", []) => Self::Bool,
            ("string", []) => Self::Text,
            ("list", [item]) => Self::List(item.clone()),
            ("set", [item]) => Self::Set(item.clone()),
            ("option", [item]) => Self::Option(item.clone()),
            ("map", [key, value]) => Self::Map(key.clone(), value.clone()),
            ("map", _) => return Err("`map` takes two types, as in `map<string, int>`.".into()),
            ("list" | "set" | "option", _) => {
                return Err(format!("`{name}` takes one type, as in `{name}<int>`."));
            }
            _ => return Err(unknown(&name, records)),
        })
    }

    /// Its name in words that hold in any language, such as "a list of whole numbers".
    pub fn in_words(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Option(inner) => format!("{}, or nothing", inner.in_words()),
            _ => format!("a {}", self.noun("")),
        }
    }

    /// `ending` is "s" for the plural.
    fn noun(&self, ending: &str) -> String {
        match self {
            Self::Int => format!("whole number{ending}"),
            Self::Float => format!("number{ending}"),
            Self::Bool => format!("Boolean{ending}"),
            Self::Text => format!("string{ending}"),
            Self::List(item) => format!("list{ending} of {}", item.noun("s")),
            Self::Set(item) => format!("set{ending} of {}", item.noun("s")),
            Self::Option(inner) => format!("{} or nothing", inner.noun(ending)),
            Self::Map(key, to) => format!("map{ending} from {} to {}", key.noun("s"), to.noun("s")),
            Self::Tuple(types) => {
                format!("tuple{ending} of {}", words::list(types.iter().map(Self::in_words), "and"))
            }
            Self::Record(record) => format!("`{}` object{ending}", record.name),
            Self::Any => format!("value{ending}"),
        }
    }

    /// A value of this type, as it is typed.
    pub fn example(&self) -> String {
        match self {
            Self::Int | Self::Any => "3".into(),
            Self::Float => "2.5".into(),
            Self::Bool => "true".into(),
            Self::Text => "\"text\"".into(),
            Self::List(item) | Self::Set(item) => format!("[{}]", item.example()),
            Self::Option(inner) => inner.example(),
            Self::Map(key, to) => format!("{{{}: {}}}", key.example(), to.example()),
            Self::Tuple(types) => format!("({})", commas(types.iter().map(Self::example))),
            Self::Record(record) => {
                format!(
                    "{}({})",
                    record.name,
                    commas(record.fields.iter().map(|own| own.1.example()))
                )
            }
        }
    }

    pub fn holds(&self, record: &Record) -> bool {
        match self {
            Self::List(item) | Self::Set(item) | Self::Option(item) => item.holds(record),
            Self::Map(key, to) => key.holds(record) || to.holds(record),
            Self::Tuple(types) => types.iter().any(|kind| kind.holds(record)),
            Self::Record(own) => {
                **own == *record || own.fields.iter().any(|(_, kind)| kind.holds(record))
            }
            _ => false,
        }
    }

    /// Converts `value` to this type if it fits: 3.0 becomes an int, and a tuple a list.
    pub fn conform(&self, value: &Value) -> Option<Value> {
        let each = |item: &Self| -> Option<Vec<Value>> {
            value.parts().into_iter().map(|part| item.conform(part)).collect()
        };
        Some(match (self, value) {
            (Self::Any, _)
            | (Self::Int, Value::Int(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::Text, Value::Text(_))
            | (Self::Option(_), Value::None) => value.clone(),
            (Self::Int, Value::Float(n)) if n.fract() == 0.0 && n.abs() < 1e18 => {
                Value::int(*n as i64)
            }
            (Self::Float, _) => Value::Float(value.as_float()?),
            (Self::Option(inner), _) => inner.conform(value)?,
            (Self::List(item), Value::List(_) | Value::Tuple(_)) => Value::List(each(item)?),
            (Self::Set(item), Value::List(_) | Value::Tuple(_) | Value::Set(_)) => {
                Value::set(each(item)?)
            }
            (Self::Tuple(types), Value::List(_) | Value::Tuple(_) | Value::Record(..))
                if value.parts().len() == types.len() =>
            {
                let items = types.iter().zip(value.parts()).map(|(kind, item)| kind.conform(item));
                Value::Tuple(items.collect::<Option<_>>()?)
            }
            (Self::Map(key, to), Value::Map(entries)) => {
                let entries = entries.iter().map(|(k, v)| key.conform(k).zip(to.conform(v)));
                Value::map(entries.collect::<Option<_>>()?)
            }
            (Self::Record(record), _) => {
                let fields = record
                    .fields
                    .iter()
                    .map(|(name, kind)| Some((name.clone(), kind.conform(field(value, name)?)?)));
                Value::Record(record.name.clone(), fields.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

/// Finds a field of a record or a map by name, ignoring underscores and case.
fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    let is_it = |own: &str| plain(own) == plain(name);
    match value {
        Value::Record(_, fields) => fields.iter().find(|(own, _)| is_it(own)).map(|(_, to)| to),
        Value::Map(entries) => entries.iter().find(|(key, _)| is_it(&key.bare())).map(|(_, to)| to),
        _ => None,
    }
}

fn unknown(name: &str, records: &[Arc<Record>]) -> String {
    let known: Vec<&str> = records.iter().map(|record| &*record.name).chain(NAMES).collect();
    let synonym = SYNONYMS.iter().find(|(_, others)| others.contains(&&*name.to_lowercase()));
    let meant = synonym.map_or(name, |(own, _)| own);
    let fix = match words::nearest(meant, &known) {
        None if name.starts_with(char::is_uppercase) => {
            format!("Declare it above, as in `record {name}(x: int)`.")
        }
        _ => words::suggestion(meant, &known),
    };
    format!("there is no type `{name}`. {fix}")
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Float => f.write_str("float"),
            Self::Bool => f.write_str("bool"),
            Self::Text => f.write_str("string"),
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Set(item) => write!(f, "set<{item}>"),
            Self::Option(item) => write!(f, "option<{item}>"),
            Self::Map(key, value) => write!(f, "map<{key}, {value}>"),
            Self::Tuple(types) => write!(f, "({})", commas(types)),
            Self::Record(record) => f.write_str(&record.name),
            Self::Any => f.write_str("value"),
        }
    }
}

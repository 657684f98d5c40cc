//! Values to and from JSON: plain for a module's adapter, and tagged for declared checks.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use crate::language::pseudocode::syntax::Name;
use crate::language::pseudocode::value::{Object, Value, Variables};

/// A value that is nested more deeply, as one that holds itself is, is given only as its kind.
const DEEPEST: usize = 8;

pub fn from_plain(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => Value::number(&number.to_string()).unwrap_or(Value::Null),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_plain).collect(),
        Json::Object(fields) => Value::dictionary(
            fields.iter().map(|(key, to)| (key.as_str().into(), from_plain(to))).collect(),
        ),
    }
}

/// Any value that JSON has no form for is written as code.
pub fn to_plain(value: &Value) -> Json {
    plain_within(value, DEEPEST)
}

fn plain_within(value: &Value, depth: usize) -> Json {
    let inner = |own: &Value| plain_within(own, depth - 1);
    match value {
        Value::Null => Json::Null,
        Value::Bool(truth) => json!(truth),
        Value::Text(text) => json!(**text),
        Value::Array(items) if depth > 0 => items.borrow().iter().map(inner).collect(),
        Value::Dictionary(entries) if depth > 0 => {
            entries.borrow().iter().map(|(key, to)| (key.printed(), inner(to))).collect()
        }
        _ => value.as_whole().map_or_else(|| value.code().into(), Json::from),
    }
}

/// A tuple or a set becomes an array. A record becomes an object.
pub fn read(json: &Json) -> Value {
    let tagged = json.as_object().and_then(|own| own.iter().next());
    let (tag, held) = tagged.map_or(("", json), |(tag, held)| (tag, held));
    let pairs = |all: &Json| -> Vec<(Value, Value)> {
        let all = all.as_array().into_iter().flatten();
        all.map(|pair| (read(&pair[0]), read(&pair[1]))).collect()
    };
    match (tag, held) {
        ("int", Json::String(digits)) => Value::number(digits).unwrap_or(Value::Null),
        ("float", Json::String(digits)) => digits.parse().map_or(Value::Null, Value::Real),
        ("map", entries) => Value::dictionary(pairs(entries)),
        ("record", record) => {
            let fields =
                pairs(&record[1]).into_iter().map(|(name, to)| (Name::new(&name.printed()), to));
            let class = Name::new(record[0].as_str().unwrap_or_default());
            Value::Object(Rc::new(Object { class, attributes: Variables(fields.collect()).into() }))
        }
        (_, Json::Array(items)) => items.iter().map(read).collect(),
        _ => from_plain(held),
    }
}

pub fn written(value: &Value) -> Json {
    written_within(value, DEEPEST)
}

fn written_within(value: &Value, depth: usize) -> Json {
    let inner = |own: &Value| written_within(own, depth - 1);
    match value {
        Value::Big(number) => json!({"int": number.to_string()}),
        Value::Real(number) => json!({"float": format!("{number:?}")}),
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Text(_) => to_plain(value),
        _ if depth == 0 => json!({"other": value.kind()}),
        Value::Array(items) => items.borrow().iter().map(inner).collect(),
        Value::Dictionary(entries) => {
            let entries: Json =
                entries.borrow().iter().map(|(key, to)| json!([inner(key), inner(to)])).collect();
            json!({"map": entries})
        }
        Value::Object(object) => {
            let Variables(attributes) = &*object.attributes.borrow();
            let fields: Json =
                attributes.iter().map(|(name, to)| json!([*name.text, inner(to)])).collect();
            json!({"record": [*object.class.text, fields]})
        }
    }
}

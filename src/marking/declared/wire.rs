//! One call on the protocol, which every language's general adapter answers.
//!
//! A value that JSON cannot express is an object whose one key names its type: `int` (past 64 bits)
//! or `float`, which hold text, or `tuple`, `set`, `iterable`, `map`, `record`, `other` or `error`.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::base::notation::{Containers, Outcome, Script, Step, Value};
use crate::base::protocol::Halt;
use crate::marking::runner::Conversation;

#[derive(Deserialize)]
struct Reply {
    result: Json,
    /// The process cannot be used again.
    #[serde(default)]
    is_spent: bool,
    #[serde(default)]
    reads: Vec<usize>,
    #[serde(default)]
    changed: Vec<(usize, Json)>,
    #[serde(default)]
    returns_error: bool,
}

pub struct Answer {
    pub outcome: Outcome,
    /// The message of an error.
    pub message: String,
    /// Whether the result is an exception, which the code returned in place of raising it.
    pub returns_error: bool,
    /// If the arguments were watched: the index of one that the call changed, and what it became.
    pub changed: Option<(usize, Value)>,
    pub containers: Containers,
    /// Where prompts are ignored: how many bytes the program had printed at each read.
    pub reads: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct CallOptions {
    /// Without this, an exception or a panic is a halt.
    pub catches: bool,
    pub ignores_prompts: bool,
    pub watches_arguments: bool,
    pub seed: u32,
}

pub fn call(program: &mut Conversation, step: &Step, options: CallOptions) -> Result<Answer, Halt> {
    let (function, key) = (&step.function, step.function.key());
    let mut request = json!({
        "kind": function.kind,
        "name": program.wording().name(&key),
        "arguments": step.arguments.iter().map(written).collect::<Json>(),
        "changes": function.changes,
        "prints": function.prints,
        "catches": options.catches,
        "ignores_prompts": options.ignores_prompts,
        "seed": options.seed,
    });
    let settings = [
        ("is_on_earlier", step.is_on_earlier),
        ("returns_too", function.returns_too),
        ("is_variable", function.is_variable),
        ("watches_arguments", options.watches_arguments),
    ];
    for (key, _) in settings.into_iter().filter(|(_, is_set)| *is_set) {
        request[key] = true.into();
    }
    let reply: Reply = program.call("call", request).map_err(|halt| match halt {
        Halt::ScratchFull | Halt::ReplyTooLong if function.prints => Halt::TooMuchOutput,
        halt => halt,
    })?;
    if reply.is_spent {
        program.restart();
    }
    let outcome = match reply.result.get("error") {
        Some(kinds) => Vec::deserialize(kinds).ok().map(Outcome::Error),
        None => read(&reply.result).map(Outcome::Value),
    };
    let mut containers = Containers::new();
    if matches!(outcome, Some(Outcome::Value(_))) {
        find_containers(&reply.result, 0, &mut containers);
    }
    let message = reply.result["message"].as_str().unwrap_or_default().to_owned();
    let mut changed = reply
        .changed
        .iter()
        .filter(|(index, _)| function.changes != Some(*index) && *index < step.arguments.len());
    let changed = changed.find_map(|(index, after)| Some((*index, read(after)?)));
    Ok(Answer {
        outcome: outcome.ok_or(Halt::Garbled)?,
        message,
        returns_error: reply.returns_error,
        changed,
        containers,
        reads: reply.reads,
    })
}

fn find_containers(json: &Json, depth: usize, found: &mut Containers) {
    let tagged = json.as_object().and_then(|tagged| tagged.iter().next());
    let (kind, held) = tagged.map_or(("list", json), |(tag, held)| (tag, held));
    // Note only the contents of a map or record, not its kind, since a dict may stand for a record.
    let entries = if kind == "record" { &held[1] } else { held };
    let Some(items) = entries.as_array() else { return };
    let is_keyed = matches!(kind, "map" | "record");
    if !is_keyed {
        found.insert((depth, kind.to_owned()));
    }
    for item in items {
        find_containers(if is_keyed { &item[1] } else { item }, depth + 1, found);
    }
}

/// Before a script that makes objects, clears any static state that earlier scripts have left.
pub fn begin(program: &mut Conversation, script: &Script) -> Result<(), Halt> {
    if script.object().is_none() {
        return Ok(());
    }
    program.call::<Json>("begin", json!({})).map(|_| program.discount_last_call())
}

fn written(value: &Value) -> Json {
    let parts = || value.parts().into_iter().map(written).collect::<Vec<_>>();
    match value {
        Value::None => Json::Null,
        Value::Bool(truth) => json!(truth),
        Value::Int(n) => {
            i64::try_from(n).map_or_else(|_| json!({"int": n.to_string()}), Json::from)
        }
        Value::Float(n) => json!({"float": format!("{n:?}").replace("inf", "Infinity")}),
        Value::Text(text) | Value::Other(text) => json!(text),
        Value::List(_) => parts().into(),
        Value::Tuple(_) => json!({"tuple": parts()}),
        Value::Set(_) => json!({"set": parts()}),
        Value::Map(_) => json!({"map": parts().chunks(2).collect::<Vec<_>>()}),
        Value::Record(name, fields) => {
            let fields: Json = fields.iter().map(|(name, to)| json!([name, written(to)])).collect();
            json!({"record": [name, fields]})
        }
    }
}

fn read(json: &Json) -> Option<Value> {
    let items = |json: &Json| json.as_array()?.iter().map(read).collect::<Option<Vec<_>>>();
    let pairs = |json: &Json| -> Option<Vec<(Value, Value)>> {
        json.as_array()?.iter().map(|pair| read(pair.get(0)?).zip(read(pair.get(1)?))).collect()
    };
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => Value::int(number.as_i128()?),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(_) => Value::List(items(json)?),
        Json::Object(tagged) => match tagged.iter().next().map(|(tag, held)| (&**tag, held))? {
            ("int", digits) => Value::Int(digits.as_str()?.parse().ok()?),
            ("float", digits) => Value::Float(digits.as_str()?.parse().ok()?),
            ("tuple", held) => Value::Tuple(items(held)?),
            ("iterable", held) => Value::List(items(held)?),
            ("set", held) => Value::Set(items(held)?),
            ("map", held) => Value::Map(pairs(held)?),
            ("record", held) => {
                let fields = pairs(held.get(1)?)?.into_iter().map(|(name, to)| (name.bare(), to));
                Value::Record(held.get(0)?.as_str()?.to_owned(), fields.collect())
            }
            (_, shown) => Value::Other(shown.as_str()?.to_owned()),
        },
    })
}

//! The checks of 1(c)(i): the constructor, a mark for each thing that it sets.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::prizes::any_name;
use crate::base::protocol::Halt;
use crate::base::text::{Text, words};
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

type Judge = fn(&NewCharacter, &Made) -> Result<(), Violation>;

pub const ATTRIBUTES: [(&str, Judge); 4] = [
    ("1c-i.name", takes_just_the_name),
    ("1c-i.money", |_, made| starts_as("money", 5, &made.attributes.money)),
    ("1c-i.experience", |_, made| starts_as("experience", 0, &made.attributes.experience)),
    ("1c-i.position", |_, made| starts_as("road_position", 0, &made.attributes.position)),
];

pub fn scenarios() -> Scenarios {
    let trials = Trials::of("Character::new")
        .scripted(["Jamal", "Mary Jane"].map(|name| NewCharacter { name: name.to_owned() }))
        .generated(100, |choices| NewCharacter { name: any_name(choices) })
        .check("1c-i.builds", sets_something);
    vec![ATTRIBUTES.into_iter().fold(trials, |trials, (id, judge)| trials.check(id, judge)).boxed()]
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub name: String,
    pub money: i64,
    pub experience: i64,
    pub position: u64,
}

/// A character as a program reports it. Without types, an attribute may be anything, or unset.
#[derive(Deserialize)]
pub struct Attributes {
    name: Value,
    money: Value,
    experience: Value,
    position: Value,
}

/// A reply that holds a character for each moment that was asked about.
#[derive(Deserialize)]
pub struct Characters {
    pub characters: Vec<Attributes>,
    #[serde(default)]
    extra_parameters: Vec<String>,
}

/// What the constructor made.
pub struct Made {
    attributes: Attributes,
    /// The constructor's required parameters other than the name.
    extra_parameters: Vec<String>,
}

impl Attributes {
    /// Converts to a `Character`. A value that is not a whole number becomes an extreme one.
    pub fn as_character(&self) -> Character {
        Character {
            name: self.name.as_str().map_or_else(|| self.name.to_string(), str::to_owned),
            money: self.money.as_i64().unwrap_or(i64::MIN),
            experience: self.experience.as_i64().unwrap_or(i64::MIN),
            position: self.position.as_u64().unwrap_or(u64::MAX),
        }
    }
}

impl Character {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), money: 5, experience: 0, position: 0 }
    }

    /// The model of `update_values`.
    pub fn after(&self, kind: &str, value: i64) -> Self {
        let mut after = self.clone();
        match kind {
            "money" => after.money = after.money.saturating_add(value),
            "experience" => after.experience = after.experience.saturating_add(value),
            _ => {}
        }
        after
    }
}

#[derive(Clone)]
pub struct NewCharacter {
    pub name: String,
}

impl Case for NewCharacter {
    type Seen = Made;

    fn run(&self, program: &mut Conversation) -> Result<Made, Halt> {
        let mut reply: Characters = program.call("new_character", json!({"name": self.name}))?;
        let attributes = reply.characters.pop().ok_or(Halt::Garbled)?;
        Ok(Made { attributes, extra_parameters: reply.extra_parameters })
    }

    fn input(&self) -> Text {
        format!("Character::new({:?})", self.name).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("new {}", self.name)]
    }
}

/// Requires the name or the money to be set, since the zeros could just be default values.
fn sets_something(case: &NewCharacter, made: &Made) -> Result<(), Violation> {
    let Attributes { name, money, .. } = &made.attributes;
    if *name == *case.name || *money == 5 {
        return Ok(());
    }
    let expected = format!("name {:?}, money 5", case.name);
    Err(Violation::new("Neither the name nor the money is set.")
        .showing((expected, format!("name {}, money {}", shown(name), shown(money)))))
}

fn takes_just_the_name(case: &NewCharacter, made: &Made) -> Result<(), Violation> {
    if made.extra_parameters.is_empty() {
        return starts_as("name", &*case.name, &made.attributes.name);
    }
    let extras = words::list(made.extra_parameters.iter().map(|name| format!("`{name}`")), "and");
    let summary = format!("The constructor should take just the name, but it needs {extras} too.");
    Err(Violation::new(summary).mistake("extra-parameters"))
}

fn starts_as(attribute: &str, expected: impl Into<Value>, actual: &Value) -> Result<(), Violation> {
    let expected = expected.into();
    if expected == *actual {
        return Ok(());
    }
    let violation = match actual.is_null() {
        true => Violation::new(format!("`{attribute}` is never set.")).mistake("never-set"),
        false => Violation::new(format!("`{attribute}` starts with the wrong value.")),
    };
    Err(violation.showing((shown(&expected), shown(actual))))
}

fn shown(value: &Value) -> String {
    if value.is_null() { "not set".into() } else { words::clipped(&value.to_string(), 200) }
}

//! The checks of 1(c)(i): the constructor, a mark for each thing that it sets.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::prizes::any_name;
use crate::runner::{Case, Conversation, Fault, Halt, Scenarios, Trials};
use crate::text::{Text, words};

type Judge = fn(&NewCharacter, &Character) -> Result<(), Fault>;

pub const ATTRIBUTES: [(&str, Judge); 4] = [
    ("1c-i.name", |case, made| starts_as("name", &case.name, &made.name)),
    ("1c-i.money", |_, made| starts_as("money", 5, made.money)),
    ("1c-i.experience", |_, made| starts_as("experience", 0, made.experience)),
    ("1c-i.position", |_, made| starts_as("road_position", 0, made.position)),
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

/// A reply that holds a character for each moment that was asked about.
#[derive(Deserialize)]
pub struct Characters {
    pub characters: Vec<Character>,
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
    type Seen = Character;

    fn run(&self, program: &mut Conversation) -> Result<Character, Halt> {
        let mut reply: Characters = program.call("new_character", json!({"name": self.name}))?;
        reply.characters.pop().ok_or(Halt::Garbled)
    }

    fn input(&self) -> Text {
        format!("Character::new({:?})", self.name).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("new {}", self.name)]
    }
}

/// Zeros come for free, so they earn marks only beside the name or the money.
fn sets_something(case: &NewCharacter, made: &Character) -> Result<(), Fault> {
    if made.name == case.name || made.money == 5 {
        return Ok(());
    }
    let shown =
        |character: &Character| format!("name {:?}, money {}", character.name, character.money);
    Err(Fault::new("Neither the name nor the money is set.")
        .showing((shown(&Character::new(&case.name)), shown(made))))
}

fn starts_as<T: PartialEq + Debug>(attribute: &str, expected: T, actual: T) -> Result<(), Fault> {
    if expected == actual {
        return Ok(());
    }
    let actual = words::clipped(&format!("{actual:?}"), 200);
    Err(Fault::new(format!("`{attribute}` starts with the wrong value."))
        .showing((format!("{expected:?}"), actual)))
}

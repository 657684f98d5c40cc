//! Prizes, and the checks of 1(b)(i): a prize's name.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::text::{Text, diff};
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

pub fn scenarios() -> Scenarios {
    vec![
        Trials::of("get_name")
            .scripted([Prize::the_box(), Prize::new("Old map", "experience", 5)])
            .generated(100, |choices| {
                Prize::new(&any_name(choices), "money", choices.below(100) as i64)
            })
            .check("1b-i.returns", returns_an_attribute)
            .check("1b-i.name", returns_the_name)
            .boxed(),
    ]
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Prize {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub value: i64,
}

/// One word of mixed case.
pub fn any_name(choices: &mut Choices) -> String {
    let letters: Vec<char> = "aeiklmnorstzAJQé2".chars().collect();
    choices.list(2, 5, |choices| choices.pick(&letters)).into_iter().collect()
}

impl Prize {
    pub fn new(name: &str, kind: &str, value: i64) -> Self {
        Self { name: name.to_owned(), kind: kind.to_owned(), value }
    }

    pub fn the_box() -> Self {
        Self::new("Box", "money", 25)
    }
}

impl fmt::Display for Prize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prize({:?}, {:?}, {})", self.name, self.kind, self.value)
    }
}

/// What `get_name` gave.
#[derive(Deserialize)]
pub struct Name {
    pub name: String,
    /// True if the result was not a string, so `name` holds it written as code.
    #[serde(default)]
    is_code: bool,
    #[serde(skip)]
    was_printed: bool,
}

impl Case for Prize {
    type Seen = Name;

    fn run(&self, program: &mut Conversation) -> Result<Name, Halt> {
        let name = program.call("get_name", self)?;
        Ok(Name { was_printed: program.printed().contains(&self.name), ..name })
    }

    fn input(&self) -> Text {
        self.to_string().into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("name {}", self.name)]
    }
}

/// The mark scheme's first point: the result has the prize's name in it, or is its type.
fn returns_an_attribute(prize: &Prize, seen: &Name) -> Result<(), Violation> {
    let returned = seen.name.to_lowercase();
    let is_attribute = returned.contains(&prize.name.to_lowercase()) || returned == prize.kind;
    if is_attribute { Ok(()) } else { returns_the_name(prize, seen) }
}

pub fn returns_the_name(prize: &Prize, seen: &Name) -> Result<(), Violation> {
    let mistake = match () {
        () if seen.name == prize.name => return Ok(()),
        () if seen.was_printed => Some("prints"),
        () => (seen.name == prize.kind).then_some("wrong-attribute"),
    };
    let actual = if seen.is_code { seen.name.clone() } else { format!("{:?}", seen.name) };
    let shown = diff::outputs(&format!("{:?}", prize.name), &actual);
    Err(Violation::new("`get_name` does not return the prize's name.")
        .mistake(mistake)
        .showing(shown))
}

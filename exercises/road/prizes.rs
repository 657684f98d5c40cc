//! The checks of 1(b)(i) and 1(b)(ii): a prize's name, and storing a prize.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::runner::{Case, Choices, Conversation, Fault, Halt, Scenarios, Trials};
use crate::text::{Text, diff};

pub const BOX_INDEX: usize = 3;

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
        Trials::of("store_prize")
            .scripted([Storing { is_full: false }, Storing { is_full: true }])
            .check("1b-ii.stored", stores_a_prize)
            .check("1b-ii.index", stores_only_at_3)
            .check("1b-ii.values", stores_the_box)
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

/// The examiner's first point: something of this very prize comes back, even if it is not the name.
fn returns_an_attribute(prize: &Prize, seen: &Name) -> Result<(), Fault> {
    let returned = seen.name.to_lowercase();
    let is_attribute = returned.contains(&prize.name.to_lowercase()) || returned == prize.kind;
    if is_attribute { Ok(()) } else { returns_the_name(prize, seen) }
}

pub fn returns_the_name(prize: &Prize, seen: &Name) -> Result<(), Fault> {
    let mistake = match () {
        () if seen.name == prize.name => return Ok(()),
        () if seen.was_printed => Some("prints"),
        () => (seen.name == prize.kind).then_some("wrong-attribute"),
    };
    let shown = diff::outputs(&format!("{:?}", prize.name), &format!("{:?}", seen.name));
    Err(Fault::new("`get_name` does not return the prize's name.").mistake(mistake).showing(shown))
}

/// `store_prize` on an array that is empty, or full of other prizes.
#[derive(Clone)]
pub struct Storing {
    pub is_full: bool,
}

/// Each index that was changed, and what it holds now.
type Changes = Vec<(usize, Option<Prize>)>;

impl Case for Storing {
    type Seen = Changes;

    fn run(&self, program: &mut Conversation) -> Result<Changes, Halt> {
        #[derive(Deserialize)]
        struct Reply {
            #[serde(default)]
            prizes: Vec<(usize, String, String, i64)>,
        }
        let others: Vec<String> =
            (0..10).filter(|_| self.is_full).map(|index| format!("Prize {index}")).collect();
        let reply: Reply = program.call("store_prize", json!({"others": others}))?;
        let changes = (0..10).filter_map(|index| {
            let before = others.get(index).map(|name| Prize::new(name, "other", 0));
            let after = reply.prizes.iter().find(|(at, ..)| *at == index);
            let after = after.map(|(_, name, kind, value)| Prize::new(name, kind, *value));
            (after != before).then_some((index, after))
        });
        Ok(changes.collect())
    }

    fn input(&self) -> Text {
        if self.is_full { "an array of ten other prizes" } else { "an empty array" }.into()
    }

    fn moves(&self) -> Vec<String> {
        vec![if self.is_full { "store full" } else { "store" }.to_owned()]
    }
}

fn stores_a_prize(storing: &Storing, changes: &Changes) -> Result<(), Fault> {
    match storing.is_full || changes.iter().any(|(_, prize)| prize.is_some()) {
        true => Ok(()),
        false => Err(Fault::new("The array is still empty.")),
    }
}

pub fn stores_only_at_3(_: &Storing, changes: &Changes) -> Result<(), Fault> {
    let indexes: Vec<usize> = changes.iter().map(|(index, _)| *index).collect();
    if indexes == [BOX_INDEX] {
        return Ok(());
    }
    let mistake = matches!(indexes[..], [2] | [4]).then_some("off-by-one");
    Err(Fault::new("These are the indexes that changed.")
        .mistake(mistake)
        .showing(diff::lists(&[BOX_INDEX], &indexes)))
}

pub fn stores_the_box(storing: &Storing, changes: &Changes) -> Result<(), Fault> {
    let expected = Prize::the_box();
    let stored: Vec<&Prize> = changes.iter().filter_map(|(_, prize)| prize.as_ref()).collect();
    let Some(prize) = stored.first().filter(|_| !stored.contains(&&expected)) else {
        return stores_a_prize(storing, changes);
    };
    let mistake = (prize.name == expected.kind).then_some("swapped");
    Err(Fault::new("This is not the prize that the question describes.")
        .mistake(mistake)
        .showing(diff::outputs(&expected.to_string(), &prize.to_string())))
}

//! The checks of 1(b)(ii): storing a prize.

use serde::Deserialize;
use serde_json::{Value, json};

use super::prizes::Prize;
use crate::base::protocol::Halt;
use crate::base::text::{Text, diff};
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

pub const BOX_INDEX: usize = 3;

pub fn scenarios() -> Scenarios {
    let trials = Trials::of("store_prize")
        .scripted([Storing { is_full: false }, Storing { is_full: true }])
        .check("1b-ii.stored", stores_a_prize)
        .check("1b-ii.index", stores_only_at_3)
        .check("1b-ii.values", stores_the_box);
    vec![trials.boxed()]
}

/// `store_prize` on an array that is empty, or full of other prizes.
#[derive(Clone)]
pub struct Storing {
    pub is_full: bool,
}

/// Each index that was changed, and the prize that it now holds, written as code.
type Changes = Vec<(usize, Option<String>)>;

#[derive(Deserialize)]
struct Stored {
    /// Each prize's index, name, type and value. A value that is a string holds code to show.
    #[serde(default)]
    prizes: Vec<(usize, String, String, Value)>,
    /// Whether the program made the array itself, and so may have put all ten prizes in it.
    #[serde(default)]
    is_own_array: bool,
}

impl Stored {
    fn at(&self, index: usize) -> Option<String> {
        let (_, name, kind, value) = self.prizes.iter().find(|(at, ..)| *at == index)?;
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Some(format!("Prize({name:?}, {kind:?}, {})", value.trim_end_matches(".0")))
    }

    /// The one prize that is meant as the answer: the most like the box, or else the one at 3.
    fn answer(&self) -> Changes {
        let likeness = |(index, name, kind, _): &&(usize, String, String, Value)| {
            let is_named = [name, kind].iter().any(|word| word.eq_ignore_ascii_case("box"));
            (self.at(*index) == Some(Prize::the_box().to_string()), is_named, *index == BOX_INDEX)
        };
        let best = self.prizes.iter().max_by_key(likeness);
        best.map(|(index, ..)| (*index, self.at(*index))).into_iter().collect()
    }
}

impl Case for Storing {
    type Seen = Changes;

    fn run(&self, program: &mut Conversation) -> Result<Changes, Halt> {
        let others: Vec<String> =
            (0..10).filter(|_| self.is_full).map(|index| format!("Prize {index}")).collect();
        let stored: Stored = program.call("store_prize", json!({"others": others}))?;
        if stored.is_own_array {
            return Ok(stored.answer());
        }
        let before =
            |index: usize| others.get(index).map(|name| Prize::new(name, "other", 0).to_string());
        let all = (0..10).map(|index| (index, stored.at(index)));
        Ok(all.filter(|(index, after)| *after != before(*index)).collect())
    }

    fn input(&self) -> Text {
        if self.is_full { "an array of ten other prizes" } else { "an empty array" }.into()
    }

    fn moves(&self) -> Vec<String> {
        vec![if self.is_full { "store full" } else { "store" }.to_owned()]
    }
}

fn stores_a_prize(storing: &Storing, changes: &Changes) -> Result<(), Violation> {
    match storing.is_full || changes.iter().any(|(_, prize)| prize.is_some()) {
        true => Ok(()),
        false => Err(Violation::new("Nothing has been stored in `all_prizes`.")),
    }
}

pub fn stores_only_at_3(_: &Storing, changes: &Changes) -> Result<(), Violation> {
    let indexes: Vec<usize> = changes.iter().map(|(index, _)| *index).collect();
    if indexes == [BOX_INDEX] {
        return Ok(());
    }
    let mistake = matches!(indexes[..], [2] | [4]).then_some("off-by-one");
    Err(Violation::new("These are the indexes that changed.")
        .mistake(mistake)
        .showing(diff::lists(&[BOX_INDEX], &indexes)))
}

pub fn stores_the_box(storing: &Storing, changes: &Changes) -> Result<(), Violation> {
    let expected = Prize::the_box().to_string();
    let stored: Vec<&String> = changes.iter().filter_map(|(_, prize)| prize.as_ref()).collect();
    let Some(prize) = stored.first().filter(|_| !stored.contains(&&expected)) else {
        return stores_a_prize(storing, changes);
    };
    let mistake = prize.starts_with("Prize(\"money\"").then_some("swapped");
    Err(Violation::new("This is not the prize that the question describes.")
        .mistake(mistake)
        .showing(diff::outputs(&expected, prize)))
}

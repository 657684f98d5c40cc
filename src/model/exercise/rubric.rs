//! Checks that a person marks, and the rubrics that they are marked against.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Spanned;

use super::Marks;
use crate::base::text::words;

/// A check that the grader does not judge. It has no mark until a person gives one.
#[derive(Clone)]
pub struct HandCheck {
    pub id: Spanned<String>,
    pub claim: String,
    pub marks: Marks,
    pub enabled: bool,
    /// Whether it judges the answer under its part's heading, and not the code.
    pub is_written: bool,
    pub rubric: Rubric,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rubric {
    pub start: Start,
    pub items: Vec<RubricItem>,
}

/// The mark that work has when no item applies to it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    FromZero,
    FromFull,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    /// What decisions refer to it by. By default it is made from `says`.
    #[serde(default)]
    pub id: String,
    pub says: String,
    pub marks: Weight,
    /// Whether it can take the mark above the check's maximum.
    #[serde(default)]
    pub bonus: bool,
}

/// Marks that are added or, if negative, taken away. It is held in hundredths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight(i64);

impl HandCheck {
    pub fn id(&self) -> &str {
        self.id.get_ref()
    }
}

impl Rubric {
    pub fn item(&self, id: &str) -> Option<&RubricItem> {
        self.items.iter().find(|item| item.id == id)
    }

    /// The mark of work that has the items `ticked`. It is kept between 0 and `max`, and then
    /// bonuses are added. `None` if one of the items is not in the rubric.
    pub fn mark(&self, ticked: &[String], max: Marks) -> Option<Marks> {
        let items: Vec<&RubricItem> =
            ticked.iter().map(|id| self.item(id)).collect::<Option<_>>()?;
        let sum = |bonus: bool| -> i64 {
            items.iter().filter(|item| item.bonus == bonus).map(|item| item.marks.0).sum()
        };
        let max = Weight::from(max).0;
        let start = if self.start == Start::FromFull { max } else { 0 };
        Some(Weight((start + sum(false)).clamp(0, max) + sum(true)).size())
    }

    /// Adds an item at the end, with an id if it has none. The error says what is wrong with it.
    pub fn add(&mut self, mut item: RubricItem) -> Result<(), String> {
        if item.id.is_empty() {
            item.id = self.id_for(&item.says);
        }
        if self.item(&item.id).is_some() {
            return Err(format!("the rubric has two items `{}`. Rename one.", item.id));
        }
        item.flaw().map_or(Ok(()), Err)?;
        self.items.push(item);
        Ok(())
    }

    /// An id that no item has yet, such as `magic-numbers` for "Magic numbers."
    pub fn id_for(&self, says: &str) -> String {
        let lower = says.to_lowercase();
        let pieces = lower.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty());
        let id = Some(pieces.collect::<Vec<_>>().join("-")).filter(|id| !id.is_empty());
        words::unused(id.as_deref().unwrap_or("item"), |id| self.item(id).is_none())
    }
}

impl RubricItem {
    /// What is wrong with it, if anything is.
    pub fn flaw(&self) -> Option<String> {
        if self.says.trim().is_empty() {
            return Some("a rubric item says nothing. Write what it is given for.".into());
        }
        (self.bonus && self.marks.is_negative())
            .then(|| format!("\"{}\" is a bonus, so it cannot take marks away.", self.says))
    }

    /// Its marks, such as `-1` or `+2 bonus`.
    pub fn worth(&self) -> String {
        format!("{}{}", self.marks, if self.bonus { " bonus" } else { "" })
    }
}

impl fmt::Display for RubricItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.says, self.worth())
    }
}

impl Weight {
    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    fn size(self) -> Marks {
        Marks::from_hundredths(self.0.unsigned_abs())
    }

    fn negated_if(self, is_negative: bool) -> Self {
        if is_negative { Self(-self.0) } else { self }
    }
}

impl From<Marks> for Weight {
    fn from(marks: Marks) -> Self {
        Self(marks.hundredths().cast_signed())
    }
}

impl FromStr for Weight {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.trim();
        let negative = typed.strip_prefix(['-', '−', '–']);
        let size: Marks = negative.or(typed.strip_prefix('+')).unwrap_or(typed).parse()?;
        Ok(Self::from(size).negated_if(negative.is_some()))
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = ["-", "", "+"][(self.0.signum() + 1) as usize];
        write!(f, "{sign}{}", self.size())
    }
}

impl Serialize for Weight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.0 as f64 / 100.0)
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let size = Marks::deserialize(serde::de::value::F64Deserializer::new(number.abs()))?;
        Ok(Self::from(size).negated_if(number < 0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_stays_within_its_check_until_a_bonus_is_added() {
        let mut rubric = Rubric { start: Start::FromFull, items: Vec::new() };
        for (says, marks, bonus) in
            [("A", "-3", false), ("B", "−2,5", false), ("C", "+1", false), ("D", "1", true)]
        {
            let (id, says) = (String::new(), says.into());
            rubric.add(RubricItem { id, says, marks: marks.parse().unwrap(), bonus }).unwrap();
        }
        let mark = |rubric: &Rubric, ids: &str| {
            let ids: Vec<String> = ids.chars().map(String::from).collect();
            rubric.mark(&ids, Marks::whole(4)).map_or("none".into(), |mark| mark.to_string())
        };
        let marks = ["", "b", "ab", "c", "ac", "d", "abd", "e"].map(|ids| mark(&rubric, ids));
        assert_eq!(marks, ["4", "1.5", "0", "4", "2", "5", "1", "none"]);
        rubric.start = Start::FromZero;
        assert_eq!(["", "c", "ac"].map(|ids| mark(&rubric, ids)), ["0", "1", "0"]);
    }
}

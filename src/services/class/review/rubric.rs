//! Changing a rubric while a class is being marked. Everyone who has an item follows it.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::model::exercise::{RubricItem, Start, Weight};
use crate::services::class::decision::Target;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::scheme::Scheme;

const LONGEST_WORDING: usize = 500;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RubricChange {
    pub at: Timestamp,
    pub by: String,
    pub check: String,
    pub item: RubricItem,
    /// The manifest's item at the time. If that is edited later, the manifest wins.
    pub original: Option<RubricItem>,
    /// Whether it came back in a share and disagreed with the gradebook. It then does not count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disputed: bool,
}

/// An item as a marker typed it.
#[derive(Deserialize)]
pub struct TypedItem {
    /// The item to change. Without it, that is the one whose wording or id is `says`, if any.
    pub id: Option<String>,
    pub says: String,
    /// Such as `-1`, `+2` or `+1 bonus`.
    pub marks: String,
}

impl TypedItem {
    /// Reads `WORDING=MARKS`.
    pub fn read(typed: &str) -> Result<Self> {
        let (says, marks) = typed.rsplit_once('=').ok_or(Error::input(
            "an item needs its marks. Write it like `Magic numbers=-1`, or `Tests of its own=+1 bonus`.",
        ))?;
        Ok(Self { id: None, says: says.into(), marks: marks.into() })
    }
}

impl Scheme {
    pub fn with(mut self, changes: &[RubricChange]) -> Self {
        for check in self.parts.iter_mut().flat_map(|part| &mut part.checks) {
            let Some(rubric) = &mut check.rubric else { continue };
            let written = rubric.clone();
            let stands = |own: &&RubricChange| {
                own.check == check.id
                    && !own.is_disputed
                    && written.item(&own.item.id) == own.original.as_ref()
            };
            for RubricChange { item, .. } in changes.iter().filter(stands) {
                match rubric.items.iter_mut().find(|own| own.id == item.id) {
                    Some(old) => *old = item.clone(),
                    None => rubric.items.push(item.clone()),
                }
            }
        }
        self
    }
}

/// Adds an item to the rubric of `target`, or changes one. The caller holds the transaction.
pub fn change(
    book: &Gradebook,
    target: &Target,
    typed: &TypedItem,
    marker: &str,
) -> Result<RubricChange> {
    let scheme = book.scheme_as_changed()?;
    let check = scheme.rubric_check(target);
    let (check, rubric) =
        check.and_then(|own| Some((own, own.rubric.as_ref()?))).ok_or_else(|| {
            Error::input(format!(
                "{target} has no rubric. Name a check that has `by-hand` or points."
            ))
        })?;
    let says = typed.says.split_whitespace().collect::<Vec<_>>().join(" ");
    if says.chars().count() > LONGEST_WORDING {
        return Err(Error::input(format!(
            "an item may have at most {LONGEST_WORDING} characters. Shorten it."
        )));
    }
    let item = match &typed.id {
        Some(id) => (id.clone(), says),
        None => {
            let id = rubric.id_for(&says);
            let is_named = |own: &&RubricItem| own.id == says || plain(&own.says) == plain(&says);
            let old = rubric.items.iter().find(is_named);
            old.map_or((id, says.clone()), |old| (old.id.clone(), old.says.clone()))
        }
    };
    let (marks, bonus) = read_marks(&typed.marks, rubric.start)?;
    let item = RubricItem { id: item.0, says: item.1, marks, bonus };
    item.flaw().map_or(Ok(()), |flaw| Err(Error::Input(flaw)))?;

    let original = book.scheme()?.rubric(&check.id).and_then(|own| own.item(&item.id).cloned());
    let (at, by, check) = (Timestamp::now(), marker.to_owned(), check.id.clone());
    let change = RubricChange { at, by, check, item, original, is_disputed: false };
    book.add_rubric_change(&change).map(|()| change)
}

/// The wording without its capitals and its full stop.
fn plain(says: &str) -> String {
    says.trim_end_matches('.').to_lowercase()
}

/// Gives the marks, and whether they are a bonus.
fn read_marks(typed: &str, start: Start) -> Result<(Weight, bool)> {
    let lower = typed.to_lowercase();
    let (number, is_bonus) = (lower.replace("bonus", ""), lower.contains("bonus"));
    let marks: Weight = number.parse().map_err(Error::Input)?;
    if start == Start::FromFull && marks.is_positive() && !is_bonus && !number.contains('+') {
        let number = words::clipped(number.trim(), 20);
        return Err(Error::input(format!(
            "`{number}` could add marks or take them. Write -{number} to take them, or +{number}."
        )));
    }
    Ok((marks, is_bonus))
}

impl fmt::Display for RubricChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rubric of {} has {}", self.check, self.item)
    }
}

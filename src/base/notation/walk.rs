//! Choosing the order of a check's `steps`.
//!
//! Steps that are drawn evenly undo each other, so a queue is hardly ever full. Half of the walks
//! therefore go in runs of one step, which fill an object and empty it again.

use std::ops::RangeInclusive;

use super::{Step, Value};
use crate::base::random::Choices;

const USUAL_MOST: usize = 20;
/// A number up to this, given to a constructor, may be a capacity.
const LARGEST_CAPACITY: usize = 64;

/// The planned steps, by index. With `None`, each is drawn at random or replayed.
pub struct Walk(Option<Vec<usize>>);

/// Enough steps to fill and empty the object that `opening` makes.
pub fn usual_lengths(opening: &[Step]) -> RangeInclusive<usize> {
    let numbers = opening.iter().flat_map(|step| &step.arguments).filter_map(|value| match value {
        Value::Int(number) => usize::try_from(number).ok(),
        _ => None,
    });
    let capacity = numbers.filter(|number| *number <= LARGEST_CAPACITY).max().unwrap_or(0);
    1..=USUAL_MOST.max(2 * capacity + 8)
}

impl Walk {
    pub fn plan(choices: &mut Choices, kinds: usize, lengths: &RangeInclusive<usize>) -> Self {
        let (most, mut steps) = (*lengths.end(), Vec::new());
        if choices.aside(2) != Some(1) {
            return Self(None);
        }
        let mut aside = |bound| choices.aside(bound).unwrap_or(0);
        while steps.len() < most {
            let run = match aside(3) {
                0 => most / 2,
                1 => 1 + aside(most / 4),
                _ if steps.is_empty() => (most / 2).saturating_sub(aside(5)),
                _ => 1,
            };
            steps.extend(vec![aside(kinds); run.max(1)]);
        }
        steps.truncate(most);
        Self(Some(steps))
    }

    /// Draws the steps, calling `step` with the index of each one chosen.
    pub fn take(
        self,
        choices: &mut Choices,
        (kinds, lengths): (usize, &RangeInclusive<usize>),
        mut step: impl FnMut(usize, &mut Choices) -> Step,
    ) -> Vec<Step> {
        let (aim, mut planned) = (self.0.as_ref().map(Vec::len), self.0.into_iter().flatten());
        let next = |choices: &mut Choices| step(choices.planned(kinds, planned.next()), choices);
        match aim {
            Some(_) => choices.sized_to(lengths, aim, next),
            None => choices.sized(lengths, next),
        }
    }
}

//! A statistical test of whether two programs' results have the same distribution.
//!
//! If both draw from one distribution, each tally splits evenly between them, and Hoeffding's bound
//! puts the chance of a gap past `sqrt(70 × tally)` below 1.3e-15. At most 145,000 tallies are large
//! enough to have such a gap. The test of numbers by size adds 1e-13, by the DKW inequality. So a
//! right program fails a sample less than once in 5e9 runs.

use std::collections::BTreeMap;

use super::comparison::shown;
use crate::base::notation::Value;
use crate::base::terms::Terms;
use crate::marking::runner::Violation;

/// Enough runs to tell the sum of two dice from a uniform draw between 2 and 12.
pub const USUAL_RUNS: usize = 4_000;
pub const FEWEST_RUNS: usize = 1_000;
pub const MOST_RUNS: usize = 50_000;
const MOST_PLACES: usize = 100;
const SQUARED_GAP_PER_SIGHTING: usize = 70;
const SQUARED_GAP_BY_SIZE_PER_RUN: usize = 31;

pub fn judge(reference: &[Value], own: &[Value], terms: &Terms) -> Result<(), Violation> {
    let Some((what, [expected, actual])) =
        worst_tally(reference, own, terms).or_else(|| by_size(reference, own))
    else {
        return Ok(());
    };
    let runs = own.len();
    let summary = match own.iter().all(|result| *result == own[0]) {
        true => {
            format!(
                "It gave {} on each of {runs} runs, but it should be random.",
                shown(&own[0], terms)
            )
        }
        false => format!("Over {runs} runs, the results are not spread as they should be."),
    };
    let times = |about: &str, count: usize| format!("{what} {about}{count} times");
    Err(Violation::new(summary).showing((times("about ", expected), times("", actual))))
}

/// Counts each whole result, and each item at each index. Returns the pair of counts that differ
/// most, if chance cannot explain the gap.
fn worst_tally(reference: &[Value], own: &[Value], terms: &Terms) -> Option<(String, [usize; 2])> {
    let mut tallies: BTreeMap<(Option<usize>, String), [usize; 2]> = BTreeMap::new();
    for (side, results) in [reference, own].into_iter().enumerate() {
        for result in results {
            let items = items(result, terms).into_iter().take(MOST_PLACES).enumerate();
            for sighting in
                items.map(|(place, item)| (Some(place), item)).chain([(None, shown(result, terms))])
            {
                tallies.entry(sighting).or_default()[side] += 1;
            }
        }
    }
    let surprise = |[one, other]: [usize; 2]| one.abs_diff(other).pow(2) / (one + other);
    let ((place, value), counts) =
        tallies.into_iter().max_by_key(|(_, counts)| surprise(*counts))?;
    let what = place.map_or(value.clone(), |place| format!("{value} at index {place}"));
    (surprise(counts) >= SQUARED_GAP_PER_SIGHTING).then_some((what, counts))
}

fn items(result: &Value, terms: &Terms) -> Vec<String> {
    match result {
        Value::Text(text) => text.chars().map(|letter| format!("{letter:?}")).collect(),
        _ => result.parts().into_iter().map(|item| shown(item, terms)).collect(),
    }
}

/// Compares cumulative counts (a Kolmogorov-Smirnov test), for numbers that hardly ever repeat.
fn by_size(reference: &[Value], own: &[Value]) -> Option<(String, [usize; 2])> {
    let sorted = |results: &[Value]| {
        let mut numbers: Vec<f64> = results.iter().filter_map(Value::as_float).collect();
        numbers.sort_by(f64::total_cmp);
        numbers
    };
    let sides = [sorted(reference), sorted(own)];
    let up_to =
        |size: f64| sides.each_ref().map(|side| side.partition_point(|number| *number <= size));
    let gap = |size: &f64| up_to(*size)[0].abs_diff(up_to(*size)[1]);
    let is_wide = |size: &f64| gap(size).pow(2) > SQUARED_GAP_BY_SIZE_PER_RUN * own.len();
    let size = sides.concat().into_iter().max_by_key(gap).filter(is_wide)?;
    Some((format!("at most {size}"), up_to(size)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Choices;

    const TERMS: &Terms = &Terms::NOTATION;

    fn sample(runs: usize, seed: u64, draw: fn(&mut Choices) -> Value) -> Vec<Value> {
        let mut choices = Choices::seeded(seed, "");
        (0..runs).map(|_| draw(&mut choices)).collect()
    }

    fn shuffled(choices: &mut Choices) -> Value {
        let mut deck: Vec<Value> = (0..8).map(Value::int).collect();
        Value::List((0..8).map(|_| choices.take_from(&mut deck)).collect())
    }

    #[test]
    fn the_same_spread_passes_and_common_mistakes_fail() {
        type Draw = fn(&mut Choices) -> Value;
        let pairs: [(Draw, Draw); 4] = [
            (|c| Value::int(c.below(6) + c.below(6)), |c| Value::int(c.below(11))),
            (|c| Value::int(c.below(6)), |c| Value::int(c.below(5))),
            (|c| Value::int(c.below(1_000_000)), |c| Value::int(c.below(600_000))),
            (shuffled, |c| {
                Value::List((c.below(8)..).take(8).map(|n| Value::int(n % 8)).collect())
            }),
        ];
        for seed in 0..10 {
            for (right, wrong) in pairs {
                let reference = sample(USUAL_RUNS, seed, right);
                assert!(judge(&reference, &sample(USUAL_RUNS, seed + 100, right), TERMS).is_ok());
                assert!(judge(&reference, &sample(USUAL_RUNS, seed + 100, wrong), TERMS).is_err());
            }
        }
    }

    #[test]
    fn the_most_runs_show_the_bias_of_swapping_each_card_with_any() {
        let naive = |choices: &mut Choices| {
            let mut deck: Vec<Value> = (0..8).map(Value::int).collect();
            (0..8).for_each(|place| deck.swap(place, choices.below(8)));
            Value::List(deck)
        };
        let reference = sample(MOST_RUNS, 0, shuffled);
        assert!(judge(&reference, &sample(MOST_RUNS, 1, naive), TERMS).is_err());
        assert!(judge(&reference, &sample(MOST_RUNS, 1, shuffled), TERMS).is_ok());
    }
}

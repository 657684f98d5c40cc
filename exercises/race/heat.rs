//! Running one race fairly: the same input for all, one racer at a time, in alternating rounds.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fibonacci::{self, Calculated, Calculation};
use super::racers::{Mode, Racer};
use super::sorting::{self, Sorting};
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::marking::runner::{Case, Conversation, Violation};

/// A short run is repeated until it lasts this long, in nanoseconds.
const SHORTEST_TIMING: f64 = 2e6;
/// Times closer than this ratio cannot be told apart.
const NOISE: f64 = 1.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Judge {
    Time,
    Operations,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lane {
    #[default]
    Waiting,
    Running,
    Finished {
        /// There is no count for a racer that went past the budget but was still in time.
        operations: Option<u64>,
        /// The time of one run, as measured in each round, shortest first.
        nanoseconds: Vec<f64>,
    },
    DidNotFinish,
    Unwritten,
    Disqualified(String),
}

pub struct Heat {
    pub mode: Mode,
    pub size: usize,
    pub judge: Judge,
    items: Vec<i64>,
}

pub struct Results {
    pub lanes: Vec<Lane>,
    /// What is wrong with each wrong result.
    pub faults: Vec<(Racer, Violation)>,
}

#[derive(Deserialize)]
struct Measured {
    operations: Option<u64>,
    #[serde(default)]
    nanoseconds: f64,
}

impl Heat {
    pub fn new(mode: Mode, size: usize, judge: Judge, choices: &mut Choices) -> Self {
        let length = if mode == Mode::Sorting { size } else { 0 };
        let items = (0..length).map(|_| choices.below(1_000_000) as i64).collect();
        Self { mode, size, judge, items }
    }

    /// `watch` sees the lanes whenever one changes.
    pub fn run(
        &self,
        mut program: Conversation,
        watch: &mut dyn FnMut(&[Lane]),
    ) -> Result<Results, Halt> {
        let program = &mut program;
        let mut lanes = vec![Lane::Waiting; 4];
        let mut faults = Vec::new();
        for (index, racer) in self.mode.racers().into_iter().enumerate() {
            lanes[index] = Lane::Running;
            watch(&lanes);
            program.restart();
            lanes[index] = match self.qualify(racer, program) {
                Ok(Ok(operations)) => Lane::Finished { operations, nanoseconds: Vec::new() },
                Ok(Err(violation)) => {
                    faults.push((racer, violation));
                    Lane::Disqualified("wrong result".into())
                }
                Err(halt) => stopped(halt)?,
            };
        }
        if self.judge == Judge::Time {
            watch(&lanes);
            self.time_all(&mut lanes, program)?;
        }
        Ok(Results { lanes, faults })
    }

    /// Checks the racer's result, and counts its operations.
    fn qualify(
        &self,
        racer: Racer,
        program: &mut Conversation,
    ) -> Result<Result<Option<u64>, Violation>, Halt> {
        // The budget, unlike a time limit, stops a racer at the same point on every machine.
        let count = |program: &mut Conversation| match self.mode {
            Mode::Sorting => {
                self.measure("count_sort", racer, json!({"most_operations": 60_000_000}), program)
            }
            Mode::Fibonacci => {
                self.measure("fibonacci", racer, json!({"most_operations": 3_000_000}), program)
            }
        };
        let counted =
            if self.judge == Judge::Operations { Some(count(program)?.operations) } else { None };
        let (verdict, told) = match self.mode {
            Mode::Sorting => {
                let case = Sorting { racer, items: self.items.clone() };
                let verdict = sorting::is_sorted(&case, &case.run(program)?);
                (verdict, None)
            }
            Mode::Fibonacci => {
                let case = Calculation { racer, n: self.size };
                let result: Calculated = case.run(program)?;
                (fibonacci::is_right(&case, &result), result.operations)
            }
        };
        Ok(verdict.map(|()| counted.flatten().or(told).or_else(|| count(program).ok()?.operations)))
    }

    /// Times the finishers. The first round warms each up, and finds how many repeats it needs.
    fn time_all(&self, lanes: &mut [Lane], program: &mut Conversation) -> Result<(), Halt> {
        let call = if self.mode == Mode::Sorting { "time_sort" } else { "time_fibonacci" };
        let mut estimates = [f64::MAX; 4];
        for round in 0..8 {
            for ((racer, lane), estimate) in
                self.mode.racers().into_iter().zip(&mut *lanes).zip(&mut estimates)
            {
                let Lane::Finished { nanoseconds, .. } = lane else {
                    continue;
                };
                if nanoseconds.iter().sum::<f64>() > 3e8 {
                    continue;
                }
                let repeats = (SHORTEST_TIMING / *estimate).ceil().clamp(1.0, 20_000.0);
                match self.measure(call, racer, json!({"repeats": repeats as u64}), program) {
                    Ok(measured) => {
                        *estimate = measured.nanoseconds.max(1.0) / repeats;
                        if round > 0 || *estimate > SHORTEST_TIMING {
                            nanoseconds.push(*estimate);
                            nanoseconds.sort_by(f64::total_cmp);
                        }
                    }
                    Err(halt) => *lane = stopped(halt)?,
                }
            }
        }
        Ok(())
    }

    fn measure(
        &self,
        call: &str,
        racer: Racer,
        mut input: Value,
        program: &mut Conversation,
    ) -> Result<Measured, Halt> {
        (input["racer"], input["n"], input["items"]) =
            (racer.name.into(), self.size.into(), json!(self.items));
        let measured = program.call(call, input);
        program.take_transcript();
        measured
    }
}

/// The lane for a racer that halted, or `Err` if the halt was not the racer's fault.
fn stopped(halt: Halt) -> Result<Lane, Halt> {
    Ok(match halt {
        _ if !halt.is_the_programs() => return Err(halt),
        _ if halt.is_unwritten() => Lane::Unwritten,
        Halt::NotBuilt { .. } => Lane::Disqualified("does not compile".into()),
        Halt::Panicked { message, exception, .. } if message != "too many operations" => {
            Lane::Disqualified(exception.map_or("panicked", |_| "threw an exception").into())
        }
        _ => Lane::DidNotFinish,
    })
}

impl Lane {
    /// The best and the typical cost of a racer that finished.
    pub fn cost(&self) -> Option<(f64, f64)> {
        match self {
            Self::Finished { nanoseconds: times, .. } if !times.is_empty() => {
                Some((times[0], times[times.len() / 2]))
            }
            Self::Finished { operations, .. } => {
                operations.map(|count| (count as f64, count as f64))
            }
            _ => None,
        }
    }
}

/// The lanes that nobody clearly beat. More than one is a dead heat.
///
/// On time, a racer beats another if even its typical run is clearly shorter than the other's best.
pub fn leaders(lanes: &[Lane], judge: Judge) -> Vec<usize> {
    let margin = if judge == Judge::Time { NOISE } else { 1.0 };
    let lowest_typical =
        lanes.iter().filter_map(Lane::cost).map(|(_, typical)| typical).fold(f64::MAX, f64::min);
    let is_unbeaten =
        |lane: &Lane| lane.cost().is_some_and(|(best, _)| best <= lowest_typical * margin);
    (0..lanes.len()).filter(|index| is_unbeaten(&lanes[*index])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(nanoseconds: &[f64]) -> Lane {
        Lane::Finished { operations: None, nanoseconds: nanoseconds.to_vec() }
    }

    #[test]
    fn a_difference_within_the_noise_is_a_dead_heat() {
        let leader = timed(&[100.0, 104.0, 190.0]);
        let with = |rival: Lane| leaders(&[Lane::DidNotFinish, leader.clone(), rival], Judge::Time);
        assert_eq!(with(timed(&[110.0, 140.0, 150.0])), [1, 2]);
        assert_eq!(with(timed(&[120.0, 121.0, 122.0])), [1]);
    }

    #[test]
    fn one_operation_fewer_wins_and_nobody_wins_if_nobody_finishes() {
        let counted = |count| Lane::Finished { operations: Some(count), nanoseconds: Vec::new() };
        assert_eq!(leaders(&[counted(1_001), counted(1_000)], Judge::Operations), [1]);
        assert!(leaders(&[Lane::Unwritten, Lane::DidNotFinish], Judge::Operations).is_empty());
    }
}

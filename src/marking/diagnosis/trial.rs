//! Trying many variants of the code on the sampled cases, in processes that stay warm.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;
use std::{panic, thread};

use super::cases::{Case, Spot, covered, is_slow};
use crate::base::protocol::Probe;
use crate::base::sandbox;
use crate::language::Program;
use crate::language::fixes::Fix;
use crate::language::probes::Variants;
use crate::marking::runner::{Cause, Conversation, Example, Miss, Warm};
use crate::model::exercise::Limits;

/// A variant gets at least this long for a case, once it has passed the first.
pub const AMPLE_MILLIS: u64 = 60;
/// A fix up to this cost is tried on every case, if it only turns no result into a wrong one.
const MOST_COST_OF_A_HALF_FIX: u8 = 2;
/// The limit for code that a probe cannot stop, such as one huge multiplication.
const MOST_CALL_MS: NonZeroU32 = NonZeroU32::new(1_500).expect("it is not 0");

/// A process for each core, each with its own thread.
pub struct Lanes {
    warm: Vec<Option<Warm>>,
    limits: Limits,
}

/// What stays the same for the fixes of one round.
pub struct Round<'a> {
    pub cases: &'a [Case<'a>],
    /// The cases that fail before the fix.
    pub failing: &'a BTreeSet<usize>,
    /// The one of those that is tried first, whether it gives any result, and how long it may take.
    pub target: usize,
    pub lacks_a_result: bool,
    pub millis: u64,
    /// The functions that earlier fixes have changed. `None` stands for top-level code.
    pub edited: Vec<Option<Spot>>,
    pub deadline: Instant,
}

/// A fix that is no step backwards.
pub struct Promising {
    /// The index of the fix.
    pub index: usize,
    pub failing: BTreeSet<usize>,
    /// Whether every case that enters a changed function now passes.
    pub is_settled: bool,
}

impl Lanes {
    pub fn new(most: usize, limits: Limits) -> Self {
        let count = thread::available_parallelism().map_or(1, usize::from).min(most);
        let limits = Limits { call_ms: limits.call_ms.min(MOST_CALL_MS), ..limits };
        Self { warm: (0..count).map(|_| None).collect(), limits }
    }

    /// Starts each process, and runs a case in it. A test framework takes long over its first.
    pub fn warm_up(&mut self, code: &Variants, example: &Example) {
        let limits = self.limits;
        thread::scope(|scope| {
            for warm in &mut self.warm {
                scope.spawn(move || {
                    in_lane(warm, &code.program, limits, |own| covered(example, own, &code.unfixed))
                });
            }
        });
    }

    /// Does something in the first lane.
    pub fn with<T>(&mut self, program: &Program, act: impl FnOnce(&mut Conversation) -> T) -> T {
        in_lane(&mut self.warm[0], program, self.limits, act)
    }

    /// Tries `fixes` in order, up to the first that is settled. Also gives how many were tried.
    pub fn try_all(
        &mut self,
        program: &Program,
        round: &Round,
        fixes: &[(&Fix, &Option<Probe>)],
    ) -> (Vec<Promising>, usize) {
        let (next, end, limits) = (AtomicUsize::new(0), AtomicUsize::new(fixes.len()), self.limits);
        let work = |conversation: &mut Conversation| {
            let mut found = Vec::new();
            while Instant::now() < round.deadline && !sandbox::is_interrupted() {
                let index = next.fetch_add(1, Relaxed);
                let Some((fix, probe)) = fixes[..end.load(Relaxed)].get(index) else { break };
                let promising = probe
                    .as_ref()
                    .and_then(|probe| round.try_one(conversation, (index, fix), probe));
                if promising.as_ref().is_some_and(|own| own.is_settled) {
                    end.fetch_min(index + 1, Relaxed);
                }
                found.extend(promising);
            }
            found
        };
        let mut found: Vec<Promising> = thread::scope(|scope| {
            let lanes: Vec<_> = self
                .warm
                .iter_mut()
                .map(|warm| scope.spawn(|| in_lane(warm, program, limits, work)))
                .collect();
            lanes
                .into_iter()
                .flat_map(|own| own.join().unwrap_or_else(|bug| panic::resume_unwind(bug)))
                .collect()
        });
        let tried = end.into_inner().min(next.into_inner());
        found.retain(|own| own.index < tried);
        found.sort_by_key(|own| own.index);
        (found, tried)
    }
}

/// Whether the code crashed, or returned nothing.
pub fn lacks_a_result(miss: &Miss) -> bool {
    match &miss.cause {
        Cause::Halt(_) => true,
        Cause::Violation(own) => own
            .actual
            .to_string()
            .lines()
            .next()
            .is_some_and(|own| own.eq_ignore_ascii_case("none")),
    }
}

fn in_lane<T>(
    warm: &mut Option<Warm>,
    program: &Program,
    limits: Limits,
    act: impl FnOnce(&mut Conversation) -> T,
) -> T {
    let mut conversation = Conversation::resume(program, limits, warm.take());
    let result = act(&mut conversation);
    *warm = conversation.into_warm();
    result
}

impl Round<'_> {
    fn try_one(
        &self,
        program: &mut Conversation,
        (index, fix): (usize, &Fix),
        probe: &Probe,
    ) -> Option<Promising> {
        program.probe(&Probe { millis: self.millis, ..probe.clone() });
        let first = self.cases[self.target].example.run(program);
        program.take_transcript();
        let is_half_a_fix = self.lacks_a_result && fix.cost <= MOST_COST_OF_A_HALF_FIX;
        if first.as_ref().is_some_and(|miss| !is_half_a_fix || lacks_a_result(miss)) {
            return None;
        }
        // A case that enters no changed function goes just as it did.
        let edited =
            || self.edited.iter().copied().chain([fix.function.map(|own| (fix.file, own))]);
        let is_affected = |own: &usize| {
            let entered = self.cases[*own].functions.as_ref();
            edited().any(|function| {
                function.zip(entered).is_none_or(|(own, entered)| entered.contains(&own))
            })
        };
        let mut failing: BTreeSet<usize> =
            self.failing.iter().copied().filter(|own| !is_affected(own)).collect();
        let unaffected = failing.len();
        failing.extend(first.map(|_| self.target));
        let slowest =
            self.cases.iter().map(|own| own.took.as_millis() as u64).max().unwrap_or_default();
        program.probe(&Probe {
            millis: AMPLE_MILLIS.max(self.millis).max(2 * slowest),
            ..probe.clone()
        });
        for case in (0..self.cases.len()).filter(|own| *own != self.target).filter(is_affected) {
            let miss = self.cases[case].example.run(program);
            program.take_transcript();
            let Some(miss) = miss else { continue };
            failing.insert(case);
            if failing.len() > self.failing.len() || is_slow(&miss) {
                return None;
            }
        }
        Some(Promising { index, is_settled: failing.len() == unaffected, failing })
    }
}

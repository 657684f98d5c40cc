//! Running the scenarios of each part, several parts at a time.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use super::launch::Prestarted;
use super::scenario::Judged;
use super::verdicts::unless_respelt;
use super::{Conversation, Marker, Request, Work, feedback};
use crate::base::protocol::Halt;
use crate::model::exercise::{Check, Part};
use crate::model::report::CheckReport;

impl<'a> Marker<'a> {
    /// How many threads mark parts at once. A program that cannot be reset mostly waits for new
    /// processes, so each of its parts gets a thread, however few the cores.
    pub(super) fn lanes(&self, can_reset: bool) -> usize {
        match can_reset {
            _ if self.takes_turns => 1,
            true => thread::available_parallelism().map_or(1, usize::from).max(2),
            false => usize::MAX,
        }
    }

    /// The parts that have any of `checks`, those with the most scenarios first.
    fn longest_first(&self, checks: &[&Check]) -> Vec<&'a Part> {
        let is_wanted = |check: &Check| checks.iter().any(|own| own.id() == check.id());
        let parts = self.exercise.manifest.parts.iter();
        let mut parts: Vec<_> = parts.filter(|part| part.checks.iter().any(is_wanted)).collect();
        parts.sort_by_cached_key(|part| std::cmp::Reverse(self.scenarios_in(part)));
        parts
    }

    pub(super) fn scenarios_in(&self, part: &Part) -> usize {
        let ids = self.scenarios.iter().filter_map(|scenario| scenario.checks().first().copied());
        ids.filter(|id| part.checks.iter().any(|check| check.id() == *id)).count()
    }

    /// Runs the scenarios for `checks`, with each thread taking the next part when it is free.
    /// Every process that it uses has ended when it returns.
    pub(super) fn run_all(
        &self,
        checks: &[&Check],
        prestarted: &Prestarted,
        work: &Work,
        request: &Request,
    ) -> Vec<CheckReport> {
        let Some(program) = &work.program else { return Vec::new() };
        let (next, order) = (AtomicUsize::new(0), self.longest_first(checks));
        let lane = || {
            let mut conversation = Conversation::new(program, self.exercise.manifest.limits)
                .with_prestarted(prestarted);
            std::iter::from_fn(|| order.get(next.fetch_add(1, Ordering::Relaxed)))
                .flat_map(|part| self.run(part, checks, (work, &mut conversation), request))
                .collect::<Vec<_>>()
        };
        let lanes = self.lanes(program.can_reset).min(order.len());
        thread::scope(|scope| {
            let others: Vec<_> = (1..lanes).map(|_| scope.spawn(lane)).collect();
            let mut ran = lane();
            for other in others {
                ran.extend(other.join().unwrap_or_else(|bug| panic::resume_unwind(bug)));
            }
            ran
        })
    }

    /// Runs the scenarios that judge those of `checks` that are in `part`, in order, each on a fresh program.
    fn run(
        &self,
        part: &Part,
        checks: &[&Check],
        (work, conversation): (&Work, &mut Conversation),
        request: &Request,
    ) -> Vec<CheckReport> {
        let mut reports = Vec::new();
        // For each method, the checks in which it had to be stopped.
        let mut stopped: HashMap<&str, Vec<&str>> = HashMap::new();
        for scenario in &self.scenarios {
            let (method, ids) = (scenario.method(), scenario.checks());
            let find = |id: &&str| {
                let own = part.checks.iter().find(|check| check.id() == *id);
                own.filter(|_| checks.iter().any(|check| check.id() == *id))
            };
            let judging: Vec<Option<&Check>> = ids.iter().map(find).collect();
            if judging.iter().all(Option::is_none) {
                continue;
            }
            let patience = if self.stops_at_loss { 1 } else { scenario.patience() };
            if let Some(ids) = stopped.get(method).filter(|ids| ids.len() >= patience) {
                let why = format!("`{method}` had to be stopped in {}.", ids[0]);
                let checks = judging.into_iter().flatten();
                reports.extend(checks.map(|check| CheckReport::new(part, check).not_run(&why)));
                continue;
            }
            let own =
                judging.iter().flatten().map(|check| self.exercise.manifest.limits_of(check.id()));
            if let Some(limits) =
                own.max_by_key(|own| own.call_ms).filter(|own| *own != conversation.limits())
            {
                *conversation = conversation.with_limits(limits);
            }
            conversation.restart();
            conversation.take_transcript();
            let results: Vec<Judged> = scenario.run(conversation, request.seed);
            for ((id, check), judged) in ids.into_iter().zip(judging).zip(results) {
                if judged.halt().is_some_and(Halt::is_costly) {
                    stopped.entry(method).or_default().push(id);
                }
                let Some(check) = check else { continue };
                let absent = judged.absent_method(method).map(str::to_owned);
                let mut report = feedback::report(
                    part,
                    check,
                    method,
                    judged,
                    (request, conversation.wording()),
                );
                report.absent_method = absent;
                reports.push(unless_respelt(report, &**scenario, work));
            }
        }
        match conversation.take_doubt().filter(|_| reports.iter().all(CheckReport::is_success)) {
            Some(doubt) => {
                let why = doubt.at.map_or(String::new(), |at| format!("At {at}: ")) + &doubt.why;
                reports.into_iter().map(|own| own.clone().for_review(own.score, &why)).collect()
            }
            None => reports,
        }
    }
}

//! Running the scenarios of each part, several at a time.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::launch::Prestarted;
use super::reply::Doubt;
use super::scenario::Judged;
use super::verdicts::unless_respelt;
use super::{Conversation, Marker, Request, Scenario, Work, feedback};
use crate::base::protocol::Halt;
use crate::model::exercise::{Check, Part};
use crate::model::report::CheckReport;

/// A program that cannot be reset mostly waits for new processes, so it gets this many threads a core.
const LANES_FOR_NEW_PROCESSES: usize = 4;

/// One scenario of one part.
struct Task<'a> {
    part: &'a Part,
    scenario: &'a dyn Scenario,
    /// Each of the scenario's checks, if it is in this part and is wanted.
    checks: Vec<Option<&'a Check>>,
    /// The task is skipped once its method has had to be stopped in this many of the part's checks.
    patience: usize,
}

#[derive(Default)]
struct Ran<'a> {
    reports: Vec<CheckReport>,
    /// The checks in which the method had to be stopped.
    stopped: Vec<&'a str>,
    doubt: Option<Doubt>,
}

/// For each part and method, the checks in which that method had to be stopped.
#[derive(Default)]
struct Stops<'a>(HashMap<(&'a str, &'a str), Vec<&'a str>>);

impl Marker<'_> {
    /// How many threads run scenarios at once.
    pub(super) fn lanes(&self, can_reset: bool) -> usize {
        let cores = || thread::available_parallelism().map_or(1, usize::from).max(2);
        match can_reset {
            _ if self.takes_turns => 1,
            true => cores(),
            false => cores() * LANES_FOR_NEW_PROCESSES,
        }
    }

    /// Runs the scenarios for `checks`, with each thread taking the next when it is free. The
    /// reports are the same however they are shared out. Every process has ended when it returns.
    pub(super) fn run_all(
        &self,
        checks: &[&Check],
        prestarted: &Prestarted,
        work: &Work,
        request: &Request,
    ) -> Vec<CheckReport> {
        let Some(program) = &work.program else { return Vec::new() };
        let (tasks, stops) = (self.tasks(checks), Mutex::new(Stops::default()));
        let results: Vec<OnceLock<Ran>> = tasks.iter().map(|_| OnceLock::new()).collect();
        let (queue, limits) =
            (Mutex::new(tasks.iter().zip(&results)), self.exercise.manifest.limits);
        let next = || {
            let (mut queue, stops) = (lock(&queue), lock(&stops));
            queue.find(|(task, _)| stops.reason_to_skip(task).is_none())
        };
        let lane = || {
            let mut conversation = Conversation::new(program, limits).with_prestarted(prestarted);
            while let Some((task, result)) = next() {
                let ran = result.get_or_init(|| self.run(task, work, &mut conversation, request));
                lock(&stops).add(task, ran);
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.lanes(program.can_reset).min(tasks.len()) {
                scope.spawn(lane);
            }
            lane();
        });
        let results: Vec<_> = tasks.iter().zip(results.iter().map(OnceLock::get)).collect();
        results.chunk_by(|one, next| one.0.part.id == next.0.part.id).flat_map(in_order).collect()
    }

    /// A task for each scenario that judges any of `checks`, part by part.
    fn tasks(&self, checks: &[&Check]) -> Vec<Task<'_>> {
        let wanted: HashSet<&str> = checks.iter().map(|check| check.id()).collect();
        let ids: Vec<Vec<&str>> = self.scenarios.iter().map(|own| own.checks()).collect();
        let mut tasks = Vec::new();
        for part in &self.exercise.manifest.parts {
            let own = part.checks.iter().filter(|check| wanted.contains(check.id()));
            let own: HashMap<&str, &Check> = own.map(|check| (check.id(), check)).collect();
            for (scenario, ids) in self.scenarios.iter().zip(&ids) {
                if ids.iter().any(|id| own.contains_key(id)) {
                    tasks.push(Task {
                        part,
                        scenario: &**scenario,
                        checks: ids.iter().map(|id| own.get(id).copied()).collect(),
                        patience: if self.stops_at_loss { 1 } else { scenario.patience() },
                    });
                }
            }
        }
        tasks
    }

    /// Runs one scenario on a fresh program.
    fn run<'t>(
        &self,
        task: &Task<'t>,
        work: &Work,
        conversation: &mut Conversation,
        request: &Request,
    ) -> Ran<'t> {
        let Task { part, scenario, checks, .. } = task;
        let own = checks.iter().flatten().map(|own| own.limits.over(self.exercise.manifest.limits));
        if let Some(limits) =
            own.max_by_key(|own| own.call_ms).filter(|own| *own != conversation.limits())
        {
            *conversation = conversation.with_limits(limits);
        }
        conversation.restart();
        conversation.take_transcript();
        let results: Vec<Judged> = scenario.run(conversation, request.seed);
        let mut ran = Ran { doubt: conversation.take_doubt(), ..Ran::default() };
        for ((id, check), judged) in scenario.checks().into_iter().zip(checks).zip(results) {
            ran.stopped.extend(judged.halt().is_some_and(Halt::is_costly).then_some(id));
            let Some(check) = check else { continue };
            let (method, wording) = (scenario.method(), conversation.wording());
            let absent = judged.absent_method(method).map(str::to_owned);
            let mut report = feedback::report(part, check, method, judged, (request, wording));
            report.absent_method = absent;
            ran.reports.push(unless_respelt(report, *scenario, work));
        }
        ran
    }
}

impl<'a> Stops<'a> {
    fn add(&mut self, task: &Task<'a>, ran: &Ran<'a>) {
        self.0.entry((task.part.id(), task.scenario.method())).or_default().extend(&ran.stopped);
    }

    fn reason_to_skip(&self, task: &Task<'a>) -> Option<String> {
        let method = task.scenario.method();
        let ids = self.0.get(&(task.part.id(), method)).filter(|ids| ids.len() >= task.patience)?;
        Some(format!("`{method}` had to be stopped in {}.", ids[0]))
    }
}

/// The reports of one part, as they would be if its scenarios had run one after another.
fn in_order(results: &[(&Task, Option<&Ran>)]) -> Vec<CheckReport> {
    let (mut reports, mut stops, mut doubt) = (Vec::new(), Stops::default(), None);
    for (task, ran) in results {
        if let Some(why) = stops.reason_to_skip(task) {
            let checks = task.checks.iter().flatten();
            reports.extend(checks.map(|check| CheckReport::new(task.part, check).not_run(&why)));
            continue;
        }
        let ran = ran.expect("only earlier stops make a lane skip a task");
        stops.add(task, ran);
        reports.extend(ran.reports.iter().cloned());
        doubt = doubt.or(ran.doubt.as_ref());
    }
    match doubt.filter(|_| reports.iter().all(CheckReport::is_success)) {
        Some(doubt) => {
            let why =
                doubt.at.as_ref().map_or(String::new(), |at| format!("At {at}: ")) + &doubt.why;
            reports.into_iter().map(|own| own.clone().for_review(own.score, &why)).collect()
        }
        None => reports,
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

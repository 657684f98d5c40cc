//! From a built submission to its report.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use super::answered::{self, Answered};
use super::launch::Prestarted;
use super::scenario::{Cause, Judged, MistakeFinder, Scenario, TestJudge};
use super::{Conversation, Scenarios, Work, explain, feedback, near_miss, source_rules};
use crate::base::error::{Error, Result};
use crate::base::protocol::Halt;
use crate::base::sandbox;
use crate::base::text::words;
use crate::language::{Language, Sources};
use crate::marking::written::{ListingRunner, WrittenMarker};
use crate::model::exercise::{Check, CheckKind, Exercise, Marks, Part};
use crate::model::report::{CheckReport, Report, Status};

const MOST_NEEDS_NAMED: usize = 4;

pub struct Request<'a> {
    pub seed: u64,
    /// The id of the one part or check to mark.
    pub only: Option<&'a str>,
    /// Gives the command that repeats a check.
    pub replay: &'a (dyn Fn(&str) -> String + Sync),
}

pub struct Marker<'a> {
    exercise: &'a Exercise,
    scenarios: Scenarios,
    written_marker: WrittenMarker<'a>,
    test_judge: Box<dyn TestJudge>,
    mistake_finder: Option<Box<dyn MistakeFinder>>,
    takes_turns: bool,
    stops_at_loss: bool,
}

impl<'a> Marker<'a> {
    pub fn new(
        exercise: &'a Exercise,
        scenarios: Scenarios,
        test_judge: Box<dyn TestJudge>,
        listing_runner: Box<dyn ListingRunner>,
    ) -> Result<Self> {
        let known: Vec<&str> = scenarios.iter().flat_map(|scenario| scenario.checks()).collect();
        for (_, check) in exercise.manifest.checks() {
            if matches!(check.kind, CheckKind::Module) && !known.contains(&check.id()) {
                let (module, id) = (exercise.module_name(), check.id());
                let fix = words::suggestion(id, &known);
                let problem = format!("the module `{module}` has no check `{id}`. {fix}");
                return Err(exercise.error_at(&check.id, &problem));
            }
        }
        let written_marker = WrittenMarker::new(exercise, listing_runner)?;
        Ok(Self {
            exercise,
            scenarios,
            written_marker,
            test_judge,
            mistake_finder: None,
            takes_turns: false,
            stops_at_loss: false,
        })
    }

    pub fn with_mistake_finder(self, finder: Box<dyn MistakeFinder>) -> Self {
        Self { mistake_finder: Some(finder), ..self }
    }

    pub fn exercise(&self) -> &'a Exercise {
        self.exercise
    }

    /// Marks parts one at a time, so they can share a runtime. In a class, each core has a student.
    pub fn for_a_class(self) -> Self {
        Self { takes_turns: true, ..self }
    }

    /// For a caller that only asks whether any mark is lost. Tests stop at the first that fails,
    /// and a method that has had to be stopped is not called again.
    pub fn until_a_loss(self) -> Self {
        Self { stops_at_loss: true, ..self }
    }

    /// Builds and marks the code. A fault in the machine or the exercise is returned as an error.
    pub fn build_and_mark(&self, sources: &Sources, request: &Request) -> Result<Report> {
        let prestarted = self.prestart(sources.language(self.exercise));
        self.mark_with(&prestarted, &Work::build(self.exercise, sources)?, request)?.unless_faulty()
    }

    /// Starts a runtime for each thread that will call the code.
    pub fn prestart(&self, language: Option<&dyn Language>) -> Prestarted {
        let parts = self.exercise.manifest.parts.iter();
        let with_code = parts.filter(|part| self.scenarios_in(part) > 0).count();
        Prestarted::new(self.exercise, language, self.lanes(true).min(with_code))
    }

    pub fn mark(&self, work: &Work, request: &Request) -> Result<Report> {
        self.mark_with(&Prestarted::default(), work, request)
    }

    pub fn mark_with(
        &self,
        prestarted: &Prestarted,
        work: &Work,
        request: &Request,
    ) -> Result<Report> {
        self.mark_listed(prestarted, work, request, &self.exercise.manifest.select(request.only)?)
    }

    /// Marks the checks with these ids, and runs no others but those that they need.
    pub fn mark_checks(&self, work: &Work, request: &Request, ids: &[&str]) -> Result<Report> {
        self.mark_listed(&Prestarted::default(), work, request, ids)
    }

    pub fn broken_listings(&self) -> Vec<Halt> {
        self.written_marker.broken_listings()
    }

    pub fn scenarios(&self) -> &Scenarios {
        &self.scenarios
    }

    fn mark_listed(
        &self,
        prestarted: &Prestarted,
        work: &Work,
        request: &Request,
        listed: &[&str],
    ) -> Result<Report> {
        let manifest = &self.exercise.manifest;
        let needed = manifest.with_needs(listed);
        if self.exercise.is_handout()
            && self.exercise.has_signatures()
            && request.seed != manifest.seed
        {
            return Err(Error::input(format!(
                "this handout has results for seed {} alone. Leave out `--seed`.",
                manifest.seed
            )));
        }
        let mut verdicts = self.verdicts(prestarted, work, request, &needed)?;
        let answers = self.mark_answers(work, request, &mut verdicts)?;
        let mut checks: Vec<CheckReport> = Vec::new();
        for ((part, check), own) in
            manifest.checks().filter(|(_, own)| needed.contains(&own.id())).zip(verdicts)
        {
            let answered_in = own.answered_in.clone();
            checks.push(CheckReport {
                answered_in,
                ..unmet_need(part, check, &own, &checks).unwrap_or(own)
            });
        }
        checks.retain(|check| listed.contains(&check.id.as_str()));
        let is_whole =
            manifest.checks().all(|(_, own)| own.is_written() || listed.contains(&own.id()));
        if is_whole && work.program.as_ref().is_some_and(|own| !own.diagnostics.is_empty()) {
            self.hold_back_full_marks(&mut checks);
        }
        if let Some(finder) = self.mistake_finder.as_ref().filter(|_| !self.stops_at_loss) {
            finder.name_mistakes(self, work, request.seed, &mut checks);
        }
        for check in checks.iter_mut().filter(|check| check.points.is_empty()) {
            let answer = answers.iter().find(|own| own.part.id() == check.part);
            let work = answer.map_or(work, |own| &own.work);
            let wording = work.wording();
            check.claim = wording.sentence(&check.claim);
            if check.status == Status::NotRun {
                check.message = wording.sentence(&check.message);
            }
            // Add this advice after the rewording above, which must not alter the student's names.
            let absent = check.absent_method.take();
            if let Some(advice) =
                absent.and_then(|own| near_miss::advice(self.exercise, work, &own))
            {
                check.advise(&advice);
            }
        }
        let which = answered::notes(self.exercise, work, &checks);
        let mut report = super::report::of(manifest, work, request.seed, checks);
        report.notes.extend(which);
        if let Some(answer) = answers.first().filter(|_| work.language.is_none()) {
            report.language = answer.language.id().to_owned();
        }
        report.hidden = manifest.withheld(request.only);
        let respelt = work.program.iter().flat_map(|program| program.respelt.values());
        for note in respelt.map(taken_for) {
            if report.checks.iter().any(|own| own.message == note) && !report.notes.contains(&note)
            {
                report.notes.push(note);
            }
        }
        let is_wrong = |check: &CheckReport| {
            !check.is_hidden && check.failure.as_ref().is_some_and(|own| own.replay.is_some())
        };
        if let Some((language, program)) =
            work.language.zip(work.program.as_ref()).filter(|_| report.checks.iter().any(is_wrong))
        {
            report.notes.extend(language.pitfalls(&program.own_files));
        }
        let advice = manifest.checks().filter(|(_, check)| {
            listed.contains(&check.id()) && check.marks == Marks::ZERO && !check.hidden
        });
        let breaches = advice.filter_map(|(_, check)| source_rules::breach(check, work));
        report.notes.extend(
            breaches.map(|violation| format!("{} That costs no marks.", violation.summary)),
        );
        Ok(report)
    }

    /// Judges each of the checks `ids`, in the manifest's order, ignoring their `needs`.
    fn verdicts(
        &self,
        prestarted: &Prestarted,
        work: &Work,
        request: &Request,
        ids: &[&str],
    ) -> Result<Vec<CheckReport>> {
        let manifest = &self.exercise.manifest;
        // Public checks run first, and their processes end before any hidden input is sent. So code
        // cannot save a hidden input and leak it in a message that the student will read.
        let mut ran = Vec::new();
        for is_hidden in [false, true] {
            let checks = manifest
                .checks()
                .filter(|(_, own)| own.hidden == is_hidden && ids.contains(&own.id()));
            let (tests, others): (Vec<_>, Vec<_>) = checks.partition(|(_, own)| own.runs_tests());
            let others: Vec<&Check> = others.into_iter().map(|(_, check)| check).collect();
            ran.extend(self.run_all(&others, prestarted, work, request));
            if !tests.is_empty() && work.program.is_some() {
                ran.extend(self.test_judge.judge(
                    self.exercise,
                    &tests,
                    work,
                    request,
                    self.stops_at_loss,
                ));
            }
        }
        // Where several scenarios judge one check, the first of the worst verdicts stands.
        ran.sort_by_key(|report| report.status.leniency());
        if sandbox::is_interrupted() {
            return Err(Error::Interrupted);
        }

        let checks = manifest.checks().filter(|(_, own)| ids.contains(&own.id()));
        Ok(checks.map(|(part, check)| self.judge(part, check, work, &ran)).collect())
    }

    /// Replaces the verdicts on each part that is answered under its heading, and not in the code.
    fn mark_answers(
        &self,
        work: &Work,
        request: &Request,
        verdicts: &mut [CheckReport],
    ) -> Result<Vec<Answered<'a>>> {
        let mut marked = Vec::new();
        for part in self.exercise.manifest.parts.iter().filter(|part| part.pseudocode) {
            let on_code =
                |id: &str| part.checks.iter().find(|own| own.id() == id && !own.is_written());
            let by_code: Vec<_> =
                verdicts.iter().filter(|own| on_code(&own.id).is_some()).collect();
            if by_code.is_empty()
                || !work.answers.has_code()
                || answered::is_written_in_code(self.exercise, work, part, &by_code)
            {
                continue;
            }
            let Some(answer) = Answered::build(self.exercise, &work.sources, part)? else {
                continue;
            };
            let (tests, others): (Vec<&Check>, Vec<&Check>) =
                by_code.iter().filter_map(|own| on_code(&own.id)).partition(|own| own.runs_tests());
            let ids: Vec<&str> = others.iter().map(|own| own.id()).collect();
            let mut own = self.verdicts(&Prestarted::default(), &answer.work, request, &ids)?;
            if !answer.is_under_its_heading() && own.iter().all(|own| own.is_missing) {
                continue;
            }
            let why = "Its tests need a source file, so a person must mark this answer.";
            own.extend(
                tests.into_iter().map(|check| CheckReport::new(part, check).unsupported(why)),
            );
            answer.settle(&mut own);
            for verdict in verdicts.iter_mut() {
                if let Some(new) = own.iter().find(|own| own.id == verdict.id) {
                    *verdict = new.clone();
                }
            }
            marked.push(answer);
        }
        Ok(marked)
    }

    /// If code with build errors would get full marks, flags its checks for a person to confirm.
    fn hold_back_full_marks(&self, checks: &mut [CheckReport]) {
        let why = "The code cannot run as it was handed in, so a person must confirm this.";
        let is_on_code = |report: &&mut CheckReport| {
            let mut all = self.exercise.manifest.checks();
            report.max > Marks::ZERO
                && report.answered_in.is_none()
                && all.any(|(_, own)| own.id() == report.id && !own.is_written())
        };
        let on_code: Vec<_> = checks.iter_mut().filter(is_on_code).collect();
        if on_code.iter().all(|report| report.score == report.max) {
            for report in on_code.into_iter().filter(|report| report.status == Status::Passed) {
                *report = report.clone().for_review(report.max, why);
            }
        }
    }

    /// How many threads mark parts at once. A program that cannot be reset mostly waits for new
    /// processes, so each of its parts gets a thread, however few the cores.
    fn lanes(&self, can_reset: bool) -> usize {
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

    fn scenarios_in(&self, part: &Part) -> usize {
        let ids = self.scenarios.iter().filter_map(|scenario| scenario.checks().first().copied());
        ids.filter(|id| part.checks.iter().any(|check| check.id() == *id)).count()
    }

    /// Judges one check, ignoring its `needs`. `ran` holds the reports from calling the code.
    fn judge(
        &self,
        part: &Part,
        check: &'a Check,
        work: &Work,
        ran: &[CheckReport],
    ) -> CheckReport {
        let answer = work.answers.to(part);
        if let Some(report) = self.written_marker.mark(part, check, answer) {
            return report;
        }
        match ran.iter().find(|report| report.id == check.id()) {
            _ if work.program.is_none() => {
                CheckReport::new(part, check).missing("No code was handed in.")
            }
            report => with_source_rule(part, check, work, report.cloned()),
        }
    }

    /// Runs the scenarios for `checks`, with each thread taking the next part when it is free.
    /// Every process that it uses has ended when it returns.
    fn run_all(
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

/// Flags a pass for review if it relied on accepting a misspelt name.
fn unless_respelt(report: CheckReport, scenario: &dyn Scenario, work: &Work) -> CheckReport {
    let respelt = work.program.iter().flat_map(|program| &program.respelt);
    let mut used = respelt.filter(|(method, _)| scenario.methods().contains(method));
    match used.next().filter(|_| report.status == Status::Passed) {
        Some((_, names)) => report.clone().for_review(report.max, &taken_for(names)),
        None => report,
    }
}

fn taken_for((own, right): &(String, String)) -> String {
    format!("`{own}` was taken for `{right}`. Rename `{own}` to `{right}`.")
}

/// Combines a check's source rule with `ran`, the report on its calls. A broken rule replaces that
/// report, unless the code crashed or could not run, or the check carries no marks.
fn with_source_rule(
    part: &Part,
    check: &Check,
    work: &Work,
    ran: Option<CheckReport>,
) -> CheckReport {
    let blank = CheckReport::new(part, check);
    let absent = source_rules::absent(check, work).filter(|_| check.marks > Marks::ZERO);
    let ran = match (ran, absent) {
        (None, Some(name)) => {
            let mut report = blank.missing(format!("No `{name}` was handed in."));
            report.absent_method = check.source.as_ref().map(|rule| rule.function.clone());
            return report;
        }
        // The function works but is not in the source, so something such as a macro defines it.
        (Some(ran), Some(name)) if ran.status == Status::Passed => {
            let why = format!("It works, but the source of `{name}` could not be found and read.");
            return blank.for_review(check.marks, &why);
        }
        (ran, _) => ran.unwrap_or(blank.passed(None)),
    };
    let cannot_run =
        (ran.failure.as_ref()).is_some_and(|own| own.replay.is_none() || own.is_a_crash());
    let is_unknown = ran.status == Status::Error || ran.is_unsupported || ran.is_missing;
    let applies = !cannot_run && !is_unknown && check.marks > Marks::ZERO;
    let Some(violation) = source_rules::breach(check, work).filter(|_| applies) else {
        return ran;
    };
    let method = check.source.as_ref().map_or("", |rule| &rule.function);
    let explanation =
        explain(Some((part, check)), method, &Cause::Violation(violation), &work.wording());
    CheckReport::new(part, check).failed(explanation.into())
}

/// The report for a check whose `needs` have not passed, or `None` if they have.
fn unmet_need(
    part: &Part,
    check: &Check,
    own: &CheckReport,
    earlier: &[CheckReport],
) -> Option<CheckReport> {
    let unmet = check.needs().find_map(|any_of| {
        let needs: Vec<_> =
            earlier.iter().filter(|need| any_of.contains(&need.id.as_str())).collect();
        (!needs.iter().any(|need| need.is_success())).then_some(needs)
    })?;
    let blank = CheckReport::new(part, check);
    if let Some(need) = unmet.iter().find(|need| need.is_unsupported) {
        return Some(blank.unsupported(&need.message));
    }
    Some(match unmet.iter().find(|need| need.status == Status::Error) {
        Some(need) => CheckReport { is_unsound: need.is_unsound, ..blank.error(&need.message) },
        // Prefer "not written" to "needs X", unless X's own failure already says the same.
        None if own.is_missing
            && unmet.iter().all(|need| need.message != own.message || need.failure.is_none()) =>
        {
            own.clone()
        }
        None if unmet.len() > MOST_NEEDS_NAMED => {
            blank.not_run("It counts once one of the checks above it has passed.")
        }
        None => {
            let ids = words::list(unmet.iter().map(|need| &need.id), "or");
            blank.not_run(format!("It needs {ids} to pass first."))
        }
    })
}

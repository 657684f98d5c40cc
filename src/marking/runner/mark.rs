//! From a built submission to its report.

use super::answered::{self, Answered};
use super::launch::Prestarted;
use super::scenario::{MistakeFinder, TestJudge};
use super::verdicts::{taken_for, unmet_need, with_source_rule};
use super::{Scenarios, Work, near_miss, source_rules};
use crate::base::error::{Error, Result};
use crate::base::protocol::Halt;
use crate::base::sandbox;
use crate::base::text::words;
use crate::language::{Language, Sources};
use crate::marking::written::{ListingRunner, WrittenMarker};
use crate::model::exercise::{Check, CheckKind, Exercise, Marks, Part};
use crate::model::report::{CheckReport, Report, Status};

pub struct Request<'a> {
    pub seed: u64,
    /// The id of the one part or check to mark.
    pub only: Option<&'a str>,
    /// Gives the command that repeats a check.
    pub replay: &'a (dyn Fn(&str) -> String + Sync),
}

pub struct Marker<'a> {
    pub(super) exercise: &'a Exercise,
    pub(super) scenarios: Scenarios,
    written_marker: WrittenMarker<'a>,
    test_judge: Box<dyn TestJudge>,
    mistake_finder: Option<Box<dyn MistakeFinder>>,
    pub(super) takes_turns: bool,
    pub(super) stops_at_loss: bool,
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

    /// Runs scenarios one at a time, so they can share a runtime. In a class, each core has a student.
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
        let from_build = language.is_some_and(|own| own.descriptor().leaves_a_process);
        let count = self.lanes(true).min(self.scenarios.len()).saturating_sub(from_build.into());
        Prestarted::new(self.exercise, language, count)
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
        let is_of_all =
            |first: &&Answered| answers.iter().all(|own| own.language.id() == first.language.id());
        if let Some(answer) = answers.first().filter(is_of_all).filter(|_| work.language.is_none())
        {
            report.language = answer.language.id().to_owned();
        }
        report.hidden = manifest.withheld(request.only);
        report.by_hand = super::report::by_hand(manifest, request.only);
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
            if !answer.is_under_its_heading() && !own.iter().any(CheckReport::is_attempted) {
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
}

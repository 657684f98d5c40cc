//! The work that is being looked into, its first failure, and the builds and cases that go with that.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::protocol::Halt;
use crate::language::probes::Builder;
use crate::language::{self, CacheFolder, Job, Language, Profile, Program, Sources};
use crate::marking::runner::answered::Answered;
use crate::marking::runner::{Conversation, Example, Marker, Request, Work};
use crate::marking::suite::PublicTests;
use crate::model::exercise::{Check, CheckKind, Exercise, Limits, Part};
use crate::model::report::{CheckReport, Report, Status};
use crate::model::trace::Line;

pub struct Subject<'a> {
    pub(super) exercise: &'a Exercise,
    pub(super) language: &'static dyn Language,
    pub(super) work: Work,
    /// For an answer under a heading: its part, and the file that it is in.
    pub(super) part: Option<&'a Part>,
    answers: Files,
    /// Whether the public checks on the code of every other part pass.
    pub(super) others_pass: bool,
    program: Arc<Program>,
    marker: Marker<'a>,
    /// Builds with probes are of no use afterwards, so they are kept apart.
    cache: CacheFolder,
}

impl<'a> Subject<'a> {
    /// The student's code, unless the first failure in `only` is in an answer under a heading.
    pub fn new(
        exercise: &'a Exercise,
        marker: Marker<'a>,
        sources: &Sources,
        only: Option<&str>,
    ) -> Result<Self> {
        let (work, marker) = (Work::build(exercise, sources)?, marker.until_a_loss());
        if !work.answers.has_code() {
            return Self::of_part(exercise, marker, work, None);
        }
        let on_code =
            exercise.manifest.checks().filter(|(_, own)| !own.is_written() && !own.hidden);
        let request =
            Request { seed: exercise.manifest.seed, only: None, replay: &|_| String::new() };
        let ids: Vec<&str> = on_code.map(|(_, own)| own.id()).collect();
        let (report, wanted) = (
            marker.mark_checks(&work, &request, &ids)?.unless_faulty()?,
            exercise.manifest.select(only)?,
        );
        let is_wanted = |own: &&CheckReport| {
            wanted.contains(&&*own.id) && (own.answered_in.is_some() || work.program.is_some())
        };
        let first = report.checks.iter().filter(is_wanted).min_by_key(|own| {
            (
                own.is_success(),
                own.is_missing,
                own.status != Status::Failed,
                own.answered_in.is_none(),
            )
        });
        let part = first.filter(|own| own.answered_in.is_some()).map(|own| &*own.part);
        let others_pass = report
            .checks
            .iter()
            .all(|own| own.is_success() || part.is_none_or(|part| own.part == part));
        Ok(Self { others_pass, ..Self::of_part(exercise, marker, work, part)? })
    }

    /// The answer under the heading of `part`, or with `None`, the code of `work`.
    pub fn of_part(
        exercise: &'a Exercise,
        marker: Marker<'a>,
        work: Work,
        part: Option<&str>,
    ) -> Result<Self> {
        let part = exercise.manifest.parts.iter().find(|own| Some(own.id()) == part);
        let answered =
            part.map(|part| Answered::build(exercise, &work.sources, part)).transpose()?.flatten();
        let answers =
            work.sources.answers(exercise)?.filter(|_| answered.is_some()).into_iter().collect();
        let work = answered.map_or(work, |own| own.work);
        let (Some(language), Some(program)) = (work.language, work.program.clone()) else {
            return Err(Error::input("there is no code here to look into. Write some first."));
        };
        let cache = CacheFolder::throwaway()?;
        Ok(Self {
            exercise,
            language,
            work,
            part,
            answers,
            others_pass: true,
            program: Arc::new(program),
            marker,
            cache,
        })
    }

    /// `answers.md` with the change that `mended` has made to the files that were made up for it.
    pub(super) fn mended_answers(&self, mended: &Files) -> Files {
        let Some((path, text)) = self.answers.iter().next() else { return mended.clone() };
        let mut lines: Vec<String> = text.lines().map(|line| format!("{line}\n")).collect();
        for (made_up, new) in mended.iter() {
            let diff = similar::TextDiff::from_lines(
                self.work.sources.files.get(made_up).unwrap_or_default(),
                new,
            );
            let new: Vec<&str> = new.lines().collect();
            for change in diff.ops().iter().rev().filter(|own| own.tag() != similar::DiffTag::Equal)
            {
                let (old, added) = (change.old_range(), &new[change.new_range()]);
                let end = old.end.min(lines.len());
                lines.splice(old.start.min(end)..end, added.iter().map(|line| format!("{line}\n")));
            }
        }
        Files::from_iter([(path, lines.concat())])
    }

    /// For an answer under a heading, puts `answers.md` in place of the files that were made up for it.
    pub(super) fn restore<'l>(
        &self,
        files: &mut Files,
        places: impl Iterator<Item = &'l mut Line>,
    ) {
        if let Some(path) = self.answers.paths().next() {
            *files = self.answers.clone();
            places.for_each(|place| place.file = path.to_owned());
        }
    }

    /// The ids of the public checks on the code that `only` names, or of all of them.
    pub(super) fn public_checks(&self, only: Option<&str>) -> Result<Vec<&'a str>> {
        let manifest = &self.exercise.manifest;
        let mut ids = manifest.select(only)?;
        ids.retain(|id| self.check(id).is_some_and(|own| !own.hidden));
        if let Some(only) = only.filter(|_| ids.is_empty()) {
            return Err(Error::input(format!(
                "{only} is hidden, and only public checks are looked into. Name one of those."
            )));
        }
        ids.retain(|id| self.check(id).is_some_and(|own| !own.is_written()));
        ids.retain(|id| self.part.is_none_or(|part| part.checks.iter().any(|own| own.id() == *id)));
        Ok(ids)
    }

    pub(super) fn check(&self, id: &str) -> Option<&'a Check> {
        self.exercise.manifest.checks().map(|(_, check)| check).find(|check| check.id() == id)
    }

    /// Marks `work` as `check` does, but may stop at the first loss.
    pub(super) fn mark(&self, work: &Work, ids: &[&str]) -> Result<Report> {
        let request =
            Request { seed: self.exercise.manifest.seed, only: None, replay: &|_| String::new() };
        self.marker.mark_checks(work, &request, ids)?.unless_faulty()
    }

    /// The check to look into: one that fails on some input, or else any that is not passed.
    pub(super) fn first_loss<'r>(&self, report: &'r Report) -> Option<&'r CheckReport> {
        let losses = report.checks.iter().filter(|check| !check.is_success());
        losses.min_by_key(|check| {
            (!self.has_a_case(check), check.status != Status::Failed, check.max.is_zero())
        })
    }

    /// Whether the check failed on an input, and not for a reason such as a compile error.
    pub(super) fn has_a_case(&self, report: &CheckReport) -> bool {
        let judges_tests =
            self.check(&report.id).is_some_and(|own| matches!(own.kind, CheckKind::OwnTests(_)));
        !judges_tests && report.failure.as_ref().is_some_and(|failure| failure.replay.is_some())
    }

    pub(super) fn is_a_test(&self, id: &str) -> bool {
        self.check(id).is_some_and(|own| !own.tests().is_empty())
    }

    /// The tests to build with, if they are what judges the check `id`.
    pub(super) fn tests_for(&self, id: &str) -> Result<Option<PublicTests<'a>>> {
        self.is_a_test(id)
            .then(|| PublicTests::new(self.exercise, self.language))
            .transpose()
            .map_err(Halt::into_error)
    }

    pub(super) fn builder<'b>(&'b self, tests: Option<&'b PublicTests>) -> Result<Builder<'b>> {
        let (exercise, language, sources) = (self.exercise, self.language, &self.work.sources);
        let tests = tests.map(|own| &own.files);
        let cache = self.work.cache.as_ref().unwrap_or(&self.cache);
        let job = Job { profile: Profile::Quick, cache };
        let with_tests =
            tests.map(|tests| language::build_tests(language, exercise, (sources, tests), job));
        let plain = with_tests.transpose()?.map_or(self.program.clone(), Arc::new);
        Ok(Builder {
            language,
            exercise,
            sources,
            tests,
            plain,
            own: self.own_files()?,
            cache: &self.cache,
        })
    }

    /// The files that the student has worked on. Where the task is to mend the starter, there may be
    /// none yet, and then all count.
    pub(super) fn own_files(&self) -> Result<Files> {
        let starter = self.language.starter(self.exercise)?;
        let sources = self.work.sources.own(self.exercise, self.language.id());
        let all: Files = sources.code(self.language).collect();
        let is_own = |(path, text): &(&str, &str)| {
            self.program.own_files.get(path).is_some()
                && starter.iter().all(|(_, own)| own.trim() != text.trim())
        };
        let own: Files = all.iter().filter(is_own).collect();
        Ok(if own.is_empty() { all } else { own })
    }

    /// The cases of the checks `ids`, in a group for each scenario or suite.
    pub(super) fn examples<'b>(
        &'b self,
        tests: Option<&'b PublicTests>,
        ids: &[&str],
    ) -> Result<Vec<Vec<Example<'b>>>> {
        let is_wanted = &|id: &str| ids.contains(&id);
        if let Some(tests) = tests {
            return Ok(vec![tests.examples(is_wanted)]);
        }
        let scenarios =
            self.marker.scenarios().iter().filter(|own| own.checks().into_iter().any(is_wanted));
        let groups = scenarios.map(|scenario| {
            let like = Conversation::new(&self.program, self.limits(&scenario.checks()));
            scenario
                .examples(&like, self.exercise.manifest.seed, is_wanted)
                .map_err(Halt::into_error)
        });
        groups.collect()
    }

    /// The most generous limits of any of these checks.
    pub(super) fn limits(&self, ids: &[&str]) -> Limits {
        let manifest = &self.exercise.manifest;
        ids.iter()
            .map(|id| manifest.limits_of(id))
            .max_by_key(|own| own.call_ms)
            .unwrap_or(manifest.limits)
    }

    pub(super) fn program(&self) -> &Program {
        &self.program
    }
}

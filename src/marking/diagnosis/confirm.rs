//! Confirming a change that the search has found, by marking it as `check` would.

use std::collections::BTreeSet;

use super::Subject;
use super::cases::Case;
use super::version::Version;
use crate::base::error::Result;
use crate::marking::runner::Work;
use crate::model::report::{CheckReport, Report, Status};

pub struct Confirmed<'v> {
    pub version: &'v Version,
    /// The checks that failed before, and now pass.
    pub mends: Vec<String>,
    /// Whether every public check on the code now passes.
    pub is_whole: bool,
}

impl Subject<'_> {
    /// Marks the version from its source, as if it had been handed in. It must pass each check that
    /// passed before, and each whose cases it has passed.
    pub(super) fn confirm<'v>(
        &self,
        version: &'v Version,
        cases: &[Case],
        before: &Report,
    ) -> Result<Option<Confirmed<'v>>> {
        let checks_of = |indexes: &mut dyn Iterator<Item = usize>| -> BTreeSet<&str> {
            indexes.flat_map(|own| &cases[own].example.checks).map(String::as_str).collect()
        };
        let still_failing = checks_of(&mut version.failing.iter().copied());
        let sampled = checks_of(&mut (0..cases.len()));
        let missed = cases.iter().filter_map(|own| Some(&*own.miss.as_ref()?.check));
        let failed: BTreeSet<&str> = missed
            .chain(before.checks.iter().filter(|own| self.has_a_case(own)).map(|own| &*own.id))
            .collect();
        let is_expected = |id: &&str| {
            !still_failing.contains(id)
                && (sampled.contains(id)
                    || before.checks.iter().any(|own| own.id == *id && own.is_success()))
        };
        let manifest = &self.exercise.manifest;
        let (expected, others): (Vec<&str>, Vec<&str>) = self
            .public_checks(None)?
            .into_iter()
            .partition(|id| manifest.with_needs(&[id]).iter().all(is_expected));
        let mends: Vec<String> =
            expected.iter().filter(|id| failed.contains(*id)).map(|id| id.to_string()).collect();

        let mut sources = self.work.sources.clone();
        sources.files.extend(version.code.iter());
        sources.data.retain(|path, _| version.code.get(path).is_none());
        let work = Work::build_in(self.language, self.exercise, &sources)?;
        // A mark that awaits review is no pass, unless something that was not changed is the reason.
        let is_flagged =
            !self.program().diagnostics.is_empty() || !self.program().respelt.is_empty();
        let is_a_pass = |own: &CheckReport| {
            own.status == Status::Passed
                || own.is_success() && (is_flagged || !mends.contains(&own.id))
        };
        let passes = |ids: &[&str]| {
            Ok(ids.is_empty() || self.mark(&work, ids)?.checks.iter().all(is_a_pass))
        };
        let errors = work.program.as_ref().map_or(0, |own| own.diagnostics.len());
        if mends.is_empty() || errors > self.program().diagnostics.len() || !passes(&expected)? {
            log::debug!("marking refutes a change");
            return Ok(None);
        }
        let is_whole = still_failing.is_empty() && self.others_pass && passes(&others)?;
        Ok(Some(Confirmed { version, mends, is_whole }))
    }
}

//! Which tests a suite has, and whether the solution passes them.
//!
//! A student's process is never asked which tests there are, and a test that the solution fails is
//! the exercise's fault. A handout has the baseline in place of the solution.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::run::{Results, Sitting};
use super::{failure, public};
use crate::base::files::{Files, fingerprint};
use crate::base::protocol::Halt;
use crate::base::sandbox::Guards;
use crate::base::text::words;
use crate::language::{CacheFolder, Language, Sources};
use crate::marking::runner::Judged;
use crate::model::exercise::{Check, Exercise, Limits, Wording};

const FORMAT: u32 = 1;
/// Where a handout keeps it, inside a language's folder.
pub(super) const RECORD: &str = "recorded/tests.txt";
const CACHED: &str = "baseline.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    /// In the order in which they run.
    pub tests: Vec<Listed>,
    /// What goes wrong in each test that a check names and the solution fails.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    failures: BTreeMap<String, String>,
}

/// A test as its framework lists it. Only the id is kept in a handout.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    /// Its file, any classes or modules, and its name, with `::` between. A case ends in `[N]`.
    pub id: String,
    #[serde(skip_serializing)]
    pub title: String,
    /// The parameters of a case.
    #[serde(skip_serializing)]
    pub case: String,
    /// From Gradescope's annotations.
    #[serde(skip_serializing)]
    pub weight: Option<String>,
    #[serde(skip_serializing)]
    pub is_hidden: bool,
}

/// Whether `name` is any run of whole steps in the test's `id`. So a file, a class or a
/// parameterised test names all that is in it.
pub fn is_named(id: &str, name: &str) -> bool {
    [id, public::without_case(id)]
        .iter()
        .any(|id| format!("::{id}::").contains(&format!("::{name}::")))
}

impl Baseline {
    pub fn of(exercise: &Exercise, language: &'static dyn Language) -> Result<Self, Halt> {
        if exercise.is_handout() {
            let path = format!("{}/{RECORD}", language.id());
            return Self::read(exercise.files.get(&path).unwrap_or_default()).ok_or_else(|| {
                Halt::unsound(format!(
                    "{} cannot be read. Download the handout again, or install a newer grader.",
                    exercise.shown(&path)
                ))
            });
        }
        let building = |error| Halt::in_building("the solution", error);
        let cache = CacheFolder::of_programs().map_err(building)?;
        let here = format!(
            "{} {:?}",
            language.installed().map_err(building)?.version,
            Guards::here().map_err(building)?.named()
        );
        let grader = std::env::current_exe().and_then(|own| own.metadata()?.modified()).ok();
        let key = fingerprint([
            &exercise.files_for_marking().fingerprint(),
            language.id(),
            &here,
            &format!("{grader:?}"),
        ]);
        let read = |entry: &Path| Self::read(&std::fs::read_to_string(entry.join(CACHED)).ok()?);
        if let Some(known) = read(&cache.path().join(&key)) {
            return Ok(known);
        }
        let found = Self::take(exercise, language)?;
        // A failure may be put right by installing something, so it is not kept.
        if found.failures.is_empty() {
            let keep = |draft: &Path| {
                std::fs::write(draft.join(CACHED), found.written())
                    .map_err(|cause| cache.unusable(&cause))
            };
            cache.entry(&key, |entry| read(entry).is_some(), keep).map_err(building)?;
        }
        Ok(found)
    }

    /// The tests that `is_kept` accepts, as a handout records them.
    pub fn record(&self, is_kept: impl Fn(&str) -> bool) -> String {
        let tests = self.tests.iter().filter(|test| is_kept(&test.id)).cloned().collect();
        Self { format: FORMAT, tests, failures: BTreeMap::new() }.written()
    }

    fn written(&self) -> String {
        serde_json::to_string_pretty(self).expect("a baseline is plain data") + "\n"
    }

    fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|own: &Self| own.format == FORMAT)
    }

    /// Lists the tests, and runs them on the solution just as they run on a student's work.
    fn take(exercise: &Exercise, language: &'static dyn Language) -> Result<Self, Halt> {
        let sitting = Sitting::of_instructor(exercise, language);
        let solution = Sources::solution(exercise, language);
        let tests = sitting.list_on_solution(
            &solution,
            &public::unskipped(language, &exercise.tests(language.id())),
        )?;
        let mut baseline = Self { format: FORMAT, tests, failures: BTreeMap::new() };
        for is_hidden in [false, true] {
            let checks = exercise.manifest.checks().map(|(_, check)| check);
            let checks: Vec<&Check> =
                checks.filter(|own| own.hidden == is_hidden && !own.tests().is_empty()).collect();
            for (id, tried) in baseline.run(&sitting, &solution, &checks)? {
                baseline.failures.extend(tried.problem().map(|why| (id, why)));
            }
        }
        Ok(baseline)
    }

    /// The ids of the tests that `check` names.
    pub(super) fn named_by(&self, check: &Check, wording: &Wording) -> Vec<&str> {
        let ids = self.tests.iter().map(|test| &*test.id);
        ids.filter(|id| check.tests().iter().any(|name| is_named(id, wording.name(name)))).collect()
    }

    /// The tests that `checks` name, in the order in which they run, each with its limits.
    pub(super) fn wanted(&self, sitting: &Sitting, checks: &[&Check]) -> Vec<(String, Limits)> {
        let (manifest, wording) = (&sitting.exercise.manifest, sitting.wording());
        let mut limits = BTreeMap::new();
        for check in checks {
            limits.extend(
                self.named_by(check, &wording)
                    .into_iter()
                    .map(|id| (id, check.limits.over(manifest.limits))),
            );
        }
        self.tests
            .iter()
            .filter_map(|test| Some((test.id.clone(), *limits.get(&*test.id)?)))
            .collect()
    }

    /// The ids of the tests that are named by the checks which `is_wanted` accepts.
    pub fn named(
        &self,
        exercise: &Exercise,
        language: &dyn Language,
        is_wanted: impl Fn(&Check) -> bool,
    ) -> Vec<&str> {
        let wording = Wording::new(&exercise.manifest, language.id());
        let checks =
            exercise.manifest.checks().map(|(_, check)| check).filter(|check| is_wanted(check));
        checks.flat_map(|check| self.named_by(check, &wording)).collect()
    }

    /// The tests of the checks that are shown, and all that those use.
    pub fn files_showing(
        &self,
        exercise: &Exercise,
        language: &dyn Language,
        is_shown: impl Fn(&Check) -> bool,
    ) -> Result<Files, Halt> {
        let shown = self.named(exercise, language, &is_shown);
        let hidden = self.named(exercise, language, |check| !is_shown(check));
        let is_whole = self.tests.iter().all(|test| shown.contains(&&*test.id));
        public::only(language, exercise, (&shown, &hidden), is_whole).map_err(Halt::unsound)
    }

    /// Runs the tests of `checks`, which are all public or all hidden.
    pub(super) fn run(
        &self,
        sitting: &Sitting,
        sources: &Sources,
        checks: &[&Check],
    ) -> Result<Results, Halt> {
        let tests = match checks.first() {
            None => return Ok(Results::new()),
            Some(check) if check.hidden => {
                public::unskipped(sitting.language, &sitting.exercise.tests(sitting.language.id()))
            }
            Some(_) => self.files_showing(sitting.exercise, sitting.language, |own| !own.hidden)?,
        };
        sitting.run(sources, &tests, &self.wanted(sitting, checks))
    }

    /// The verdict on a check, and the share of its marks that a failing test has given itself.
    pub(super) fn judge(
        &self,
        sitting: &Sitting,
        check: &Check,
        results: &Results,
    ) -> (Judged, f64) {
        let wording = sitting.wording();
        let ids = self.named_by(check, &wording);
        if let Some(why) = self.flaw(check, &ids, sitting) {
            return (Judged::CutShort(Halt::unsound(why)), 0.0);
        }
        let Some(tried) = ids.iter().map(|id| results.get(*id)).collect::<Option<Vec<_>>>() else {
            return (
                Judged::CutShort(Halt::Unreached { why: "An earlier test failed.".into() }),
                0.0,
            );
        };
        let share = if let [only] = tried[..] { only.share.unwrap_or_default() } else { 0.0 };
        (failure::judged(&ids, &tried), share)
    }

    /// Why the check cannot be judged, whatever the work.
    fn flaw(&self, check: &Check, ids: &[&str], sitting: &Sitting) -> Option<String> {
        let wording = sitting.wording();
        let is_unknown = |name: &&String| !ids.iter().any(|id| is_named(id, wording.name(name)));
        if let Some(name) = check.tests().iter().find(is_unknown) {
            let names: Vec<&str> = self.tests.iter().flat_map(|test| test.id.split("::")).collect();
            let fix = words::nearest(name, &names)
                .map_or("Name a test, a class or a file.".into(), |near| {
                    format!("Did you mean `{near}`?")
                });
            return Some(format!("{}/tests has no test `{name}`. {fix}", sitting.language.id()));
        }
        let (id, why) = ids.iter().find_map(|id| self.failures.get_key_value(*id))?;
        Some(format!("The solution fails {id}. {why}"))
    }
}

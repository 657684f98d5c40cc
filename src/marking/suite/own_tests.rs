//! Marking a student's own tests, by whether they pass the solution and fail faulty versions of it.
//!
//! The tests run beside the solution's code, so nothing that they print or say is shown.

use super::public;
use super::run::Sitting;
use crate::base::files::{Files, name_of, notebook};
use crate::base::protocol::Halt;
use crate::base::text::{Text, words};
use crate::language::{Sources, testing};
use crate::marking::runner::{Cause, Counterexample, Judged, Violation, Work};
use crate::model::exercise::{Limits, OwnTests};

/// More than this many tests are not run, since each may take its whole time limit.
const MOST_TESTS: usize = 200;

pub struct Judge<'a> {
    sitting: &'a Sitting<'a>,
    work: &'a Work,
    on_solution: Option<Result<OnSolution, Halt>>,
}

#[derive(Clone)]
struct OnSolution {
    files: Files,
    passing: Vec<String>,
    /// Each as it is named in the student's own source.
    failing: Vec<String>,
}

impl<'a> Judge<'a> {
    pub fn new(sitting: &'a Sitting<'a>, work: &'a Work) -> Self {
        Self { sitting, work, on_solution: None }
    }

    pub fn judge(&mut self, rule: &OwnTests, limits: Limits) -> Judged {
        match self.objection(rule, limits) {
            Ok(None) => Judged::Passed { note: None },
            Ok(Some(why)) => failed(Cause::Violation(Violation::new(why))),
            Err(halt) => failed(Cause::Halt(halt)),
        }
    }

    fn objection(&mut self, rule: &OwnTests, limits: Limits) -> Result<Option<String>, Halt> {
        let found = self.on_solution.take().unwrap_or_else(|| self.run_on_solution(limits));
        let OnSolution { files, passing, failing } = self.on_solution.insert(found).clone()?;
        if rule.catch.is_empty() || passing.is_empty() {
            let names = words::list(failing.iter().take(3).map(|name| format!("`{name}`")), "and");
            let verb = if failing.len() == 1 { "fails" } else { "fail" };
            return Ok(
                (!failing.is_empty()).then(|| format!("{names} {verb} on a correct solution."))
            );
        }
        let (exercise, language) = (self.sitting.exercise, self.sitting.language);
        let wanted: Vec<_> = passing.into_iter().map(|id| (id, limits)).collect();
        let mut missed = 0;
        for name in &rule.catch {
            let (mut faulty, folder) =
                (self.solution(), format!("{}/faulty/{name}", language.id()));
            faulty.files.extend(notebook::with_code(exercise.files.under(&folder)));
            if let Some(error) = self.sitting.build(&faulty, &Files::default())?.diagnostics.first()
            {
                return Err(Halt::unsound(format!(
                    "{folder} does not compile: {}.",
                    error.headline()
                )));
            }
            let results =
                Sitting { stops_at_loss: true, ..*self.sitting }.run(&faulty, &files, &wanted)?;
            missed += usize::from(results.values().all(|tried| tried.cause.is_none()));
        }
        Ok(match (missed, rule.catch.len()) {
            (0, _) => None,
            (_, 1) => {
                Some("A faulty version passes every test that a correct solution does.".into())
            }
            (_, all) => {
                Some(format!("Your tests catch {} of the {all} faulty versions.", all - missed))
            }
        })
    }

    fn run_on_solution(&self, limits: Limits) -> Result<OnSolution, Halt> {
        let (language, files, solution) =
            (self.sitting.language, self.test_files(), self.solution());
        let written = public::written(language, &files);
        let given = public::written(language, &self.sitting.exercise.tests(language.id()));
        let skipped = public::skipped(language, &files);
        let is_own = |id: &str| {
            ![&given, &skipped]
                .iter()
                .any(|all| all.iter().any(|own| own == public::without_case(id)))
        };
        if !written.iter().any(|id| is_own(id)) {
            return Err(Halt::Missing { what: "No tests of your own were handed in.".into() });
        }
        let listed = match self.sitting.list(&self.sitting.build(&solution, &files)?) {
            Err(halt) if !halt.is_the_programs() => return Err(halt),
            listed => listed.map(|(tests, _)| tests).unwrap_or_default(),
        };
        let wanted = listed.into_iter().filter(|test| is_own(&test.id)).take(MOST_TESTS);
        let wanted: Vec<_> = wanted.map(|test| (test.id, limits)).collect();
        let results =
            Sitting { stops_at_loss: false, ..*self.sitting }.run(&solution, &files, &wanted)?;
        let (passing, failing): (Vec<_>, Vec<_>) =
            wanted.into_iter().map(|(id, _)| id).partition(|id| results[id].cause.is_none());
        let name = |id: &str| match written.iter().find(|own| *own == public::without_case(id)) {
            Some(own) => own.rsplit("::").next().unwrap_or_default().to_owned(),
            None => "a generated test".to_owned(),
        };
        let mut failing: Vec<String> = failing.iter().map(|id| name(id)).collect();
        failing.dedup();
        if passing.is_empty() && failing.is_empty() {
            let why = "Your tests cannot be loaded beside a correct solution. Use only the names that the starter has.";
            return Err(Halt::Unreached { why: why.into() });
        }
        Ok(OnSolution { files, passing, failing })
    }

    /// The student's files of tests, with any helper of theirs that is no part of the starter.
    fn test_files(&self) -> Files {
        let (language, stub) =
            (self.sitting.language, self.sitting.exercise.stub(self.sitting.language.id()));
        let Some(framework) = language.testing() else { return Files::default() };
        let tests = self.work.sources.code(language).filter_map(|(path, text)| {
            let has_tests =
                !framework.read(path, text).tests.is_empty() || name_of(path) == "conftest.py";
            match testing::is_work(language, (path, text), &stub) {
                true => framework.inline_tests(path, text),
                false => has_tests.then(|| (name_of(path).to_owned(), text.to_owned())),
            }
        });
        tests.collect()
    }

    /// The solution, without the model tests that it has for the audit.
    fn solution(&self) -> Sources {
        let (exercise, language) = (self.sitting.exercise, self.sitting.language);
        let (mut solution, stub) =
            (Sources::solution(exercise, language), exercise.stub(language.id()));
        solution.files.retain(|path, text| {
            language.testing().is_none_or(|own| own.read(path, text).tests.is_empty())
                || testing::is_work(language, (path, text), &stub)
        });
        solution
    }
}

fn failed(cause: Cause) -> Judged {
    Judged::Failed(Box::new(Counterexample::new(cause, Text::default(), Vec::new())))
}

//! Running an assignment's tests on its solution and its stub, to see what each test is worth.

use std::num::NonZeroU32;
use std::time::Duration;

use super::manifest::Draft;
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::protocol::Halt;
use crate::language::Sources;
use crate::marking::runner::{Cause, Work};
use crate::marking::suite::{Listed, Results, Sitting, public};
use crate::model::exercise::{Exercise, Limits, MANIFEST};
use crate::services::catalog;

/// The longest that the solution may take over one test.
const LONGEST_MS: NonZeroU32 = NonZeroU32::new(120_000).expect("it is not 0");

pub struct Test {
    pub listed: Listed,
    pub verdict: Verdict,
    /// How long the solution took.
    pub took: Duration,
}

#[derive(PartialEq)]
pub enum Verdict {
    /// The solution passes it, and the stub does not.
    Sound,
    StubPasses,
    /// The solution fails it, in this way.
    SolutionFails(String),
    Skipped,
}

/// Fails unless the solution passes some test. `draft` gets any setting that the tests show it to need.
pub fn run(
    files: &Files,
    draft: &mut Draft,
    includes_skipped: bool,
    progress: &dyn Fn(&str),
) -> Result<Vec<Test>> {
    progress("Running the tests on the solution…");
    let (language, mut exercise) = (draft.language, opened(files, draft)?);
    let (solution, given) = (Sources::solution(&exercise, language), exercise.tests(language.id()));
    let program = Work::build(&exercise, &solution)?.program;
    if let Some(error) = program.iter().flat_map(|own| &own.diagnostics).next() {
        let why =
            error.unmet_need().map_or(format!("{}. Mend that first.", error.headline()), |need| {
                format!("{need} Name it after `--lib`.")
            });
        return Err(Error::input(format!("the solution does not compile: {why}")));
    }
    let tests = public::unskipped(language, &given);
    let listed = Sitting::of_instructor(&exercise, language)
        .list_on_solution(&solution, &tests)
        .map_err(Halt::into_error)?;
    let skipped = if includes_skipped { Vec::new() } else { public::skipped(language, &given) };
    let is_skipped =
        |test: &Listed| skipped.iter().any(|own| own == public::without_case(&test.id));
    let run = |exercise: &Exercise, sources: &Sources, wanted: &[(String, Limits)]| {
        Sitting::of_instructor(exercise, language)
            .run(sources, &tests, wanted)
            .map_err(Halt::into_error)
    };
    let on_solution = |exercise: &Exercise| {
        let limits = Limits { call_ms: LONGEST_MS, ..exercise.manifest.limits };
        let wanted: Vec<_> = listed
            .iter()
            .filter(|own| !is_skipped(own))
            .map(|own| (own.id.clone(), limits))
            .collect();
        run(exercise, &solution, &wanted)
    };
    let mut results = on_solution(&exercise)?;
    if lacks_room(&results) {
        draft.is_roomy = true;
        exercise = opened(files, draft)?;
        results = on_solution(&exercise)?;
    }
    let mut tests: Vec<Test> = listed
        .iter()
        .map(|test| {
            let tried = results.get(&test.id);
            let verdict = tried.map_or(Verdict::Skipped, |own| {
                own.problem().map_or(Verdict::Sound, Verdict::SolutionFails)
            });
            Test {
                listed: test.clone(),
                verdict,
                took: tried.map(|own| own.took).unwrap_or_default(),
            }
        })
        .collect();
    refuse_if_none_passes(&tests)?;

    progress("Running the tests on the starter…");
    let stub = Sources::from(exercise.stub(language.id()));
    let sound = tests.iter().filter(|test| test.verdict == Verdict::Sound);
    let wanted: Vec<_> = sound
        .map(|own| {
            (
                own.listed.id.clone(),
                Limits { call_ms: Draft::limit_for(own.took), ..exercise.manifest.limits },
            )
        })
        .collect();
    let results = run(&exercise, &stub, &wanted)?;
    // If only its compile errors stand between the stub and full marks, mending those is the task.
    draft.must_compile = results.values().all(|own| own.cause.is_none())
        && Work::build(&exercise, &stub)?.program.is_some_and(|own| !own.errors().is_empty());
    for test in tests.iter_mut().filter(|_| !draft.must_compile) {
        if results.get(&test.listed.id).is_some_and(|own| own.cause.is_none()) {
            test.verdict = Verdict::StubPasses;
        }
    }
    in_written_order(&mut tests, &public::written(language, &given));
    Ok(tests)
}

/// Authors write the easy tests first, but a framework runs them in an order of its own.
fn in_written_order(tests: &mut [Test], written: &[String]) {
    tests.sort_by_cached_key(|test| {
        let id = public::without_case(&test.listed.id);
        written.iter().position(|own| own == id).unwrap_or(usize::MAX)
    });
}

fn opened(files: &Files, draft: &Draft) -> Result<Exercise> {
    let mut files = files.clone();
    files.insert(MANIFEST, draft.with_a_placeholder_check());
    catalog::from_files(files, None)
}

/// Whether a test wanted more threads or memory than the usual limits allow.
fn lacks_room(results: &Results) -> bool {
    results.values().any(|tried| match &tried.cause {
        Some(Cause::Halt(Halt::Panicked { message, .. })) => message.contains("thread"),
        Some(Cause::Halt(halt)) => matches!(halt, Halt::OutOfMemory | Halt::TooManyThreads),
        _ => false,
    })
}

fn refuse_if_none_passes(tests: &[Test]) -> Result<()> {
    let failure = tests.iter().find_map(|test| match &test.verdict {
        Verdict::SolutionFails(why) => {
            Some(format!("the solution passes none of the tests. In {}: {why}", test.listed.id))
        }
        _ => None,
    });
    match failure {
        _ if tests.iter().any(|test| test.verdict == Verdict::Sound) => Ok(()),
        Some(failure) => Err(Error::input(failure)),
        None if tests.is_empty() => Err(Error::input(
            "no tests were found. Check that the test framework itself finds some in those files.",
        )),
        None => Err(Error::input("every test is marked to be skipped. Add `--include-skipped`.")),
    }
}

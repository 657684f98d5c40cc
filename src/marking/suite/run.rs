//! Building some work with tests, and running them one at a time.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::baseline::Listed;
use super::failure::{self, Assertion};
use crate::base::error::Error;
use crate::base::files::{Files, fingerprint};
use crate::base::protocol::Halt;
use crate::language::{self, CacheFolder, Job, Language, Launch, Profile, Program, Sources};
use crate::marking::runner::{Cause, Conversation, Violation, reply};
use crate::model::exercise::{Exercise, Limits, Wording};

/// Listing imports every test, and JUnit must run a parameterised one to count its cases.
const LISTING_MS: NonZeroU32 = NonZeroU32::new(60_000).expect("it is not 0");

/// What came of each test, by its id.
pub type Results = BTreeMap<String, Tried>;

/// All that stays the same while tests are run.
pub struct Sitting<'a> {
    pub exercise: &'a Exercise,
    pub language: &'static dyn Language,
    /// Where to build, if not in the usual cache.
    pub cache: Option<&'a CacheFolder>,
    pub seed: u64,
    /// Whether to leave out the tests after one that fails.
    pub stops_at_loss: bool,
}

#[derive(Default)]
pub struct Tried {
    /// `None` if it passed.
    pub cause: Option<Cause>,
    /// The test's own code.
    pub source: String,
    pub printed: String,
    /// The part of its marks that a test with partial credit has given itself.
    pub share: Option<f64>,
    pub took: Duration,
}

#[derive(Deserialize)]
struct Reply {
    token: String,
    outcome: Outcome,
    share: Option<f64>,
    #[serde(default)]
    is_spent: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Passed,
    /// It was skipped, or was not found.
    NotRun,
    Failed(Assertion),
    /// It passed by a trick, which this sentence names.
    Refused(String),
    /// Any reply of the protocol that is not a value.
    Halted(Box<RawValue>),
}

#[derive(Deserialize)]
struct Listing {
    tests: Vec<Listed>,
    /// Why any file could not be collected.
    problems: Vec<String>,
}

impl<'a> Sitting<'a> {
    pub fn of_instructor(exercise: &'a Exercise, language: &'static dyn Language) -> Self {
        Self { exercise, language, cache: None, seed: exercise.manifest.seed, stops_at_loss: false }
    }

    pub fn wording(&self) -> Wording {
        Wording::new(&self.exercise.manifest, self.language.id())
    }

    pub fn build(&self, sources: &Sources, tests: &Files) -> Result<Program, Halt> {
        let usual = CacheFolder::of_programs();
        let built = usual.and_then(|usual| {
            language::build_tests(
                self.language,
                self.exercise,
                (sources, tests),
                Job { profile: Profile::Quick, cache: self.cache.unwrap_or(&usual) },
            )
        });
        built.map_err(|error| match error {
            Error::Submission(why) => Halt::Missing { what: why },
            error => Halt::in_building("The tests", error),
        })
    }

    /// The tests, and why any could not be collected.
    pub fn list(&self, program: &Program) -> Result<(Vec<Listed>, Vec<String>), Halt> {
        let limits = Limits { call_ms: LISTING_MS, ..self.exercise.manifest.limits };
        let listing: Listing =
            Conversation::new(program, limits).call("list", json!({"seed": 0}))?;
        Ok((listing.tests, listing.problems))
    }

    /// Like [`Self::list`], where any problem is the exercise's.
    pub fn list_on_solution(&self, solution: &Sources, tests: &Files) -> Result<Vec<Listed>, Halt> {
        let (id, program) = (self.language.id(), self.build(solution, tests)?);
        let listed = self.list(&program).or_else(|halt| match halt.is_the_programs() {
            true => Ok((Vec::new(), vec![halt.summary("")])),
            false => Err(halt),
        });
        let (tests, problems) = listed?;
        let error =
            program.diagnostics.first().map(|own| own.unmet_need().unwrap_or(own.headline()));
        let Some(problem) = problems.into_iter().next().or(error.filter(|_| tests.is_empty()))
        else {
            return Ok(tests);
        };
        let key = self.language.descriptor().own_keys[0];
        Err(Halt::unsound(format!(
            "The tests cannot be collected with {id}/solution: {}. Mend that, or add any missing library to `{key}` in [language.{id}].",
            problem.trim_end_matches('.')
        )))
    }

    /// Runs the `wanted` tests in order. One process serves them all, unless a test ends it.
    pub fn run(
        &self,
        sources: &Sources,
        tests: &Files,
        wanted: &[(String, Limits)],
    ) -> Result<Results, Halt> {
        let program = self.build(sources, tests)?;
        let sources = failure::TestSources::new(
            self.language,
            tests,
            &self.exercise.stub(self.language.id()),
        );
        let (mut conversation, mut results) =
            (Conversation::new(&program, self.exercise.manifest.limits), Results::new());
        for (index, (id, limits)) in wanted.iter().enumerate() {
            if *limits != conversation.limits() {
                conversation = conversation.with_limits(*limits);
            }
            let queue: Vec<&String> = wanted[index + 1..].iter().map(|(id, _)| id).collect();
            let tried = run_test(&mut conversation, (id, &queue), self.seed, &sources)?;
            let is_last = self.stops_at_loss && tried.cause.is_some();
            results.insert(id.clone(), tried);
            if is_last {
                break;
            }
        }
        Ok(results)
    }
}

/// Runs the test `id`. `queue` holds those that will be asked for next.
pub(super) fn run_test(
    conversation: &mut Conversation,
    (id, queue): (&str, &[&String]),
    seed: u64,
    sources: &failure::TestSources,
) -> Result<Tried, Halt> {
    // A reply counts only if it has this, which the student's code is never handed.
    let token = fingerprint([id, &seed.to_string()]);
    let request = json!({"id": id, "token": token, "queue": queue, "seed": seed as u32});
    let (program, start) = (conversation.program(), Instant::now());
    conversation.renew_time();
    let reply = conversation
        .call::<Reply>("test", request)
        .and_then(|own| if own.token == token { Ok(own) } else { Err(Halt::Garbled) });
    let (took, printed) = (start.elapsed(), conversation.printed().to_owned());
    conversation.take_transcript();
    if reply.as_ref().ok().is_none_or(|own| own.is_spent) {
        conversation.restart();
    }
    let share = reply.as_ref().ok().and_then(|own| own.share);
    let share = share.filter(|share| *share < 1.0).map(|share| share.max(0.0));
    let cause = match reply.map(|own| own.outcome) {
        Err(halt) if !halt.is_the_programs() => return Err(halt),
        Err(halt) => Some(Cause::Halt(halt)),
        Ok(Outcome::Passed) => share.map(|_| violation("The test gives only some of its marks.")),
        Ok(Outcome::NotRun) => Some(not_run(program)),
        Ok(Outcome::Refused(why)) => Some(violation(&format!("{why} So the test shows nothing."))),
        Ok(Outcome::Halted(halt)) => Some(Cause::Halt(
            reply::read(halt.get().as_bytes(), program).err().unwrap_or(Halt::Garbled),
        )),
        Ok(Outcome::Failed(assertion)) => {
            Some(Cause::Violation(assertion.explained(program, sources, id)))
        }
    };
    let source = cause.as_ref().map(|_| sources.of(id).to_owned()).unwrap_or_default();
    Ok(Tried { cause, source, printed, share, took })
}

impl Tried {
    pub fn halted(halt: Halt) -> Self {
        Self { cause: Some(Cause::Halt(halt)), ..Self::default() }
    }

    /// What went wrong, in a sentence, if anything did.
    pub fn problem(&self) -> Option<String> {
        Some(match self.cause.as_ref()? {
            Cause::Halt(halt) => halt.summary(""),
            Cause::Violation(own) if own.expected.is_empty() => own.summary.clone(),
            Cause::Violation(own) => {
                format!("{} It expects {}, and gets {}.", own.summary, own.expected, own.actual)
            }
        })
    }
}

/// Why none of the tests can run on the work that was built as `program`, if that is so.
pub fn why_not_runnable(program: &Program) -> Option<Halt> {
    match &program.launch {
        Launch::NotBuilt => Some(reply::not_built(0, program)),
        Launch::Unavailable(cause) => Some(Halt::Machine { cause: cause.clone() }),
        _ => None,
    }
}

/// A test that is not there at all may have been taken out for a compile error.
fn not_run(program: &Program) -> Cause {
    match program.diagnostics.len().checked_sub(1) {
        Some(last) => Cause::Halt(reply::not_built(last, program)),
        None => violation(
            "The test was skipped, or could not be found. Only a test that runs and passes earns marks.",
        ),
    }
}

fn violation(summary: &str) -> Cause {
    Cause::Violation(Violation::new(summary))
}

//! What the runner asks of a scenario, and what it gets back.

use super::{Conversation, Example, IsWanted, Marker, Request, Work};
use crate::base::protocol::{Halt, Transcript};
use crate::base::text::Text;
use crate::model::exercise::{Check, Exercise, Part};
use crate::model::report::CheckReport;

pub type Scenarios = Vec<Box<dyn Scenario>>;

/// Seeded calls to one process, and the checks that judge the replies.
pub trait Scenario: Sync {
    /// The student's method that it exercises.
    fn method(&self) -> &str;

    /// Every method that it calls.
    fn methods(&self) -> Vec<String> {
        vec![self.method().to_owned()]
    }

    fn checks(&self) -> Vec<&str>;

    /// This scenario is skipped once its method has had to be stopped in this many checks.
    fn patience(&self) -> usize {
        1
    }

    /// One result for each of [`Self::checks`], in their order.
    fn run(&self, program: &mut Conversation, seed: u64) -> Vec<Judged>;

    /// The cases that [`Self::run`] would try on a program like this one, the simplest first.
    fn examples(
        &self,
        like: &Conversation,
        seed: u64,
        is_wanted: IsWanted,
    ) -> Result<Vec<Example<'_>>, Halt>;
}

/// Judges the checks that a test framework runs. They need a build of their own, with the tests.
pub trait TestJudge: Sync {
    /// `checks` are all public or all hidden. With `stops_at_loss`, any after a failure may be left out.
    fn judge(
        &self,
        exercise: &Exercise,
        checks: &[(&Part, &Check)],
        work: &Work,
        request: &Request,
        stops_at_loss: bool,
    ) -> Vec<CheckReport>;
}

/// Recognises the mistakes that the manifest describes by a sample. It changes hints, and no mark.
pub trait MistakeFinder: Sync {
    fn name_mistakes(&self, marker: &Marker, work: &Work, seed: u64, checks: &mut [CheckReport]);
}

/// How a reply is wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Violation {
    /// A sentence about this very reply.
    pub summary: String,
    /// The name of a mistake in the manifest.
    pub mistake: Option<String>,
    pub expected: Text,
    pub actual: Text,
    /// The lines of code that led to it, innermost first.
    pub trace: Box<[String]>,
}

/// What a check makes of all the replies together.
pub enum Verdict {
    Right,
    /// Right, with something worth knowing.
    Note(String),
    /// Nothing shows the code to be wrong, so it keeps the marks until a person reviews it.
    Unsure(String),
    Wrong(Violation),
}

pub enum Judged {
    Passed {
        note: Option<String>,
    },
    Unsure(String),
    Failed(Box<Counterexample>),
    /// The scenario halted, and an earlier check reports that.
    CutShort(Halt),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Violation(Violation),
    Halt(Halt),
}

/// A failure, with the smallest input known to cause it.
pub struct Counterexample {
    /// The method at fault, where the scenario calls several.
    pub method: Option<String>,
    pub cause: Cause,
    pub input: Text,
    /// The moves that bring the failure about in the game.
    pub moves: Vec<String>,
    pub transcript: Transcript,
    /// Whether a fresh process failed in the same way.
    pub repeatable: bool,
}

impl Counterexample {
    /// A repeatable failure that has no moves, and blames the scenario's own method.
    pub fn new(cause: Cause, input: Text, transcript: Transcript) -> Self {
        Self { method: None, cause, input, moves: Vec::new(), transcript, repeatable: true }
    }
}

impl Violation {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub fn mistake(self, mistake: impl Into<Option<&'static str>>) -> Self {
        let mistake = mistake.into().map(str::to_owned);
        Self { mistake, ..self }
    }

    pub fn showing(self, (expected, actual): (impl Into<Text>, impl Into<Text>)) -> Self {
        Self { expected: expected.into(), actual: actual.into(), ..self }
    }
}

impl Judged {
    /// The method that was missing, unwritten or not built, and so may just be misnamed.
    pub fn absent_method<'a>(&'a self, usual: &'a str) -> Option<&'a str> {
        let Self::Failed(counterexample) = self else { return None };
        let halt =
            self.halt().filter(|halt| halt.is_unwritten() || matches!(halt, Halt::NotBuilt { .. }));
        halt.map(|_| counterexample.method.as_deref().unwrap_or(usual))
    }

    pub fn halt(&self) -> Option<&Halt> {
        match self {
            Self::Failed(counterexample) => match &counterexample.cause {
                Cause::Halt(halt) => Some(halt),
                Cause::Violation(_) => None,
            },
            Self::CutShort(halt) => Some(halt),
            Self::Passed { .. } | Self::Unsure(_) => None,
        }
    }
}

impl Cause {
    /// False if running again would be slow, or would give the same whatever the input.
    pub fn is_worth_repeating(&self) -> bool {
        let Self::Halt(halt) = self else { return true };
        !halt.is_costly() && halt.depends_on_input() && halt.is_the_programs()
    }

    /// True if both are the same mistake. Shrinking uses this so as not to drift to another one.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Violation(one), Self::Violation(other)) => one.mistake == other.mistake,
            (Self::Halt(Halt::Panicked { at: one, .. }), Self::Halt(Halt::Panicked { at, .. })) => {
                one == at
            }
            (one, other) => one == other,
        }
    }
}

//! One check of an exercise: what it is worth, and how it is judged.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;
use toml::Spanned;

use super::{AccessRule, CheckLimits, Hint, Marks, Names, Point, Prose, Question, Run, SourceRule};

#[derive(Clone)]
pub struct Check {
    pub id: Spanned<String>,
    /// A true sentence about a correct program.
    pub claim: String,
    pub marks: Marks,
    /// Earlier checks that must pass before this one can earn marks. `a|b` means either.
    pub needs: Vec<Spanned<String>>,
    /// Hints, the gentlest first, for a failure that matches no known mistake.
    pub hints: Vec<Hint>,
    pub enabled: bool,
    /// Whether it is left out of handouts and of students' feedback.
    pub hidden: bool,
    pub limits: CheckLimits,
    pub kind: CheckKind,
    /// Rules that the code must obey as well, in any kind of check on code.
    pub source: Option<SourceRule>,
    pub access: Option<AccessRule>,
    /// Harmless keys that mean nothing to this kind of check, each with the reason, for the audit.
    pub idle_keys: Vec<(&'static str, &'static str)>,
}

/// How a check is judged.
#[derive(Clone)]
pub enum CheckKind {
    /// By the code of the exercise's module, which knows the check by its id.
    Module,
    /// By making the calls that the manifest declares.
    Calls(Calls),
    /// By running these of the exercise's tests, which must all pass.
    Tests(Spanned<Names>),
    /// By running the student's own tests on the solution, and on faulty versions of it.
    OwnTests(OwnTests),
    /// By running the whole program.
    Runs(Vec<Run>),
    /// By its source rules. A module may know the check too, and then its code must also agree.
    Source,
    /// By reading the student's written answer.
    Written(Question),
}

/// The calls that a check makes, and how their results are compared.
#[derive(Clone)]
pub struct Calls {
    pub cases: Vec<Spanned<String>>,
    /// The input of each run of the program, by the name of its snapshot.
    pub runs: BTreeMap<Spanned<String>, String>,
    pub generate: Option<Spanned<Names>>,
    pub steps: Vec<Spanned<String>>,
    /// The fewest steps and the most.
    pub length: Option<[usize; 2]>,
    /// Whether a sequence of calls ends at its first error.
    pub stop_at_error: bool,
    pub trials: Option<NonZeroU16>,
    pub invariants: Vec<Spanned<String>>,
    /// The name of a function that says which generated arguments are to be used.
    pub condition: Option<Spanned<String>>,
    /// Whether each call must leave its arguments as they were.
    pub keeps_arguments: bool,
    /// Whether an error must have the message that the solution's has.
    pub compares_messages: bool,
    pub tolerance: Option<f64>,
    pub any_order: bool,
    pub ignore: Vec<Ignored>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnTests {
    /// The faulty versions, in `LANG/faulty`, on each of which some test must fail.
    #[serde(default)]
    pub catch: Vec<String>,
}

/// What to ignore when comparing text.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ignored {
    Case,
    Spaces,
    /// What a program asks just before it reads.
    Prompts,
}

impl Check {
    pub fn id(&self) -> &str {
        self.id.get_ref()
    }

    /// Each entry of `needs`, split into its alternatives, of which one must pass.
    pub fn needs(&self) -> impl Iterator<Item = Vec<&str>> {
        self.needs.iter().map(|need| need.get_ref().split('|').collect())
    }

    pub fn calls(&self) -> Option<&Calls> {
        if let CheckKind::Calls(calls) = &self.kind { Some(calls) } else { None }
    }

    /// The names of the exercise's tests that it runs.
    pub fn tests(&self) -> &[String] {
        if let CheckKind::Tests(names) = &self.kind { names.get_ref().all() } else { &[] }
    }

    pub fn runs(&self) -> &[Run] {
        if let CheckKind::Runs(runs) = &self.kind { runs } else { &[] }
    }

    /// Whether a test framework judges it.
    pub fn runs_tests(&self) -> bool {
        matches!(self.kind, CheckKind::Tests(_) | CheckKind::OwnTests(_))
    }

    pub fn question(&self) -> Option<&Question> {
        if let CheckKind::Written(question) = &self.kind { Some(question) } else { None }
    }

    /// Its scheme, if it judges sentences. The mark for those is only ever provisional.
    pub fn prose(&self) -> Option<&Prose> {
        if let Some(Question::Prose(prose)) = self.question() { Some(prose) } else { None }
    }

    /// The points of its prose scheme, if it has one.
    pub fn points(&self) -> &[Point] {
        self.prose().map_or(&[], |prose| &prose.points)
    }

    pub fn is_essay(&self) -> bool {
        self.prose().is_some_and(|prose| !prose.bands.is_empty())
    }

    pub fn is_written(&self) -> bool {
        self.question().is_some()
    }

    /// Whether it looks at how the code is written.
    pub fn reads_source(&self) -> bool {
        self.source.is_some() || self.access.is_some()
    }
}

//! A `[[part.check]]` table.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;
use toml::Spanned;

use super::{
    AccessRule, Band, CheckLimits, Correction, Gap, Hint, Marks, Names, Point, SourceRule,
};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Check {
    pub id: Spanned<String>,
    /// A true sentence about a correct program.
    pub claim: String,
    pub marks: Marks,
    /// Earlier checks that must pass before this one can earn marks. `a|b` means either.
    #[serde(default)]
    pub needs: Vec<Spanned<String>>,
    /// Hints, the gentlest first, for a failure that matches no known mistake.
    #[serde(default)]
    pub hints: Vec<Hint>,
    #[serde(default = "yes")]
    pub enabled: bool,
    /// Whether it is left out of handouts and of students' feedback.
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub limits: CheckLimits,

    #[serde(default)]
    pub cases: Vec<Spanned<String>>,
    /// The input of each run of the program, by the name of its snapshot.
    #[serde(default)]
    pub runs: BTreeMap<Spanned<String>, String>,
    pub generate: Option<Spanned<Names>>,
    #[serde(default)]
    pub steps: Vec<Spanned<String>>,
    /// The fewest steps and the most.
    pub length: Option<[usize; 2]>,
    /// Whether a sequence of calls ends at its first error.
    #[serde(default)]
    pub stop_at_error: bool,
    pub trials: Option<NonZeroU16>,
    #[serde(default)]
    pub invariants: Vec<Spanned<String>>,
    pub tolerance: Option<f64>,
    #[serde(default)]
    pub any_order: bool,
    #[serde(default)]
    pub ignore: Vec<Ignored>,

    pub source: Option<SourceRule>,
    pub access: Option<AccessRule>,
    /// Token patterns that earn a provisional mark for pseudocode written in place of the code.
    #[serde(default)]
    pub pseudocode: Vec<String>,
    pub gap: Option<Gap>,
    pub correction: Option<Correction>,
    /// Whether a bare list of keywords can earn a point. By default it can, unless an explanation
    /// is asked for.
    pub keywords: Option<bool>,
    #[serde(default, rename = "point")]
    pub points: Vec<Point>,
    #[serde(default, rename = "band")]
    pub bands: Vec<Band>,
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

fn yes() -> bool {
    true
}

impl Check {
    pub fn makes_calls(&self) -> bool {
        !self.cases.is_empty() || !self.runs.is_empty() || self.generate.is_some()
    }

    /// A key that is set but has nothing to act on, and the key that it needs.
    pub fn idle_key(&self) -> Option<(&str, &str)> {
        let (generates, calls) = (self.generate.is_some(), self.makes_calls());
        let keys = [
            ("steps", !self.steps.is_empty() && !generates, "generate"),
            ("trials", self.trials.is_some() && !generates, "generate"),
            ("length", self.length.is_some() && self.steps.is_empty(), "steps"),
            ("invariants", !self.invariants.is_empty() && !calls, "generate"),
            ("tolerance", self.tolerance.is_some() && !calls, "cases"),
            ("any-order", self.any_order && !calls, "cases"),
            ("ignore", !self.ignore.is_empty() && !calls, "runs"),
            ("band", !self.bands.is_empty() && self.points.is_empty(), "point"),
        ];
        keys.into_iter().find(|(_, is_idle, _)| *is_idle).map(|(key, _, needed)| (key, needed))
    }

    pub fn id(&self) -> &str {
        self.id.get_ref()
    }

    /// Each entry of `needs`, split into its alternatives, of which one must pass.
    pub fn needs(&self) -> impl Iterator<Item = Vec<&str>> {
        self.needs.iter().map(|need| need.get_ref().split('|').collect())
    }

    /// Whether it looks at how the code is written.
    pub fn reads_source(&self) -> bool {
        self.source.is_some() || self.access.is_some()
    }

    pub fn is_written(&self) -> bool {
        self.gap.is_some() || self.correction.is_some() || !self.points.is_empty()
    }

    /// Whether it judges sentences, so that its mark is only ever provisional.
    pub fn is_prose(&self) -> bool {
        !self.points.is_empty()
    }
}

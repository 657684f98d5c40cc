//! A `[[part.check]]` table as it is written, and which kind of check its keys make.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::{
    AccessRule, Band, Calls, Check, CheckKind, CheckLimits, Correction, Gap, HandCheck, Hint,
    Ignored, Marks, Names, OwnTests, Point, Prose, Question, Rubric, RubricItem, Run, SourceRule,
    Start,
};

/// [`Check`], [`Calls`], [`Prose`] and [`HandCheck`] say what each key means.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CheckTable {
    pub id: Spanned<String>,
    claim: String,
    marks: Marks,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
    #[serde(default)]
    hints: Vec<Hint>,
    enabled: Option<bool>,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    limits: CheckLimits,

    #[serde(default)]
    cases: Vec<Spanned<String>>,
    #[serde(default)]
    runs: BTreeMap<Spanned<String>, String>,
    generate: Option<Spanned<Names>>,
    #[serde(default)]
    steps: Vec<Spanned<String>>,
    length: Option<[usize; 2]>,
    #[serde(default)]
    stop_at_error: bool,
    trials: Option<NonZeroU16>,
    #[serde(default)]
    invariants: Vec<Spanned<String>>,
    r#where: Option<Spanned<String>>,
    #[serde(default)]
    keeps_arguments: bool,
    #[serde(default)]
    same_messages: bool,
    tolerance: Option<f64>,
    #[serde(default)]
    any_order: bool,
    #[serde(default)]
    ignore: Vec<Ignored>,

    tests: Option<Spanned<Names>>,
    own_tests: Option<OwnTests>,
    #[serde(default)]
    run: Vec<Run>,

    source: Option<SourceRule>,
    access: Option<AccessRule>,
    #[serde(default)]
    /// Format 1's way of setting the part's `pseudocode`. The patterns themselves are not used.
    pub pseudocode: Vec<String>,
    gap: Option<Gap>,
    correction: Option<Correction>,
    keywords: Option<bool>,
    #[serde(default)]
    point: Vec<Point>,
    #[serde(default)]
    band: Vec<Band>,

    #[serde(default, deserialize_with = "start")]
    by_hand: Option<Start>,
    #[serde(default)]
    written: bool,
    #[serde(default)]
    item: Vec<RubricItem>,
}

impl CheckTable {
    /// `None` if it is not marked by hand.
    pub fn read_by_hand(&self) -> Result<Option<HandCheck>, String> {
        let (Some(start), id) = (self.by_hand, self.id.get_ref()) else { return Ok(None) };
        let check = self.read()?;
        if !matches!(check.kind, CheckKind::Module) || check.reads_source() {
            return Err(format!(
                "{id} is marked both by hand and by the grader. Make it two checks."
            ));
        }
        if check.hidden || !check.needs.is_empty() || !check.hints.is_empty() {
            return Err(format!(
                "{id} is marked by hand, so `hidden`, `needs` and `hints` do nothing. Take them out."
            ));
        }
        let mut rubric = Rubric { start, items: Vec::new() };
        self.item.iter().try_for_each(|item| rubric.add(item.clone()))?;
        let weights = || self.item.iter().filter(|item| !item.bonus).map(|item| item.marks);
        let (adds, takes) =
            (weights().any(|own| own.is_positive()), weights().any(|own| own.is_negative()));
        match start {
            Start::FromFull if adds && !takes => Err(format!(
                "{id} starts from full marks, and its items only add. Write a deduction as `marks = -1`, or use \"from-zero\"."
            )),
            Start::FromZero if takes && !adds => Err(format!(
                "{id} starts from zero, and its items only take away. Use \"from-full\"."
            )),
            _ => Ok(Some(HandCheck {
                id: check.id,
                claim: check.claim,
                marks: check.marks,
                enabled: check.enabled,
                is_written: self.written,
                rubric,
            })),
        }
    }

    /// The error says which keys do not go together.
    pub fn read(&self) -> Result<Check, String> {
        let id = self.id.get_ref();
        if let Some((key, needed)) = self.lone_key() {
            return Err(format!(
                "{id} has `{key}`, which does nothing without `{needed}`. Add that, or take it out."
            ));
        }
        if self.tolerance.is_some_and(|tolerance| !(0.0..f64::INFINITY).contains(&tolerance)) {
            return Err(format!("the tolerance of {id} is no distance. Give one such as 0.001."));
        }
        if self.tests.as_ref().is_some_and(|names| names.get_ref().all().is_empty()) {
            return Err(format!("the `tests` of {id} are empty. Name a test."));
        }
        let idle_keys = [
            (self.stop_at_error && !self.makes_calls(), ("`stop-at-error`", "it makes no calls")),
            (self.keywords.is_some() && self.point.is_empty(), ("`keywords`", "it has no points")),
        ];
        Ok(Check {
            id: self.id.clone(),
            claim: self.claim.clone(),
            marks: self.marks,
            needs: self.needs.clone(),
            hints: self.hints.clone(),
            enabled: self.enabled.unwrap_or(true),
            hidden: self.hidden,
            limits: self.limits,
            kind: self.kind()?,
            source: self.source.clone(),
            access: self.access.clone(),
            idle_keys: idle_keys.into_iter().filter(|own| own.0).map(|own| own.1).collect(),
        })
    }

    fn kind(&self) -> Result<CheckKind, String> {
        let kinds = [
            self.calls().map(CheckKind::Calls),
            self.tests.clone().map(CheckKind::Tests),
            self.own_tests.clone().map(CheckKind::OwnTests),
            (!self.run.is_empty()).then(|| CheckKind::Runs(self.run.clone())),
            self.gap.clone().map(Question::Gap).map(CheckKind::Written),
            self.correction.clone().map(Question::Correction).map(CheckKind::Written),
            self.prose().map(Question::Prose).map(CheckKind::Written),
        ];
        let mut kinds = kinds.into_iter().flatten();
        match (kinds.next(), kinds.next().filter(|_| self.enabled != Some(false))) {
            (None, _) if self.source.is_some() || self.access.is_some() => Ok(CheckKind::Source),
            (None, _) => Ok(CheckKind::Module),
            (Some(only), None) => Ok(only),
            (Some(CheckKind::Written(_)), _) => {
                Err("a check is a gap, a correction or points. Keep one of them.".into())
            }
            (_, Some(CheckKind::Written(_))) => {
                Err(format!("{} is both code and a written question. Make it two checks.", self.id))
            }
            _ => Err(format!(
                "{} has more than one of calls, `tests`, `own-tests` and `run`. Make a check for each.",
                self.id
            )),
        }
    }

    fn makes_calls(&self) -> bool {
        !self.cases.is_empty() || !self.runs.is_empty() || self.generate.is_some()
    }

    fn calls(&self) -> Option<Calls> {
        self.makes_calls().then(|| Calls {
            cases: self.cases.clone(),
            runs: self.runs.clone(),
            generate: self.generate.clone(),
            steps: self.steps.clone(),
            length: self.length,
            stop_at_error: self.stop_at_error,
            trials: self.trials,
            invariants: self.invariants.clone(),
            condition: self.r#where.clone(),
            keeps_arguments: self.keeps_arguments,
            compares_messages: self.same_messages,
            tolerance: self.tolerance,
            any_order: self.any_order,
            ignore: self.ignore.clone(),
        })
    }

    fn prose(&self) -> Option<Prose> {
        (!self.point.is_empty()).then(|| Prose {
            keywords: self.keywords,
            points: self.point.clone(),
            bands: self.band.clone(),
        })
    }

    /// A key that is set but has nothing to act on, and the key that it needs.
    fn lone_key(&self) -> Option<(&str, &str)> {
        let (generates, calls) = (self.generate.is_some(), self.makes_calls());
        let keys = [
            ("steps", !self.steps.is_empty() && !generates, "generate"),
            ("trials", self.trials.is_some() && !generates, "generate"),
            ("where", self.r#where.is_some() && !generates, "generate"),
            ("keeps-arguments", self.keeps_arguments && !calls, "cases"),
            ("same-messages", self.same_messages && !calls, "cases"),
            ("length", self.length.is_some() && self.steps.is_empty(), "steps"),
            ("invariants", !self.invariants.is_empty() && !calls, "generate"),
            ("tolerance", self.tolerance.is_some() && !calls, "cases"),
            ("any-order", self.any_order && !calls, "cases"),
            ("ignore", !self.ignore.is_empty() && !calls, "runs"),
            ("band", !self.band.is_empty() && self.point.is_empty(), "point"),
            ("item", !self.item.is_empty() && self.by_hand.is_none(), "by-hand"),
            ("written", self.written && self.by_hand.is_none(), "by-hand"),
        ];
        keys.into_iter().find(|(_, is_lone, _)| *is_lone).map(|(key, _, needed)| (key, needed))
    }
}

fn start<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Start>, D::Error> {
    let choices = "expected the mark to start from, \"from-zero\" or \"from-full\"";
    Start::deserialize(deserializer).map(Some).map_err(|_| de::Error::custom(choices))
}

//! The shape of `exercise.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{
    AccessRule, Band, Binding, Correction, Gap, Hint, Limits, Lookalike, Marks, Point, Reveal,
    SourceRule,
};
use crate::error::{Error, Result};
use crate::text::words;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    pub name: String,
    pub title: String,
    /// The exercise's own version, which every report names.
    pub version: String,
    pub module: Spanned<String>,
    pub seed: u64,
    #[serde(default)]
    pub limits: Limits,
    /// Whether any compile error fails all the code, and not just what reaches it.
    #[serde(default, rename = "must-compile")]
    pub must_compile: bool,
    #[serde(default)]
    pub reveal: Reveal,
    /// Groups of words that mean the same, for the patterns of prose points.
    #[serde(default)]
    pub words: BTreeMap<String, String>,
    /// Names of which any work on this exercise has at least one.
    #[serde(default)]
    pub signs: Vec<String>,
    #[serde(default, rename = "lookalike")]
    pub lookalikes: Vec<Lookalike>,
    #[serde(default, rename = "language")]
    pub bindings: BTreeMap<Spanned<String>, Binding>,
    #[serde(rename = "part")]
    pub parts: Vec<Part>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub id: Spanned<String>,
    pub title: String,
    /// The functions of the solution that are the model answer, as `name` or `Type::name`.
    #[serde(default)]
    pub functions: Vec<String>,
    #[serde(rename = "check")]
    pub checks: Vec<Check>,
    /// Advice for each mistake that the part's checks can recognise.
    #[serde(default)]
    pub mistakes: BTreeMap<String, Mistake>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub id: Spanned<String>,
    /// A true sentence about a correct program.
    pub claim: String,
    pub marks: Marks,
    /// Earlier checks that must pass before this one can earn marks. `a|b` means either.
    #[serde(default)]
    pub needs: Vec<Spanned<String>>,
    /// From a nudge to more detail, for a failure that is no known mistake.
    #[serde(default)]
    pub hints: Vec<Hint>,
    pub source: Option<SourceRule>,
    pub access: Option<AccessRule>,
    /// Where the paper allows pseudocode in place of code, what shows that it earns this mark.
    #[serde(default)]
    pub pseudocode: Vec<String>,
    pub gap: Option<Gap>,
    pub correction: Option<Correction>,
    #[serde(default, rename = "point")]
    pub points: Vec<Point>,
    #[serde(default, rename = "band")]
    pub bands: Vec<Band>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    /// From a nudge to more detail.
    pub hints: Vec<Hint>,
    /// A panic or an exception whose name or message holds one of these is this mistake.
    #[serde(default)]
    pub panics: Vec<String>,
}

impl Manifest {
    pub fn checks(&self) -> impl Iterator<Item = (&Part, &Check)> {
        let parts = self.parts.iter();
        parts.flat_map(|part| part.checks.iter().map(move |check| (part, check)))
    }

    pub fn binding(&self, language: &str) -> Binding {
        self.bindings.get(language).cloned().unwrap_or_default()
    }

    pub fn max(&self) -> Marks {
        self.checks().map(|(_, check)| check.marks).sum()
    }

    pub fn takes_writing(&self) -> bool {
        self.parts.iter().any(Part::takes_writing)
    }

    /// The checks `listed`, and all that they need.
    pub fn with_needs<'a>(&'a self, listed: &[&'a str]) -> Vec<&'a str> {
        let mut needed = listed.to_vec();
        let checks: Vec<_> = self.checks().collect();
        for (_, check) in checks.into_iter().rev() {
            if needed.contains(&check.id()) {
                needed.extend(check.needs().flatten());
            }
        }
        needed
    }

    /// The id of every part and check.
    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.parts.iter().map(Part::id).collect();
        let checks = self.checks().filter(|(part, check)| part.id != check.id);
        ids.extend(checks.map(|(_, check)| check.id()));
        ids
    }

    /// The ids of the checks that a part or check names; of all checks, for `None`.
    pub fn select(&self, only: Option<&str>) -> Result<Vec<&str>> {
        let selected: Vec<&str> = self
            .checks()
            .filter(|(part, check)| only.is_none_or(|id| id == part.id() || id == check.id()))
            .map(|(_, check)| check.id())
            .collect();
        match only {
            Some(id) if selected.is_empty() => Err(Error::input(format!(
                "{} has no part or check `{id}`. {}",
                self.name,
                words::suggestion(id, &self.ids())
            ))),
            _ => Ok(selected),
        }
    }
}

impl Part {
    /// Whether it can be answered in `answers.md`.
    pub fn takes_writing(&self) -> bool {
        self.checks.iter().any(|check| check.is_written() || !check.pseudocode.is_empty())
    }

    pub fn id(&self) -> &str {
        self.id.get_ref()
    }
}

impl Check {
    pub fn id(&self) -> &str {
        self.id.get_ref()
    }

    /// For each need, the checks of which one must pass.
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
}

//! The shape of `exercise.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::check_table::CheckTable;
use super::{Binding, Check, HandCheck, Hint, Limits, Listing, Lookalike, Marks, Names, Reveal};
use crate::base::error::{Error, Result};
use crate::base::text::words;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    pub name: String,
    #[serde(default)]
    pub title: String,
    /// The exercise's own version, which every report names.
    #[serde(default = "first_version")]
    pub version: String,
    pub module: Option<Spanned<String>>,
    #[serde(default)]
    pub seed: u64,
    /// The seed for marking a class. It is left out of handouts.
    #[serde(rename = "private-seed")]
    pub private_seed: Option<u64>,
    /// Whether this is a students' package.
    #[serde(default)]
    pub handout: bool,
    #[serde(default)]
    pub signatures: Vec<Spanned<String>>,
    /// The lines that a module wants a program to print, by name.
    #[serde(default)]
    pub output: BTreeMap<Spanned<String>, String>,
    #[serde(default, rename = "waive")]
    pub waivers: Vec<Waiver>,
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
    /// Names that identify work on this exercise. Code with none of them may be for another one.
    #[serde(default)]
    pub signs: Vec<String>,
    #[serde(default, rename = "lookalike")]
    pub lookalikes: Vec<Lookalike>,
    #[serde(default, rename = "language")]
    pub bindings: BTreeMap<Spanned<String>, Binding>,
    #[serde(default, rename = "part")]
    pub parts: Vec<Part>,
    /// The ids of the checks that are switched off, and so are in no part.
    #[serde(skip)]
    pub disabled: Vec<String>,
}

fn first_version() -> String {
    "1".into()
}

/// Excuses harmless mutants of one line of a solution, which rightly keep full marks.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub language: Spanned<String>,
    pub function: Option<String>,
    pub from: String,
    pub to: Names,
    pub reason: Spanned<String>,
}

/// What a handout leaves out of a part.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Withheld {
    pub marks: Marks,
    /// Whether any of it is answered in `answers.md`.
    pub written: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub id: Spanned<String>,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub withheld: Withheld,
    /// The functions of the solution that are the model answer, as `name` or `Type::name`.
    #[serde(default)]
    pub functions: Vec<String>,
    /// Whether its code may be typed under its heading in `answers.md`.
    #[serde(default)]
    pub pseudocode: bool,
    pub listing: Option<Listing>,
    /// The checks as they are written. Reading the manifest moves them to `checks` and `by_hand`.
    #[serde(default, rename = "check")]
    pub(super) tables: Vec<CheckTable>,
    #[serde(skip)]
    pub checks: Vec<Check>,
    #[serde(skip)]
    pub by_hand: Vec<HandCheck>,
    /// Advice for each mistake that the part's checks can recognise.
    #[serde(default)]
    pub mistakes: BTreeMap<String, Mistake>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    /// Hints, the gentlest first.
    pub hints: Vec<Hint>,
    /// A panic or an exception whose name or message holds one of these is this mistake.
    #[serde(default)]
    pub panics: Vec<String>,
    /// Files or folders in `samples/wrong`. Work that gives the same results as one has this mistake.
    pub sample: Option<Spanned<Names>>,
}

impl Mistake {
    pub fn samples(&self) -> &[String] {
        self.sample.as_ref().map_or(&[], |own| own.get_ref().all())
    }
}

impl Manifest {
    pub fn checks(&self) -> impl Iterator<Item = (&Part, &Check)> {
        let parts = self.parts.iter();
        parts.flat_map(|part| part.checks.iter().map(move |check| (part, check)))
    }

    pub fn hand_checks(&self) -> impl Iterator<Item = (&Part, &HandCheck)> {
        let parts = self.parts.iter();
        parts.flat_map(|part| part.by_hand.iter().map(move |check| (part, check)))
    }

    /// The marks that a person gives. They are not in [`Self::max`].
    pub fn marks_by_hand(&self) -> Marks {
        self.hand_checks().map(|(_, check)| check.marks).sum()
    }

    pub fn is_all_by_hand(&self) -> bool {
        self.checks().next().is_none() && self.withheld(None).is_zero()
    }

    pub fn binding(&self, language: &str) -> Binding {
        self.bindings.get(language).cloned().unwrap_or_default()
    }

    pub fn max(&self) -> Marks {
        self.checks().map(|(_, check)| check.marks).sum()
    }

    /// The marks that a handout leaves out of one part, or of all.
    pub fn withheld(&self, only: Option<&str>) -> Marks {
        let parts = self.parts.iter().filter(|part| only.is_none_or(|id| id == part.id()));
        parts.map(|part| part.withheld.marks).sum()
    }

    pub fn limits_of(&self, check: &str) -> Limits {
        let own = self.checks().find(|(_, own)| own.id() == check);
        own.map_or(self.limits, |(_, check)| check.limits.over(self.limits))
    }

    /// Puts each `[output]` line in the place of its `{name}`, in claims and hints.
    pub fn quote_output(&mut self) {
        for part in &mut self.parts {
            let of_mistakes = part.mistakes.values_mut().flat_map(|mistake| &mut mistake.hints);
            let of_checks = part.checks.iter_mut().flat_map(|check| {
                check.hints.iter_mut().flat_map(Hint::texts).chain([&mut check.claim])
            });
            for text in of_mistakes.flat_map(Hint::texts).chain(of_checks) {
                for (name, line) in &self.output {
                    *text = text.replace(&format!("{{{name}}}"), line);
                }
            }
        }
    }

    /// Spells out `needs = ["*"]`: any earlier check that students can see as well as this one, and
    /// that has no such need itself.
    pub fn expand_needs(&mut self) {
        let mut earlier: Vec<(String, bool)> = Vec::new();
        for check in self.parts.iter_mut().flat_map(|part| &mut part.checks) {
            let is_hidden = check.hidden;
            let seen = earlier.iter().filter(|(_, hidden)| is_hidden || !hidden);
            let any = || seen.map(|(id, _)| &**id).collect::<Vec<_>>().join("|");
            match check.needs.iter_mut().find(|need| need.get_ref() == "*") {
                Some(need) => {
                    *need.get_mut() =
                        Some(any()).filter(|own| !own.is_empty()).unwrap_or("*".into())
                }
                None if check.enabled => earlier.push((check.id().to_owned(), is_hidden)),
                None => {}
            }
        }
    }

    /// Removes disabled checks, and the `needs` that name only disabled checks.
    pub fn drop_disabled(&mut self) {
        let disabled = self.checks().filter(|(_, check)| !check.enabled);
        self.disabled = disabled.map(|(_, check)| check.id().to_owned()).collect();
        for part in &mut self.parts {
            part.checks.retain(|check| check.enabled);
            part.by_hand.retain(|check| check.enabled);
            for check in &mut part.checks {
                let is_off = |id: &str| self.disabled.iter().any(|off| off == id);
                check.needs.retain(|need| !need.get_ref().split('|').all(is_off));
            }
        }
        self.parts.retain(|part| {
            !part.checks.is_empty() || !part.by_hand.is_empty() || !part.withheld.marks.is_zero()
        });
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
        let by_hand = self.hand_checks().filter(|(part, check)| part.id != check.id);
        ids.extend(by_hand.map(|(_, check)| check.id()));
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
            Some(id) if !self.ids().contains(&id) => Err(Error::input(format!(
                "{} has no part or check `{id}`. {}",
                self.name,
                words::suggestion(id, &self.ids())
            ))),
            _ => Ok(selected),
        }
    }
}

impl Part {
    /// It includes what a handout leaves out.
    pub fn max(&self) -> Marks {
        let by_hand = self.by_hand.iter().map(|check| check.marks);
        self.checks
            .iter()
            .map(|check| check.marks)
            .chain(by_hand)
            .chain([self.withheld.marks])
            .sum()
    }

    /// Whether it can be answered in `answers.md`.
    pub fn takes_writing(&self) -> bool {
        self.withheld.written || self.pseudocode || self.has_written_question()
    }

    pub fn has_written_question(&self) -> bool {
        self.checks.iter().any(Check::is_written) || self.by_hand.iter().any(|own| own.is_written)
    }

    /// Whether none of its checks looks at code.
    pub fn is_all_written(&self) -> bool {
        self.checks.iter().all(Check::is_written) && self.by_hand.iter().all(|own| own.is_written)
    }

    /// Whether `id` is its own, or that of one of its checks.
    pub fn has_id(&self, id: &str) -> bool {
        let checks = self.checks.iter().map(Check::id);
        checks.chain(self.by_hand.iter().map(HandCheck::id)).chain([self.id()]).any(|own| own == id)
    }

    pub fn id(&self) -> &str {
        self.id.get_ref()
    }
}

//! One run of a student's code, line by line, and the ways of moving through it.

use serde::{Deserialize, Serialize, Serializer};

use crate::base::files::Files;
pub use crate::base::protocol::EventKind;
use crate::base::text::Text;
use crate::model::report::Explanation;

pub const FORMAT: u32 = 1;

#[derive(Clone, Serialize)]
pub struct Trace {
    pub format: u32,
    /// The check whose case this is. A move or a typed call has none.
    pub check: Option<String>,
    #[serde(serialize_with = "as_plain_text")]
    pub input: Text,
    pub steps: Vec<Step>,
    /// Whether the code went on after the last step.
    #[serde(rename = "cut_short")]
    pub is_cut_short: bool,
    /// The lines that code which had to be stopped was running over and over.
    pub repeating: Vec<Line>,
    /// False if the recorded run ended differently from the plain one.
    #[serde(rename = "same_result")]
    pub has_same_result: bool,
    /// What is wrong with the result, if anything is.
    #[serde(skip)]
    pub mistake: Option<Explanation>,
    #[serde(skip)]
    pub files: Files,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub place: Line,
    pub function: String,
    /// As they are before the line runs.
    #[serde(serialize_with = "as_an_object")]
    pub variables: Vec<(String, String)>,
    pub event: EventKind,
    /// How many of the student's calls are under way.
    pub depth: usize,
    /// What is returned, yielded or raised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// What has been printed since the step before.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub printed: String,
    /// The index of the step before it in the same call.
    #[serde(skip)]
    pub previous: Option<usize>,
}

/// A variable at one step.
pub struct Value<'a> {
    pub name: &'a str,
    pub now: &'a str,
    /// What it was at the step before, if it was there.
    pub before: Option<&'a str>,
}

impl Value<'_> {
    pub fn is_changed(&self) -> bool {
        self.before != Some(self.now)
    }
}

impl Line {
    pub fn code<'a>(&self, files: &'a Files) -> &'a str {
        let text = files.get(&self.file).unwrap_or_default();
        text.lines().nth(self.line.saturating_sub(1)).unwrap_or_default()
    }
}

impl Trace {
    pub fn values(&self, index: usize) -> impl Iterator<Item = Value<'_>> {
        let step = &self.steps[index];
        let earlier = step.previous.map_or(&[][..], |own| &self.steps[own].variables);
        step.variables.iter().map(move |(name, now)| {
            let before = earlier.iter().find(|(own, _)| own == name).map(|(_, value)| &**value);
            Value { name, now, before }
        })
    }

    /// The next step that is not inside a call which this one makes.
    pub fn over(&self, from: usize) -> Option<usize> {
        (from + 1..self.steps.len()).find(|own| self.steps[*own].depth <= self.steps[from].depth)
    }

    /// Like [`Self::over`], backwards.
    pub fn back_over(&self, from: usize) -> Option<usize> {
        self.steps[from]
            .previous
            .or((0..from).rfind(|own| self.steps[*own].depth < self.steps[from].depth))
            .or(from.checked_sub(1))
    }

    /// The last step of the call that this one is in.
    pub fn end_of_call(&self, from: usize) -> usize {
        let later = (from + 1..self.steps.len()).map(|index| (index, self.steps[index].previous));
        later
            .fold(from, |last, (index, previous)| if previous == Some(last) { index } else { last })
    }

    /// The next step that is at `line`, going round to the start if need be. Without a `file`, the
    /// one that `from` is in comes first.
    pub fn at_line(&self, from: usize, file: Option<&str>, line: usize) -> Option<usize> {
        let find = |is_wanted: &dyn Fn(&str) -> bool| {
            let mut order = (from + 1..self.steps.len()).chain(0..=from);
            order.find(|own| {
                self.steps[*own].place.line == line && is_wanted(&self.steps[*own].place.file)
            })
        };
        match file {
            Some(name) => find(&|own| own == name || own.ends_with(&format!("/{name}"))),
            None => find(&|own| own == self.steps[from].place.file).or_else(|| find(&|_| true)),
        }
    }

    /// The latest step before `from`, in the same call, at which `name` has just got a new value.
    pub fn last_change(&self, from: usize, name: &str) -> Option<usize> {
        let mut earlier =
            std::iter::successors(self.steps[from].previous, |own| self.steps[*own].previous);
        earlier.find(|own| self.values(*own).any(|value| value.name == name && value.is_changed()))
    }
}

fn as_plain_text<S: Serializer>(text: &Text, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(text)
}

fn as_an_object<S: Serializer>(
    pairs: &[(String, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

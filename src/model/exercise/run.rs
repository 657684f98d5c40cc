//! A `[[part.check.run]]` table: one run of the whole program, and what must come of it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Ignored, Names};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Run {
    pub args: Vec<String>,
    /// Its standard input.
    pub input: String,
    /// Prompts and replies, in place of `input`.
    pub dialogue: Vec<Turn>,
    /// The files in its working folder, by their paths.
    pub files: BTreeMap<String, Content>,

    pub exit: Option<ExitStatus>,
    /// Standard output; after a dialogue, what follows the last reply.
    pub output: Option<Expected>,
    /// Standard error.
    pub errors: Option<Expected>,
    /// The files that it must leave, by their paths.
    pub writes: BTreeMap<String, Expected>,
    /// What to ignore in text that is compared whole, or with `contains`.
    pub ignore: Vec<Ignored>,
}

/// The program asks, and is answered. With no reply, it only has to ask.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    /// What it must print before it reads. By default, that may be anything.
    pub prompt: Option<Expected>,
    pub reply: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected text, or a table with `file`")]
pub enum Content {
    Text(String),
    /// A path in the exercise's `files` folder.
    File {
        file: String,
    },
}

#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "expected text, or a table with `contains`, `lacks`, `matches` or `file`"
)]
pub enum Expected {
    Exactly(String),
    Meeting(Conditions),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conditions {
    /// Pieces of text that it has, in this order.
    pub contains: Option<Names>,
    pub lacks: Option<Names>,
    /// A regular expression that is found in it.
    pub matches: Option<String>,
    /// A path in the exercise's `files` folder, which it equals.
    pub file: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a number from 0 to 255, or \"failure\"")]
pub enum ExitStatus {
    Code(u8),
    Word(Failure),
}

/// Any status but 0.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    Failure,
}

impl Run {
    pub fn expectations(&self) -> impl Iterator<Item = &Expected> {
        let prompts = self.dialogue.iter().filter_map(|turn| turn.prompt.as_ref());
        self.output.iter().chain(&self.errors).chain(self.writes.values()).chain(prompts)
    }

    /// The paths in the exercise's `files` folder that it uses.
    pub fn exercise_files(&self) -> impl Iterator<Item = &str> {
        let given = self.files.values().filter_map(|content| match content {
            Content::File { file } => Some(&**file),
            Content::Text(_) => None,
        });
        given.chain(self.expectations().filter_map(|expected| match expected {
            Expected::Meeting(conditions) => conditions.file.as_deref(),
            Expected::Exactly(_) => None,
        }))
    }
}

impl ExitStatus {
    pub fn accepts(self, code: i32) -> bool {
        match self {
            Self::Code(wanted) => code == i32::from(wanted),
            Self::Word(Failure::Failure) => code != 0,
        }
    }
}

//! What the script is told to show.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Serialize;

use super::boxes::Content;
use crate::base::error::Error;
use crate::base::text::words;
use crate::render::html::sentence;

#[derive(Default, Serialize)]
pub struct Reply {
    /// The new content of each element, by its id.
    pub regions: BTreeMap<String, String>,
    /// What is saved for each answer box, by its id.
    pub boxes: BTreeMap<String, Content>,
    /// The lines that the marks point at.
    pub problems: Vec<Problem>,
    /// Whether what was asked for has been done, and not refused.
    pub is_done: bool,
    /// Whether the game has moved on, and so may be animated.
    pub moved: bool,
    pub revision: Option<String>,
    pub turn: Option<u64>,
}

#[derive(PartialEq, Serialize)]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Reply {
    pub fn with(mut self, id: impl Into<String>, content: Markup) -> Self {
        self.regions.insert(id.into(), content.into_string());
        self
    }
}

pub fn problem(error: &Error) -> Markup {
    let message = error.to_string();
    // Capitalise the message only if it starts with a plain word, so that a path keeps its case.
    let is_word =
        message.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let message = if is_word { words::capitalised(&message) } else { message };
    html! { p.note.problem role="alert" { (sentence(&message)) } }
}

//! Text tagged by meaning. Front ends choose the colours.

pub mod diff;
pub mod markdown;
pub mod words;
mod wrap;

use std::fmt;
use std::ops::{Add, AddAssign};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

static LINE_WIDTH: AtomicUsize = AtomicUsize::new(80);

/// The column at which prose wraps.
pub fn line_width() -> usize {
    LINE_WIDTH.load(Ordering::Relaxed)
}

/// Lines longer than 100 columns are hard to read, however wide the terminal is.
pub fn set_line_width(columns: usize) {
    LINE_WIDTH.store(columns.clamp(40, 100), Ordering::Relaxed);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
    /// Something to type.
    Command,
    // The colours of game pieces.
    Red,
    Blue,
    Black,
    Purple,
    Green,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub tag: Tag,
    pub text: String,
}

/// Holds no control character except the line feed, so any format may show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text(Vec<Span>);

impl Tag {
    pub fn of(self, text: impl fmt::Display) -> Text {
        let mut tagged = Text::default();
        tagged.push(self, &harmless(&text.to_string()));
        tagged
    }
}

impl Text {
    pub fn join(pieces: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, piece) in pieces.into_iter().enumerate() {
            if index > 0 {
                joined += separator;
            }
            joined += piece;
        }
        joined
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|span| span.text.width()).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let padding = " ".repeat(width.saturating_sub(self.width()));
        self + padding
    }

    /// Adds a line and its line feed.
    pub fn line(&mut self, line: impl Into<Text>) {
        *self += line.into() + "\n";
    }

    fn push(&mut self, tag: Tag, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.tag == tag => last.text.push_str(text),
            _ => self.0.push(Span { tag, text: text.to_owned() }),
        }
    }
}

/// Spells out the characters that a terminal would obey, or that XML forbids, or that hide.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => shown.push('\n'),
            '\t' => shown.push_str("    "),
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

impl<S: AsRef<str>> From<S> for Text {
    fn from(text: S) -> Self {
        Tag::Plain.of(text.as_ref())
    }
}

impl<T: Into<Text>> AddAssign<T> for Text {
    fn add_assign(&mut self, other: T) {
        for span in other.into().0 {
            self.push(span.tag, &span.text);
        }
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        self += other;
        self
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| f.write_str(&span.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_invisible_characters_are_spelt_out() {
        let text = Text::from("a\u{1b}[2J\0\u{200b}\r\nb");
        assert_eq!(text.to_string(), "a\\u{1b}[2J\\u{0}\\u{200b}\\r\nb");
    }
}

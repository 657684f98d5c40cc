//! Telling a question's heading from a line of an answer.
//!
//! `## 1(b)(iii)`, `**Q1 b iii**` and `1b-iii.` are one heading, but `1. a loop` is an item of
//! a list, and `1D arrays are linear` is a sentence.

use crate::model::exercise::{Manifest, Part};

/// What it takes to find a part in the brief and in `answers.md`.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub takes_writing: bool,
    pub takes_code: bool,
}

impl<'a> Heading<'a> {
    pub fn of(part: &'a Part) -> Self {
        Self {
            id: part.id(),
            title: &part.title,
            takes_writing: part.takes_writing(),
            takes_code: part.pseudocode,
        }
    }

    pub fn all(manifest: &'a Manifest) -> Vec<Self> {
        manifest.parts.iter().map(Self::of).collect()
    }
}

/// How clearly a line is formatted as a heading, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Strength {
    /// `1a Some text`
    Bare,
    /// `1a) Some text`, or `1a` alone
    SetOff,
    /// After `#`, in bold, underlined, or after `Q`
    Marked,
}

/// A line that starts with something like a question's number.
pub struct Candidate<'a> {
    /// The number without its punctuation: `1biii`.
    pub key: String,
    pub strength: Strength,
    /// True if only a space follows the number, so it may be a word, as in `### A choice`.
    pub is_word: bool,
    /// The rest of the line.
    pub rest: &'a str,
    /// Whether the rest is within the heading's markup, and so is probably a title.
    pub rest_is_title: bool,
}

/// `1(b)(iii)` for the id `1b-iii`. Other ids stay as they are.
pub fn label(id: &str) -> String {
    let steps = id.trim_start_matches(|c: char| c.is_ascii_digit());
    match id.strip_suffix(steps).filter(|number| !number.is_empty()) {
        Some(number) => {
            let steps = steps.split('-').filter(|step| !step.is_empty());
            steps.fold(number.to_owned(), |label, step| format!("{label}({step})"))
        }
        None => id.to_owned(),
    }
}

pub fn key(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `typed` is a way of writing `id`, as `Q1 (b) iii` is of `1b-iii`.
pub fn is_same_number(id: &str, typed: &str) -> bool {
    key(id) == key(without_prefix(typed))
}

/// How many `#`s the line starts with.
pub fn level(line: &str) -> usize {
    line.trim_start().chars().take_while(|c| *c == '#').count()
}

/// Every way of reading the start of `line` as a question's number, the longest first.
pub fn candidates(line: &str, is_underlined: bool) -> Vec<Candidate<'_>> {
    let line = line.trim();
    let after_hashes = line.trim_start_matches('#').trim_start();
    let unquoted = after_hashes.trim_start_matches(['*', '_', '`']);
    let is_bold = after_hashes.starts_with("**") || after_hashes.starts_with("__");
    let text = without_prefix(unquoted.trim_start());
    let is_titled = level(line) > 0 || is_underlined;
    let is_marked = is_titled || is_bold || text.len() < unquoted.trim_start().len();

    let mut found = Vec::new();
    for (end, _) in text.char_indices().chain([(text.len(), ' ')]).take(40) {
        let (number, after) = text.split_at(end);
        if !number.ends_with(char::is_alphanumeric)
            || after.starts_with(|c: char| c.is_alphanumeric() || "'’".contains(c))
        {
            continue;
        }
        let rest =
            after.trim_start_matches(|c: char| c.is_whitespace() || ")].:-–—*_`#".contains(c));
        let is_set_off = rest.is_empty() || !after[..after.len() - rest.len()].trim().is_empty();
        // In `1. a loop` or `1 a`, one word follows the number. In `1 b iii` there are two.
        let is_list_item = number.split([' ', '.']).filter(|word| !word.is_empty()).count() == 2
            && number
                .split([' ', '.'])
                .next()
                .is_some_and(|first| key(first).parse::<u32>().is_ok());
        let strength = match (is_marked, is_set_off) {
            (true, _) => Strength::Marked,
            (false, true) => Strength::SetOff,
            (false, false) if is_list_item => continue,
            (false, false) => Strength::Bare,
        };
        let rest_is_title = is_titled || (is_bold && rest.ends_with(['*', '_']));
        found.push(Candidate {
            key: key(number).replace("part", ""),
            strength,
            is_word: !is_set_off,
            rest,
            rest_is_title,
        });
    }
    found.reverse();
    found
}

/// Whether a key has the shape of a question's number, as `1g` and `2` have.
pub fn is_number(key: &str) -> bool {
    let letters = key.trim_start_matches(|c: char| c.is_ascii_digit());
    letters.len() < key.len() && letters.chars().skip(1).all(|c| "ivx".contains(c))
}

fn without_prefix(text: &str) -> &str {
    let prefixes =
        ["answer to question", "answer to", "question", "answer", "part", "task", "qn", "q"];
    let stripped = prefixes.iter().find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        let rest = rest.trim_start_matches([' ', '.', ':', '#']);
        let is_number_next = rest.starts_with(|c: char| c.is_ascii_digit() || c == '(')
            || (*prefix == "part"
                && rest
                    .split(|c: char| !c.is_alphanumeric())
                    .next()
                    .is_some_and(|word| word.len() == 1));
        (start.eq_ignore_ascii_case(prefix) && is_number_next).then_some(rest)
    });
    stripped.unwrap_or(text)
}

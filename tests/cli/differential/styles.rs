//! Putting hand-ins together from `fixtures/styles`.
//!
//! An entry there starts with `--- KIND: NAME`. In a layout or a program, each file starts with
//! `=== PATH`. A layout has `{{functions}}` and `{{class}}` where the other kinds go.

use std::fmt;

use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::cases::Cases;
use crate::languages::Language;
use crate::support::*;

const MISTAKES: [(&str, &str); 14] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" += ", " -= "),
    (" == ", " != "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " < "),
    (" > ", " >= "),
    ("max", "min"),
    (" 0", " 1"),
    ("(0", "(1"),
    (" 1", " 2"),
    (" 2", " 3"),
];

/// Each entry's kind and text.
pub struct Styles(Vec<(String, String)>);

pub struct Work {
    text: String,
    pub is_mutant: bool,
}

/// The rest of each line that starts with `mark`, and the text up to the next.
fn sections(text: &str, mark: &str) -> Vec<(String, String)> {
    let text = format!("\n{text}");
    let start = format!("\n{mark} ");
    let sections = text.split(&start).skip(1).map(|own| own.split_once('\n').unwrap_or((own, "")));
    sections.map(|(heading, body)| (heading.to_owned(), format!("{body}\n"))).collect()
}

impl Styles {
    pub fn of(language: Language) -> Self {
        Self(sections(&read(&format!("fixtures/styles/{}.txt", language.id())), "---"))
    }

    pub fn draw(&self, random: &mut Pcg64, cases: &Cases, is_mutant: bool) -> Work {
        let mut one = |kind: &str| {
            let fitting = self.0.iter().filter(|(heading, _)| heading.starts_with(kind));
            fitting.collect::<Vec<_>>().choose(random).unwrap().1.clone()
        };
        let mut text = match cases.is_program {
            true => one("program"),
            false => one("layout")
                .replace("{{functions}}", &["total", "evens", "triangle"].map(&mut one).concat())
                .replace("{{class}}", &one("tally")),
        };
        let places = MISTAKES.iter().flat_map(|(from, to)| {
            text.match_indices(from).map(move |(at, _)| (at..at + from.len(), to))
        });
        if let Some((place, to)) = places.collect::<Vec<_>>().choose(random).filter(|_| is_mutant) {
            text.replace_range(place.clone(), to);
        }
        Work { text, is_mutant }
    }
}

impl Work {
    /// Its files, in `work`.
    pub fn saved(&self) -> Scratch {
        let files = sections(&self.text, "===").into_iter();
        files.fold(Scratch::new(), |scratch, (path, text)| {
            scratch.with(&format!("work/{path}"), text)
        })
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

//! The wording of a game's report, which is the manifest's `[output]`.

use super::cards::{CARDS, Card};
use crate::base::error::{Error, Result};
use crate::model::exercise::{Exercise, MANIFEST};

/// Each line's name, and the figures that it must show.
const LINES: [(&str, &[&str]); 4] = [
    ("total", &["{player}", "{total}"]),
    ("card", &["{id}"]),
    ("win", &["{player}", "{margin}"]),
    ("tie", &[]),
];

pub struct Lines {
    total: String,
    card: String,
    /// The `card` line, filled in for each of the 40 cards.
    cards: Vec<String>,
    win: String,
    pub tie: String,
    /// The word before a card's id, in lower case.
    label: String,
    pub are_reworded: bool,
}

impl Lines {
    pub fn of(exercise: &Exercise) -> Result<Self> {
        let [total, card, win, tie] = exercise.output(LINES)?;
        let label = card.split("{id}").next().and_then(|before| words(before).pop());
        let label = label.ok_or_else(|| {
            let manifest = exercise.shown(MANIFEST);
            Error::input(format!(
                "{manifest}: `card` has no word before {{id}} to find it by. Add one."
            ))
        })?;
        let are_reworded = exercise.path.is_some()
            && exercise.manifest.output != exercise.open_original()?.manifest.output;
        let cards = (1..=CARDS).map(Card::real).map(|own| {
            let line = card.replace("{id}", &own.id.to_string());
            line.replace("{color}", &own.colour.to_string())
                .replace("{prize}", &own.prize.to_string())
        });
        Ok(Self { cards: cards.collect(), total, card, win, tie, label, are_reworded })
    }

    pub fn total(&self, player: usize, total: usize) -> String {
        self.total.replace("{player}", &player.to_string()).replace("{total}", &total.to_string())
    }

    /// The line for the real card with this id.
    pub fn card(&self, id: usize) -> &str {
        &self.cards[id - 1]
    }

    pub fn win(&self, player: usize, margin: usize) -> String {
        self.win.replace("{player}", &player.to_string()).replace("{margin}", &margin.to_string())
    }

    /// The ids of the cards that `output` lists, however it punctuates them.
    pub fn ids_in(&self, output: &str) -> Vec<usize> {
        let output: String = output.to_lowercase().split_whitespace().collect();
        let before = self
            .card
            .split("{id}")
            .next()
            .and_then(|before| before.rsplit(char::is_alphabetic).next());
        let is_sign = |c: char| ":=#".contains(c) || before.is_some_and(|signs| signs.contains(c));
        let ids = output.split(&self.label).skip(1).filter_map(|after| {
            let digits = after.trim_start_matches(is_sign);
            digits[..digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len())]
                .parse()
                .ok()
        });
        ids.collect()
    }

    /// Whether `output` has a word that only a win has, such as "won".
    pub fn tells_of_a_win(&self, output: &str) -> bool {
        has_a_word_of(&self.win, [&self.total, &self.card, &self.tie], output)
    }

    pub fn tells_of_a_tie(&self, output: &str) -> bool {
        has_a_word_of(&self.tie, [&self.total, &self.card, &self.win], output)
    }
}

/// True if `output` contains the longest word that `line` has and the `others` lack.
fn has_a_word_of(line: &str, others: [&String; 3], output: &str) -> bool {
    let others: String = others.into_iter().flat_map(|other| words(other)).collect();
    let own = words(line).into_iter().filter(|word| !others.contains(word));
    own.max_by_key(String::len).is_some_and(|word| output.to_lowercase().contains(&word))
}

/// The words of `line` in lower case, without placeholders such as `{id}`.
fn words(line: &str) -> Vec<String> {
    let words =
        line.split(|c: char| !c.is_alphabetic() && c != '{').filter(|word| !word.is_empty());
    words.filter(|word| !word.starts_with('{')).map(str::to_lowercase).collect()
}

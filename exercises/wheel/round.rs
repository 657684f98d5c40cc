//! A scripted game: what it must print, and how to get it played.

use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::cards::CARDS;
use super::lines::Lines;
use super::script::{HAND, Script};
use crate::base::protocol::Halt;
use crate::base::text::{Text, words};
use crate::marking::runner::{Case, Conversation};

#[derive(Clone)]
pub struct Round {
    pub script: Script,
    pub lines: Arc<Lines>,
}

/// The result of playing a script on a program.
#[derive(Clone, Deserialize)]
pub struct Played {
    pub output: String,
    /// Where the game is a whole program: what it gave to `exit`, and how often it spun.
    exit: Option<i32>,
    pub spins: Option<usize>,
    #[serde(skip)]
    pub printed: bool,
    /// True if the program gets the sample runs wrong too. Only tested after a wrong output.
    #[serde(skip)]
    pub fails_sample_runs: bool,
}

/// Spins that a correct program may throw away: one before the game, two between the turns.
#[derive(Clone, Copy, Default, PartialEq)]
struct Spare {
    before: usize,
    between: usize,
}

impl Deref for Round {
    type Target = Script;

    fn deref(&self) -> &Script {
        &self.script
    }
}

impl Round {
    fn with(&self, script: Script) -> Self {
        Self { script, lines: self.lines.clone() }
    }

    /// The right output, following `output` wherever the rules leave a choice: in the apostrophe,
    /// and in the order of a hand whose repeats were taken again at the end.
    pub fn expected(&self, output: &str) -> String {
        let mut hands = self.hands();
        let has_repeats = self.turns.iter().any(|turn| turn.len() > HAND);
        let shown = if has_repeats { self.lines.ids_in(output) } else { Vec::new() };
        for (player, shown) in shown.chunks(HAND).enumerate().take(2) {
            let is_same_set = hands[player].iter().all(|id| shown.contains(id));
            if self.turns[player].len() > HAND && is_same_set {
                hands[player] = shown.to_vec();
            }
        }
        let mut text = String::new();
        for (player, (hand, total)) in hands.iter().zip(self.totals()).enumerate() {
            text += &(self.lines.total(player + 1, total) + "\n");
            text.extend(hand.iter().flat_map(|id| [self.lines.card(*id), "\n"]));
            text += "\n";
        }
        let last = self.last_line();
        let Some(word) = last.split(' ').find(|word| word.contains('\'')) else {
            return text + &last;
        };
        let mut spellings = ["’", "‘", ""].into_iter().map(|mark| word.replace('\'', mark));
        text + &last
            .replace(word, &spellings.find(|own| output.contains(own)).unwrap_or(word.into()))
    }

    pub fn last_line(&self) -> String {
        let [first, second] = self.totals();
        match first.cmp(&second) {
            Ordering::Greater => self.lines.win(1, first - second),
            Ordering::Less => self.lines.win(2, second - first),
            Ordering::Equal => self.lines.tie.clone(),
        }
    }

    /// Whether `output` lists each player's own cards, in any order.
    pub fn hands_are_listed_in(&self, output: &str) -> bool {
        let shown = self.lines.ids_in(output);
        let holds =
            |(shown, hand): (&[usize], Vec<usize>)| hand.iter().all(|id| shown.contains(id));
        shown.len() == 2 * HAND && shown.chunks(HAND).zip(self.hands()).all(holds)
    }

    pub fn is_reported_by(&self, output: &str) -> bool {
        is_same_text(output, &self.expected(output))
    }

    fn play(&self, program: &mut Conversation, spare: Spare) -> Result<Played, Halt> {
        let [first, second] = self.turns.clone();
        let unused =
            (1..=CARDS).find(|id| !first.contains(id) && !second.contains(id)).unwrap_or(1);
        let spins =
            [vec![unused; spare.before], first, vec![unused; spare.between], second].concat();
        let mut played: Played =
            program.call("play", json!({"spins": spins, "seed": spins.len()}))?;
        played.printed = !program.printed().trim().is_empty();
        // The linked reference knows only the original wording.
        if self.lines.are_reworded && program.is_linked() {
            played.output = self.expected("");
        }
        // A program may exit once it has reported the game, but not before.
        match played.exit {
            Some(code) if self.lines.ids_in(&played.output).len() < 2 * HAND => {
                Err(Halt::Exited { code })
            }
            _ => Ok(played),
        }
    }
}

impl Case for Round {
    type Seen = Played;

    /// Plays the script. A correct program may throw some spins away, so after a wrong output this
    /// finds out how many, and plays again with that many spare cards.
    fn run(&self, program: &mut Conversation) -> Result<Played, Halt> {
        let first_try = self.play(program, Spare::default());
        match &first_try {
            Ok(played) if self.is_reported_by(&played.output) => return first_try,
            Err(_) => return first_try,
            Ok(_) => {}
        }
        let spare = spare_spins(self, program)?;
        let mut fails_sample_runs = false;
        for sample in Script::sample_runs().map(|script| self.with(script)) {
            let played = survive(sample.play(program, spare))?;
            fails_sample_runs |=
                !played.is_some_and(|played| sample.is_reported_by(&played.output));
        }
        let played = self.play(program, spare)?;
        Ok(Played { fails_sample_runs, ..played })
    }

    fn input(&self) -> Text {
        let [first, second] = self.turns.each_ref().map(words::spaced);
        format!("player 1 spins {first}\nplayer 2 spins {second}").into()
    }

    fn moves(&self) -> Vec<String> {
        let spins = self.turns.concat();
        let start = format!("game {}", words::spaced(&spins));
        [start].into_iter().chain(spins.iter().map(|_| "spin".to_owned())).collect()
    }
}

/// Finds how many spins the program discards, by serving cards 1, 2, 3… and seeing which it keeps.
fn spare_spins(like: &Round, program: &mut Conversation) -> Result<Spare, Halt> {
    let counting = like.with(Script::new(&Vec::from_iter(1..=15), &[]));
    let played = survive(counting.play(program, Spare::default()))?;
    let kept = played.map(|played| like.lines.ids_in(&played.output)).unwrap_or_default();
    let mut habits =
        (0..=1).flat_map(|before| (0..=2).map(move |between| Spare { before, between }));
    let fits = |spare: &Spare| {
        let first = spare.before + 1;
        let second = first + HAND + spare.between;
        (first..first + HAND).chain(second..second + HAND).eq(kept.iter().copied())
    };
    Ok(habits.find(fits).unwrap_or_default())
}

/// Turns a panic into `None`, so that a probing game cannot fail the game being judged.
fn survive(played: Result<Played, Halt>) -> Result<Option<Played>, Halt> {
    match played {
        Err(Halt::Panicked { .. }) => Ok(None),
        played => played.map(Some),
    }
}

/// True if the texts are equal apart from whitespace.
pub fn is_same_text(one: &str, other: &str) -> bool {
    one.trim() == other.trim() || squashed(one) == squashed(other)
}

pub fn squashed(text: &str) -> String {
    text.split_whitespace().collect()
}

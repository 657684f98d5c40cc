//! A scripted two-player game: what it must print, and how to get it played.

use std::cmp::Ordering;

use serde::Deserialize;
use serde_json::json;

use super::cards::{CARDS, Card, prize_of};
use crate::runner::{Case, Conversation, Halt};
use crate::text::{Text, words};

pub const HAND: usize = 5;
const TIE: &str = "It's a tie!";

/// The handout's sample runs, and the names of their snapshots.
pub const SAMPLE_RUNS: [(&str, [[usize; HAND]; 2]); 2] = [
    ("sample-run-1", [[21, 4, 6, 11, 27], [19, 34, 18, 12, 28]]),
    ("sample-run-2", [[20, 26, 37, 15, 5], [29, 23, 3, 39, 4]]),
];

/// The ids that each player spins. A turn ends on its fifth different card.
#[derive(Clone, PartialEq)]
pub struct Script {
    pub turns: [Vec<usize>; 2],
}

/// What a program made of a script.
#[derive(Clone, Deserialize)]
pub struct Played {
    pub output: String,
    /// Where the game is a whole program: what it gave to `exit`, and how often it spun.
    exit: Option<i32>,
    pub spins: Option<usize>,
    #[serde(skip)]
    pub printed: bool,
    /// Whether it gets even the sample runs wrong. This is looked into only after a difference.
    #[serde(skip)]
    pub fails_sample_runs: bool,
}

/// Spins that a correct program may throw away: one before the game, two between the turns.
#[derive(Clone, Copy, Default, PartialEq)]
struct Spare {
    before: usize,
    between: usize,
}

impl Script {
    pub fn new(first: &[usize], second: &[usize]) -> Self {
        Self { turns: [first.to_vec(), second.to_vec()] }
    }

    pub fn sample_runs() -> [Self; 2] {
        SAMPLE_RUNS.map(|(_, [first, second])| Self::new(&first, &second))
    }

    /// Splits spins into turns, unless they run out before the game is over.
    pub fn from_spins(mut spins: impl Iterator<Item = usize>) -> Option<Self> {
        let mut turns = [Vec::new(), Vec::new()];
        for turn in &mut turns {
            while different(turn).len() < HAND {
                turn.push(spins.next()?);
            }
        }
        Some(Self { turns })
    }

    pub fn hands(&self) -> [Vec<usize>; 2] {
        self.turns.each_ref().map(|turn| different(turn))
    }

    pub fn totals(&self) -> [usize; 2] {
        self.hands().map(|hand| hand.into_iter().map(prize_of).sum())
    }

    /// The right output, following `output` wherever the rules leave a choice: in the apostrophe,
    /// and in the order of a hand whose repeats were taken again at the end.
    pub fn expected(&self, output: &str) -> String {
        let mut hands = self.hands();
        let has_repeats = self.turns.iter().any(|turn| turn.len() > HAND);
        let shown = if has_repeats { ids_in(output) } else { Vec::new() };
        for (player, shown) in shown.chunks(HAND).enumerate().take(2) {
            let is_same_set = hands[player].iter().all(|id| shown.contains(id));
            if self.turns[player].len() > HAND && is_same_set {
                hands[player] = shown.to_vec();
            }
        }
        let mut text = String::new();
        for (player, (hand, total)) in hands.iter().zip(self.totals()).enumerate() {
            text += &format!("Player {} Total: ${total}\n", player + 1);
            text.extend(hand.iter().map(|id| format!("{}\n", Card::real(*id))));
            text += "\n";
        }
        let spelling = ["It’s", "It‘s", "Its"].into_iter().find(|word| output.contains(word));
        text + &self.last_line().replace("It's", spelling.unwrap_or("It's"))
    }

    pub fn last_line(&self) -> String {
        let [first, second] = self.totals();
        match first.cmp(&second) {
            Ordering::Greater => format!("Player 1 won by ${}!", first - second),
            Ordering::Less => format!("Player 2 won by ${}!", second - first),
            Ordering::Equal => TIE.to_owned(),
        }
    }

    /// Whether `output` lists each player's own cards, in any order.
    pub fn hands_are_listed_in(&self, output: &str) -> bool {
        let shown = ids_in(output);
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
        // A program may exit once it has reported the game, but not before.
        match played.exit {
            Some(code) if ids_in(&played.output).len() < 2 * HAND => Err(Halt::Exited { code }),
            _ => Ok(played),
        }
    }
}

impl Case for Script {
    type Seen = Played;

    /// A program that spins ahead is right too, so it is given cards to throw away, and then
    /// has to play the same game as any other.
    fn run(&self, program: &mut Conversation) -> Result<Played, Halt> {
        let first_try = self.play(program, Spare::default());
        match &first_try {
            Ok(played) if self.is_reported_by(&played.output) => return first_try,
            Err(_) => return first_try,
            Ok(_) => {}
        }
        let spare = spare_spins(program)?;
        let mut fails_sample_runs = false;
        for sample in Self::sample_runs() {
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

/// Serves the cards 1, 2, 3… and sees which of them the program keeps.
fn spare_spins(program: &mut Conversation) -> Result<Spare, Halt> {
    let counting = Script::new(&Vec::from_iter(1..=15), &[]);
    let played = survive(counting.play(program, Spare::default()))?;
    let kept = played.map(|played| ids_in(&played.output)).unwrap_or_default();
    let mut habits =
        (0..=1).flat_map(|before| (0..=2).map(move |between| Spare { before, between }));
    let fits = |spare: &Spare| {
        let first = spare.before + 1;
        let second = first + HAND + spare.between;
        (first..first + HAND).chain(second..second + HAND).eq(kept.iter().copied())
    };
    Ok(habits.find(fits).unwrap_or_default())
}

/// A panic in a game that only explores the program is not the fault of the game being judged.
fn survive(played: Result<Played, Halt>) -> Result<Option<Played>, Halt> {
    match played {
        Err(Halt::Panicked { .. }) => Ok(None),
        played => played.map(Some),
    }
}

/// The ids of the cards that `output` lists, however it punctuates them.
pub fn ids_in(output: &str) -> Vec<usize> {
    let output = squashed(&output.to_lowercase());
    let ids = output.split("id").skip(1).filter_map(|after| {
        let digits = after.trim_start_matches([':', '=', '#']);
        digits[..digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len())].parse().ok()
    });
    ids.collect()
}

/// Spaces and line breaks cost nothing.
pub fn is_same_text(one: &str, other: &str) -> bool {
    one.trim() == other.trim() || squashed(one) == squashed(other)
}

pub fn squashed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The spins without their repeats.
pub fn different(spins: &[usize]) -> Vec<usize> {
    let is_new = |(index, id): &(usize, &usize)| !spins[..*index].contains(id);
    spins.iter().enumerate().filter(is_new).map(|(_, id)| *id).collect()
}

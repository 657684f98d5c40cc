//! Supplied code. Read it, but leave it as it is: your own work goes in `wheel.rs`.

#![allow(dead_code)]

use std::fmt;

use rand::RngExt;

/// Your first task.
pub trait Scramble {
    /// Returns the same 40 cards in a new, random order, in which every place has the
    /// colour that belongs there. `cards` arrives in id order.
    fn scramble(cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard>;
}

/// Your second task.
pub trait Game {
    /// Plays one two-player game on `wheel`, and returns the text that reports it.
    fn play(wheel: &mut dyn Wheel) -> String;
}

/// Stands for you. Implement both traits for it.
pub struct Student;

/// A random number generator. Try `rng.random_range(0..n)` and `list.shuffle(rng)`.
pub type Random = rand_pcg::Pcg32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    Red,
    Blue,
    Black,
}

/// It prints as `ID: 21, Color: red, Prize Amount: $210`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PrizeCard {
    id: u32,
    color: Color,
    prize_amount: u32,
}

impl PrizeCard {
    pub fn new(id: u32, color: Color, prize_amount: u32) -> Self {
        Self { id, color, prize_amount }
    }

    pub fn get_id(&self) -> u32 {
        self.id
    }

    pub fn get_color(&self) -> Color {
        self.color
    }

    pub fn get_prize_amount(&self) -> u32 {
        self.prize_amount
    }
}

/// Anything that can be spun. When your game is marked, the spins are scripted.
pub trait Wheel {
    fn spin_wheel(&mut self) -> PrizeCard;
}

/// The real wheel.
pub struct GameWheel {
    prize_cards: Vec<PrizeCard>,
    current_pos: usize,
    rng: Random,
}

impl GameWheel {
    /// Builds the wheel in id order, then scrambles it with your code.
    pub fn new(mut rng: Random) -> Self {
        Self {
            prize_cards: Student::scramble(Self::init_game_wheel(), &mut rng),
            current_pos: 0,
            rng,
        }
    }

    /// The 40 cards in id order.
    pub fn init_game_wheel() -> Vec<PrizeCard> {
        let mut cards = Vec::new();
        for id in 1..=40 {
            cards.push(match id % 10 {
                0 => PrizeCard::new(id, Color::Black, id * 200),
                2 | 4 | 6 | 8 => PrizeCard::new(id, Color::Blue, id * 100),
                _ => PrizeCard::new(id, Color::Red, id * 10),
            });
        }
        cards
    }

    pub fn get_prize_cards(&self) -> &[PrizeCard] {
        &self.prize_cards
    }
}

impl Wheel for GameWheel {
    fn spin_wheel(&mut self) -> PrizeCard {
        let power = self.rng.random_range(1..=100);
        self.current_pos = (self.current_pos + power) % 40;
        self.prize_cards[self.current_pos]
    }
}

impl Color {
    pub fn name(self) -> &'static str {
        match self {
            Color::Red => "red",
            Color::Blue => "blue",
            Color::Black => "black",
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for PrizeCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, color, prize_amount } = self;
        write!(f, "ID: {id}, Color: {color}, Prize Amount: ${prize_amount}")
    }
}

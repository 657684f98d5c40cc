//! The grader's own table of the 40 cards.

use std::fmt;

use serde::Deserialize;

use crate::base::text::{Tag, Text};

pub const CARDS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    #[serde(alias = "RED", alias = "Red")]
    Red,
    #[serde(alias = "BLUE", alias = "Blue")]
    Blue,
    #[serde(alias = "BLACK", alias = "Black")]
    Black,
    /// Any other colour, on a card that the student made.
    #[serde(other)]
    Unknown,
}

/// A card as a program reports it, which may be no real card at all.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Card {
    pub id: i64,
    pub colour: Colour,
    pub prize: i64,
}

/// The colour of card `number`, which is also the colour of place `number`.
pub fn colour_of(number: usize) -> Colour {
    match number % 10 {
        0 => Colour::Black,
        2 | 4 | 6 | 8 => Colour::Blue,
        _ => Colour::Red,
    }
}

pub fn prize_of(id: usize) -> usize {
    match colour_of(id) {
        Colour::Black => id * 200,
        Colour::Blue => id * 100,
        _ => id * 10,
    }
}

impl Card {
    pub fn real(id: usize) -> Self {
        Self { id: id as i64, colour: colour_of(id), prize: prize_of(id) as i64 }
    }

    /// Its id, if that is from 1 to 40.
    pub fn known_id(&self) -> Option<usize> {
        usize::try_from(self.id).ok().filter(|id| (1..=CARDS).contains(id))
    }

    pub fn is_real(&self) -> bool {
        self.known_id()
            .is_some_and(|id| self.colour == colour_of(id) && self.prize == prize_of(id) as i64)
    }

    /// `label` in this card's colour.
    pub fn tinted(&self, label: impl fmt::Display) -> Text {
        match self.colour {
            Colour::Red => Tag::Red.of(label),
            Colour::Blue => Tag::Blue.of(label),
            Colour::Black => Tag::Black.of(label),
            Colour::Unknown => Tag::Bad.of(label),
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ID: {}, Color: {}, Prize Amount: ${}", self.id, self.colour, self.prize)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Red => "red",
            Self::Blue => "blue",
            Self::Black => "black",
            Self::Unknown => "of no known colour",
        })
    }
}

use rand::prelude::*;

use crate::api::{PrizeCard, Random, Scramble, Student};

impl PrizeCard {
    fn matches(&self, other: &PrizeCard) -> bool {
        self.get_color() == other.get_color()
    }
}

impl Scramble for Student {
    fn scramble(cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        let mut deck = cards.clone();
        deck.shuffle(rng);
        let mut wheel = Vec::new();
        for old in &cards {
            let index = deck.iter().position(|card| card.matches(old)).unwrap();
            wheel.push(deck.swap_remove(index));
        }
        wheel
    }
}

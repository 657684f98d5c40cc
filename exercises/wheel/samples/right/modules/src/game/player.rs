use std::fmt;

use crate::api::{PrizeCard, Wheel};

pub struct Player {
    pub number: u8,
    pub total: u32,
    cards: Vec<PrizeCard>,
}

impl Player {
    pub fn spin_up(number: u8, wheel: &mut dyn Wheel) -> Self {
        let mut player = Player { number, total: 0, cards: Vec::new() };
        let mut held = [false; 41];
        while player.cards.len() != 5 {
            let card = wheel.spin_wheel();
            if !std::mem::replace(&mut held[card.get_id() as usize], true) {
                player.total += card.get_prize_amount();
                player.cards.push(card);
            }
        }
        player
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Player {} Total: ${}", self.number, self.total)?;
        self.cards.iter().try_for_each(|card| writeln!(f, "{card}"))
    }
}

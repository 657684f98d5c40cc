// A table of 40 is indexed by id. That costs only the checks on plain games.

use rand::prelude::*;

use super::api::*;

impl Scramble for Student {
    fn scramble(mut cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        for _ in 0..40 {
            let a = rng.random_range(0..40);
            let b = rng.random_range(0..40);
            if cards[a].get_color() == cards[b].get_color() {
                cards.swap(a, b);
            }
        }
        cards
    }
}

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        let mut text = String::new();
        let mut totals = [0, 0];
        for player in 0..2 {
            let mut hand: Vec<PrizeCard> = Vec::new();
            let mut held = [false; 40];
            while hand.len() < 5 {
                let card = wheel.spin_wheel();
                if !std::mem::replace(&mut held[card.get_id() as usize], true) {
                    hand.push(card);
                }
            }
            totals[player] = hand.iter().map(|card| card.get_prize_amount()).sum::<u32>();
            text += &format!("Player {} Total: ${}\n", player + 1, totals[player]);
            for card in &hand {
                text += &format!("{card}\n");
            }
        }
        let [first, second] = totals;
        if first > second {
            text + &format!("Player 1 won by ${}!", first - second)
        } else if second > first {
            text + &format!("Player 2 won by ${}!", second - first)
        } else {
            text + "It's a tie!"
        }
    }
}

// Recursion throughout, and a first spin that only gives a variable a value.

use rand::prelude::*;

use super::api::*;

fn shuffle_from(place: usize, cards: &mut [PrizeCard], rng: &mut impl Rng) {
    if place == cards.len() {
        return;
    }
    let other = (rng.random::<f64>() * cards.len() as f64) as usize;
    if cards[other].get_color() != cards[place].get_color() {
        return shuffle_from(place, cards, rng);
    }
    cards.swap(place, other);
    shuffle_from(place + 1, cards, rng)
}

impl Scramble for Student {
    fn scramble(mut cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        shuffle_from(0, &mut cards, rng);
        cards
    }
}

fn fill(hand: &mut Vec<PrizeCard>, wheel: &mut dyn Wheel, card: &mut PrizeCard) {
    if hand.len() < 5 {
        *card = wheel.spin_wheel();
        if !hand.contains(card) {
            hand.push(*card);
        }
        fill(hand, wheel, card);
    }
}

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        let mut text = String::new();
        let mut totals = [0, 0];
        for player in 0..2 {
            let mut hand: Vec<PrizeCard> = Vec::new();
            let mut card = wheel.spin_wheel();
            fill(&mut hand, wheel, &mut card);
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

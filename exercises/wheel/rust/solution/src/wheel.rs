// Game Wheel: the reference solution.

use std::cmp::Ordering;

use rand::prelude::*;

use super::api::{Color, Game, PrizeCard, Random, Scramble, Student, Wheel};

const HAND_SIZE: usize = 5;

impl Scramble for Student {
    fn scramble(cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        // The wheel starts with the right colour in every place, so it is enough to shuffle
        // the cards of each colour among their own places.
        let mut wheel = cards.clone();
        for color in [Color::Red, Color::Blue, Color::Black] {
            let mut pile = cards.clone();
            pile.retain(|card| card.get_color() == color);
            pile.shuffle(rng);
            for card in &mut wheel {
                if card.get_color() == color {
                    *card = pile.remove(0);
                }
            }
        }
        wheel
    }
}

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        let first = take_turn(wheel);
        let second = take_turn(wheel);
        let difference = total(&first).abs_diff(total(&second));
        let result = match total(&first).cmp(&total(&second)) {
            Ordering::Greater => format!("Player 1 won by ${difference}!"),
            Ordering::Less => format!("Player 2 won by ${difference}!"),
            Ordering::Equal => String::from("It's a tie!"),
        };
        format!("{}\n{}\n{result}\n", report(1, &first), report(2, &second))
    }
}

/// Spins until the hand is full, ignoring any card that it already holds.
fn take_turn(wheel: &mut dyn Wheel) -> Vec<PrizeCard> {
    let mut hand = Vec::new();
    while hand.len() < HAND_SIZE {
        let card = wheel.spin_wheel();
        if !hand.contains(&card) {
            hand.push(card);
        }
    }
    hand
}

fn total(hand: &[PrizeCard]) -> u32 {
    hand.iter().map(PrizeCard::get_prize_amount).sum()
}

fn report(player: u32, hand: &[PrizeCard]) -> String {
    let mut text = format!("Player {player} Total: ${}\n", total(hand));
    for card in hand {
        text += &format!("{card}\n");
    }
    text
}

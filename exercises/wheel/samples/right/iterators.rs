// Iterators and hash maps, its own generator, and the whole report on one line.

use std::collections::{HashMap, HashSet};
use std::iter;

use rand::seq::SliceRandom;

use crate::api::{Color, Game, PrizeCard, Random, Scramble, Student, Wheel};

impl Scramble for Student {
    fn scramble(cards: Vec<PrizeCard>, _: &mut Random) -> Vec<PrizeCard> {
        let mut piles: HashMap<Color, Vec<PrizeCard>> = HashMap::new();
        cards.iter().for_each(|card| piles.entry(card.get_color()).or_default().push(*card));
        piles.values_mut().for_each(|pile| pile.shuffle(&mut rand::rng()));
        cards.iter().filter_map(|card| piles.get_mut(&card.get_color())?.pop()).collect()
    }
}

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        let [(a, first), (b, second)] = [1, 2].map(|player| {
            let mut seen = HashSet::new();
            let hand: Vec<_> = iter::repeat_with(|| wheel.spin_wheel())
                .filter(|card| seen.insert(card.get_id()))
                .take(5)
                .collect();
            let total: i64 = hand.iter().map(|card| i64::from(card.get_prize_amount())).sum();
            let cards: String = hand.iter().map(|card| format!(" {card}")).collect();
            (total, format!("Player {player} Total: ${total}{cards}"))
        });
        match a - b {
            0 => format!("{first} {second} It's a tie!"),
            lead => format!(
                "{first} {second} Player {} won by ${}!",
                if lead > 0 { 1 } else { 2 },
                lead.abs()
            ),
        }
    }
}

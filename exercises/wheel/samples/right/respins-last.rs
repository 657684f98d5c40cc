// Sorting by random keys; five spins first, and the repeats taken again at the end.

use rand::prelude::*;

use super::api::*;

impl Scramble for Student {
    fn scramble(cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        let mut keyed: Vec<(u64, PrizeCard)> =
            cards.iter().map(|card| (rng.random(), *card)).collect();
        keyed.sort();
        cards
            .iter()
            .map(|here| {
                let index = keyed.iter().position(|(_, card)| card.get_color() == here.get_color());
                keyed.remove(index.unwrap()).1
            })
            .collect()
    }
}

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        let mut text = String::new();
        let mut totals = [0, 0];
        for player in 0..2 {
            let mut hand: Vec<PrizeCard> = (0..5).map(|_| wheel.spin_wheel()).collect();
            for i in 0..5 {
                while hand.iter().filter(|card| **card == hand[i]).count() > 1 {
                    hand[i] = wheel.spin_wheel();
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
            text + "Its a tie!"
        }
    }
}

// The cast comes before the multiply, so the index is always 0.

use rand::prelude::*;

use super::api::*;

impl Scramble for Student {
    fn scramble(mut cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        for a in 0..40 {
            let fits: Vec<usize> =
                (0..40).filter(|&b| cards[a].get_color() == cards[b].get_color()).collect();
            let index = rng.random::<f64>() as usize * fits.len();
            cards.swap(a, fits[index]);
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
            while hand.len() < 5 {
                let card = wheel.spin_wheel();
                if !hand.contains(&card) {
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

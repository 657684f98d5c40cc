// Cards are lost by removing from a list while indexing it.

use rand::prelude::*;

use super::api::*;

impl Scramble for Student {
    fn scramble(mut cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        let mut wheel = Vec::new();
        let mut i = 0;
        while i < cards.len() {
            let color = if (i + 1) % 10 == 0 {
                Color::Black
            } else if i % 2 == 1 {
                Color::Blue
            } else {
                Color::Red
            };
            let fits: Vec<usize> =
                (0..cards.len()).filter(|&j| cards[j].get_color() == color).collect();
            wheel.push(cards.remove(*fits.choose(rng).unwrap()));
            i += 1;
        }
        wheel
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

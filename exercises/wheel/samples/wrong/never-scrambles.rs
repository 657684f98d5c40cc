// The new wheel is left as it was built.

use rand::prelude::*;

use super::api::*;

impl Scramble for Student {
    fn scramble(cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        let pile = |color| -> Vec<PrizeCard> {
            cards.iter().copied().filter(|card| card.get_color() == color).collect()
        };
        let (mut red, mut blue, mut black) =
            (pile(Color::Red), pile(Color::Blue), pile(Color::Black));
        let mut wheel = Vec::new();
        for place in 1..=40 {
            let pile = if place % 10 == 0 {
                &mut black
            } else if place % 2 == 0 {
                &mut blue
            } else {
                &mut red
            };
            let index = rng.random_range(0..pile.len());
            wheel.push(pile.remove(index));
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

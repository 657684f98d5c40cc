// Game Wheel. README.md has the tasks, and api.rs has the cards and the wheel.

use rand::prelude::*;

use super::api::{Color, Game, PrizeCard, Random, Scramble, Student, Wheel};

impl Scramble for Student {
    fn scramble(cards: Vec<PrizeCard>, rng: &mut Random) -> Vec<PrizeCard> {
        todo!("return the same cards in a new order, with the right colour in every place")
    }
}

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        todo!("spin five different cards for each player, and return the report")
    }
}

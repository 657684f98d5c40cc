//! Maps the grader's calls to the student's code. It judges nothing.

use rand::{Rng, SeedableRng};

use super::api::{Game, GameWheel, PrizeCard, Random, Student, Wheel};
use super::grader_driver::{self, Call};

const MOST_SPINS: usize = 1_000;

pub fn serve() {
    grader_driver::serve(&mut |call| {
        let rng = Random::seed_from_u64(call.number("seed") as u64);
        match call.name() {
            "new_wheel" => new_wheel(call, rng),
            _ => play(call, rng),
        }
    });
}

fn new_wheel(call: &mut Call, rng: Random) {
    for card in GameWheel::new(rng).get_prize_cards() {
        let color = card.get_color().name();
        call.reply_row("cards", &[&card.get_id(), &color, &card.get_prize_amount()]);
    }
}

fn play(call: &mut Call, rng: Random) {
    let mut wheel = ScriptedWheel {
        cards: GameWheel::init_game_wheel(),
        script: call.numbers("spins"),
        spins: 0,
        rng,
    };
    call.reply("output", &Student::play(&mut wheel));
}

/// Gives the scripted cards, and then seeded ones.
struct ScriptedWheel {
    cards: Vec<PrizeCard>,
    script: Vec<i64>,
    spins: usize,
    rng: Random,
}

impl Wheel for ScriptedWheel {
    fn spin_wheel(&mut self) -> PrizeCard {
        assert!(self.spins < MOST_SPINS, "the wheel was spun more than 1,000 times");
        self.spins += 1;
        if self.spins <= self.script.len() {
            self.cards[self.script[self.spins - 1] as usize - 1]
        } else {
            self.cards[self.rng.next_u32() as usize % 40]
        }
    }
}

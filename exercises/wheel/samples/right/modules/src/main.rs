// A Cargo project of several modules, which adds a method to the supplied card.

mod api;
mod game;
mod scramble;

use api::{Game, GameWheel, Student};

fn main() {
    println!("{}", Student::play(&mut GameWheel::new(rand::make_rng())));
}

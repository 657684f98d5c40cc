//! `cargo run` plays one game with your code. This `main` is yours to change: it is not marked.

mod api;
mod wheel;

use api::{Game, GameWheel, Student};

fn main() {
    let mut wheel = GameWheel::new(rand::make_rng());
    println!("{}", Student::play(&mut wheel));
}

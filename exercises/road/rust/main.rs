//! `cargo run` tries your code. This `main` is yours to change: it is not marked.

mod api;
mod road;

use api::{Character, Constructor, Named, Prize, StorePrize, Student, UpdateValues};

fn main() {
    println!("{}", Prize::new("Coin", "money", 10).get_name());

    let mut all_prizes = Default::default();
    Student::store_prize(&mut all_prizes);
    println!("{all_prizes:?}");

    let mut jamal = Character::new("Jamal");
    jamal.update_values("money", 10);
    println!("{jamal:?}");
}

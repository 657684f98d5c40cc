//! `cargo run` tries your code. This `main` is yours to change: it is not marked.

mod api;
mod race;

use api::{Bubble, Fibonacci, ForLoop, Sort};

fn main() {
    println!("{:?}", Bubble::sort(vec![5, 3, 8, 1]));
    println!("F(100) = {}", ForLoop::fibonacci(100));
}

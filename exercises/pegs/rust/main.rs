//! `cargo run` plays on your code: type a hole's number to click it. This `main` is yours to
//! change: it is not marked.

mod api;
mod pegs;

use api::{CENTRES, Pegs, Wiring};

fn main() {
    let mut pegs = Pegs::new(13);
    draw(&pegs);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let (x, y) = match line.trim().parse::<usize>() {
            Ok(hole @ 1..=15) => CENTRES[hole - 1],
            _ => (0, 0),
        };
        pegs.mouse_clicked(x, y);
        draw(&pegs);
    }
}

fn draw(pegs: &Pegs) {
    for row in [1..=1, 2..=3, 4..=6, 7..=10, 11..=15] {
        let cells = row.map(|hole| match pegs.has_peg(hole) {
            true => format!("{hole:>4}"),
            false => String::from("   ."),
        });
        println!("{:^20}", cells.collect::<String>());
    }
}

//! The race in a browser: an avatar in each lane, which is also the button that picks it.

use maud::{Markup, html};

use super::heat::{self, Judge};
use super::lanes;
use super::play::{LARGEST, RaceGame};
use super::racers::Mode;
use crate::marking::play::button;
use crate::render::html::tagged;

/// The body of each lane's avatar: a ball, a peak, a block and a kite.
const BODIES: [&str; 4] = [
    "M2 17a14 14 0 1 0 28 0a14 14 0 1 0-28 0",
    "M16 1 31 30H1Z",
    "M3 5h26v25H3Z",
    "M16 1 31 16 16 31 1 16Z",
];

pub fn draw(game: &RaceGame) -> Markup {
    let mode = game.pick.mode();
    let (shares, leaders) = (lanes::shares(&game.lanes), heat::leaders(&game.lanes, game.judge));
    html! {
        div.status {
            span.switch role="group" aria-label="Kind of race" {
                (choice("Sorting", "mode sorting", mode == Mode::Sorting))
                (choice("Fibonacci", "mode fibonacci", mode == Mode::Fibonacci))
            }
            span.switch role="group" aria-label="What wins" {
                (choice("Least time", "judge time", game.judge == Judge::Time))
                (choice("Fewest operations", "judge operations", game.judge == Judge::Operations))
            }
        }
        p.faint { "Pick the one that you expect to win." }
        ul.lanes.raced[!leaders.is_empty()] {
            @for (index, racer) in mode.racers().into_iter().enumerate() {
                li {
                    (choice(racer.name, &format!("pick {}", racer.name), racer == game.pick))
                    div.track data-move={ "pick " (racer.name) } { div.runner style={ "--share: " (format!("{:.3}", shares[index])) } { (avatar(index)) } }
                    small.outcome {
                        @if leaders.contains(&index) { b { @if leaders.len() > 1 { "★ Too close to call. " } @else { "★ First. " } } }
                        (tagged(&lanes::figures(&game.lanes[index], mode)))
                    }
                }
            }
        }
        div.buttons {
            label {
                (if mode == Mode::Sorting { "Numbers to sort" } else { "Find F(n) for n" })
                input type="number" name="size" min="1" max=(LARGEST) value=(game.size) required;
            }
            @if game.points > 0 {
                label { "Bet on " (game.pick.name) input type="number" name="bet" min="1" max=(game.points) value=(game.bet) required; }
                (button("Race", "race", true))
            } @else {
                (button("No points are left. Start again", "reset", true))
            }
            p.score.points.outcome { b #points { (game.points) } span.faint { " points" } }
        }
    }
}

fn choice(label: &str, line: &str, is_chosen: bool) -> Markup {
    html! { button type="button" data-move=(line) aria-pressed=(is_chosen) { (label) } }
}

fn avatar(lane: usize) -> Markup {
    html! {
        svg class={ "avatar lane-" (lane) } viewBox="0 0 32 32" aria-hidden="true" {
            path d=(BODIES[lane]) {}
            @for x in [12, 20] { circle.eye cx=(x) cy="18" r="3.4" {} circle cx=(x + 1) cy="18" r="1.6" {} }
        }
    }
}

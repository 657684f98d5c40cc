//! The board in a browser. It is drawn in the handout's own pixels, and a peg is as wide as its hit box.

use maud::{Markup, html};

use super::board::HOLES;
use super::rules::{Click, Position, REACH, State};
use super::solver::{self, Colour};
use crate::base::text::words;
use crate::marking::play::button;

pub fn draw(position: Position) -> Markup {
    html! {
        p.status {
            span { "State: " code #state { (position.state) } }
            span { (words::count(position.board.pegs(), "peg")) " left" }
        }
        svg.pegs viewBox="40 30 454 405" data-point="click" role="group" aria-label="The board" {
            polygon.wood points="266,66 466,400 68,400" {}
            @for hole in HOLES { (self::hole(position, hole)) }
        }
        ul.key {
            @for colour in [Colour::Red, Colour::Purple, Colour::Green] {
                li { svg viewBox="-12 -12 24 24" aria-hidden="true" { (peg(colour)) } (meaning(colour)) }
            }
        }
        p.buttons {
            (button("Hint", "hint", false)) (button("Solve", "solve", false)) (button("New game", "start", false))
        }
    }
}

fn hole(position: Position, hole: usize) -> Markup {
    let (Click { x, y }, colour) = (Click::on(hole), solver::colour(position.board, hole));
    let (is_selected, is_landing) = match position.state {
        State::SecondClick { selected } => {
            (selected == hole, position.board.jumps_from(selected).any(|jump| jump.to == hole))
        }
        _ => (false, false),
    };
    let holds = colour.map_or(if is_landing { "empty, a landing hole" } else { "empty" }, meaning);
    let label = format!("Hole {hole}: {holds}{}", if is_selected { ", selected" } else { "" });
    html! {
        g transform={ "translate(" (x) " " (y) ")" } {
            text.number y="27" aria-hidden="true" { (hole) }
            @if is_selected || is_landing { circle.ring.landing[is_landing] r=(REACH + 5) {} }
            g.hole role="button" tabindex="0" data-move={ "click " (hole) } aria-label=(label) {
                @match colour {
                    Some(colour) => (peg(colour)),
                    None => circle.socket r=(REACH) {},
                }
            }
        }
    }
}

/// Each colour has a sign too: a cross, an arrow or a star.
fn peg(colour: Colour) -> Markup {
    let (class, sign) = match colour {
        Colour::Red => ("stuck", "M-4-4 4 4M4-4-4 4"),
        Colour::Purple => ("free", "M0 5V-5M-4-1 0-5 4-1"),
        Colour::Green => {
            ("best", "M0-6 1.5-2 5.7-1.9 2.4.8 3.5 4.9 0 2.5-3.5 4.9-2.4.8-5.7-1.9-1.5-2Z")
        }
    };
    html! { g class={ "peg " (class) } { circle r=(REACH) {} path d=(sign) {} } }
}

fn meaning(colour: Colour) -> &'static str {
    match colour {
        Colour::Red => "red, cannot jump",
        Colour::Purple => "purple, can jump",
        Colour::Green => "green, starts the best line",
    }
}

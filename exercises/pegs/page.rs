//! The board in a browser. It is drawn in the handout's own pixels, but a peg is wider than its hit
//! box, so that a finger can press it. A click on a peg counts as one on its centre.

use maud::{Markup, html};

use super::board::HOLES;
use super::rules::{Click, Position, REACH, State};
use super::solver::{self, Colour};
use crate::base::text::words;
use crate::marking::play::button;

/// How many times wider than its hit box a hole is drawn.
const SCALE: f32 = 2.6;
const STAR: &str = "M0-6 1.5-2 5.7-1.9 2.4.8 3.5 4.9 0 2.5-3.5 4.9-2.4.8-5.7-1.9-1.5-2Z";

pub fn draw(position: Position, open: usize) -> Markup {
    html! {
        p.status {
            span { "State: " code #state { (position.state.name()) } }
            span { (words::count(position.board.pegs(), "peg")) " left. The best ending has " b #best { (solver::fewest_pegs(position.board)) } "." }
        }
        svg.pegs viewBox="20 10 494 445" data-point="click" role="group" aria-label="The board" {
            polygon.wood points="266,60 472,406 62,406" {}
            @for hole in HOLES { (self::hole(position, hole)) }
        }
        ul.key {
            @for colour in [Colour::Red, Colour::Purple, Colour::Green] {
                li { svg viewBox="-12 -12 24 24" aria-hidden="true" { (peg(colour)) } (meaning(colour)) }
            }
        }
        p.buttons {
            (button("Hint", "hint", false)) (button("Solve", "solve", false))
            button type="button" data-move="undo" aria-disabled=(!matches!(position.state, State::SecondClick { .. })) { "Deselect" }
        }
        p.buttons {
            label { "Empty hole" input type="number" name="start" min="1" max="15" value=(open) required; }
            (button("New game", "start", true))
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
    // As with pegs, nothing is green before the first jump.
    let is_best = is_landing
        && position.board.pegs() < 14
        && solver::best_click(position) == Some(Click::on(hole));
    let holds = match colour {
        Some(colour) => meaning(colour),
        None if is_best => "empty, green, the best landing hole",
        None if is_landing => "empty, a landing hole",
        None => "empty",
    };
    let label = format!("Hole {hole}: {holds}{}", if is_selected { ", selected" } else { "" });
    html! {
        g transform={ "translate(" (x) " " (y) ") scale(" (SCALE) ")" } {
            text.number x="-12" y="-9" aria-hidden="true" { (hole) }
            @if is_selected || is_landing { circle.ring.landing[is_landing] r=(REACH + 2) {} }
            g.hole role="button" tabindex="0" data-move={ "click " (hole) } aria-label=(label) {
                @match colour {
                    Some(colour) => (peg(colour)),
                    None => { circle.socket.best[is_best] r=(REACH) {} @if is_best { path.star d=(STAR) {} } }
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
        Colour::Green => ("best", STAR),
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

//! The wheel in a browser: 40 wedges that turn under a pointer, and each player's hand.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::board;
use super::cards::{CARDS, Card, prize_of};
use super::script::HAND;
use crate::marking::play::button;

const DEGREES: usize = 360 / CARDS;
/// One wedge, centred on the top of a circle of radius 200.
const WEDGE: &str = "M0 0-15.69-199.38A200 200 0 0 1 15.69-199.38Z";

pub struct Hands {
    pub cards: [Vec<usize>; 2],
    /// Whose turn it is, until the game is over.
    pub spinning: Option<usize>,
}

impl Hands {
    /// Who has won and by how much, once the game is over.
    fn result(&self) -> Option<(String, String)> {
        let [one, two] = self.cards.each_ref().map(|cards| total(cards));
        let margin = format!("by ${}", one.abs_diff(two));
        self.spinning.is_none().then(|| match one.cmp(&two) {
            Ordering::Equal => ("A tie".into(), format!("at ${one}")),
            order => (format!("Player {} wins", if order.is_gt() { 1 } else { 2 }), margin),
        })
    }
}

fn total(cards: &[usize]) -> usize {
    cards.iter().copied().map(prize_of).sum()
}

pub fn draw(
    cards: &[Card],
    (spun_from, pointer): (Option<usize>, usize),
    hands: Option<Hands>,
) -> Markup {
    let is_in_game = hands.as_ref().is_some_and(|hands| hands.spinning.is_some());
    let from = spun_from.unwrap_or(pointer) * DEGREES;
    let turns = if spun_from.is_some() { 720 } else { 0 };
    let angles = format!("--from: {}deg; --to: -{}deg", turns - from as i64, pointer * DEGREES);
    let under = cards.get(pointer);
    html! {
        div.spun[spun_from.is_some()] {
            svg.wheel viewBox="-210 -222 420 432" role="img"
                aria-label={ "The wheel. The pointer is at " (under.map_or("no card".into(), Card::to_string)) } {
                circle.rim r="206" {}
                g.disc style=(angles) { @for place in 0..CARDS { (wedge(cards.get(place), place)) } }
                circle.hub r="112" {}
                @if let Some((winner, margin)) = hands.as_ref().and_then(Hands::result) {
                    g #winner .outcome { text.winner y="2" { (winner) } text y="32" { (margin) } }
                } @else if let Some(card) = under {
                    g.outcome {
                        text.prize y="2" { "$" (card.prize) }
                        text y="32" { "card " (card.id) ", " (card.colour) }
                    }
                }
                path.pointer d="M-13-220H13L0-192Z" {}
            }
            p.key { "R red · B blue · K black" @if (0..CARDS).any(|place| board::is_misplaced(cards.get(place), place)) { " · ! the wrong colour for its place" } }
            @if let Some(hands) = hands { div.hands.outcome { @for player in 0..2 { (hand(&hands, player)) } } }
        }
        p.buttons {
            (button("Spin", "spin", true))
            @if is_in_game {
                (button("Play to the end", "play", false))
            } @else {
                (button("Two-player game", "game", false))
            }
            (button("Scramble", "scramble", false))
        }
    }
}

fn wedge(card: Option<&Card>, place: usize) -> Markup {
    html! {
        g class=(card.map_or("none".into(), class)) transform={ "rotate(" (place * DEGREES) ")" } {
            path d=(WEDGE) {}
            text y="-174" { @match card { Some(card) => (card.id.clamp(0, 99)), None => "–" } }
            @if let Some(card) = card { text.letter y="-157" { (board::letter(card).to_ascii_uppercase()) } }
            @if board::is_misplaced(card, place) { text.wrong y="-128" { "!" } }
        }
    }
}

fn hand(hands: &Hands, player: usize) -> Markup {
    let (cards, is_spinning) = (&hands.cards[player], hands.spinning == Some(player));
    html! {
        div.hand.turn[is_spinning] {
            h3 {
                span { "Player " (player + 1) @if is_spinning { small { " to spin" } } }
                span { "$" (total(cards)) }
            }
            ul {
                @for card in cards.iter().copied().map(Card::real) {
                    li class=(class(&card)) aria-label=(card) {
                        b { (card.id) (board::letter(&card).to_ascii_uppercase()) } "$" (card.prize)
                    }
                }
                @for _ in cards.len()..HAND { li.place aria-hidden="true" {} }
            }
        }
    }
}

fn class(card: &Card) -> String {
    format!("card-{}", board::letter(card))
}

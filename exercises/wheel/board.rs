//! Drawing the wheel as a ring of 40 slots, clockwise from the top left.

use super::cards::{CARDS, Card, Colour, colour_of};
use crate::base::text::{Tag, Text};

const ACROSS: usize = 14;
const DOWN: usize = (CARDS - 2 * ACROSS) / 2;
const SLOT_WIDTH: usize = 5;

/// `middle` is shown inside the ring, above the key.
pub fn draw(cards: &[Card], pointer: usize, middle: &Text) -> Text {
    let slot = |index: usize| slot(cards.get(index), index, index == pointer);
    let mut middle = middle.lines();
    middle.resize(DOWN - 1, Text::default());
    middle.push(key(cards));

    let mut board = Text::join((0..ACROSS).map(slot), "") + "\n";
    for (row, words) in middle.into_iter().enumerate() {
        let left = slot(CARDS - 1 - row) + "    " + words;
        board.line(left.padded((ACROSS - 1) * SLOT_WIDTH) + slot(ACROSS + row));
    }
    board + Text::join((ACROSS + DOWN..2 * ACROSS + DOWN).rev().map(slot), "") + "\n"
}

/// A label such as "21r": the id, and a letter so that the colour shows in plain text too.
pub fn label(card: &Card) -> Text {
    card.tinted(format!("{:>2}{}", card.id.clamp(0, 99), letter(card)))
}

pub fn letter(card: &Card) -> char {
    match card.colour {
        Colour::Unknown => '?',
        Colour::Red => 'r',
        Colour::Blue => 'b',
        Colour::Black => 'k',
    }
}

fn slot(card: Option<&Card>, index: usize, is_pointed_at: bool) -> Text {
    let face = card.map_or(Tag::Bad.of(" --"), label);
    let open = Tag::Strong.of(if is_pointed_at { "[" } else { " " });
    match (is_misplaced(card, index), is_pointed_at) {
        (true, _) => open + face + Tag::Bad.of("!"),
        (false, true) => open + face + Tag::Strong.of("]"),
        (false, false) => open + face + " ",
    }
}

pub fn is_misplaced(card: Option<&Card>, index: usize) -> bool {
    card.is_some_and(|card| card.colour != colour_of(index + 1))
}

fn key(cards: &[Card]) -> Text {
    let key = Tag::Faint.of("r red  b blue  k black  [ ] pointer");
    match (0..CARDS).any(|index| is_misplaced(cards.get(index), index)) {
        true => key + Tag::Bad.of("  ! wrong colour"),
        false => key,
    }
}

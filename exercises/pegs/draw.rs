//! Drawing the triangle.

use super::board::ROWS;
use super::rules::{Position, State};
use super::solver::{self, Colour};
use crate::base::text::{Tag, Text};

/// Pegs by number, with each hole that differs from `other` in brackets, and the state beside.
pub fn small(position: Position, other: Position) -> Text {
    let board = triangle(4, |hole| {
        let has_peg = position.board.has_peg(hole);
        let face = if has_peg { format!("{hole:>2}") } else { " ·".to_owned() };
        match has_peg == other.board.has_peg(hole) {
            true => format!(" {face} ").into(),
            false => Tag::Caution.of(format!("[{face}]")),
        }
    });
    let state = match position.state == other.state {
        true => Text::from(position.state.to_string()),
        false => Tag::Caution.of(format!("[{}]", position.state)),
    };
    board.next_to(&(Text::from("\n\n") + state), 23)
}

/// The game's board. A letter gives each peg's colour, so it can be read without colour.
pub fn large(position: Position) -> Text {
    let board = position.board;
    let selected = match position.state {
        State::SecondClick { selected } => selected,
        _ => 0,
    };
    let triangle = triangle(6, |hole| {
        let face = match solver::colour(board, hole) {
            Some(Colour::Red) => Tag::Red.of(format!("{hole:>2}r")),
            Some(Colour::Purple) => Tag::Purple.of(format!("{hole:>2}P")),
            Some(Colour::Green) => Tag::Green.of(format!("{hole:>2}G")),
            None if board.jumps_from(selected).any(|jump| jump.to == hole) => {
                Tag::Strong.of(format!("{hole:>2}*"))
            }
            None => Tag::Faint.of(format!("{hole:>2}·")),
        };
        let (open, close) = match board.has_peg(hole) {
            true if hole == selected => ("[", "] "),
            true => ("(", ") "),
            false => (" ", "  "),
        };
        Text::from(open) + face + close
    });
    let key = [
        Tag::Strong.of(position.state),
        Tag::Red.of("r") + " red: cannot jump",
        Tag::Purple.of("P") + " purple: can jump",
        Tag::Green.of("G") + " green: starts the best line",
        if selected == 0 { "· empty" } else { "· empty   * landing hole   [ ] selected" }.into(),
    ];
    triangle.next_to(&Text::join(key, "\n"), 36)
}

fn triangle(width: usize, cell: impl Fn(usize) -> Text) -> Text {
    let rows = ROWS.into_iter().enumerate().map(|(index, row)| {
        Text::from(" ".repeat((4 - index) * width / 2)) + Text::join(row.map(&cell), "")
    });
    Text::join(rows, "\n")
}

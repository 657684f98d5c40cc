//! Supplied code. Read it, but leave it as it is: your own work goes in `pegs.rs`.
//!
//! ```text
//!          1
//!        2   3
//!      4   5   6
//!    7   8   9  10
//! 11  12  13  14  15
//! ```

#![allow(dead_code)]

use std::any::Any;
use std::rc::Rc;

/// What a click does. The game has one current state, and a state may replace itself.
pub trait PegState: Any {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32);
}

/// Waiting for the player to choose a peg.
pub struct PegFirstClickState;

/// A peg with several jumps has been chosen. Waiting for the player to say where it lands.
pub struct PegSecondClickState {
    pub selected: usize,
}

/// No jump is left.
pub struct PegGameOverState;

/// Connects `Pegs` to its states.
pub trait Wiring {
    /// A new game, with a peg in every hole but `open`.
    fn new(open: usize) -> Self;

    /// Hands the click to the current state.
    fn mouse_clicked(&mut self, x: i32, y: i32);
}

/// The board and the current state.
pub struct Pegs {
    has_peg: [bool; 16],
    state: Rc<dyn PegState>,
}

/// The centres of holes 1 to 15, in pixels.
#[rustfmt::skip]
pub const CENTRES: [(i32, i32); 15] = [
    (266, 86),
    (220, 162), (313, 162),
    (178, 235), (266, 235), (359, 235),
    (127, 313), (220, 313), (313, 313), (407, 313),
    (90, 387), (178, 387), (266, 387), (359, 387), (444, 387),
];

/// Every three holes in a line. A peg at either end may jump the middle one.
#[rustfmt::skip]
const LINES: [[usize; 3]; 18] = [
    [1, 2, 4], [2, 4, 7], [4, 7, 11], [3, 5, 8], [5, 8, 12], [6, 9, 13],
    [1, 3, 6], [3, 6, 10], [6, 10, 15], [2, 5, 9], [5, 9, 14], [4, 8, 13],
    [4, 5, 6], [7, 8, 9], [8, 9, 10], [11, 12, 13], [12, 13, 14], [13, 14, 15],
];

impl Pegs {
    /// A board with a peg in every hole but `open`, in the given state.
    pub fn with_state(open: usize, state: impl PegState) -> Self {
        let mut pegs = Self { has_peg: [false; 16], state: Rc::new(state) };
        pegs.reset_board(open);
        pegs
    }

    pub fn get_state(&self) -> Rc<dyn PegState> {
        Rc::clone(&self.state)
    }

    pub fn set_state(&mut self, state: impl PegState) {
        self.state = Rc::new(state);
    }

    /// The hole that was clicked, if it holds a peg.
    pub fn find_selected_peg(&self, x: i32, y: i32) -> Option<usize> {
        hole_at(x, y).filter(|&hole| self.has_peg[hole])
    }

    /// The hole that was clicked, if it is empty.
    pub fn find_selected_slot(&self, x: i32, y: i32) -> Option<usize> {
        hole_at(x, y).filter(|&hole| !self.has_peg[hole])
    }

    /// The holes that the peg in `select` can land in, lowest first.
    pub fn get_possible_jumps(&self, select: usize) -> Vec<usize> {
        let mut landings = Vec::new();
        for to in 1..=15 {
            if self.has_peg(select)
                && !self.has_peg[to]
                && between(select, to).is_some_and(|over| self.has_peg[over])
            {
                landings.push(to);
            }
        }
        landings
    }

    /// Whether any peg can jump.
    pub fn has_jumps(&self) -> bool {
        LINES.iter().any(|&[a, over, b]| self.has_peg[over] && self.has_peg[a] != self.has_peg[b])
    }

    /// Moves a peg, and removes the one that it jumps. It panics if that is no legal jump.
    #[track_caller]
    pub fn jump(&mut self, from: usize, to: usize) {
        let over = between(from, to).filter(|_| self.get_possible_jumps(from).contains(&to));
        let Some(over) = over else {
            panic!("there is no jump from hole {from} to hole {to}");
        };
        self.has_peg[from] = false;
        self.has_peg[over] = false;
        self.has_peg[to] = true;
    }

    /// Puts a peg in every hole but `open`. The state stays as it is.
    pub fn reset_board(&mut self, open: usize) {
        for hole in 1..=15 {
            self.has_peg[hole] = hole != open;
        }
    }

    pub fn has_peg(&self, hole: usize) -> bool {
        hole <= 15 && self.has_peg[hole]
    }

    pub fn set_peg(&mut self, hole: usize, has_peg: bool) {
        self.has_peg[hole] = has_peg;
    }
}

/// A click counts within 10 pixels of a hole's centre, each way.
fn hole_at(x: i32, y: i32) -> Option<usize> {
    let is_hit = |&(cx, cy): &(i32, i32)| x.abs_diff(cx) <= 10 && y.abs_diff(cy) <= 10;
    CENTRES.iter().position(is_hit).map(|index| index + 1)
}

/// In this numbering, the middle of a line is the mean of its ends, rounded down.
fn between(from: usize, to: usize) -> Option<usize> {
    let line = [from.min(to), (from + to) / 2, from.max(to)];
    LINES.contains(&line).then_some(line[1])
}

// Peg solitaire. README.md has the tasks, and api.rs has the board and the three states.

use super::api::{
    PegFirstClickState, PegGameOverState, PegSecondClickState, PegState, Pegs, Wiring,
};

impl Wiring for Pegs {
    fn new(open: usize) -> Self {
        todo!("make a board with this hole open, in the state that a game starts in")
    }

    fn mouse_clicked(&mut self, x: i32, y: i32) {
        todo!("hand the click to the current state")
    }
}

impl PegState for PegFirstClickState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        todo!("jump a peg that has one jump, or select a peg that has more")
    }
}

impl PegState for PegSecondClickState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        todo!("jump the selected peg, if it can land in the hole that was clicked")
    }
}

impl PegState for PegGameOverState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        todo!("start a new game, if an empty hole was clicked")
    }
}

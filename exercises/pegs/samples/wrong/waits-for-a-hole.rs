// A stray click after the game loops for ever.

use super::api::*;

impl Wiring for Pegs {
    fn new(open: usize) -> Self {
        Pegs::with_state(open, PegFirstClickState)
    }

    fn mouse_clicked(&mut self, x: i32, y: i32) {
        self.get_state().mouse_clicked(self, x, y);
    }
}

impl PegState for PegFirstClickState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        let Some(peg) = pegs.find_selected_peg(x, y) else {
            return;
        };
        let landings = pegs.get_possible_jumps(peg);
        match landings.len() {
            0 => {}
            1 => take_jump(pegs, peg, landings[0]),
            _ => pegs.set_state(PegSecondClickState { selected: peg }),
        }
    }
}

impl PegState for PegSecondClickState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        let Some(slot) = pegs.find_selected_slot(x, y) else {
            return;
        };
        if pegs.get_possible_jumps(self.selected).contains(&slot) {
            take_jump(pegs, self.selected, slot);
        }
    }
}

impl PegState for PegGameOverState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        let mut hole = None;
        while hole.is_none() {
            hole = pegs.find_selected_slot(x, y).or(pegs.find_selected_peg(x, y));
        }
        *pegs = Pegs::new(hole.unwrap());
    }
}

/// Either kind of jump may be the last one.
fn take_jump(pegs: &mut Pegs, from: usize, to: usize) {
    pegs.jump(from, to);
    if pegs.has_jumps() {
        pegs.set_state(PegFirstClickState);
    } else {
        pegs.set_state(PegGameOverState);
    }
}

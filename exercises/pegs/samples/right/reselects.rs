// Slice patterns; a click on another peg with a choice selects that one.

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
        let peg = pegs.find_selected_peg(x, y).unwrap_or(0);
        match pegs.get_possible_jumps(peg)[..] {
            [] => (),
            [only] => take_jump(pegs, peg, only),
            _ => pegs.set_state(PegSecondClickState { selected: peg }),
        }
    }
}

impl PegState for PegSecondClickState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        match (pegs.find_selected_slot(x, y), pegs.find_selected_peg(x, y)) {
            (Some(to), _) if pegs.get_possible_jumps(self.selected).contains(&to) => {
                take_jump(pegs, self.selected, to)
            }
            (_, Some(selected)) if pegs.get_possible_jumps(selected).len() > 1 => {
                pegs.set_state(Self { selected })
            }
            _ => println!("not a landing hole"),
        }
    }
}

impl PegState for PegGameOverState {
    fn mouse_clicked(&self, pegs: &mut Pegs, x: i32, y: i32) {
        if let Some(slot) = pegs.find_selected_slot(x, y) {
            pegs.reset_board(slot);
            pegs.set_state(PegFirstClickState);
        }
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

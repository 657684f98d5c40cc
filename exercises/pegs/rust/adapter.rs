//! Maps the grader's calls to the student's code. It judges nothing.

use std::any::Any;
use std::cell::RefCell;

use super::api::{
    PegFirstClickState, PegGameOverState, PegSecondClickState, PegState, Pegs, Wiring,
};
use super::grader_driver::{self, Call};

pub fn serve() {
    grader_driver::serve(&mut |call| {
        let (x, y) = (call.number("x") as i32, call.number("y") as i32);
        let pegs = match call.name() {
            "new_game" => <Pegs as Wiring>::new(call.number("open") as usize),
            "forward" => forward(call, x, y),
            _ => {
                // The state is entered directly, so it needs neither the others nor the wiring.
                let mut pegs = position(call);
                PegState::mouse_clicked(&*pegs.get_state(), &mut pegs, x, y);
                pegs
            }
        };
        report(call, &pegs);
    });
}

/// A state that only notes the clicks that reach it.
struct Listener(RefCell<Vec<i64>>);

impl PegState for Listener {
    fn mouse_clicked(&self, _: &mut Pegs, x: i32, y: i32) {
        self.0.borrow_mut().push(x.into());
        self.0.borrow_mut().push(y.into());
    }
}

fn forward(call: &mut Call, x: i32, y: i32) -> Pegs {
    let mut pegs = position(call);
    pegs.set_state(Listener(RefCell::default()));
    let state = pegs.get_state();
    Wiring::mouse_clicked(&mut pegs, x, y);
    if let Some(listener) = (&*state as &dyn Any).downcast_ref::<Listener>() {
        call.reply("heard", &*listener.0.borrow());
    }
    pegs
}

fn position(call: &Call) -> Pegs {
    let mut pegs = Pegs::with_state(0, PegFirstClickState);
    let board = call.number("board");
    for hole in 1..=15 {
        pegs.set_peg(hole, board >> hole & 1 == 1);
    }
    match &*call.text("state") {
        "second-click" => {
            pegs.set_state(PegSecondClickState { selected: call.number("selected") as usize })
        }
        "game-over" => pegs.set_state(PegGameOverState),
        _ => {}
    }
    pegs
}

fn report(call: &mut Call, pegs: &Pegs) {
    let mut board: u32 = 0;
    for hole in 1..=15 {
        board |= u32::from(pegs.has_peg(hole)) << hole;
    }
    call.reply("board", &board);
    let state = pegs.get_state();
    let state: &dyn Any = &*state;
    if let Some(second) = state.downcast_ref::<PegSecondClickState>() {
        call.reply("state", &"second-click");
        call.reply("selected", &second.selected);
    } else if state.is::<PegFirstClickState>() {
        call.reply("state", &"first-click");
    } else if state.is::<PegGameOverState>() {
        call.reply("state", &"game-over");
    } else {
        call.reply("state", &"other");
    }
}

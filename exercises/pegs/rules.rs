//! The model of the game: what each click must do, and what it may do.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::board::{Board, HOLES, Jump};

/// The centres of holes 1 to 15, in pixels.
#[rustfmt::skip]
const CENTRES: [(i32, i32); 15] = [
    (266, 86),
    (220, 162), (313, 162),
    (178, 235), (266, 235), (359, 235),
    (127, 313), (220, 313), (313, 313), (407, 313),
    (90, 387), (178, 387), (266, 387), (359, 387), (444, 387),
];
/// How far from a centre a click still hits, each way.
pub const REACH: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Position {
    pub board: Board,
    #[serde(flatten)]
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "state")]
pub enum State {
    FirstClick,
    SecondClick {
        selected: usize,
    },
    GameOver,
    /// A state of the student's own, or none at all.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Click {
    pub x: i32,
    pub y: i32,
}

/// Every click is of one kind, and every kind has its check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    OnlyJump,
    OnlyJumpEnds,
    SelectOfTwo,
    SelectOfMore,
    FirstStray,
    LandingOfTwo,
    LandingOfMore,
    LandingEnds,
    LandingOfMoreEnds,
    SecondStray,
    EmptyHole,
    Peg,
    OffTheHoles,
}

impl Kind {
    /// The name of the state in which such a click is made.
    pub fn state(self) -> &'static str {
        use Kind::*;
        let state = match self {
            OnlyJump | OnlyJumpEnds | SelectOfTwo | SelectOfMore | FirstStray => State::FirstClick,
            LandingOfTwo | LandingOfMore | LandingEnds | LandingOfMoreEnds | SecondStray => {
                State::SecondClick { selected: 0 }
            }
            EmptyHole | Peg | OffTheHoles => State::GameOver,
        };
        state.name()
    }
}

impl Click {
    pub const NOWHERE: Self = Self { x: 40, y: 40 };

    pub fn on(hole: usize) -> Self {
        let (x, y) = CENTRES[hole - 1];
        Self { x, y }
    }

    pub fn hole(self) -> Option<usize> {
        let is_near = |a: i32, b: i32| a.abs_diff(b) <= REACH.unsigned_abs();
        CENTRES
            .iter()
            .position(|&(x, y)| is_near(self.x, x) && is_near(self.y, y))
            .map(|index| index + 1)
    }

    /// A click on each hole, and one on none.
    pub fn all() -> impl Iterator<Item = Self> {
        HOLES.map(Self::on).chain([Self::NOWHERE])
    }

    /// As the `click` command takes it.
    pub fn typed(self) -> String {
        match self.hole().filter(|hole| Self::on(*hole) == self) {
            Some(hole) => hole.to_string(),
            None => format!("{} {}", self.x, self.y),
        }
    }
}

impl Position {
    pub fn new(open: usize) -> Self {
        Self { board: Board::new(open), state: State::FirstClick }
    }

    /// The jump that `click` must take, if any.
    pub fn jump(self, click: Click) -> Option<Jump> {
        let hole = click.hole()?;
        match self.state {
            State::FirstClick if self.choices(hole) == 1 => self.board.jumps_from(hole).next(),
            State::SecondClick { selected } => {
                self.board.jumps_from(selected).find(|j| j.to == hole)
            }
            _ => None,
        }
    }

    pub fn kind(self, click: Click) -> Kind {
        let hole = click.hole();
        let ends = self.jump(click).map(|jump| self.board.after(jump).is_over());
        match (self.state, ends) {
            (State::FirstClick, Some(false)) => Kind::OnlyJump,
            (State::FirstClick, Some(true)) => Kind::OnlyJumpEnds,
            (State::FirstClick, None) => match hole.map_or(0, |hole| self.choices(hole)) {
                0 => Kind::FirstStray,
                2 => Kind::SelectOfTwo,
                _ => Kind::SelectOfMore,
            },
            (State::SecondClick { selected }, Some(false)) if self.choices(selected) == 2 => {
                Kind::LandingOfTwo
            }
            (State::SecondClick { selected }, Some(true)) if self.choices(selected) == 2 => {
                Kind::LandingEnds
            }
            (State::SecondClick { .. }, Some(false)) => Kind::LandingOfMore,
            (State::SecondClick { .. }, Some(true)) => Kind::LandingOfMoreEnds,
            (State::SecondClick { .. }, None) => Kind::SecondStray,
            _ => match hole.map(|hole| self.board.has_peg(hole)) {
                Some(true) => Kind::Peg,
                Some(false) => Kind::EmptyHole,
                None => Kind::OffTheHoles,
            },
        }
    }

    /// The position after `click`. Where the rules leave a choice, the click changes nothing.
    pub fn after(self, click: Click) -> Self {
        if let Some(jump) = self.jump(click) {
            let board = self.board.after(jump);
            let state = if board.is_over() { State::GameOver } else { State::FirstClick };
            return Self { board, state };
        }
        match (self.kind(click), click.hole()) {
            (Kind::SelectOfTwo | Kind::SelectOfMore, Some(selected)) => {
                self.with(State::SecondClick { selected })
            }
            (Kind::EmptyHole, Some(open)) => Self::new(open),
            _ => self,
        }
    }

    /// Whether `click` may lead to `result`. A stray second click may cancel the selection or
    /// move it to the clicked peg, and a click on a peg may restart a finished game.
    pub fn allows(self, click: Click, result: Self) -> bool {
        let peg = click.hole().filter(|hole| self.board.has_peg(*hole));
        result == self.after(click)
            || match self.kind(click) {
                Kind::SecondStray => {
                    result == self.with(State::FirstClick)
                        || peg.is_some_and(|selected| {
                            result == self.with(State::SecondClick { selected })
                        })
                }
                Kind::Peg => peg.is_some_and(|open| result == Self::new(open)),
                _ => false,
            }
    }

    /// How many jumps the peg in `hole` has.
    pub fn choices(self, hole: usize) -> usize {
        self.board.jumps_from(hole).count()
    }

    fn with(self, state: State) -> Self {
        Self { state, ..self }
    }
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::FirstClick => "PegFirstClickState",
            Self::SecondClick { .. } => "PegSecondClickState",
            Self::GameOver => "PegGameOverState",
            Self::Other => "none of the three states",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SecondClick { selected } => write!(f, "{}, peg {selected} selected", self.name()),
            _ => f.write_str(self.name()),
        }
    }
}

impl fmt::Display for Click {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y } = self;
        match self.hole() {
            Some(hole) if Self::on(hole) == *self => write!(f, "hole {hole}"),
            Some(hole) => write!(f, "hole {hole} at ({x}, {y})"),
            None => write!(f, "({x}, {y}), off the holes"),
        }
    }
}

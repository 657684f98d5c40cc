//! The checks on `Pegs` itself: it starts in the right state, and leaves clicks to its state.

use serde::Deserialize;
use serde_json::json;

use super::board::{HOLES, USUAL_START};
use super::clicks::{self, Clicks};
use super::draw;
use super::rules::{Kind, Position, State};
use crate::base::protocol::Halt;
use crate::base::text::{Text, words};
use crate::marking::runner::{Case, Conversation, Scenario, Trials, Violation};

pub const START: (&str, &str) = ("first-click.start", "Pegs::new");
pub const FORWARDS: (&str, &str) = ("first-click.forwards", "Pegs::mouse_clicked");

pub fn scenarios() -> [Box<dyn Scenario>; 2] {
    let kinds = [Kind::OnlyJump, Kind::SelectOfTwo, Kind::FirstStray, Kind::OffTheHoles];
    [
        Trials::of(START.1)
            .scripted([USUAL_START].into_iter().chain(HOLES).map(NewGame))
            .check(START.0, starts_right)
            .boxed(),
        Trials::of(FORWARDS.1)
            .scripted(clicks::shortest(&kinds).cloned().map(Forward))
            .check(FORWARDS.0, only_forwards)
            .boxed(),
    ]
}

/// `Pegs::new` with this hole open.
#[derive(Clone)]
pub struct NewGame(pub usize);

/// A click on `Pegs` while its state is a test double that only records clicks.
#[derive(Clone)]
pub struct Forward(pub Clicks);

#[derive(Deserialize)]
pub struct Forwarded {
    /// The x and y of each click that reached the state.
    heard: Vec<i32>,
    #[serde(flatten)]
    position: Position,
}

pub fn starts_right(&NewGame(open): &NewGame, actual: &Position) -> Result<(), Violation> {
    let expected = Position::new(open);
    if *actual == expected {
        return Ok(());
    }
    let boards = (draw::small(expected, *actual), draw::small(*actual, expected));
    Err(Violation::new(format!("`Pegs::new({open})` does not give a new game.")).showing(boards))
}

pub fn only_forwards(Forward(clicks): &Forward, seen: &Forwarded) -> Result<(), Violation> {
    let (x, y) = (clicks.last.x, clicks.last.y);
    if seen.position.board != clicks.position.board || seen.position.state != State::Other {
        let summary = "`Pegs` changed the game itself, when its current state did nothing.";
        return Err(Violation::new(summary).mistake("logic-in-pegs"));
    }
    if seen.heard == [x, y] {
        return Ok(());
    }
    let heard = seen
        .heard
        .chunks(2)
        .take(3)
        .map(|click| format!("({})", words::spaced(click).replace(' ', ", ")));
    let heard =
        if seen.heard.is_empty() { "no click".to_owned() } else { words::list(heard, "and") };
    Err(Violation::new("The current state should get the click, once and unchanged.")
        .mistake(seen.heard.is_empty().then_some("logic-in-pegs"))
        .showing((format!("({x}, {y})"), heard)))
}

impl Case for NewGame {
    type Seen = Position;

    fn run(&self, program: &mut Conversation) -> Result<Position, Halt> {
        program.call("new_game", json!({"open": self.0}))
    }

    fn input(&self) -> Text {
        format!("Pegs::new({})", self.0).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("start {}", self.0)]
    }
}

impl Case for Forward {
    type Seen = Forwarded;

    fn run(&self, program: &mut Conversation) -> Result<Forwarded, Halt> {
        program.call("forward", self.0.arguments())
    }

    fn input(&self) -> Text {
        format!("a click on {}, in a state that only listens", self.0.last).into()
    }

    fn moves(&self) -> Vec<String> {
        self.0.moves()
    }
}

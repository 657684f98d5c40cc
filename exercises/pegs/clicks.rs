//! Sequences of clicks: the shortest way to each situation, and random ones.

use std::collections::{HashSet, VecDeque};
use std::sync::LazyLock;

use serde_json::json;

use super::board::{HOLES, USUAL_START};
use super::draw;
use super::rules::{Click, Kind, Position, REACH, State};
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::text::{Text, words};
use crate::marking::runner::{Case, Conversation};

/// The model plays the `earlier` clicks, and the program is judged on the `last`. So one state
/// can be right while the others are unwritten.
#[derive(Clone)]
pub struct Clicks {
    pub open: usize,
    pub earlier: Vec<Click>,
    /// Where the earlier clicks lead.
    pub position: Position,
    pub last: Click,
}

/// The shortest click sequence to each distinct `situation`, shortest first.
/// Random play almost never uses a third landing hole or ends with one peg.
static SHORTEST: LazyLock<Vec<(Kind, Clicks)>> = LazyLock::new(|| {
    let starts = [USUAL_START].into_iter().chain(HOLES);
    let mut queue: VecDeque<(Clicks, Vec<usize>)> =
        starts.map(|open| (Clicks::start(open), Vec::new())).collect();
    let (mut visited, mut found) = (HashSet::new(), Vec::new());
    let (mut situations, mut stale) = (HashSet::new(), HashSet::new());
    // `offered` has the landing holes of the pegs that were selected in earlier turns.
    while let Some((clicks, mut offered)) = queue.pop_front() {
        let position = clicks.position;
        // Stray clicks behave alike everywhere, so try them only early on and at game over.
        let tries_all = clicks.earlier.len() <= 4 || position.state == State::GameOver;
        let candidates = if tries_all { Click::all().collect() } else { useful(position) };
        for last in candidates {
            if situations.insert(situation(position, last)) {
                found.push((position.kind(last), Clicks { last, ..clicks.clone() }));
            }
        }
        if let State::SecondClick { selected } = position.state {
            // A state that is used again may remember those holes, and still accept them.
            for last in offered.iter().copied().map(Click::on) {
                let is_stray = position.kind(last) == Kind::SecondStray;
                if is_stray && stale.insert(situation(position, last)) {
                    found.push((Kind::SecondStray, Clicks { last, ..clicks.clone() }));
                }
            }
            offered.extend(position.board.jumps_from(selected).map(|jump| jump.to));
        }
        let onward =
            useful(position).into_iter().filter(|click| visited.insert(position.after(*click)));
        queue.extend(onward.map(|click| (clicks.clone().then(click), offered.clone())));
    }
    found
});

pub fn shortest(kinds: &[Kind]) -> impl Iterator<Item = &'static Clicks> {
    SHORTEST.iter().filter(|(kind, _)| kinds.contains(kind)).map(|(_, clicks)| clicks)
}

/// A random game, cut off at a click of one of the `kinds`, somewhere in its hit box.
pub fn random(kinds: &[Kind], choices: &mut Choices) -> Clicks {
    let mut clicks = Clicks::start(choices.between(HOLES));
    let mut latest = None;
    loop {
        let position = clicks.position;
        let is_in_state = position.state.name() == kinds[0].state();
        let fitting: Vec<Click> = Click::all()
            .filter(|click| is_in_state && kinds.contains(&position.kind(*click)))
            .collect();
        if !fitting.is_empty() {
            latest = Some(Clicks { last: choices.pick(&fitting), ..clicks.clone() });
            if !choices.one_more(4) {
                break;
            }
        }
        match &useful(position)[..] {
            [] => break,
            onward => clicks = clicks.then(choices.pick(onward)),
        }
    }
    let found =
        latest.unwrap_or_else(|| choices.pick(&shortest(kinds).collect::<Vec<_>>()).clone());
    Clicks { last: nudged(found.last, choices), ..found }
}

/// Moves a hit within its hole, and a miss to just outside one.
fn nudged(click: Click, choices: &mut Choices) -> Click {
    let mut offset = || choices.pick(&[0, 1, -1, 6, -6, REACH, -REACH]);
    let (x, y) = (click.x + offset(), click.y + offset());
    if click.hole().is_some() || !choices.one_more(3) {
        return Click { x, y };
    }
    let near = Click::on(choices.between(HOLES));
    let (x, y) = choices.pick(&[(REACH + 1, 0), (-REACH - 1, 0), (0, REACH + 1), (0, -REACH - 1)]);
    Click { x: near.x + x, y: near.y + y }
}

/// The clicks that move a game on.
fn useful(position: Position) -> Vec<Click> {
    let mut holes: Vec<usize> = match position.state {
        State::SecondClick { selected } => {
            position.board.jumps_from(selected).map(|jump| jump.to).collect()
        }
        _ => position.board.jumps().map(|jump| jump.from).collect(),
    };
    holes.dedup();
    holes.into_iter().map(Click::on).collect()
}

/// The features of a click that faulty code might depend on. One click is kept for each value.
fn situation(position: Position, click: Click) -> (Kind, [usize; 4]) {
    let (kind, hole) = (position.kind(click), click.hole().unwrap_or(0));
    let board = position.board;
    let details = match (kind, position.jump(click)) {
        (Kind::OnlyJumpEnds | Kind::LandingEnds, Some(jump)) => [jump.from, board.pegs(), 0, 0],
        (_, Some(jump)) => {
            let rank = board.jumps_from(jump.from).take_while(|other| *other != jump).count();
            [jump.from, jump.to, position.choices(jump.from), rank]
        }
        (Kind::EmptyHole | Kind::Peg, _) => [hole, board.pegs().min(3), 0, 0],
        (Kind::OffTheHoles, _) => [board.pegs(), 0, 0, 0],
        _ => {
            let has_landing = board.jumps().any(|jump| jump.to == hole);
            [hole, board.has_peg(hole).into(), position.choices(hole), has_landing.into()]
        }
    };
    (kind, details)
}

impl Clicks {
    pub fn start(open: usize) -> Self {
        Self::at(open, Position::new(open), Click::NOWHERE)
    }

    /// One click in a game that is already going on.
    pub fn at(open: usize, position: Position, last: Click) -> Self {
        Self { open, earlier: Vec::new(), position, last }
    }

    fn then(mut self, click: Click) -> Self {
        self.earlier.push(click);
        self.position = self.position.after(click);
        self
    }

    /// The input of a call that sets up the position, or plays to it, and makes the last click.
    pub fn arguments(&self) -> serde_json::Value {
        let mut arguments = json!(self.position);
        (arguments["x"], arguments["y"]) = (self.last.x.into(), self.last.y.into());
        arguments["open"] = self.open.into();
        arguments["earlier"] = self.earlier.iter().filter_map(|click| click.hole()).collect();
        arguments
    }
}

impl Case for Clicks {
    type Seen = Position;

    fn run(&self, program: &mut Conversation) -> Result<Position, Halt> {
        program.call("click", self.arguments())
    }

    fn input(&self) -> Text {
        let mut text = Text::default();
        text.line(format!("start with hole {} open", self.open));
        if !self.earlier.is_empty() {
            text.line(format!(
                "click {}",
                words::spaced(self.earlier.iter().map(|click| click.typed()))
            ));
        }
        text + draw::small(self.position, self.position) + format!("then click {}", self.last)
    }

    fn moves(&self) -> Vec<String> {
        let clicks =
            self.earlier.iter().chain([&self.last]).map(|click| format!("click {}", click.typed()));
        [format!("start {}", self.open)].into_iter().chain(clicks).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_third_and_fourth_landing_hole_is_scripted() {
        let landings: HashSet<_> = shortest(&[Kind::LandingOfMore])
            .filter_map(|clicks| clicks.position.jump(clicks.last))
            .map(|jump| (jump.from, jump.to))
            .collect();
        assert_eq!(landings.len(), 12);
        assert!(landings.iter().all(|(from, _)| [4, 6, 13].contains(from)));
    }

    #[test]
    fn a_last_jump_to_a_third_landing_hole_is_scripted_and_judged_with_the_other_third_holes() {
        let is_third = |clicks: &Clicks| {
            let jump = clicks.position.jump(clicks.last).unwrap();
            clicks.position.board.jumps_from(jump.from).skip(2).any(|other| other == jump)
        };
        assert!(shortest(&[Kind::LandingOfMoreEnds]).any(is_third));
        assert!(!shortest(&[Kind::LandingEnds]).any(is_third));
    }

    #[test]
    fn a_stray_click_on_an_empty_landing_hole_of_an_earlier_turn_is_scripted() {
        let is_stale = |clicks: &&Clicks| {
            let mut position = Position::new(clicks.open);
            let was_offered = clicks.earlier.iter().any(|click| {
                let before = position;
                position = before.after(*click);
                before.state != State::FirstClick && before.jump(clicks.last).is_some()
            });
            was_offered && !clicks.position.board.has_peg(clicks.last.hole().unwrap())
        };
        assert!(shortest(&[Kind::SecondStray]).filter(is_stale).count() >= 10);
    }

    #[test]
    fn a_win_is_scripted_by_each_kind_of_jump_that_can_give_one() {
        let fewest = |kind| shortest(&[kind]).map(|c| c.position.after(c.last).board.pegs()).min();
        assert_eq!((fewest(Kind::OnlyJumpEnds), fewest(Kind::LandingEnds)), (Some(1), Some(2)));
    }
}

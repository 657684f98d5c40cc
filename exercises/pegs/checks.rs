//! The checks of the three states. Each judges one kind of click against the model.

use super::clicks::{self, Clicks};
use super::rules::{Click, Kind, Position, State};
use super::{draw, solver};
use crate::base::protocol::Halt;
use crate::marking::module::Snapshot;
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

/// Generated clicks for each check, which gives each part at least 1,000.
const CLICKS: usize = 200;

type Judge = fn(&Clicks, &Position) -> Result<(), Violation>;

/// Stray clicks come last in each state, since a state that hangs is not called again.
const CHECKS: [(&str, &[Kind], Judge); 16] = [
    ("first-click.jump", &[Kind::OnlyJump], right_result),
    ("first-click.select", &[Kind::SelectOfTwo], right_result),
    ("first-click.select-many", &[Kind::SelectOfMore], right_result),
    ("first-click.last-jump", &[Kind::OnlyJumpEnds], right_result),
    ("first-click.elsewhere", &[Kind::FirstStray], right_result),
    ("second-click.jumps", &[Kind::LandingOfTwo], takes_a_jump),
    ("second-click.landing", &[Kind::LandingOfTwo, Kind::LandingEnds], right_board),
    ("second-click.every-landing", &[Kind::LandingOfMore, Kind::LandingOfMoreEnds], right_board),
    ("second-click.goes-on", &[Kind::LandingOfTwo, Kind::LandingOfMore], right_state),
    ("second-click.last-jump", &[Kind::LandingEnds], right_state),
    ("second-click.elsewhere", &[Kind::SecondStray], right_result),
    ("game-over.restarts", &[Kind::EmptyHole], refills_the_board),
    ("game-over.open-hole", &[Kind::EmptyHole], right_board),
    ("game-over.goes-on", &[Kind::EmptyHole], right_state),
    ("game-over.on-a-peg", &[Kind::Peg], right_result),
    ("game-over.elsewhere", &[Kind::OffTheHoles], right_result),
];

pub fn snapshots() -> Vec<Snapshot> {
    vec![Snapshot::new("best-game", best_game)]
}

pub fn scenarios() -> Scenarios {
    let scenarios = CHECKS.into_iter().map(|(id, kinds, judge)| {
        Trials::of(kinds[0].state())
            .scripted(clicks::shortest(kinds).cloned())
            .generated(CLICKS, |choices| clicks::random(kinds, choices))
            .check(id, judge)
            .boxed()
    });
    scenarios.collect()
}

/// The first check that judges this kind of click.
pub fn check_for(kind: Kind) -> &'static str {
    CHECKS.iter().find(|(_, kinds, _)| kinds.contains(&kind)).map_or("", |(id, ..)| id)
}

pub fn right_result(clicks: &Clicks, result: &Position) -> Result<(), Violation> {
    if clicks.position.allows(clicks.last, *result) {
        return Ok(());
    }
    let expected = clicks.position.after(clicks.last);
    let (summary, mistake) = diagnose(clicks.position, clicks.last, expected, *result);
    let boards = (draw::small(expected, *result), draw::small(*result, expected));
    Err(Violation::new(summary).mistake(mistake).showing(boards))
}

fn right_board(clicks: &Clicks, result: &Position) -> Result<(), Violation> {
    match result.board == clicks.position.after(clicks.last).board {
        true => Ok(()),
        false => right_result(clicks, result),
    }
}

/// The selected peg makes one of its jumps, even if it is not the one asked for.
fn takes_a_jump(clicks: &Clicks, result: &Position) -> Result<(), Violation> {
    let board = clicks.position.board;
    let mut jumps = clicks
        .position
        .jump(clicks.last)
        .into_iter()
        .flat_map(|asked| board.jumps_from(asked.from));
    if jumps.any(|jump| board.after(jump) == result.board) {
        Ok(())
    } else {
        right_result(clicks, result)
    }
}

fn refills_the_board(clicks: &Clicks, result: &Position) -> Result<(), Violation> {
    if result.board.pegs() == 14 { Ok(()) } else { right_result(clicks, result) }
}

/// Checks that the state fits the new board. Another check judges the board itself.
fn right_state(clicks: &Clicks, result: &Position) -> Result<(), Violation> {
    let fitting = if result.board.is_over() { State::GameOver } else { State::FirstClick };
    if result.state == fitting || result.board == clicks.position.board {
        Ok(())
    } else {
        right_result(clicks, result)
    }
}

fn diagnose(
    before: Position,
    click: Click,
    expected: Position,
    actual: Position,
) -> (String, Option<&'static str>) {
    let kind = before.kind(click);
    if actual.board != expected.board {
        let is_unchanged = actual.board == before.board;
        let summary = match (before.jump(click), kind) {
            (Some(jump), _) => {
                format!("The peg in hole {} should jump to hole {}.", jump.from, jump.to)
            }
            (_, Kind::EmptyHole) => format!("A new game should start, with {click} open."),
            _ => "The board should not change.".to_owned(),
        };
        let mistake = match kind {
            Kind::OnlyJump if matches!(actual.state, State::SecondClick { .. }) => {
                Some("always-selects")
            }
            Kind::SelectOfTwo => Some("always-jumps"),
            Kind::SelectOfMore | Kind::LandingOfMore | Kind::LandingOfMoreEnds => Some("only-two"),
            Kind::LandingOfTwo | Kind::LandingEnds if !is_unchanged => Some("ignores-the-click"),
            Kind::SecondStray | Kind::OffTheHoles | Kind::Peg => Some("any-click"),
            Kind::EmptyHole if actual.board.pegs() == 14 => Some("fixed-hole"),
            _ => None,
        };
        return (summary, mistake);
    }
    let mistake = match (kind, actual.state) {
        (Kind::SelectOfTwo | Kind::SelectOfMore, State::SecondClick { .. }) => Some("wrong-peg"),
        (Kind::SelectOfMore, _) => Some("only-two"),
        (Kind::OnlyJumpEnds | Kind::LandingEnds | Kind::LandingOfMoreEnds, _) => Some("never-over"),
        (Kind::LandingOfTwo | Kind::LandingOfMore | Kind::EmptyHole, state)
            if state == before.state =>
        {
            Some("stays")
        }
        _ => None,
    };
    (format!("The state should be {}, but is {}.", expected.state, actual.state), mistake)
}

/// The solver's best game from the usual start, and then a new game, as the program plays them.
fn best_game(program: &mut Conversation) -> Result<String, Halt> {
    let open = super::board::USUAL_START;
    let mut position = Position::new(open);
    let mut text = draw::small(position, position);
    for _ in 0..30 {
        let click = solver::best_click(position).unwrap_or(Click::on(1));
        let was_over = position.state == State::GameOver;
        position = Clicks::at(open, position, click).run(program)?;
        text = text + format!("\nclick {click}\n") + draw::small(position, position);
        if was_over {
            break;
        }
    }
    Ok(text.to_string().lines().map(|line| format!("{}\n", line.trim_end())).collect())
}

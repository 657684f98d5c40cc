//! The checks of part `game`.
//!
//! Each check wants the exact output. But if the sample runs are wrong, `game.output` takes the
//! marks for that and the others check only their own facts, so one fault costs marks once.

use std::sync::Arc;

use super::diagnose::{figures, violation};
use super::games::{
    close_and_lopsided_games, every_card, every_shared_card, game_with_repeats,
    game_with_shared_cards, plain_game, repeats_of_every_held_card, simplest_tie, tied_game,
};
use super::lines::Lines;
use super::round::{Played, Round, is_same_text, squashed};
use super::script::{SAMPLE_RUNS, Script};
use crate::base::error::Result;
use crate::base::random::Choices;
use crate::marking::module::Snapshot;
use crate::marking::runner::{Case, Scenarios, Trials, Violation};
use crate::model::exercise::Exercise;

/// Together the five checks play 1,000 generated games.
const GAMES: usize = 200;

pub fn snapshots(exercise: &Exercise) -> Vec<Snapshot> {
    let Ok(lines) = Lines::of(exercise).map(Arc::new) else {
        return Vec::new();
    };
    let runs = Script::sample_runs().into_iter().zip(SAMPLE_RUNS).map(|(script, (name, _))| {
        let round = Round { script, lines: lines.clone() };
        Snapshot::new(name, move |program| Ok(round.run(program)?.output))
    });
    runs.collect()
}

pub fn scenarios(exercise: &Exercise) -> Result<Scenarios> {
    let mut snapshots = Vec::new();
    for (script, (name, _)) in Script::sample_runs().into_iter().zip(SAMPLE_RUNS) {
        snapshots.push((script, exercise.snapshot(name)?.to_owned()));
    }
    let lines = Arc::new(Lines::of(exercise)?);
    let rounds = |scripts: Vec<Script>| -> Vec<Round> {
        scripts.into_iter().map(|script| Round { script, lines: lines.clone() }).collect()
    };
    let drawn = |draw: fn(&mut Choices) -> Script| {
        let lines = lines.clone();
        move |choices: &mut Choices| Round { script: draw(choices), lines: lines.clone() }
    };
    let games = || Trials::of("play");
    let scenarios = [
        games()
            .scripted(rounds(Script::sample_runs().into()))
            .scripted(rounds(every_card()))
            .generated(GAMES, drawn(plain_game))
            .check("game.output", move |round, played| {
                match snapshots.iter().find(|(sample, _)| *sample == round.script) {
                    Some((_, snapshot)) => same_text(snapshot, round, played),
                    None => exact(round, played),
                }
            }),
        games()
            .generated(GAMES, drawn(plain_game))
            .scripted(rounds(close_and_lopsided_games()))
            .check("game.winner", judge(right_figures)),
        games()
            .excusing(rounds(every_card()))
            .scripted(rounds(vec![simplest_tie()]))
            .generated(GAMES, drawn(tied_game))
            .check("game.tie", judge(announces_tie)),
        games()
            .excusing(rounds(every_card()))
            .scripted(rounds(repeats_of_every_held_card()))
            .generated(GAMES, drawn(game_with_repeats))
            .check("game.repeats", judge(|_, _| true)),
        games()
            .excusing(rounds(every_card()))
            .scripted(rounds(every_shared_card()))
            .generated(GAMES, drawn(game_with_shared_cards))
            .check("game.shared", judge(|_, _| true)),
    ];
    Ok(scenarios.map(Trials::boxed).into())
}

pub fn exact(round: &Round, played: &Played) -> Result<(), Violation> {
    same_text(&round.expected(&played.output), round, played)
}

fn same_text(expected: &str, round: &Round, played: &Played) -> Result<(), Violation> {
    if is_same_text(expected, &played.output) {
        return Ok(());
    }
    Err(violation(round, played, expected))
}

/// Requires the exact output or, if the sample runs fail too, just the right hands and `facts`.
fn judge(facts: fn(&Round, &str) -> bool) -> impl Fn(&Round, &Played) -> Result<(), Violation> {
    move |round, played| {
        let output = &played.output;
        if played.fails_sample_runs && round.hands_are_listed_in(output) && facts(round, output) {
            return Ok(());
        }
        exact(round, played)
    }
}

/// Both totals are there, and the last line has the winner and the margin.
fn right_figures(round: &Round, output: &str) -> bool {
    let shown = figures(output);
    let mut totals = round.totals().into_iter();
    totals.all(|total| shown.contains(&(total as i64)))
        && shown.ends_with(&figures(&round.last_line()))
}

fn announces_tie(round: &Round, output: &str) -> bool {
    let expected = round.expected(output);
    let last_line = expected.lines().last().unwrap_or_default();
    squashed(output).ends_with(&squashed(last_line)) && !round.lines.tells_of_a_win(output)
}

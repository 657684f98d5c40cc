//! The checks of part `game`.
//!
//! Each check wants the exact output. But once `game.output` has charged for a fault that shows
//! in the sample runs, the others look only at their own facts, so that it is paid for once.

use super::diagnose::{fault, figures};
use super::games::{
    close_and_lopsided_games, every_card, every_shared_card, game_with_repeats,
    game_with_shared_cards, plain_game, repeats_of_every_held_card, simplest_tie, tied_game,
};
use super::script::{Played, SAMPLE_RUNS, Script, is_same_text, squashed};
use crate::error::Result;
use crate::exercise::{Exercise, Snapshot};
use crate::runner::{Case, Fault, Scenarios, Trials};

/// Together the five checks play 1,000 generated games.
const GAMES: usize = 200;

pub const SNAPSHOTS: [Snapshot; 2] = [
    Snapshot {
        name: SAMPLE_RUNS[0].0,
        take: |program| Ok(Script::sample_runs()[0].run(program)?.output),
    },
    Snapshot {
        name: SAMPLE_RUNS[1].0,
        take: |program| Ok(Script::sample_runs()[1].run(program)?.output),
    },
];

pub fn scenarios(exercise: &Exercise) -> Result<Scenarios> {
    let mut snapshots = Vec::new();
    for (script, (name, _)) in Script::sample_runs().into_iter().zip(SAMPLE_RUNS) {
        snapshots.push((script, exercise.snapshot(name)?.to_owned()));
    }
    let games = || Trials::of("play");
    let scenarios = [
        games()
            .scripted(Script::sample_runs())
            .scripted(every_card())
            .generated(GAMES, plain_game)
            .check("game.output", move |script, played| {
                match snapshots.iter().find(|(sample, _)| sample == script) {
                    Some((_, snapshot)) => same_text(snapshot, script, played),
                    None => exact(script, played),
                }
            }),
        games()
            .generated(GAMES, plain_game)
            .scripted(close_and_lopsided_games())
            .check("game.winner", judge(right_figures)),
        games()
            .excusing(every_card())
            .scripted([simplest_tie()])
            .generated(GAMES, tied_game)
            .check("game.tie", judge(announces_tie)),
        games()
            .excusing(every_card())
            .scripted(repeats_of_every_held_card())
            .generated(GAMES, game_with_repeats)
            .check("game.repeats", judge(|_, _| true)),
        games()
            .excusing(every_card())
            .scripted(every_shared_card())
            .generated(GAMES, game_with_shared_cards)
            .check("game.shared", judge(|_, _| true)),
    ];
    Ok(scenarios.map(Trials::boxed).into())
}

pub fn exact(script: &Script, played: &Played) -> Result<(), Fault> {
    same_text(&script.expected(&played.output), script, played)
}

fn same_text(expected: &str, script: &Script, played: &Played) -> Result<(), Fault> {
    if is_same_text(expected, &played.output) {
        return Ok(());
    }
    Err(fault(script, played, expected))
}

/// Wants the exact output; or, if the wording is at fault, the right hands and the check's `facts`.
fn judge(facts: fn(&Script, &str) -> bool) -> impl Fn(&Script, &Played) -> Result<(), Fault> {
    move |script, played| {
        let output = &played.output;
        if played.fails_sample_runs && script.hands_are_listed_in(output) && facts(script, output) {
            return Ok(());
        }
        exact(script, played)
    }
}

/// Both totals are there, and the last line has the winner and the margin.
fn right_figures(script: &Script, output: &str) -> bool {
    let shown = figures(output);
    let mut totals = script.totals().into_iter();
    totals.all(|total| shown.contains(&(total as i64)))
        && shown.ends_with(&figures(&script.last_line()))
}

fn announces_tie(script: &Script, output: &str) -> bool {
    let expected = script.expected(output);
    let last_line = expected.lines().last().unwrap_or_default();
    squashed(output).ends_with(&squashed(last_line)) && !output.to_lowercase().contains("won")
}

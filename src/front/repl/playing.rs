//! The commands that move a game, and how its view is shown.

use super::hints::Hints;
use super::opened::OpenExercise;
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::marking::play::{Command, Happened, OnFrame, View};
use crate::render::text::{diagnostics, explained, printed_block};
use crate::services::student::Reloaded;

const MOST_STEPS: usize = 200;

/// Carries out one of the game's own commands, or one that every game has.
pub fn run(
    opened: &mut OpenExercise,
    command: &Command,
    arguments: &[&str],
    on_frame: OnFrame,
) -> Result<Reply> {
    let misuse = || Error::Input(command.misuse());
    let seed = opened.player.session.view().seed;
    let mut notice = Text::default();
    let view = match (command.name, arguments) {
        ("seed", []) => {
            return Ok(Reply::saying(&format!(
                "The seed is {seed}. The same seed and moves always give the same game."
            )));
        }
        ("seed", [seed]) => opened.player.session.reset(seed.parse().map_err(|_| misuse())?, &[]),
        ("reset", []) => opened.player.session.reset(seed, &[]),
        ("use", [which]) => return switch(opened, which).ok_or_else(misuse)?,
        ("seed" | "reset" | "use", _) | ("show" | "undo", [_, ..]) | ("step", [_, _, ..]) => {
            return Err(misuse());
        }
        _ => {
            let steps = match (command.name, arguments) {
                ("step", ["all"]) => Some(opened.player.session.view().queued.len()).filter(|queued| *queued > 0).ok_or(Error::input(
                    "no moves are waiting to be replayed. Type `step`, or `step 5` for five new moves.",
                ))?,
                ("step", [times]) => times.parse().ok().filter(|n| (1..=MOST_STEPS).contains(n)).ok_or_else(|| {
                    Error::input(format!("`{times}` is not a number of steps. Give one from 1 to {MOST_STEPS}, or `all`."))
                })?,
                _ => 1,
            };
            if opened.player.plays_own_code() {
                notice = opened
                    .player
                    .use_own_code()?
                    .map(|reloaded| reload_notice(opened, &reloaded))
                    .unwrap_or_default();
            }
            let moved = match command.name {
                "show" => {
                    Ok(View { happened: Happened::default(), ..opened.player.session.view() })
                }
                "undo" => opened.player.session.undo(),
                "step" => opened.player.session.steps(steps, on_frame),
                name => {
                    opened.player.session.play(&[&[name], arguments].concat().join(" "), on_frame)
                }
            };
            match moved {
                Ok(view) => view,
                Err(error) => return Ok(Reply::refusing(&error).after(notice)),
            }
        }
    };
    Ok(shown(opened, &view).after(notice))
}

/// Loads the smallest failing case of a check, to be stepped through on the student's code.
pub fn replay(opened: &mut OpenExercise, arguments: &[&str]) -> Result<Reply> {
    let only = opened.assignment.id(arguments)?;
    let (check, failure) = opened.player.replay(only.as_deref())?;
    let view = opened.player.session.view();
    let mut text =
        Tag::Strong.of(format!("Replaying {}: ", check.id)) + Text::with_commands(&check.claim);
    text = text.wrapped();
    if failure.input.is_empty() {
        text += explained(&failure.explanation, &failure.input, "")
            + "That takes many runs to see. Here is one of them.\n";
    }
    Ok(shown(opened, &view).after(text))
}

fn switch(opened: &mut OpenExercise, which: &str) -> Option<Result<Reply>> {
    let notice = match &*which.to_lowercase() {
        "mine" | "my" | "own" => opened.player.use_own_code().map(|reloaded| {
            let errors = reloaded.map(|reloaded| errors(&reloaded)).unwrap_or_default();
            errors + "The game now runs on your code.\n"
        }),
        "reference" | "ref" => opened
            .player
            .use_reference()
            .map(|()| "The game now runs on a correct program.\n".into()),
        _ => return None,
    };
    Some(notice.map(|notice| shown(opened, &opened.player.session.view()).after(notice)))
}

fn reload_notice(opened: &OpenExercise, reloaded: &Reloaded) -> Text {
    let mut text = errors(reloaded);
    if reloaded.is_edit {
        let view = opened.player.session.view();
        let replayed = match view.moves.len() {
            0 => String::new(),
            moves => format!(", and played {} again on it", words::count(moves, "move")),
        };
        text.line(Tag::Caution.of(format!("Picked up your edit{replayed}.")));
        if let Some(breach) = view.first_breach {
            text += (Tag::Bad.of("✗ ") + Text::with_commands(&breach)).wrapped();
        }
    }
    text
}

fn errors(reloaded: &Reloaded) -> Text {
    match reloaded.diagnostics.is_empty() {
        true => Text::default(),
        false => diagnostics(&reloaded.diagnostics, 1) + "\n",
    }
}

/// The board, what has just happened, and what to do next.
pub fn shown(opened: &mut OpenExercise, view: &View) -> Reply {
    let happened = &view.happened;
    let mut text = if happened.unmoved { Text::default() } else { view.board.clone() };
    text += happened.said.wrapped() + printed_block(&happened.printed);
    let whose = if happened.is_corrected {
        " The game above goes on as a correct program does."
    } else {
        ""
    };
    for breach in &happened.breaches {
        text.line(Tag::Bad.of("✗ Your code goes wrong here.") + whose);
        text += explained(breach, &Text::default(), "");
    }
    opened.hints = happened.breaches.first().map(|breach| Hints::after_first(&breach.hints));

    opened.has_just_moved = true;
    let mut next = Vec::new();
    if !happened.breaches.is_empty() {
        next.extend(opened.player.can_trace_move().then_some("trace"));
        next.extend(opened.hints.as_ref().filter(|hints| hints.has_more()).map(|_| "hint"));
        next.push(if happened.unmoved { "use reference" } else { "undo" });
    }
    if let Some(first) = view.queued.first() {
        let (left, first) = (words::count(view.queued.len(), "move"), words::clipped(first, 40));
        text.line(Tag::Faint.of(format!("{left} to go. The next is `{first}`.")));
        next.extend(["step", "step all"]);
    } else if next.is_empty() {
        return Reply::new(text);
    } else {
        next.extend(["step", "check"]);
    }
    Reply::new(text).offering(next)
}

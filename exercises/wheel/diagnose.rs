//! Working out from a game's output which mistake was made.

use super::round::{Played, Round};
use super::script::{HAND, Script, different};
use crate::base::text::{diff, words};
use crate::marking::runner::Violation;

pub fn violation(script: &Round, played: &Played, expected: &str) -> Violation {
    let output = &played.output;
    let shown = script.lines.ids_in(output);
    let violation = if played.spins == Some(0) {
        Violation::new("`play` never spins the wheel.").mistake("no-spins")
    } else if output.trim().is_empty() && played.spins.is_some() {
        Violation::new("`play` prints nothing to standard output.")
    } else if output.trim().is_empty() {
        Violation::new("`play` returned no text.")
            .mistake(played.printed.then_some("printed-not-returned"))
    } else if shown.is_empty() {
        Violation::new("The report lists no cards in the expected form.").mistake("wording")
    } else if !script.hands_are_listed_in(output) {
        return wrong_hands(script, &shown);
    } else if shown != script.lines.ids_in(expected) {
        let summary = "The cards are not listed in the order they were won.";
        return Violation::new(summary)
            .mistake("card-order")
            .showing(diff::lists(&script.lines.ids_in(expected), &shown));
    } else {
        wrong_text(script, output)
    };
    violation.showing(diff::outputs(expected, output))
}

/// Every whole number in `text`, with its sign and without commas between its digits.
pub fn figures(text: &str) -> Vec<i64> {
    let text = text.replace(", ", " ").replace([',', '$'], "");
    let pieces = text.split(|c: char| !c.is_ascii_digit() && c != '-');
    pieces.filter_map(|piece| piece.parse().ok()).collect()
}

fn wrong_text(script: &Round, output: &str) -> Violation {
    let [first, second] = script.totals();
    let shown = figures(output);
    let is_shown = |total: &usize| shown.contains(&(*total as i64));
    if let Some(player) = [first, second].iter().position(|total| !is_shown(total)) {
        let has_repeats = script.turns[player].len() > HAND;
        let summary =
            format!("Player {}'s cards add up to ${}.", player + 1, [first, second][player]);
        return Violation::new(summary).mistake(if has_repeats {
            "repeat-in-total"
        } else {
            "wrong-total"
        });
    }
    if output.trim_end().lines().last().is_some_and(|last| !script.lines.ids_in(last).is_empty())
        && !script.lines.tells_of_a_win(output)
        && !script.lines.tells_of_a_tie(output)
    {
        let mistake = if first == second { "no-tie" } else { "no-result" };
        return Violation::new("The last line, which gives the result, is missing.")
            .mistake(mistake);
    }
    if first == second
        && (!script.lines.tells_of_a_tie(output) || script.lines.tells_of_a_win(output))
    {
        let summary = format!("Both players have ${first}, but the game does not end as a tie.");
        return Violation::new(summary).mistake("no-tie");
    }
    if !shown.ends_with(&figures(&script.last_line())) {
        let is_negative = shown.last() == Some(&-(first.abs_diff(second) as i64));
        return Violation::new(format!(
            "The totals are ${first} and ${second}, but the last line is wrong."
        ))
        .mistake(if is_negative { "negative-margin" } else { "wrong-winner" });
    }
    Violation::new("The cards and figures are right, but the text differs.").mistake("wording")
}

fn wrong_hands(script: &Script, shown: &[usize]) -> Violation {
    let hands = script.hands();
    let (first, second) = shown.split_at(shown.len().min(HAND));
    let player = usize::from(first.len() == HAND && hands[0].iter().all(|id| first.contains(id)));
    let (own, turn) = ([first, second][player], &script.turns[player]);
    let shared = hands[1].iter().find(|id| hands[0].contains(id) && !second.contains(id));
    let twice = (0..own.len()).find(|&index| own[..index].contains(&own[index]));
    let player_name = format!("Player {}", player + 1);

    let violation = if shown.len() != 2 * HAND {
        let summary = format!("The report lists {}, not 10.", words::count(shown.len(), "card"));
        let has_repeats = script.turns.iter().any(|turn| turn.len() > HAND);
        let mistake = match (has_repeats, shown.len() < 2 * HAND) {
            (true, true) => "repeat-uses-a-spin",
            (true, false) => "repeat-kept",
            (false, true) if shared.is_some() => "shared-card-refused",
            (false, _) => "hand-size",
        };
        return Violation::new(summary)
            .mistake(mistake)
            .showing(diff::lists(&hands.concat(), shown));
    } else if let Some(index) = twice {
        Violation::new(format!("{player_name} holds card {} twice.", own[index]))
            .mistake(why_repeat_was_kept(turn, own))
    } else if let (1, Some(id)) = (player, shared) {
        Violation::new(format!(
            "Player 2 spun card {id}, which player 1 holds, and did not keep it."
        ))
        .mistake("shared-card-refused")
    } else {
        let spins = script.turns.concat();
        let alternates = first.iter().eq(spins.iter().step_by(2));
        Violation::new(format!("{player_name} does not hold the cards that they spun."))
            .mistake(alternates.then_some("turns-alternate"))
    };
    violation.showing(diff::lists(&hands[player], own))
}

/// The scripts try a repeat of the last card, then of an earlier one, then runs of repeats.
/// So the first of them that a program fails tells how far its test for repeats goes.
fn why_repeat_was_kept(turn: &[usize], hand: &[usize]) -> &'static str {
    let is_repeat = |index: usize| turn[..index].contains(&turn[index]);
    let first = (0..turn.len()).find(|&index| is_repeat(index));
    match first {
        Some(index) if hand.get(index) != Some(&turn[index]) => "respun-once",
        Some(index) if turn.get(index + 1) == Some(&turn[index]) => "respun-once",
        Some(index) if different(&turn[..index]).last() != Some(&turn[index]) => "previous-only",
        _ => "repeat-kept",
    }
}

//! The games that the checks play. Each kind tests one tricky case and avoids the others.

use super::cards::{CARDS, prize_of};
use super::script::{HAND, Script};
use crate::base::random::Choices;

const LOW: [usize; HAND] = [1, 3, 5, 7, 9];
const HIGH: [usize; HAND] = [2, 4, 6, 8, 10];

/// Ten different cards, and a winner.
pub fn plain_game(choices: &mut Choices) -> Script {
    let mut deck: Vec<usize> = (1..=CARDS).collect();
    let turns = [(); 2].map(|()| (0..HAND).map(|_| choices.take_from(&mut deck)).collect());
    let mut script = Script { turns };
    if is_tie(&script) {
        // Break the tie with a spare card. At most one has the same prize as the card replaced.
        let last = prize_of(script.turns[1][HAND - 1]);
        script.turns[1][HAND - 1] = deck[usize::from(prize_of(deck[0]) == last)];
    }
    script
}

/// Each player wins every card, and each wins the game.
pub fn every_card() -> Vec<Script> {
    let ids: Vec<usize> = (1..=CARDS).collect();
    let deals = ids.chunks(2 * HAND).map(|ten| ten.split_at(HAND));
    deals.flat_map(|(a, b)| [Script::new(a, b), Script::new(b, a)]).collect()
}

/// The narrowest win and a huge one, for each player.
pub fn close_and_lopsided_games() -> Vec<Script> {
    let close = ([1, 3, 5, 27, 37], [9, 11, 13, 21, 2]);
    let lopsided = (LOW, [40, 38, 30, 36, 20]);
    let pairs = [close, lopsided].into_iter();
    pairs.flat_map(|(a, b)| [Script::new(&a, &b), Script::new(&b, &a)]).collect()
}

/// Searches for two last cards that make the totals equal.
pub fn tied_game(choices: &mut Choices) -> Script {
    for _ in 0..20 {
        let mut script = plain_game(choices);
        let used = script.turns.concat();
        let free: Vec<usize> = (1..=CARDS).filter(|id| !used.contains(id)).collect();
        let [first, second] = script.turns.each_ref().map(|turn| total(&turn[..HAND - 1]));
        let mut pairs = free.iter().flat_map(|&a| free.iter().map(move |&b| (a, b)));
        if let Some((a, b)) =
            pairs.find(|&(a, b)| a != b && first + prize_of(a) == second + prize_of(b))
        {
            (script.turns[0][HAND - 1], script.turns[1][HAND - 1]) = (a, b);
            return script;
        }
    }
    simplest_tie()
}

pub fn simplest_tie() -> Script {
    Script::new(&[1, 3, 5, 19, 27], &[7, 9, 11, 13, 15])
}

/// For each player: each held card comes up again at each size of hand, then ten times in a row.
pub fn repeats_of_every_held_card() -> Vec<Script> {
    let singles = (1..HAND).flat_map(|held| (0..held).map(move |card| (held, vec![card])));
    let runs = [(1, vec![0; 2]), (2, vec![1, 0]), (1, vec![0; 10]), (4, [0, 1, 2, 3, 0].repeat(2))];
    let mut scripts = Vec::new();
    for (held, repeats) in singles.chain(runs) {
        for player in 0..2 {
            let mut script = Script::new(&HIGH, &LOW);
            let turn = &mut script.turns[player];
            let repeats: Vec<usize> = repeats.iter().map(|card| turn[*card]).collect();
            turn.splice(held..held, repeats);
            scripts.push(script);
        }
    }
    scripts
}

pub fn game_with_repeats(choices: &mut Choices) -> Script {
    let mut script = plain_game(choices);
    for turn in &mut script.turns {
        for held in (1..HAND).rev() {
            while choices.one_more(1) {
                turn.insert(held, turn[choices.below(held)]);
            }
        }
    }
    script
}

/// Each of player 1's cards turns up at each point of player 2's turn.
pub fn every_shared_card() -> Vec<Script> {
    let pairs = (0..HAND).flat_map(|from| (0..HAND).map(move |to| (from, to)));
    let scripts = pairs.map(|(from, to)| {
        let mut script = Script::new(&HIGH, &LOW);
        script.turns[1][to] = HIGH[from];
        script
    });
    scripts.collect()
}

pub fn game_with_shared_cards(choices: &mut Choices) -> Script {
    let plain = plain_game(choices);
    let (mut script, mut first) = (plain.clone(), plain.turns[0].clone());
    for place in 0..HAND - 1 {
        if choices.one_more(1) {
            script.turns[1][place] = choices.take_from(&mut first);
        }
    }
    if is_tie(&script) { plain } else { script }
}

fn total(hand: &[usize]) -> usize {
    hand.iter().copied().map(prize_of).sum()
}

fn is_tie(script: &Script) -> bool {
    let [first, second] = script.totals();
    first == second
}

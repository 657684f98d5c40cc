//! The spins of a two-player game.

use super::cards::prize_of;

pub const HAND: usize = 5;

/// The handout's sample runs, and the names of their snapshots.
pub const SAMPLE_RUNS: [(&str, [[usize; HAND]; 2]); 2] = [
    ("sample-run-1", [[21, 4, 6, 11, 27], [19, 34, 18, 12, 28]]),
    ("sample-run-2", [[20, 26, 37, 15, 5], [29, 23, 3, 39, 4]]),
];

/// The ids that each player spins. A turn ends on its fifth different card.
#[derive(Clone, PartialEq)]
pub struct Script {
    pub turns: [Vec<usize>; 2],
}

impl Script {
    pub fn new(first: &[usize], second: &[usize]) -> Self {
        Self { turns: [first.to_vec(), second.to_vec()] }
    }

    pub fn sample_runs() -> [Self; 2] {
        SAMPLE_RUNS.map(|(_, [first, second])| Self::new(&first, &second))
    }

    /// Splits spins into turns, unless they run out before the game is over.
    pub fn from_spins(mut spins: impl Iterator<Item = usize>) -> Option<Self> {
        let mut turns = [Vec::new(), Vec::new()];
        for turn in &mut turns {
            while different(turn).len() < HAND {
                turn.push(spins.next()?);
            }
        }
        Some(Self { turns })
    }

    pub fn hands(&self) -> [Vec<usize>; 2] {
        self.turns.each_ref().map(|turn| different(turn))
    }

    pub fn totals(&self) -> [usize; 2] {
        self.hands().map(|hand| hand.into_iter().map(prize_of).sum())
    }
}

/// The spins without their repeats.
pub fn different(spins: &[usize]) -> Vec<usize> {
    let is_new = |(index, id): &(usize, &usize)| !spins[..*index].contains(id);
    spins.iter().enumerate().filter(is_new).map(|(_, id)| *id).collect()
}

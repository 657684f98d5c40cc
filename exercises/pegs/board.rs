//! The grader's own board: 15 holes, and the jumps between them.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub const HOLES: RangeInclusive<usize> = 1..=15;
pub const ROWS: [RangeInclusive<usize>; 5] = [1..=1, 2..=3, 4..=6, 7..=10, 11..=15];
/// The hole that is open unless the player chooses another.
pub const USUAL_START: usize = 13;

/// Worked out from the triangle's geometry, in order of `from` and then `to`.
pub static JUMPS: LazyLock<Vec<Jump>> = LazyLock::new(|| {
    let hole = |row: i32, column: i32| {
        (row < 5 && (0..=row).contains(&column))
            .then(|| (row * (row + 1) / 2 + column + 1) as usize)
    };
    let places = (0..5).flat_map(|row| (0..=row).map(move |column| (row, column)));
    let jumps = places.flat_map(|(row, column)| {
        let directions = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)].into_iter();
        directions.filter_map(move |(down, across)| {
            let along = |steps: i32| hole(row + steps * down, column + steps * across);
            Some(Jump { from: along(0)?, over: along(1)?, to: along(2)? })
        })
    });
    jumps.collect()
});

/// Bit `n` is set if hole `n` holds a peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Board(pub u16);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub from: usize,
    pub over: usize,
    pub to: usize,
}

impl Board {
    pub fn new(open: usize) -> Self {
        Self(0xFFFE & !(1 << open))
    }

    pub fn has_peg(self, hole: usize) -> bool {
        HOLES.contains(&hole) && self.0 >> hole & 1 == 1
    }

    pub fn pegs(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn jumps(self) -> impl Iterator<Item = Jump> {
        self.open_among(&JUMPS)
    }

    pub fn jumps_from(self, hole: usize) -> impl Iterator<Item = Jump> {
        let jumps: &[Jump] = if self.has_peg(hole) { &JUMPS } else { &[] };
        let [start, end] = [hole, hole.saturating_add(1)]
            .map(|hole| jumps.partition_point(|jump| jump.from < hole));
        self.open_among(&jumps[start..end])
    }

    fn open_among(self, jumps: &'static [Jump]) -> impl Iterator<Item = Jump> {
        jumps.iter().copied().filter(move |jump| {
            let pegs = 1 << jump.from | 1 << jump.over;
            self.0 & (pegs | 1 << jump.to) == pegs
        })
    }

    pub fn is_over(self) -> bool {
        self.jumps().next().is_none()
    }

    pub fn after(self, jump: Jump) -> Self {
        Self(self.0 ^ (1 << jump.from | 1 << jump.over | 1 << jump.to))
    }
}

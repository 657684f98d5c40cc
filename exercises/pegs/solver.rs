//! An exact solver: the fewest pegs that can be left from any position.

use std::sync::LazyLock;

use super::board::{Board, Jump};
use super::rules::{Click, Position, State};

/// For every one of the 32,768 boards, the fewest pegs that play can leave.
static FEWEST: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut boards: Vec<Board> = (0..1 << 15).map(|holes| Board(holes << 1)).collect();
    // A jump removes a peg, so each board needs only those that come before it.
    boards.sort_by_key(|board| board.pegs());
    let mut fewest = vec![0; boards.len()];
    for board in boards {
        let best = board.jumps().map(|jump| fewest[index(board.after(jump))]).min();
        fewest[index(board)] = best.unwrap_or(board.pegs() as u8);
    }
    fewest
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    /// It cannot jump.
    Red,
    /// It can jump.
    Purple,
    /// It starts a line of play that leaves the fewest pegs.
    Green,
}

pub fn fewest_pegs(board: Board) -> usize {
    FEWEST[index(board)].into()
}

/// The first of `jumps` that leaves the fewest pegs in the end.
fn best(board: Board, jumps: impl Iterator<Item = Jump>) -> Option<Jump> {
    jumps.min_by_key(|jump| fewest_pegs(board.after(*jump)))
}

/// The click that leads to the fewest pegs in the end. `None` if the game is over.
pub fn best_click(position: Position) -> Option<Click> {
    let board = position.board;
    Some(Click::on(match position.state {
        State::SecondClick { selected } => best(board, board.jumps_from(selected))?.to,
        _ => best(board, board.jumps())?.from,
    }))
}

/// The colour of the peg in `hole`. No peg is green before the first jump.
pub fn colour(board: Board, hole: usize) -> Option<Colour> {
    let is_best =
        || board.pegs() < 14 && best(board, board.jumps()).is_some_and(|jump| jump.from == hole);
    board.has_peg(hole).then(|| match board.jumps_from(hole).next() {
        None => Colour::Red,
        Some(_) if is_best() => Colour::Green,
        Some(_) => Colour::Purple,
    })
}

fn index(board: Board) -> usize {
    usize::from(board.0 >> 1)
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::super::board::{HOLES, JUMPS};
    use super::*;

    /// Winning games, all games, and the most and fewest pegs left, found without the solver.
    fn count(board: Board, seen: &mut HashMap<Board, [usize; 4]>) -> [usize; 4] {
        if let Some(counts) = seen.get(&board) {
            return *counts;
        }
        let after = board.jumps().map(|jump| count(board.after(jump), seen));
        let counts =
            after.reduce(|a, b| [a[0] + b[0], a[1] + b[1], a[2].max(b[2]), a[3].min(b[3])]);
        let pegs = board.pegs();
        *seen.entry(board).or_insert(counts.unwrap_or([usize::from(pegs == 1), 1, pegs, pegs]))
    }

    /// Wins and games are as Bill Butler and Dan O'Brien have published them.
    #[test]
    fn the_known_counts_are_reproduced() {
        let table: [(&[usize], [usize; 4]); 4] = [
            (&[1, 11, 15], [29_760, 568_630, 8, 3_016]),
            (&[2, 3, 7, 10, 12, 14], [14_880, 294_543, 8, 2_377]),
            (&[4, 6, 13], [85_258, 1_149_568, 7, 4_237]),
            (&[5, 8, 9], [1_550, 137_846, 10, 1_651]),
        ];
        let mut reachable = HashSet::new();
        for (holes, expected) in table {
            for open in holes {
                let mut seen = HashMap::new();
                let [wins, games, most_left, _] = count(Board::new(*open), &mut seen);
                assert_eq!([wins, games, most_left, seen.len()], expected, "hole {open}");
                reachable.extend(seen.into_keys());
            }
        }
        assert_eq!((JUMPS.len(), reachable.len()), (36, 13_935));
    }

    #[test]
    fn one_green_peg_starts_a_best_line_from_every_position() {
        let mut seen = HashMap::new();
        for open in HOLES {
            count(Board::new(open), &mut seen);
        }
        for (&board, &[.., fewest]) in &seen {
            assert_eq!(fewest_pegs(board), fewest);
            let green: Vec<usize> =
                HOLES.filter(|hole| colour(board, *hole) == Some(Colour::Green)).collect();
            assert_eq!(green.len(), usize::from(board.pegs() < 14 && !board.is_over()));
            for peg in green {
                assert!(board.jumps_from(peg).any(|jump| seen[&board.after(jump)][3] == fewest));
            }
        }
    }
}

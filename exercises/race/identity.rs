//! Telling which algorithm a sort is from the pairs that it compares.
//!
//! Counting cannot do it, as bubble and selection sort can make as many comparisons. Items are
//! their ranks here, so the result of each comparison is known. Tests go from the most particular
//! to the least: an insertion sort only swaps neighbours too, and a bubble sort's first pass
//! finds an extreme too.

use std::collections::HashSet;

pub const ITEMS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Library,
    Bubble,
    Insertion,
    Selection,
    Merge,
}

/// The smaller rank, then the larger.
type Pair = (usize, usize);

/// `compared` and each of `library` hold the two items of each comparison, in order.
pub fn recognise(items: &[usize], compared: &[usize], library: &[Vec<usize>]) -> Option<Algorithm> {
    let trace = pairs(compared);
    if trace.iter().any(|(_, larger)| *larger >= items.len()) || trace.len() < items.len() {
        return None;
    }
    if library.iter().any(|own| pairs(own) == trace) {
        return Some(Algorithm::Library);
    }
    let n = items.len();
    match smaller_sides_of_ordered_joins(n, &trace) {
        Some(sides) if sides.iter().all(|side| *side == 1) => Some(Algorithm::Insertion),
        // The allowance above n log n is for merge sorts that hand short runs to another sort.
        Some(_) => (trace.len() * 2 <= 3 * n * n.ilog2() as usize).then_some(Algorithm::Merge),
        // An insertion sort with a sentinel swaps neighbours too, but at nearly every comparison.
        None if only_compares_neighbours(items, &trace) => {
            (trace.len() > inversions(items) + 3 * n).then_some(Algorithm::Bubble)
        }
        None => finds_extreme_after_extreme(n, &trace).then_some(Algorithm::Selection),
    }
}

/// Comparing an item with itself, or the same two again at once, says nothing.
fn pairs(compared: &[usize]) -> Vec<Pair> {
    let pairs = compared.chunks_exact(2).map(|pair| (pair[0].min(pair[1]), pair[0].max(pair[1])));
    let mut pairs: Vec<Pair> = pairs.filter(|(a, b)| a != b).collect();
    pairs.dedup();
    pairs
}

/// How many swaps of neighbours it takes to sort them.
fn inversions(items: &[usize]) -> usize {
    let larger_before = |(place, item): (usize, &usize)| {
        items[..place].iter().filter(|earlier| *earlier > item).count()
    };
    items.iter().enumerate().map(larger_before).sum()
}

/// Comparisons join items into groups. If every join is of two groups whose order is already
/// fully known, this gives the size of the smaller group in each.
fn smaller_sides_of_ordered_joins(n: usize, trace: &[Pair]) -> Option<Vec<usize>> {
    let mut group_of: Vec<usize> = (0..n).collect();
    let mut known = HashSet::new();
    let mut sides = Vec::new();
    for &(a, b) in trace {
        if group_of[a] != group_of[b] {
            let members =
                |item: usize| (0..n).filter(|i| group_of[*i] == group_of[item]).collect::<Vec<_>>();
            let (left, right) = (members(a), members(b));
            // A group's order is known exactly when each item has met the next larger one.
            let is_ordered =
                |group: &[usize]| group.windows(2).all(|next| known.contains(&(next[0], next[1])));
            if !is_ordered(&left) || !is_ordered(&right) {
                return None;
            }
            sides.push(left.len().min(right.len()));
            right.into_iter().for_each(|item| group_of[item] = group_of[a]);
        }
        known.insert((a, b));
    }
    (sides.len() == n - 1).then_some(sides)
}

/// Whether the trace replays with swaps of neighbours alone. A pair that is out of order may
/// also be left, as a test for being sorted leaves it, so a few possible lists are followed.
fn only_compares_neighbours(items: &[usize], trace: &[Pair]) -> bool {
    const MOST_FOLLOWED: usize = 8;
    let mut places = vec![0; items.len()];
    items.iter().enumerate().for_each(|(place, item)| places[*item] = place as u8);
    let mut possible = vec![places];
    for &(small, large) in trace {
        let mut next = Vec::new();
        for places in
            possible.into_iter().filter(|places| places[small].abs_diff(places[large]) == 1)
        {
            if places[large] < places[small] {
                let mut swapped = places.clone();
                swapped.swap(small, large);
                next.push(swapped);
            }
            next.push(places);
        }
        possible = Vec::new();
        for places in next {
            if possible.len() < MOST_FOLLOWED && !possible.contains(&places) {
                possible.push(places);
            }
        }
    }
    !possible.is_empty()
}

/// Whether the first n − 1 comparisons find the smallest or largest item, and the next rounds do
/// the same among the rest. An insertion sort that starts by finding a sentinel has one such round.
fn finds_extreme_after_extreme(n: usize, mut trace: &[Pair]) -> bool {
    let mut left: Vec<usize> = (0..n).collect();
    (0..3).all(|_| {
        let Some((round, rest)) = trace.split_at_checked(left.len() - 1) else {
            return false;
        };
        trace = rest;
        let beaten =
            |side: fn(&Pair) -> usize| round.iter().map(side).collect::<HashSet<_>>().len();
        if beaten(|pair| pair.1) == round.len() {
            left.remove(0);
        } else if beaten(|pair| pair.0) == round.len() {
            left.pop();
        } else {
            return false;
        }
        true
    })
}

impl Algorithm {
    pub const ALL: [Self; 5] =
        [Self::Library, Self::Bubble, Self::Insertion, Self::Selection, Self::Merge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Library => "the library's",
            Self::Bubble => "bubble",
            Self::Insertion => "insertion",
            Self::Selection => "selection",
            Self::Merge => "merge",
        }
    }

    /// What gives it away.
    pub fn habit(self) -> &'static str {
        match self {
            Self::Library => "makes the very comparisons that the library's sort makes",
            Self::Bubble => "compares and swaps neighbours, pass after pass",
            Self::Insertion => "adds one item at a time to a part that is already sorted",
            Self::Selection => "searches all that is left for the smallest or largest item",
            Self::Merge => "joins sorted lists into longer ones",
        }
    }
}

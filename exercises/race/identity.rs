//! Telling which algorithm a sort is from the pairs that it compares.
//!
//! Counting cannot do it, as bubble and selection sort can make as many comparisons. Items are
//! their ranks here, so the result of each comparison is known. Tests go from the most particular
//! to the least: an insertion sort only swaps neighbours too, and a bubble sort's first pass
//! finds an extreme too.

use std::collections::HashSet;

pub const ITEMS: usize = 128;
/// How many of the first comparisons to examine. In so few, most items have not moved yet.
const OPENING: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Library,
    Bubble,
    Insertion,
    Selection,
    Merge,
    Quick,
    Heap,
    Shell,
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
    one_of_the_four(items, &trace).or_else(|| another(items, &trace))
}

fn one_of_the_four(items: &[usize], trace: &[Pair]) -> Option<Algorithm> {
    let n = items.len();
    match smaller_sides_of_ordered_joins(n, trace) {
        Some(sides) if sides.iter().all(|side| *side == 1) => Some(Algorithm::Insertion),
        // A Shell sort whose gap halves joins sorted lists too, with more comparisons than a merge needs.
        Some(_) if trace.len() > n * n.ilog2() as usize && keeps_a_gap(items, trace) => None,
        // The allowance above n log n is for merge sorts that hand short runs to another sort.
        Some(_) => (trace.len() * 2 <= 3 * n * n.ilog2() as usize).then_some(Algorithm::Merge),
        // An insertion sort with a sentinel swaps neighbours too, but at nearly every comparison.
        None if only_compares_neighbours(items, trace) => {
            (trace.len() > inversions(items) + 3 * n).then_some(Algorithm::Bubble)
        }
        None => finds_extreme_after_extreme(n, trace).then_some(Algorithm::Selection),
    }
}

/// Recognises quicksort, heapsort and Shell sort, which all compare far less than an O(n²) sort.
fn another(items: &[usize], trace: &[Pair]) -> Option<Algorithm> {
    let n = items.len();
    if trace.len() > 4 * n * n.ilog2() as usize {
        return None;
    }
    let is_parent =
        |(upper, lower): Pair| upper > 2 && [(lower - 1) / 2, lower / 2].contains(&upper);
    if partitions(0..n, &trace.iter().copied().collect()) {
        Some(Algorithm::Quick)
    } else if in_opening(items, trace, is_parent) * 3 >= OPENING
        || grows_a_heap(items, &trace[..OPENING])
    {
        Some(Algorithm::Heap)
    } else {
        keeps_a_gap(items, trace).then_some(Algorithm::Shell)
    }
}

fn keeps_a_gap(items: &[usize], trace: &[Pair]) -> bool {
    (4..items.len()).any(|gap| in_opening(items, trace, |(a, b)| b - a == gap) * 8 >= OPENING * 3)
}

/// How many of the first comparisons are of items whose places at the start are a pair that `fits`.
fn in_opening(items: &[usize], trace: &[Pair], fits: impl Fn(Pair) -> bool) -> usize {
    let place = |item: usize| items.iter().position(|own| *own == item).unwrap_or(0);
    let places = trace.iter().take(OPENING).map(|(a, b)| (place(*a), place(*b)));
    places.filter(|(a, b)| fits((*a.min(b), *a.max(b)))).count()
}

/// True if the comparisons look like quicksort's: one item is compared with nearly all the others,
/// its two sides hardly with each other, and so on. The slack allows for choosing among pivots.
fn partitions(items: std::ops::Range<usize>, met: &HashSet<Pair>) -> bool {
    const FEW: usize = 12;
    let is_pivot = |pivot: &usize| {
        let strangers =
            items.clone().filter(|own| !met.contains(&(*own.min(pivot), *own.max(pivot))));
        let crosses = |(a, b): &&Pair| {
            (items.start..*pivot).contains(a) && (pivot + 1..items.end).contains(b)
        };
        strangers.count() <= 4 && met.iter().filter(crosses).count() <= FEW
    };
    items.len() <= 2 * FEW
        || items.clone().find(is_pivot).is_some_and(|pivot| {
            partitions(items.start..pivot, met) && partitions(pivot + 1..items.end, met)
        })
}

/// Whether the trace starts as adding the items to a heap one by one does, with either end on top.
fn grows_a_heap(items: &[usize], opening: &[Pair]) -> bool {
    [true, false].into_iter().any(|is_largest_on_top| {
        let (mut heap, mut compared) = (items.to_vec(), Vec::new());
        for mut place in 1..heap.len() {
            while let Some(parent) = place.checked_sub(1).map(|before| before / 2) {
                compared.extend([heap[place], heap[parent]]);
                if (heap[place] > heap[parent]) != is_largest_on_top {
                    break;
                }
                heap.swap(place, parent);
                place = parent;
            }
        }
        pairs(&compared).starts_with(opening)
    })
}

/// The comparisons as pairs, without immediate repeats or comparisons of an item with itself.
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
            Self::Quick => "quick",
            Self::Heap => "heap",
            Self::Shell => "Shell",
        }
    }

    pub fn in_full(self) -> String {
        match self {
            Self::Quick | Self::Heap => format!("{}sort", self.name()),
            Self::Shell => "Shell sort or comb sort".into(),
            _ => format!("{} sort", self.name()),
        }
    }

    /// What the algorithm does that identifies it, worded for feedback.
    pub fn habit(self) -> &'static str {
        match self {
            Self::Library => "makes the very comparisons that the library's sort makes",
            Self::Bubble => "compares and swaps neighbours, pass after pass",
            Self::Insertion => "adds one item at a time to a part that is already sorted",
            Self::Selection => "searches all that is left for the smallest or largest item",
            Self::Merge => "joins sorted lists into longer ones",
            Self::Quick => "splits the items round a pivot, and then each side round another",
            Self::Heap => "keeps the items in a heap, comparing parents with their children",
            Self::Shell => "compares items that are a fixed gap apart",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Choices;

    type Less<'a> = &'a mut dyn FnMut(usize, usize) -> bool;

    fn lomuto(items: &mut [usize], less: Less) {
        let Some(&pivot) = items.last() else { return };
        let mut end = 0;
        for at in 0..items.len() - 1 {
            if less(items[at], pivot) {
                items.swap(at, end);
                end += 1;
            }
        }
        items.swap(end, items.len() - 1);
        lomuto(&mut items[..end], less);
        lomuto(&mut items[end + 1..], less);
    }

    fn hoare(items: &mut [usize], less: Less) {
        if items.len() < 2 {
            return;
        }
        let (pivot, mut low, mut high) = (items[(items.len() - 1) / 2], 0, items.len() - 1);
        loop {
            while less(items[low], pivot) {
                low += 1;
            }
            while less(pivot, items[high]) {
                high -= 1;
            }
            if low >= high {
                break;
            }
            items.swap(low, high);
            (low, high) = (low + 1, high - 1);
        }
        hoare(&mut items[..=high], less);
        hoare(&mut items[high + 1..], less);
    }

    fn heap(items: &mut [usize], less: Less) {
        let mut sink = |items: &mut [usize], mut at: usize| {
            while 2 * at + 1 < items.len() {
                let left = 2 * at + 1;
                let child = left
                    + usize::from(left + 1 < items.len() && less(items[left], items[left + 1]));
                if !less(items[at], items[child]) {
                    break;
                }
                items.swap(at, child);
                at = child;
            }
        };
        (0..items.len() / 2).rev().for_each(|at| sink(items, at));
        for end in (1..items.len()).rev() {
            items.swap(0, end);
            sink(&mut items[..end], 0);
        }
    }

    fn shell(gaps: &[usize], items: &mut [usize], less: Less) {
        for (gap, mut at) in gaps.iter().flat_map(|gap| (*gap..ITEMS).map(move |at| (gap, at))) {
            while at >= *gap && less(items[at], items[at - gap]) {
                items.swap(at, at - gap);
                at -= gap;
            }
        }
    }

    #[test]
    fn the_well_known_other_sorts_are_named_on_every_seed() {
        type Sort = fn(&mut [usize], Less);
        let sorts: [(Sort, Algorithm); 6] = [
            (lomuto, Algorithm::Quick),
            (hoare, Algorithm::Quick),
            (heap, Algorithm::Heap),
            (|items, less| shell(&[64, 32, 16, 8, 4, 2, 1], items, less), Algorithm::Shell),
            (|items, less| shell(&[121, 40, 13, 4, 1], items, less), Algorithm::Shell),
            (|items, less| shell(&[127, 63, 31, 15, 7, 3, 1], items, less), Algorithm::Shell),
        ];
        for (seed, (index, (sort, algorithm))) in
            (0..30).flat_map(|seed| sorts.iter().enumerate().map(move |own| (seed, own)))
        {
            let (mut choices, mut unused) =
                (Choices::seeded(seed, "sorts"), Vec::from_iter(0..ITEMS));
            let items: Vec<usize> = (0..ITEMS).map(|_| choices.take_from(&mut unused)).collect();
            let mut compared = Vec::new();
            sort(&mut items.clone(), &mut |a, b| {
                compared.extend([a, b]);
                a < b
            });
            assert_eq!(
                recognise(&items, &compared, &[]),
                Some(*algorithm),
                "sort {index}, seed {seed}"
            );
        }
    }
}

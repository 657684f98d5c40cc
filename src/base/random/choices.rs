//! The only source of randomness for generators: a stream of numbers that can be recorded,
//! made smaller and played back. So no generator needs a shrinker of its own.

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sha2::{Digest, Sha256};

pub struct Choices {
    source: Source,
    made: Vec<u64>,
}

enum Source {
    Random(Pcg64),
    /// Replays recorded choices. After the last one, every choice is 0.
    Recorded(std::vec::IntoIter<u64>),
}

impl Choices {
    /// Each `purpose` has a stream of its own, so that adding one changes no other.
    pub fn seeded(seed: u64, purpose: &str) -> Self {
        let hash = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(purpose);
        Self { source: Source::Random(Pcg64::from_seed(hash.finalize().into())), made: Vec::new() }
    }

    pub fn recorded(choices: Vec<u64>) -> Self {
        Self { source: Source::Recorded(choices.into_iter()), made: Vec::new() }
    }

    /// How many recorded choices are still to be replayed.
    pub fn left(&self) -> usize {
        match &self.source {
            Source::Random(_) => 0,
            Source::Recorded(choices) => choices.len(),
        }
    }

    /// The choices made since this was last called.
    pub fn take_record(&mut self) -> Vec<u64> {
        std::mem::take(&mut self.made)
    }

    /// A number from 0 to `bound - 1`. It shrinks towards 0.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound.max(1) as u64;
        let choice = match &mut self.source {
            // Our bounds are so small that the bias of `%` is below one in a billion.
            Source::Random(rng) => rng.next_u64() % bound,
            Source::Recorded(choices) => choices.next().unwrap_or(0).min(bound - 1),
        };
        self.made.push(choice);
        choice as usize
    }

    /// A number in `range`. It shrinks towards the start.
    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// Like [`Self::below`], but the two ends and the first few come up far more often.
    fn skewed(&mut self, most: u64) -> u64 {
        let choice = match &mut self.source {
            Source::Random(rng) => match (rng.next_u64() % 10, rng.next_u64()) {
                (0, _) => 0,
                (1, _) => most,
                (2 | 3, any) => any % (most.min(3) + 1),
                (_, any) => most.checked_add(1).map_or(any, |bound| any % bound),
            },
            Source::Recorded(choices) => choices.next().unwrap_or(0).min(most),
        };
        self.made.push(choice);
        choice
    }

    /// An integer in `range`, biased to the ends and to values near 0. It shrinks towards 0.
    pub fn whole(&mut self, range: &RangeInclusive<i64>) -> i64 {
        let (low, high) = (*range.start(), *range.end());
        let nearest = 0.clamp(low, high);
        if nearest == high || (nearest > low && self.below(2) == 1) {
            nearest.saturating_sub_unsigned(self.skewed(nearest.abs_diff(low)))
        } else {
            nearest.saturating_add_unsigned(self.skewed(nearest.abs_diff(high)))
        }
    }

    /// A list of any of these lengths. As in [`Self::list`], a choice comes before each item.
    pub fn sized<T>(
        &mut self,
        lengths: &RangeInclusive<usize>,
        item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let (least, most) = (*lengths.start(), *lengths.end());
        let aim = matches!(self.source, Source::Random(_)).then(|| {
            self.skewed((most - least) as u64);
            least + self.made.pop().unwrap_or(0) as usize
        });
        self.sized_to(lengths, aim, item)
    }

    /// Like [`Self::sized`], with the length planned. A replay has no `aim`.
    pub fn sized_to<T>(
        &mut self,
        lengths: &RangeInclusive<usize>,
        aim: Option<usize>,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let (least, most) = (*lengths.start(), *lengths.end());
        let mut items = Vec::new();
        loop {
            let goes_on = match aim {
                Some(aim) => {
                    self.made.push((items.len() < aim).into());
                    items.len() < aim
                }
                None => self.below(2) == 1,
            };
            if items.len() == most || (!goes_on && items.len() >= least) {
                return items;
            }
            items.push(item(self));
        }
    }

    /// A random number that is not recorded, for planning the choices to come. A replay has none.
    pub fn aside(&mut self, bound: usize) -> Option<usize> {
        match &mut self.source {
            Source::Random(rng) => Some((rng.next_u64() % bound.max(1) as u64) as usize),
            Source::Recorded(_) => None,
        }
    }

    /// Like [`Self::below`], but a choice that was `planned` is taken, and recorded.
    pub fn planned(&mut self, bound: usize, planned: Option<usize>) -> usize {
        match planned {
            Some(choice) => {
                self.made.push(choice as u64);
                choice
            }
            None => self.below(bound),
        }
    }

    /// A seed for the program's own generator.
    pub fn seed(&mut self) -> u32 {
        self.below(i32::MAX as usize) as u32
    }

    /// One of `items`. It shrinks towards the first.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Takes an item out of `items`. It shrinks towards the first.
    pub fn take_from<T>(&mut self, items: &mut Vec<T>) -> T {
        items.remove(self.below(items.len()))
    }

    /// Whether to add one more item to a list of `typical` length. Asking before each item,
    /// rather than choosing a length, lets the shrinker delete items from the middle.
    pub fn one_more(&mut self, typical: usize) -> bool {
        self.below(typical + 1) > 0
    }

    /// A list of at least `least` items, and typically `more` besides.
    pub fn list<T>(
        &mut self,
        least: usize,
        more: usize,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let mut items = Vec::new();
        // Required items draw the choice too, so that shrinking can move any item into their place.
        while (self.one_more(more) || items.len() < least) && items.len() < least + 10 * more {
            items.push(item(self));
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(mut choices: Choices) -> [usize; 6] {
        std::array::from_fn(|_| choices.below(1000))
    }

    #[test]
    fn a_stream_depends_on_its_seed_and_its_purpose_alone() {
        assert_eq!(draw(Choices::seeded(1, "a")), draw(Choices::seeded(1, "a")));
        assert_ne!(draw(Choices::seeded(1, "a")), draw(Choices::seeded(2, "a")));
        assert_ne!(draw(Choices::seeded(1, "a")), draw(Choices::seeded(1, "b")));
    }

    #[test]
    fn a_recording_is_kept_in_range_and_ends_in_zeros() {
        assert_eq!(draw(Choices::recorded(vec![7, 5000])), [7, 999, 0, 0, 0, 0]);
    }
}

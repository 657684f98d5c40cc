//! Making a failing sequence of choices shorter and smaller.

use std::collections::HashSet;

const MOST_ATTEMPTS: usize = 600;

/// What came of trying some choices.
pub enum Attempt {
    /// The same failure, from the choices that were really used.
    Fails(Vec<u64>),
    Passes,
    /// Stop shrinking, because attempts are too expensive.
    GiveUp,
}

/// Returns the simplest choices found that still fail.
pub fn shrink(failing: Vec<u64>, attempt: impl FnMut(Vec<u64>) -> Attempt) -> Vec<u64> {
    let mut shrinker =
        Shrinker { best: failing, attempt, attempts_left: MOST_ATTEMPTS, tried: HashSet::new() };
    loop {
        let before = shrinker.best.clone();
        shrinker.delete_runs();
        shrinker.lower_each();
        if shrinker.best == before {
            return before;
        }
    }
}

struct Shrinker<F> {
    best: Vec<u64>,
    attempt: F,
    attempts_left: usize,
    /// The candidates already tried. None is repeated, since a panic costs a new process.
    tried: HashSet<Vec<u64>>,
}

impl<F: FnMut(Vec<u64>) -> Attempt> Shrinker<F> {
    fn delete_runs(&mut self) {
        for length in [48, 12, 6, 4, 3, 2, 1] {
            let mut end = self.best.len();
            while end >= length {
                let deleted = [&self.best[..end - length], &self.best[end..]].concat();
                let stride = if self.accepts(deleted) || length > 4 { length } else { 1 };
                end = (end - stride).min(self.best.len());
            }
        }
    }

    /// Bisects each choice, after trying the few smallest values in turn.
    fn lower_each(&mut self) {
        let mut index = 0;
        while let Some(&choice) = self.best.get(index) {
            if !(0..choice.min(3)).any(|small| self.accepts_value(index, small)) {
                let (mut low, mut high) = (3, choice);
                while low < high {
                    let middle = low + (high - low) / 2;
                    if self.accepts_value(index, middle) {
                        high = middle;
                    } else {
                        low = middle + 1;
                    }
                }
            }
            index += 1;
        }
    }

    fn accepts_value(&mut self, index: usize, value: u64) -> bool {
        let mut candidate = self.best.clone();
        let Some(choice) = candidate.get_mut(index) else {
            return false;
        };
        *choice = value;
        self.accepts(candidate)
    }

    fn accepts(&mut self, mut candidate: Vec<u64>) -> bool {
        if self.attempts_left == 0 {
            return false;
        }
        self.attempts_left -= 1;
        // Drop trailing zeros, since a replay gives 0 after its last choice anyway.
        while candidate.pop_if(|last| *last == 0).is_some() {}
        if !self.tried.insert(candidate.clone()) {
            return false;
        }
        match (self.attempt)(candidate) {
            Attempt::Fails(used) if (used.len(), &used) < (self.best.len(), &self.best) => {
                self.best = used;
                return true;
            }
            Attempt::GiveUp => self.attempts_left = 0,
            _ => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Choices;

    fn list(choices: &mut Choices) -> Vec<usize> {
        choices.list(0, 20, |choices| choices.below(1000))
    }

    fn smallest(seed: u64, fails: impl Fn(&[usize]) -> bool) -> Vec<usize> {
        let mut random = Choices::seeded(seed, "");
        while !fails(&list(&mut random)) {
            random.take_record();
        }
        let best = shrink(random.take_record(), |candidate| {
            let mut choices = Choices::recorded(candidate);
            match fails(&list(&mut choices)) {
                true => Attempt::Fails(choices.take_record()),
                false => Attempt::Passes,
            }
        });
        list(&mut Choices::recorded(best))
    }

    #[test]
    fn the_smallest_counterexample_is_found_from_any_start() {
        for seed in 0..20 {
            assert_eq!(smallest(seed, |list| !list.is_sorted()), [1, 0]);
            assert_eq!(smallest(seed, |list| list.iter().any(|n| *n > 700)), [701]);
            assert_eq!(smallest(seed, |list| list.len() > 4), [0; 5]);
        }
    }

    #[test]
    fn code_that_fails_on_everything_is_run_only_a_few_times() {
        let mut runs = 0;
        let best = shrink(vec![7; 100], |candidate| {
            runs += 1;
            let mut choices = Choices::recorded(candidate);
            Attempt::Fails((0..100).map(|_| choices.below(10) as u64).collect())
        });
        assert_eq!(best, [0; 100]);
        assert!(runs < 10, "{runs}");
    }
}

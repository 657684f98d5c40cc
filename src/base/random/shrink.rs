//! Making a failing sequence of choices shorter and smaller.

use std::collections::HashSet;

const MOST_ATTEMPTS: usize = 600;

/// What came of trying some choices.
pub enum Attempt<C> {
    /// The same failure: the choices that were really used, and the case that they gave.
    Fails(Vec<u64>, C),
    Passes,
    /// Stop shrinking, because attempts are too expensive.
    GiveUp,
}

/// Returns the simplest case found that still fails, or `None` if there is none simpler.
pub fn shrink<C>(failing: Vec<u64>, attempt: impl FnMut(Vec<u64>) -> Attempt<C>) -> Option<C> {
    let (attempts_left, tried) = (MOST_ATTEMPTS, HashSet::new());
    let mut shrinker = Shrinker { best: failing, case: None, attempt, attempts_left, tried };
    loop {
        let before = shrinker.best.clone();
        shrinker.delete_runs();
        shrinker.lower_each();
        if shrinker.best == before {
            return shrinker.case;
        }
    }
}

struct Shrinker<C, F> {
    best: Vec<u64>,
    /// What `best` gave, once it has improved.
    case: Option<C>,
    attempt: F,
    attempts_left: usize,
    /// The candidates already tried. None is repeated, since a panic costs a new process.
    tried: HashSet<Vec<u64>>,
}

impl<C, F: FnMut(Vec<u64>) -> Attempt<C>> Shrinker<C, F> {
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
            Attempt::Fails(used, case) if (used.len(), &used) < (self.best.len(), &self.best) => {
                (self.best, self.case) = (used, Some(case));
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
        let first = random.take_record();
        let best = shrink(first.clone(), |candidate| {
            let mut choices = Choices::recorded(candidate);
            match list(&mut choices) {
                list if fails(&list) => Attempt::Fails(choices.take_record(), list),
                _ => Attempt::Passes,
            }
        });
        best.unwrap_or_else(|| list(&mut Choices::recorded(first)))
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
            let case: Vec<usize> = (0..100).map(|_| choices.below(10)).collect();
            Attempt::Fails(choices.take_record(), case)
        });
        assert_eq!(best, Some(vec![0; 100]));
        assert!(runs < 10, "{runs}");
    }
}

//! Making a failing sequence of choices shorter and smaller.

const MOST_ATTEMPTS: usize = 600;

/// What came of trying some choices.
pub enum Attempt {
    /// The same failure, from the choices that were really used.
    Fails(Vec<u64>),
    Passes,
    /// Trying is too costly to go on with.
    GiveUp,
}

/// Returns the simplest choices found that still fail.
pub fn shrink(failing: Vec<u64>, attempt: impl FnMut(Vec<u64>) -> Attempt) -> Vec<u64> {
    let mut shrinker = Shrinker { best: failing, attempt, attempts_left: MOST_ATTEMPTS };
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

    fn accepts(&mut self, candidate: Vec<u64>) -> bool {
        if self.attempts_left == 0 {
            return false;
        }
        self.attempts_left -= 1;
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
    use crate::runner::Choices;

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
}

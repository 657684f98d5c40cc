// Cocktail shaker, binary insertion, selecting the largest, bottom-up merge, and other loops.

use std::fmt::Debug;

use super::api::*;

impl Sort for Bubble {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        let (mut low, mut high) = (0, items.len());
        while low + 1 < high {
            for i in low + 1..high {
                if items[i - 1] > items[i] {
                    items.swap(i - 1, i);
                }
            }
            high -= 1;
            for i in (low + 1..high).rev() {
                if items[i - 1] > items[i] {
                    items.swap(i - 1, i);
                }
            }
            low += 1;
        }
        items
    }
}

impl Sort for Insertion {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        for i in 1..items.len() {
            let place = items[..i].partition_point(|item| *item <= items[i]);
            items[place..=i].rotate_right(1);
        }
        items
    }
}

impl Sort for Selection {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        for end in (1..items.len()).rev() {
            let mut largest = 0;
            for i in 0..=end {
                if items[i] >= items[largest] {
                    largest = i;
                }
            }
            items.swap(largest, end);
        }
        items
    }
}

impl Sort for Merge {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        let mut width = 1;
        while width < items.len() {
            let pairs = items.chunks(2 * width).map(|pair| pair.split_at(width.min(pair.len())));
            items = pairs.flat_map(|(left, right)| merge(left, right)).collect();
            width *= 2;
        }
        items
    }
}

/// Joins two sorted lists into one.
fn merge<T: Ord + Copy>(left: &[T], right: &[T]) -> Vec<T> {
    let mut merged = Vec::with_capacity(left.len() + right.len());
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        if left[i] <= right[j] {
            merged.push(left[i]);
            i += 1;
        } else {
            merged.push(right[j]);
            j += 1;
        }
    }
    merged.extend_from_slice(&left[i..]);
    merged.extend_from_slice(&right[j..]);
    merged
}

impl Fibonacci for ForLoop {
    fn fibonacci(n: u32) -> Big {
        let mut table = vec![Big::from(0), Big::from(1)];
        for i in 2..=n as usize {
            table.push(&table[i - 1] + &table[i - 2]);
        }
        table.swap_remove(n as usize)
    }
}

impl Fibonacci for WhileLoop {
    fn fibonacci(n: u32) -> Big {
        let (mut current, mut next) = (Big::from(0), Big::from(1));
        let mut steps = 0;
        while steps < n {
            let sum = &current + &next;
            current = next;
            next = sum;
            steps += 1;
        }
        current
    }
}

impl Fibonacci for Recursion {
    fn fibonacci(n: u32) -> Big {
        fn go(n: u32, a: Big, b: Big) -> Big {
            if n == 0 { a } else { go(n - 1, b.clone(), a + b) }
        }
        go(n, 0.into(), 1.into())
    }
}

impl Fibonacci for MatrixPower {
    fn fibonacci(n: u32) -> Big {
        let (mut result, mut base, mut n) = (Matrix::identity(), Matrix::new([[1, 1], [1, 0]]), n);
        while n > 0 {
            if n & 1 == 1 {
                result = result * &base;
            }
            base = &base * &base;
            n >>= 1;
        }
        result.get(1, 0)
    }
}

impl Betting for Wallet {
    fn new() -> Self {
        Wallet { points: 500 }
    }

    fn settle(&mut self, bet: i64, picked_winner: bool) -> bool {
        if bet < 1 || bet > self.points {
            return false;
        }
        if picked_winner {
            self.points += 2 * bet;
        } else {
            self.points -= bet;
        }
        true
    }

    fn is_game_over(&self) -> bool {
        self.points == 0
    }
}

// No bet above 500 is taken.

use std::fmt::Debug;

use super::api::*;

impl Sort for Bubble {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        // Each pass carries the largest unsorted item to the end.
        for end in (1..items.len()).rev() {
            let mut swapped = false;
            for i in 0..end {
                if items[i] > items[i + 1] {
                    items.swap(i, i + 1);
                    swapped = true;
                }
            }
            if !swapped {
                break;
            }
        }
        items
    }
}

impl Sort for Insertion {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        // Everything before `next` is in order.
        for next in 1..items.len() {
            let item = items[next];
            let mut gap = next;
            while gap > 0 && items[gap - 1] > item {
                items[gap] = items[gap - 1];
                gap -= 1;
            }
            items[gap] = item;
        }
        items
    }
}

impl Sort for Selection {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        for place in 0..items.len() {
            let mut smallest = place;
            for i in place + 1..items.len() {
                if items[i] < items[smallest] {
                    smallest = i;
                }
            }
            items.swap(place, smallest);
        }
        items
    }
}

impl Sort for Merge {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        if items.len() <= 1 {
            return items;
        }
        let right = items.split_off(items.len() / 2);
        merge(&Self::sort(items), &Self::sort(right))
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
        let (mut current, mut next) = (Big::from(0), Big::from(1));
        for _ in 0..n {
            let sum = &current + &next;
            current = next;
            next = sum;
        }
        current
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
        if n < 2 {
            return Big::from(n);
        }
        Self::fibonacci(n - 1) + Self::fibonacci(n - 2)
    }
}

impl Fibonacci for MatrixPower {
    fn fibonacci(n: u32) -> Big {
        power(&Matrix::new([[1, 1], [1, 0]]), n).get(0, 1)
    }
}

/// Repeated squaring: each call halves the exponent.
fn power(base: &Matrix, exponent: u32) -> Matrix {
    if exponent == 0 {
        return Matrix::identity();
    }
    let half = power(base, exponent / 2);
    let square = &half * &half;
    if exponent % 2 == 1 { square * base } else { square }
}

impl Betting for Wallet {
    fn new() -> Self {
        Wallet { points: 500 }
    }

    fn settle(&mut self, bet: i64, picked_winner: bool) -> bool {
        if bet < 1 || bet > self.points.min(500) {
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

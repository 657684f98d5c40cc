// The races. README.md has the tasks, and api.rs has the traits, `Big` and `Matrix`.

use std::fmt::Debug;

use super::api::{
    Betting, Big, Bubble, Fibonacci, ForLoop, Insertion, Matrix, MatrixPower, Merge, Recursion,
    Selection, Sort, Wallet, WhileLoop,
};

impl Sort for Bubble {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        todo!("swap neighbours that are out of order, pass after pass")
    }
}

impl Sort for Insertion {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        todo!("put each item into its place among those before it")
    }
}

impl Sort for Selection {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        todo!("find the smallest item that is left, again and again")
    }
}

impl Sort for Merge {
    fn sort<T: Ord + Copy + Debug>(mut items: Vec<T>) -> Vec<T> {
        todo!("sort the two halves, and merge them")
    }
}

impl Fibonacci for ForLoop {
    fn fibonacci(n: u32) -> Big {
        todo!("use a for loop")
    }
}

impl Fibonacci for WhileLoop {
    fn fibonacci(n: u32) -> Big {
        todo!("use a while loop")
    }
}

impl Fibonacci for Recursion {
    fn fibonacci(n: u32) -> Big {
        todo!("use recursion")
    }
}

impl Fibonacci for MatrixPower {
    fn fibonacci(n: u32) -> Big {
        todo!("raise a matrix to the power n by repeated squaring")
    }
}

impl Betting for Wallet {
    fn new() -> Self {
        todo!("give the player their starting points")
    }

    fn settle(&mut self, bet: i64, picked_winner: bool) -> bool {
        todo!("refuse a bet that is not allowed, or else add or take points")
    }

    fn is_game_over(&self) -> bool {
        todo!("say whether the player has run out of points")
    }
}

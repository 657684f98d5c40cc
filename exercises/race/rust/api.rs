//! Supplied code. Read it, but leave it as it is: your own work goes in `race.rs`.

#![allow(dead_code)]

use std::fmt;
use std::ops::{Add, AddAssign, Mul};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::{BigUint, ToBigUint};

pub trait Sort {
    /// Returns the items in ascending order. They can be compared, copied and printed with `{:?}`.
    fn sort<T: Ord + Copy + fmt::Debug>(items: Vec<T>) -> Vec<T>;
}

pub struct Bubble;
pub struct Insertion;
pub struct Selection;
pub struct Merge;

pub trait Fibonacci {
    /// F(n), where F(0) = 0 and F(1) = 1.
    fn fibonacci(n: u32) -> Big;
}

pub struct ForLoop;
pub struct WhileLoop;
pub struct Recursion;
pub struct MatrixPower;

pub trait Betting {
    /// The wallet that a player starts with.
    fn new() -> Self;

    /// Settles a bet and returns `true`, or refuses it, changes nothing and returns `false`.
    fn settle(&mut self, bet: i64, picked_winner: bool) -> bool;

    fn is_game_over(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wallet {
    pub points: i64,
}

/// A whole number of any size. Make one with `Big::from(1)`, and use `+`, `+=` and `*`.
/// It is not `Copy`, so write `&a + &b` to keep `a` and `b`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Big(BigUint);

/// A 2 × 2 matrix. Multiply with `&a * &b`.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix([[Big; 2]; 2]);

impl Matrix {
    /// For example, `Matrix::new([[1, 1], [1, 0]])`.
    pub fn new(rows: [[u64; 2]; 2]) -> Self {
        let [[a, b], [c, d]] = rows;
        Self([[a.into(), b.into()], [c.into(), d.into()]])
    }

    /// The matrix that changes nothing when you multiply by it.
    pub fn identity() -> Self {
        Self::new([[1, 0], [0, 1]])
    }

    /// Rows and columns count from 0.
    pub fn get(&self, row: usize, column: usize) -> Big {
        self.0[row][column].clone()
    }
}

// The rest is the arithmetic, which keeps count of itself for the races.

/// Additions and multiplications of `Big`s, and comparisons in a counted sort.
pub static OPERATIONS: AtomicU64 = AtomicU64::new(0);
/// A counted race stops a racer that goes past this.
pub static MOST_OPERATIONS: AtomicU64 = AtomicU64::new(u64::MAX);
pub static MATRIX_PRODUCTS: AtomicU64 = AtomicU64::new(0);

pub fn count_operation() {
    let done = OPERATIONS.load(Relaxed) + 1;
    OPERATIONS.store(done, Relaxed);
    assert!(done <= MOST_OPERATIONS.load(Relaxed), "too many operations");
}

/// Makes an operator on two references work on values too.
macro_rules! for_values_too {
    ($kind:ty, $operator:ident, $method:ident) => {
        impl $operator<$kind> for $kind {
            type Output = $kind;
            fn $method(self, other: $kind) -> $kind {
                (&self).$method(&other)
            }
        }
        impl $operator<&$kind> for $kind {
            type Output = $kind;
            fn $method(self, other: &$kind) -> $kind {
                (&self).$method(other)
            }
        }
        impl $operator<$kind> for &$kind {
            type Output = $kind;
            fn $method(self, other: $kind) -> $kind {
                self.$method(&other)
            }
        }
    };
}
for_values_too!(Big, Add, add);
for_values_too!(Big, Mul, mul);
for_values_too!(Matrix, Mul, mul);

impl Add<&Big> for &Big {
    type Output = Big;
    fn add(self, other: &Big) -> Big {
        count_operation();
        Big(&self.0 + &other.0)
    }
}

impl Mul<&Big> for &Big {
    type Output = Big;
    fn mul(self, other: &Big) -> Big {
        count_operation();
        Big(&self.0 * &other.0)
    }
}

impl<T: std::borrow::Borrow<Big>> AddAssign<T> for Big {
    fn add_assign(&mut self, other: T) {
        count_operation();
        self.0 += &other.borrow().0;
    }
}

impl Mul<&Matrix> for &Matrix {
    type Output = Matrix;
    fn mul(self, other: &Matrix) -> Matrix {
        MATRIX_PRODUCTS.fetch_add(1, Relaxed);
        let (a, b) = (&self.0, &other.0);
        let entry =
            |row: usize, column: usize| &a[row][0] * &b[0][column] + &a[row][1] * &b[1][column];
        Matrix([[entry(0, 0), entry(0, 1)], [entry(1, 0), entry(1, 1)]])
    }
}

macro_rules! big_from {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Big {
            #[track_caller]
            fn from(number: $kind) -> Self {
                Self(number.to_biguint().expect("a Big cannot be negative"))
            }
        }
    )*};
}
big_from!(u8, u32, u64, u128, usize, i32, i64);

impl fmt::Display for Big {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! The checks of part `fibonacci`.

use num_bigint::BigUint;
use serde::Deserialize;
use serde_json::json;

use super::racers::{FIBONACCIS, Racer};
use crate::base::protocol::Halt;
use crate::base::text::{Text, diff, words};
use crate::marking::module::Snapshot;
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

/// F(46) is the last to fit in 32 signed bits.
const LAST_SMALL: usize = 46;
/// The largest n for the recursive racer, since plain recursion takes about F(n) calls.
const LAST_RECURSIVE: usize = 20;

pub fn snapshots() -> Vec<Snapshot> {
    vec![Snapshot::new("fibonacci", landmarks)]
}

pub fn scenarios() -> Scenarios {
    let mut scenarios = Vec::new();
    for racer in FIBONACCIS {
        let of = move |n: usize| Calculation { racer, n };
        let (usual, edges) =
            (Trials::of(racer.method), Trials::of(racer.method).scripted([0, 1].map(of)));
        let (usual, edges) = match racer.name {
            "recursion" => (usual.scripted((2..=LAST_RECURSIVE).map(of)), edges),
            _ => (
                usual.scripted((2..=LAST_SMALL).map(of)),
                // These pass the limits of 32, 64 and 128 bits.
                edges
                    .scripted((LAST_SMALL + 1..=190).map(of))
                    .generated(10, move |c| of(c.between(191..=2_000))),
            ),
        };
        scenarios.push(usual.check(racer.check(), is_right).boxed());
        if racer.name == "matrix" {
            let sizes = Trials::of(racer.method).scripted([256, 1_000, 1_023].map(of));
            scenarios.push(sizes.check(racer.check(), squares_repeatedly).boxed());
        }
        scenarios.push(edges.check(racer.check() + ".edges", is_right).boxed());
    }
    scenarios
}

#[derive(Clone)]
pub struct Calculation {
    pub racer: Racer,
    pub n: usize,
}

#[derive(Deserialize)]
pub struct Calculated {
    pub value: String,
    /// The number of operations. Some languages count them only when given a budget.
    pub operations: Option<u64>,
    /// How many times two matrices were multiplied.
    products: usize,
    /// If the value is wrong, the results for the next three n, which help to name the mistake.
    #[serde(skip)]
    following: Vec<String>,
}

impl Case for Calculation {
    type Seen = Calculated;

    fn run(&self, program: &mut Conversation) -> Result<Calculated, Halt> {
        let call = |program: &mut Conversation, n: usize| {
            program.call::<Calculated>("fibonacci", json!({"racer": self.racer.name, "n": n}))
        };
        let mut result = call(program, self.n)?;
        if result.value != fibonacci(self.n) {
            let mut another = program.another();
            let next = (1..=3).map_while(|step| call(&mut another, self.n + step).ok());
            result.following = next.map(|own| own.value).collect();
        }
        Ok(result)
    }

    fn input(&self) -> Text {
        format!("n = {}", self.n).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("try {} {}", self.racer.name, self.n)]
    }
}

pub fn is_right(case: &Calculation, result: &Calculated) -> Result<(), Violation> {
    let (n, expected) = (case.n, fibonacci(case.n));
    if result.value == expected {
        return Ok(());
    }
    let values = || [&result.value].into_iter().chain(&result.following);
    let goes_as = |rule: &dyn Fn(usize) -> String| values().cloned().eq((n..n + 4).map(rule));
    let doubles =
        |start: usize| move |n: usize| (BigUint::from(1_u8) << n.saturating_sub(start)).to_string();
    let mistake = if n == 0 && result.value == "1" {
        Some("starts-at-one")
    } else if goes_as(&|n| fibonacci(n + 1)) || (n > 0 && goes_as(&|n| fibonacci(n - 1))) {
        Some("off-by-one")
    } else if (0..=2).any(|start| goes_as(&doubles(start))) {
        Some("doubles")
    } else {
        (n > LAST_SMALL && values().zip(n..).all(|(own, n)| *own != fibonacci(n)))
            .then_some("overflow")
    };
    Err(Violation::new(format!("F({n}) is wrong."))
        .mistake(mistake)
        .showing(diff::outputs(&expected, &result.value)))
}

/// Squaring takes one or two products for each binary digit of n, and its wasteful forms take
/// several. The limit of 150 for n = 1,000 is still far below the 1,000 of no squaring.
pub fn squares_repeatedly(case: &Calculation, result: &Calculated) -> Result<(), Violation> {
    let digits = case.n.max(1).ilog2() as usize + 1;
    let (summary, mistake) = match result.products {
        products if products > 15 * digits.max(10) => {
            ("It multiplies matrices far too often.", "no-squaring")
        }
        products if products + 3 < digits => {
            ("It does not find its answer with `Matrix`.", "no-matrix")
        }
        _ => return Ok(()),
    };
    let expected = format!("about {} to {} products of matrices", digits - 1, 2 * digits);
    Err(Violation::new(summary)
        .mistake(mistake)
        .showing((expected, words::count(result.products, "product"))))
}

/// F(n) by doubling, which no racer uses: F(2k) = F(k)·(2F(k+1) − F(k)), F(2k+1) = F(k)² + F(k+1)².
fn fibonacci(n: usize) -> String {
    let (mut low, mut high) = (BigUint::ZERO, BigUint::from(1_u8));
    for digit in (0..usize::BITS - n.leading_zeros()).rev() {
        let (even, odd) = (&low * (&high * 2_u8 - &low), &low * &low + &high * &high);
        (low, high) = if n >> digit & 1 == 1 { (odd.clone(), even + odd) } else { (even, odd) };
    }
    low.to_string()
}

/// The values on either side of each limit of a machine integer, as the matrix racer gives them.
fn landmarks(program: &mut Conversation) -> Result<String, Halt> {
    let lines = [0, 1, 2, 46, 47, 92, 93, 94, 186, 187].map(|n| {
        let result = Calculation { racer: FIBONACCIS[3], n }.run(program)?;
        Ok(format!("F({n}) = {}\n", result.value))
    });
    lines.into_iter().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_graders_own_values_are_the_known_ones() {
        let values = [0, 1, 2, 10, 92].map(super::fibonacci);
        assert_eq!(values, ["0", "1", "1", "55", "7540113804746346429"]);
    }
}

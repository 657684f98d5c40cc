//! Inputs and expected results, which both the grader and the plain tools are given.

use rand::RngExt;
use rand_pcg::Pcg64;

const CASES: usize = 4;

/// For the exercise `kit`, or else for `sum`.
pub struct Cases {
    pub is_program: bool,
    lists: Vec<Vec<i64>>,
}

/// A call to `check`, or to `add` with each of `numbers` and then to `best`, or a run of `main`.
pub struct Case {
    pub check: &'static str,
    pub numbers: Vec<i64>,
    /// As Python, Java and Rust all print it.
    pub expected: String,
}

fn lists(random: &mut Pcg64, shortest: usize, longest: usize) -> Vec<Vec<i64>> {
    let length = |index| shortest + (longest - shortest) * index / (CASES - 1);
    (0..CASES)
        .map(|index| (0..length(index)).map(|_| random.random_range(-50..=50)).collect())
        .collect()
}

impl Cases {
    pub fn of_calls(random: &mut Pcg64) -> Self {
        Self { is_program: false, lists: lists(random, 0, 12) }
    }

    pub fn of_a_program(random: &mut Pcg64) -> Self {
        Self { is_program: true, lists: lists(random, 1, 6) }
    }

    pub fn exercise(&self) -> &'static str {
        if self.is_program { "sum" } else { "kit" }
    }

    pub fn checks(&self) -> Vec<&'static str> {
        if self.is_program { vec!["main"] } else { vec!["total", "evens", "triangle", "tally"] }
    }

    pub fn of(&self, check: &str) -> Vec<Case> {
        let check = self.checks().into_iter().find(|own| *own == check).unwrap();
        let cases = self.lists.iter().map(|list| {
            let numbers: Vec<i64> = match check {
                "triangle" => vec![list.iter().map(|n| n.abs()).sum()],
                "tally" => list.iter().map(|n| n.abs()).collect(),
                _ => list.clone(),
            };
            let (sum, largest) = (numbers.iter().sum::<i64>(), numbers.iter().max().unwrap_or(&0));
            let expected = match check {
                "total" => sum.to_string(),
                "evens" => {
                    format!("{:?}", numbers.iter().filter(|n| *n % 2 == 0).collect::<Vec<_>>())
                }
                "triangle" => (sum * (sum + 1) / 2).to_string(),
                "tally" => largest.to_string(),
                _ => format!("Sum: {sum}\nLargest: {largest}"),
            };
            Case { check, numbers, expected }
        });
        cases.collect()
    }

    /// Makes these the only cases of a check in a manifest.
    pub fn put_in(&self, id: &str, check: &mut toml::Table) {
        check.retain(|key, _| ["id", "claim", "marks"].contains(&key));
        let cases: Vec<String> = self.of(id).iter().map(Case::declared).collect();
        check.insert("cases".into(), cases.into());
    }
}

impl Case {
    /// Each number, put in the place of `#` in `pattern`.
    pub fn each(&self, pattern: &str) -> String {
        self.numbers.iter().map(|n| pattern.replace('#', &n.to_string())).collect()
    }

    pub fn items(&self) -> String {
        self.each("#, ").trim_end_matches(", ").to_owned()
    }

    pub fn input(&self) -> String {
        format!("{}\n{}", self.numbers.len(), self.each("#\n"))
    }

    fn declared(&self) -> String {
        let (items, expected) = (self.items(), &self.expected);
        match self.check {
            "main" => format!("main({:?}) -> {expected:?}", self.input()),
            "tally" => format!("Tally(); {}best() -> {expected}", self.each("add(#); ")),
            "triangle" => format!("triangle({items}) -> {expected}"),
            name => format!("{name}([{items}]) -> {expected}"),
        }
    }
}

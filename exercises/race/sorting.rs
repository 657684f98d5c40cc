//! The checks of part `sorting`.

use serde::Deserialize;
use serde_json::json;

use super::identity::{self, Algorithm};
use super::racers::{Racer, SORTS};
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::text::{Text, diff, words};
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Verdict, Violation};

/// How many random lists each sort gets without duplicates, and again with duplicates allowed.
const LISTS: usize = 150;

pub fn scenarios() -> Scenarios {
    let scenarios = SORTS.into_iter().flat_map(|racer| {
        let list = move |items: Vec<i64>| Sorting { racer, items };
        [
            Trials::of(racer.method)
                .scripted(every_order_of_up_to_four().map(list))
                .generated(LISTS, move |choices| list(different_numbers(choices, 12)))
                .generated(2, move |choices| list(shuffled(choices, 131)))
                .check(racer.check(), is_sorted)
                .boxed(),
            Trials::of(racer.method)
                .scripted([Long(list(far_from_home(racer)))])
                .check(racer.check(), |long, result| {
                    result.as_ref().map_or(Ok(()), |result| is_sorted(&long.0, result))
                })
                .boxed(),
            Trials::of(racer.method)
                .generated(1, move |choices| Tracing::new(racer, choices))
                .check_overall(racer.check(), move |traces| is_what_it_claims(racer, &traces[0]))
                .boxed(),
            Trials::of(racer.method)
                .scripted(edge_cases().map(list))
                .generated(LISTS, move |choices| list(choices.list(0, 8, |c| c.below(6) as i64)))
                .check(racer.check() + ".edges", is_sorted)
                .boxed(),
        ]
    });
    scenarios.collect()
}

fn every_order_of_up_to_four() -> impl Iterator<Item = Vec<i64>> {
    let lists = (2..=4_u32).flat_map(|length| {
        let base = i64::from(length);
        (0..base.pow(length)).map(move |code| {
            (0..length).rev().map(|digit| code / base.pow(digit) % base + 1).collect()
        })
    });
    lists.filter(|list: &Vec<i64>| (1..=list.len() as i64).all(|n| list.contains(&n)))
}

fn edge_cases() -> impl Iterator<Item = Vec<i64>> {
    let small = [vec![], vec![1], vec![1, 1], vec![1, 0, 1], vec![0, -1, -2]];
    // These overflow a Java `int` when subtracted, yet stay below a sentinel of `MAX_VALUE`.
    let extremes = vec![2_000_000_000, 0, -2_000_000_000, -1, 2_000_000_000];
    small.into_iter().chain([extremes, vec![7; 40], (0..40).collect(), (0..40).rev().collect()])
}

/// A long list with the largest item first and the smallest last, which needs a pass per item.
fn far_from_home(racer: Racer) -> Vec<i64> {
    let last = if racer.name == "bubble" { 1_023 } else { 299 };
    [last].into_iter().chain(1..last).chain([0]).collect()
}

fn different_numbers(choices: &mut Choices, typical: usize) -> Vec<i64> {
    let mut unused: Vec<i64> = (1..=200).collect();
    choices.list(2, typical, |choices| choices.take_from(&mut unused))
}

/// The numbers from 0, in a random order.
fn shuffled(choices: &mut Choices, length: usize) -> Vec<i64> {
    let mut unused: Vec<i64> = (0..length as i64).collect();
    (0..length).map(|_| choices.take_from(&mut unused)).collect()
}

#[derive(Clone)]
pub struct Sorting {
    pub racer: Racer,
    pub items: Vec<i64>,
}

impl Case for Sorting {
    type Seen = Vec<i64>;

    fn run(&self, program: &mut Conversation) -> Result<Vec<i64>, Halt> {
        #[derive(Deserialize)]
        struct Reply {
            items: Vec<i64>,
        }
        let mut reply: Reply =
            program.call("sort", json!({"racer": self.racer.name, "items": self.items}))?;
        reply.items.truncate(self.items.len() + 10);
        Ok(reply.items)
    }

    fn input(&self) -> Text {
        words::clipped(&format!("{:?}", self.items), 600).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("try {} {:?}", self.racer.name, self.items)]
    }
}

pub fn is_sorted(case: &Sorting, result: &Vec<i64>) -> Result<(), Violation> {
    let mut expected = case.items.clone();
    expected.sort();
    if *result == expected {
        return Ok(());
    }
    let (mut same_items, mut different) = (result.clone(), expected.clone());
    same_items.sort();
    different.dedup();
    let (summary, mistake) = if same_items == different && different != expected {
        ("Equal items are dropped.", Some("drops-duplicates"))
    } else if same_items != expected {
        ("The result does not hold the items that were given.", Some("loses-items"))
    } else if result.iter().rev().eq(&expected) && *result != case.items {
        ("The result is in descending order.", Some("descending"))
    } else {
        ("The result is not in order.", (result.len() == 2).then_some("two-unsorted"))
    };
    Err(Violation::new(summary).mistake(mistake).showing(diff::lists(&expected, result)))
}

/// A long list, to catch a sort that caps its number of passes. A halt on it costs no marks, since
/// a sort that recurses or prints at every step may not get through it.
#[derive(Clone)]
struct Long(Sorting);

impl Case for Long {
    type Seen = Option<Vec<i64>>;

    fn run(&self, program: &mut Conversation) -> Result<Self::Seen, Halt> {
        match self.0.run(program) {
            Err(halt) if halt.is_the_programs() => Ok(None),
            result => result.map(Some),
        }
    }

    fn input(&self) -> Text {
        let last = self.0.items[0];
        format!("[{last}, 1, 2, …, {}, 0]", last - 1).into()
    }

    fn moves(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A run on large, different numbers, to see which pairs are compared.
#[derive(Clone)]
pub struct Tracing {
    racer: Racer,
    /// The rank of each item, from 0.
    ranks: Vec<i64>,
}

impl Tracing {
    const OFFSET: i64 = 1_000_000;

    pub fn new(racer: Racer, choices: &mut Choices) -> Self {
        Self { racer, ranks: shuffled(choices, identity::ITEMS) }
    }
}

impl Case for Tracing {
    /// The algorithm that the comparisons point to, if any.
    type Seen = Option<Algorithm>;

    fn run(&self, program: &mut Conversation) -> Result<Option<Algorithm>, Halt> {
        #[derive(Deserialize)]
        struct Reply {
            compared: Vec<i64>,
            library: Vec<Vec<Vec<i64>>>,
        }
        let items: Vec<i64> = self.ranks.iter().map(|rank| rank + Self::OFFSET).collect();
        let input = json!({"racer": self.racer.name, "items": items, "most_operations": 100_000});
        let reply: Reply = match program.call("trace_sort", input) {
            Err(halt) if halt.is_the_programs() => return Ok(None),
            reply => reply?,
        };
        let ranks = |values: &[i64]| -> Vec<usize> {
            values.iter().map(|value| value.saturating_sub(Self::OFFSET) as usize).collect()
        };
        let library: Vec<Vec<usize>> =
            reply.library.iter().flatten().map(|trace| ranks(trace)).collect();
        Ok(identity::recognise(&ranks(&items), &ranks(&reply.compared), &library))
    }

    fn input(&self) -> Text {
        format!("{} different numbers", identity::ITEMS).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("try {}", self.racer.name)]
    }
}

/// Fails a sort only if it is recognised as another algorithm. An unknown one goes to review.
pub fn is_what_it_claims(racer: Racer, found: &Option<Algorithm>) -> Verdict {
    let name = racer.name;
    let Some(found) = found else {
        return Verdict::Unsure(format!(
            "It sorts correctly, but the pairs that it compares fit no usual form of {name} sort."
        ));
    };
    if found.name() == name {
        return Verdict::Right;
    }
    let claimed = Algorithm::ALL.into_iter().find(|algorithm| algorithm.name() == name);
    let summary = format!(
        "The pairs that it compares show that this is {}, not {name} sort.",
        found.in_full()
    );
    let mistake = if *found == Algorithm::Library { "library-sort" } else { "another-algorithm" };
    let shown = (claimed.map_or("", Algorithm::habit), found.habit());
    Verdict::Wrong(Violation::new(summary).mistake(mistake).showing(shown))
}

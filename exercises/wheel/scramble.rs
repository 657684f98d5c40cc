//! The checks of part `scramble`.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::json;

use super::cards::{CARDS, Card, Colour, colour_of};
use crate::base::protocol::Halt;
use crate::base::text::{Tag, Text, diff, words};
use crate::marking::runner::{Case, Conversation, Scenario, Trials, Verdict, Violation};

const SCRAMBLES: usize = 1_000;

pub fn scenario() -> Box<dyn Scenario> {
    Trials::of("scramble")
        .generated(SCRAMBLES, |choices| NewWheel { seed: choices.seed() })
        .check_overall("scramble.moves", order_changes)
        .check("scramble.cards", |_, wheel| same_cards(&wheel.cards))
        .check("scramble.colours", |_, wheel| right_colours(&wheel.cards))
        .check_overall("scramble.mixes", |wheels| really_mixes(&cards_of(wheels)))
        .boxed()
}

#[derive(Clone)]
pub struct NewWheel {
    pub seed: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wheel {
    pub cards: Vec<Card>,
    /// True if the constructor is the student's and does not use the result of `scramble`.
    is_scramble_unused: bool,
}

impl Case for NewWheel {
    type Seen = Wheel;

    fn run(&self, program: &mut Conversation) -> Result<Wheel, Halt> {
        let wheel: Wheel = program.call("new_wheel", json!({"seed": self.seed}))?;
        // Keep at most one extra card, which is enough to show that there are too many.
        Ok(Wheel { cards: wheel.cards.iter().take(CARDS + 1).copied().collect(), ..wheel })
    }

    fn input(&self) -> Text {
        format!("the 40 cards in id order, with random numbers from seed {}", self.seed).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("scramble {}", self.seed)]
    }
}

/// An honest shuffle of few swaps is sometimes in order by chance, so only a majority counts.
/// One that is in order 2 times in 5 fails with probability 7e-11.
fn order_changes(made: &[Wheel]) -> Verdict {
    let wheels = &cards_of(made);
    let all = wheels.len();
    let empty = wheels.iter().filter(|wheel| wheel.is_empty()).count();
    let in_order = wheels.iter().filter(|wheel| ids(wheel).is_sorted()).count();
    let (summary, mistake) = if empty * 2 > all {
        (format!("{empty} of {all} scrambles gave no cards."), "empty")
    } else if in_order * 2 > all {
        let remade = wheels.iter().flatten().any(|card| !card.is_real());
        let mistake = match () {
            () if remade => "new-cards",
            () if made.iter().all(|wheel| wheel.is_scramble_unused) => "never-called",
            () => "unchanged",
        };
        (format!("{in_order} of {all} scrambles left the cards in id order."), mistake)
    } else if orders(wheels) == 1 {
        (format!("All {all} scrambles gave the very same order."), "same-order")
    } else {
        return Verdict::Right;
    };
    let shown = ("a different order each time", start_of(&wheels[0]));
    Verdict::Wrong(Violation::new(summary).mistake(mistake).showing(shown))
}

pub fn same_cards(wheel: &[Card]) -> Result<(), Violation> {
    let mut index_of = [None; CARDS + 1];
    for (index, card) in wheel.iter().enumerate() {
        let place = index + 1;
        if !card.is_real() {
            let expected = card.known_id().map(|id| Card::real(id).to_string());
            let from_index = wheel.iter().any(|card| card.id == 0);
            return Err(Violation::new(format!(
                "Place {place} holds a card that is not one of the 40."
            ))
            .mistake(if from_index { "index-for-id" } else { "new-cards" })
            .showing(match expected {
                Some(expected) => diff::outputs(&expected, &card.to_string()),
                None => ("an id from 1 to 40".into(), Tag::Bad.of(card)),
            }));
        }
        if let Some(first) = index_of[card.id as usize].replace(index) {
            let mut summary =
                format!("Card {} is in place {} and again in place {place}.", card.id, first + 1);
            if wheel.len() < CARDS {
                summary.insert_str(0, &format!("Only {} of the 40 cards came back. ", wheel.len()));
            }
            let shown = (format!("another card in place {place}"), marked(wheel, index));
            return Err(Violation::new(summary).mistake("repeated-cards").showing(shown));
        }
    }
    let missing: Vec<usize> = (1..=CARDS).filter(|id| index_of[*id].is_none()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let some =
        words::spaced(missing.iter().take(10)) + if missing.len() > 10 { " …" } else { "" };
    Err(Violation::new(format!("Only {} of the 40 cards came back. Missing: {some}", wheel.len()))
        .mistake("lost-cards")
        .showing((format!("a card in place {}", wheel.len() + 1), marked(wheel, wheel.len()))))
}

/// Checks each place's colour. Missing cards are left to `same_cards`, unless over half are gone.
pub fn right_colours(wheel: &[Card]) -> Result<(), Violation> {
    if wheel.len() < CARDS / 2 {
        let summary = format!("Only {} of the 40 places hold a card.", wheel.len());
        return Err(Violation::new(summary).mistake("lost-cards"));
    }
    let is_wrong = |index: &usize| wheel[*index].colour != colour_of(index + 1);
    let wrong: Vec<usize> = (0..wheel.len().min(CARDS)).filter(is_wrong).collect();
    let Some(&index) = wrong.first() else {
        return Ok(());
    };
    let mistake = if (0..wheel.len()).all(|index| wheel[index].colour == colour_of(index)) {
        Some("index-for-id")
    } else if wrong
        .iter()
        .all(|&i| colour_of(i + 1) != Colour::Red && wheel[i].colour != Colour::Red)
    {
        Some("black-as-blue")
    } else {
        (wheel.len() < CARDS).then_some("lost-cards")
    };
    let (place, colour, card) = (index + 1, colour_of(index + 1), &wheel[index]);
    let summary =
        format!("Place {place} must be {colour}, but card {} is {}.", card.id, card.colour);
    let shown = (format!("a {colour} card in place {place}"), marked(wheel, index));
    Err(Violation::new(summary).mistake(mistake).showing(shown))
}

/// A shuffle that moves each card at least 1 time in 40, and gives a new order at least
/// 3 times in 5, fails with probability below 1e-9.
fn really_mixes(wheels: &[Vec<Card>]) -> Verdict {
    let mut times_in_place = [[0; CARDS]; CARDS + 1];
    for (index, card) in wheels.iter().flat_map(|wheel| wheel.iter().take(CARDS).enumerate()) {
        times_in_place[card.known_id().unwrap_or(0)][index] += 1;
    }
    let places = |id: &usize| times_in_place[*id].iter().filter(|times| **times > 0).count();
    let stuck: Vec<usize> = (1..=CARDS).filter(|id| places(id) == 1).collect();
    let (all, orders) = (wheels.len(), orders(wheels));
    let longest = wheels.iter().map(Vec::len).max().unwrap_or(0);
    if !stuck.is_empty() && longest < CARDS {
        let summary = format!("No scramble gave more than {longest} of the 40 cards.");
        Verdict::Wrong(Violation::new(summary).mistake("lost-cards"))
    } else if !stuck.is_empty() {
        let summary = format!("In {all} scrambles, some cards were always in one place.");
        let shown = (
            "every card in at least two places",
            format!("never moved: {}", words::spaced(&stuck)),
        );
        Verdict::Wrong(Violation::new(summary).mistake(why_stuck(&stuck)).showing(shown))
    } else if orders * 2 < all {
        let shown = (format!("at least {} different orders", all / 2), orders.to_string());
        let summary = format!("{all} scrambles gave only {orders} different orders.");
        Verdict::Wrong(Violation::new(summary).mistake("few-orders").showing(shown))
    } else {
        unevenness(&times_in_place, all).map_or(Verdict::Right, Verdict::Note)
    }
}

fn why_stuck(stuck: &[usize]) -> Option<&'static str> {
    let whole_colour =
        |colour| (1..=CARDS).all(|id| colour_of(id) != colour || stuck.contains(&id));
    if stuck.iter().all(|id| [38, 39, 40].contains(id)) {
        Some("last-never-moves")
    } else if stuck.iter().all(|id| [1, 2, 10].contains(id)) {
        Some("first-never-moves")
    } else {
        [Colour::Red, Colour::Blue, Colour::Black]
            .into_iter()
            .any(whole_colour)
            .then_some("colour-left-out")
    }
}

/// A note if some card lands in one place too often. By Hoeffding's bound, a fair shuffle gets this
/// note with probability below 1e-9.
fn unevenness(times_in_place: &[[usize; CARDS]], all: usize) -> Option<String> {
    let fair = |id| all / (1..=CARDS).filter(|other| colour_of(*other) == colour_of(id)).count();
    let pairs = (1..=CARDS).flat_map(|id| (0..CARDS).map(move |index| (id, index)));
    let excess = |&(id, index): &(usize, usize)| times_in_place[id][index].saturating_sub(fair(id));
    let (id, index) = pairs.max_by_key(excess).filter(|pair| excess(pair) > 120)?;
    Some(format!(
        "The shuffle is uneven, which costs nothing: card {id} was in place {} in {} of {all} \
         scrambles, against about {} for a fair one.",
        index + 1,
        times_in_place[id][index],
        fair(id)
    ))
}

fn cards_of(wheels: &[Wheel]) -> Vec<Vec<Card>> {
    wheels.iter().map(|wheel| wheel.cards.clone()).collect()
}

fn ids(wheel: &[Card]) -> Vec<i64> {
    wheel.iter().map(|card| card.id).collect()
}

fn orders(wheels: &[Vec<Card>]) -> usize {
    wheels.iter().map(|wheel| ids(wheel)).collect::<HashSet<_>>().len()
}

fn marked(wheel: &[Card], index: usize) -> Text {
    diff::marked_list(&ids(wheel), index, Tag::Bad)
}

fn start_of(wheel: &[Card]) -> String {
    match wheel {
        [] => "no cards".to_owned(),
        _ => words::spaced(ids(wheel).iter().take(12)) + " …",
    }
}

//! The checks of part `betting`: a state machine whose state is the points held.
//!
//! Each bet starts from the points that the model holds, so one wrong rule spoils no other check.

use serde::Deserialize;
use serde_json::json;

use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::text::Text;
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

pub const START: i64 = 500;
const EXAMPLE: i64 = 150;
const SEQUENCES: usize = 250;

pub fn scenarios() -> Scenarios {
    let first = |amount, is_right| Bets::default().then(Bet { amount, is_right });
    let limits = [0, -1, START + 1, 1, START]
        .into_iter()
        .flat_map(|amount| [first(amount, true), first(amount, false)]);
    let broke = Bets {
        earlier: vec![Bet { amount: START, is_right: false }],
        last: Bet { amount: 1, is_right: true },
    };
    let rich = Bets {
        earlier: vec![Bet { amount: 1, is_right: true }],
        last: Bet { amount: START + 2, is_right: true },
    };
    let ordinary = |id: &str, is_right: bool| {
        Trials::of("settle")
            .scripted([first(EXAMPLE, is_right)])
            .generated(SEQUENCES, move |choices| {
                Bets::random(choices, |c, points| Bet { amount: inside(c, points), is_right })
            })
            .check(id, pays_right)
            .boxed()
    };
    vec![
        ordinary("betting.win", true),
        ordinary("betting.lose", false),
        Trials::of("settle")
            .scripted(limits.chain([broke, rich]))
            .generated(SEQUENCES, |choices| Bets::random(choices, near_a_limit))
            .check("betting.limits", keeps_the_limits)
            .boxed(),
        Trials::of("Wallet::new")
            .scripted([NewWallet])
            .check("betting.start", starts_at_500)
            .boxed(),
        Trials::of("is_game_over")
            .scripted([0, 1, START].map(Holding))
            .generated(SEQUENCES, |choices| Holding(Bets::random(choices, near_a_limit).points()))
            .check("betting.over", is_over_at_zero)
            .boxed(),
    ]
}

#[derive(Clone, Copy, Default)]
pub struct Bet {
    pub amount: i64,
    pub is_right: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub struct Settled {
    pub accepted: bool,
    pub points: i64,
    /// Whether nothing at all was returned, which counts as a refusal.
    #[serde(default)]
    is_none: bool,
    /// Whether something else was returned in place of a truth value, such as a message.
    #[serde(default)]
    is_not_boolean: bool,
}

impl Bet {
    /// The correct outcome of this bet for a player who holds `points`.
    pub fn settle(self, points: i64) -> Settled {
        let accepted = (1..=points).contains(&self.amount);
        let change = if self.is_right {
            self.amount.saturating_mul(2)
        } else {
            self.amount.saturating_neg()
        };
        let points = if accepted { points.saturating_add(change) } else { points };
        Settled { accepted, points, is_none: false, is_not_boolean: false }
    }

    fn pick(self) -> &'static str {
        if self.is_right { "right" } else { "wrong" }
    }
}

/// A random bet strictly between 1 and `points`, or 2 if there is none.
fn inside(choices: &mut Choices, points: i64) -> i64 {
    choices.between(2..=(points as usize).saturating_sub(1).max(2)) as i64
}

fn near_a_limit(choices: &mut Choices, points: i64) -> Bet {
    let ordinary = inside(choices, points);
    let amount = choices.pick(&[
        0,
        1,
        -1,
        ordinary,
        points,
        points + 1,
        points * 2,
        -points,
        START,
        START + 1,
    ]);
    Bet { amount, is_right: choices.one_more(1) }
}

/// A game in which the model settles the `earlier` bets, and the program the `last`.
#[derive(Clone, Default)]
struct Bets {
    earlier: Vec<Bet>,
    last: Bet,
}

impl Bets {
    fn random(choices: &mut Choices, last: impl Fn(&mut Choices, i64) -> Bet) -> Self {
        let mut bets = Self::default();
        while bets.earlier.len() < 12 && choices.one_more(3) {
            // At least 3 points stay, so that there is room for a bet between the limits.
            let amount = choices.between(1..=(bets.points() as usize - 3).max(1)) as i64;
            bets.earlier.push(Bet { amount, is_right: bets.points() == 3 || choices.one_more(1) });
        }
        let last = last(choices, bets.points());
        bets.then(last)
    }

    fn then(self, last: Bet) -> Self {
        Self { last, ..self }
    }

    fn points(&self) -> i64 {
        self.earlier.iter().fold(START, |points, bet| bet.settle(points).points)
    }

    fn wager(&self) -> Wager {
        Wager { points: self.points(), bet: self.last }
    }
}

/// Checks the payout. A refusal is left to `keeps_the_limits`, except on the brief's example.
fn pays_right(bets: &Bets, settled: &Settled) -> Result<(), Violation> {
    let is_example = bets.earlier.is_empty() && bets.last.amount == EXAMPLE;
    let is_refused = !settled.accepted && settled.points == bets.points();
    match settled.points == bets.last.settle(bets.points()).points || (is_refused && !is_example) {
        true => Ok(()),
        false => bets.wager().judge(settled),
    }
}

/// Checks which bets are accepted. The payout of an accepted bet is left to `pays_right`.
fn keeps_the_limits(bets: &Bets, settled: &Settled) -> Result<(), Violation> {
    match bets.last.settle(bets.points()).accepted && settled.accepted {
        true => Ok(()),
        false => bets.wager().judge(settled),
    }
}

impl Case for Bets {
    type Seen = Settled;

    fn run(&self, program: &mut Conversation) -> Result<Settled, Halt> {
        self.wager().run(program)
    }

    fn input(&self) -> Text {
        self.wager().input()
    }

    fn moves(&self) -> Vec<String> {
        let bets = self.earlier.iter().chain([&self.last]);
        bets.map(|bet| format!("try bet {} {}", bet.amount, bet.pick())).collect()
    }
}

/// One bet, by a player who holds `points`.
#[derive(Clone)]
pub struct Wager {
    pub points: i64,
    pub bet: Bet,
}

impl Wager {
    pub fn judge(&self, actual: &Settled) -> Result<(), Violation> {
        let expected = self.bet.settle(self.points);
        let change = actual.points.saturating_sub(self.points);
        let (summary, mistake) = match (expected.accepted, actual.accepted) {
            _ if actual.is_not_boolean => {
                let violation =
                    Violation::new("`settle` returns something other than `True` or `False`.");
                return Err(violation.mistake("not-boolean"));
            }
            (wanted, given) if wanted == given && actual.points == expected.points => return Ok(()),
            (true, false) if actual.is_none => ("`settle` returns nothing.", Some("returns-false")),
            (true, false) if change != 0 => (
                "The bet is settled, but the result says that it was refused.",
                Some("returns-false"),
            ),
            (true, false) => ("A bet that is allowed is refused.", Some("too-strict")),
            (false, true) => ("A bet that is not allowed is accepted.", Some("too-loose")),
            (false, false) => ("A refused bet changes the points.", None),
            _ if self.bet.is_right => (
                "A right pick pays the wrong amount.",
                (change == self.bet.amount).then_some("pays-once"),
            ),
            _ => ("A wrong pick costs the wrong amount.", None),
        };
        let shown = |settled: Settled| {
            let verdict = if settled.accepted { "accepted" } else { "refused" };
            format!("{verdict}, with {} points", settled.points)
        };
        Err(Violation::new(summary).mistake(mistake).showing((shown(expected), shown(*actual))))
    }
}

impl Case for Wager {
    type Seen = Settled;

    fn run(&self, program: &mut Conversation) -> Result<Settled, Halt> {
        let Bet { amount, is_right } = self.bet;
        program.call(
            "settle",
            json!({"points": self.points, "bet": amount, "right": u8::from(is_right)}),
        )
    }

    fn input(&self) -> Text {
        format!(
            "{} points, and a bet of {} on the {} racer",
            self.points,
            self.bet.amount,
            self.bet.pick()
        )
        .into()
    }

    fn moves(&self) -> Vec<String> {
        vec![
            format!("try points {}", self.points),
            format!("try bet {} {}", self.bet.amount, self.bet.pick()),
        ]
    }
}

#[derive(Clone)]
pub struct NewWallet;

impl Case for NewWallet {
    type Seen = i64;

    fn run(&self, program: &mut Conversation) -> Result<i64, Halt> {
        #[derive(Deserialize)]
        struct Reply {
            points: i64,
        }
        program.call("new_wallet", json!({})).map(|reply: Reply| reply.points)
    }

    fn input(&self) -> Text {
        "Wallet::new()".into()
    }

    fn moves(&self) -> Vec<String> {
        vec!["try points".into()]
    }
}

pub fn starts_at_500(_: &NewWallet, points: &i64) -> Result<(), Violation> {
    match *points {
        START => Ok(()),
        _ => Err(Violation::new("A new wallet has the wrong points.")
            .showing((START.to_string(), points.to_string()))),
    }
}

/// `is_game_over` for a player who holds these points.
#[derive(Clone)]
pub struct Holding(pub i64);

impl Case for Holding {
    type Seen = bool;

    fn run(&self, program: &mut Conversation) -> Result<bool, Halt> {
        #[derive(Deserialize)]
        struct Reply {
            over: bool,
        }
        program.call("is_game_over", json!({"points": self.0})).map(|reply: Reply| reply.over)
    }

    fn input(&self) -> Text {
        format!("{} points", self.0).into()
    }

    fn moves(&self) -> Vec<String> {
        vec![format!("try points {}", self.0)]
    }
}

pub fn is_over_at_zero(&Holding(points): &Holding, is_over: &bool) -> Result<(), Violation> {
    if *is_over == (points == 0) {
        return Ok(());
    }
    let summary = format!(
        "With {points} points the game is {}.",
        if points == 0 { "over" } else { "not over" }
    );
    Err(Violation::new(summary).showing(if *is_over {
        ("not over", "over")
    } else {
        ("over", "not over")
    }))
}

//! The `try` command: one call of one method, judged as the checks judge it.

use super::betting::{self, Bet, Holding, NewWallet, START, Wager};
use super::fibonacci::{self, Calculation};
use super::play::{LARGEST, racer_named};
use super::racers::{Mode, Racer};
use super::sorting::{self, Sorting, Tracing};
use crate::base::text::{Tag, words};
use crate::marking::play::{Stop, Table, number};
use crate::marking::runner::Verdict;

const MOST_POINTS: usize = 1_000_000_000;

/// Returns the points that the player holds afterwards.
pub fn call(what: &str, arguments: &[&str], points: i64, table: &mut Table) -> Result<i64, Stop> {
    match (what, arguments) {
        ("bet", [amount, pick @ ("right" | "wrong")]) => {
            settle(points, Bet { amount: integer(amount)?, is_right: *pick == "right" }, table)
        }
        ("bet", _) => {
            Err(Stop::Refused("type it as `try bet 150 right` or `try bet 150 wrong`.".into()))
        }
        ("points", []) => new_wallet(table),
        ("points", [points]) => {
            let points = number(points, "a number of points", 0..=MOST_POINTS)? as i64;
            table.say(format!("You now hold {points} points."));
            ask_if_over(points, table)
        }
        _ => {
            let racer = racer_named(what)?;
            match (racer.mode(), arguments) {
                (Mode::Sorting, []) => identify(racer, table)?,
                (Mode::Sorting, items) => sort(racer, &items.join(" "), table)?,
                (Mode::Fibonacci, [n]) => calculate(racer, number(n, "an n", 0..=LARGEST)?, table)?,
                (Mode::Fibonacci, _) => {
                    return Err(Stop::Refused(format!(
                        "give it one number, as in `try {what} 20`."
                    )));
                }
            }
            Ok(points)
        }
    }
}

/// Settles a bet with the program's wallet. The game goes on with the right points.
pub fn settle(points: i64, bet: Bet, table: &mut Table) -> Result<i64, Stop> {
    let (wager, expected) = (Wager { points, bet }, bet.settle(points));
    let check = match expected.accepted {
        true if bet.is_right => "betting.win",
        true => "betting.lose",
        false => "betting.limits",
    };
    if let Some(settled) = table.run_if_written((check, "settle"), &wager)? {
        table.correct((check, "settle"), wager.judge(&settled));
    }
    table.say(match expected.points - points {
        0 => format!("A bet of {} is refused.", bet.amount).into(),
        won @ 1.. => Tag::Good.of(format!("You win {won}, and have {} points.", expected.points)),
        lost => {
            Tag::Caution.of(format!("You lose {}, and have {} points.", -lost, expected.points))
        }
    });
    ask_if_over(expected.points, table)
}

fn ask_if_over(points: i64, table: &mut Table) -> Result<i64, Stop> {
    let (subject, case) = (("betting.over", "is_game_over"), Holding(points));
    if let Some(is_over) = table.run_if_written(subject, &case)? {
        table.judge(subject, betting::is_over_at_zero(&case, &is_over));
    }
    if points == 0 {
        table.say(Tag::Bad.of("The game is over."));
    }
    Ok(points)
}

fn new_wallet(table: &mut Table) -> Result<i64, Stop> {
    let subject = ("betting.start", "Wallet::new");
    let points = table.run(subject, &NewWallet)?;
    table.say(format!("Wallet::new() holds {points} points."));
    table.judge(subject, betting::starts_at_500(&NewWallet, &points));
    Ok(START)
}

fn sort(racer: Racer, typed: &str, table: &mut Table) -> Result<(), Stop> {
    let items = typed.split([' ', ',', '[', ']']).filter(|item| !item.is_empty());
    let case = Sorting { racer, items: items.map(integer).collect::<Result<_, _>>()? };
    let check = racer.check();
    let result = table.run((&check, racer.method), &case)?;
    table.say(words::clipped(&format!("{}({:?}) gives {result:?}", racer.method, case.items), 600));
    table.judge((&check, racer.method), sorting::is_sorted(&case, &result));
    Ok(())
}

fn identify(racer: Racer, table: &mut Table) -> Result<(), Stop> {
    let (case, check) = (Tracing::new(racer, &mut table.choices), racer.check());
    let found = table.run((&check, racer.method), &case)?;
    table.say(match found {
        Some(found) => format!("On 128 numbers, `{}` {}.", racer.method, found.habit()),
        None => {
            format!("On 128 numbers, `{}` fits no pattern that the grader knows.", racer.method)
        }
    });
    if let Verdict::Wrong(fault) = sorting::is_what_it_claims(racer, &found) {
        table.breach((&check, racer.method), fault);
    }
    Ok(())
}

fn calculate(racer: Racer, n: usize, table: &mut Table) -> Result<(), Stop> {
    let (case, check) = (Calculation { racer, n }, racer.check());
    let result = table.run((&check, racer.method), &case)?;
    let operations = result.operations.map(|count| words::count(count as usize, "operation"));
    let operations = operations.map_or(String::new(), |count| format!(", in {count}"));
    table.say(format!(
        "{}({n}) gives {}{operations}.",
        racer.method,
        words::clipped(&result.value, 60)
    ));
    let verdict = fibonacci::is_right(&case, &result).and_then(|()| match racer.name {
        "matrix" => fibonacci::squares_repeatedly(&case, &result),
        _ => Ok(()),
    });
    table.judge((&check, racer.method), verdict);
    Ok(())
}

fn integer(word: &str) -> Result<i64, Stop> {
    word.parse().map_err(|_| {
        Stop::Refused(format!("`{word}` is not a whole number. Try one such as 7 or -2."))
    })
}

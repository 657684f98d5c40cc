//! The `try` command: one call of one method, judged as the checks judge it.

use super::betting::{self, Bet, Holding, NewWallet, START, Wager};
use super::fibonacci::{self, Calculation};
use super::play::{LARGEST, racer_named};
use super::racers::{Mode, Racer};
use super::sorting::{self, Sorting, Tracing};
use crate::base::text::{Tag, words};
use crate::marking::play::{MoveContext, MoveError, number};
use crate::marking::runner::Verdict;

const MOST_POINTS: usize = 1_000_000_000;

/// Returns the points that the player holds afterwards.
pub fn call(
    what: &str,
    arguments: &[&str],
    points: i64,
    context: &mut MoveContext,
) -> Result<i64, MoveError> {
    match (what, arguments) {
        ("bet", [amount, pick @ ("right" | "wrong")]) => {
            settle(points, Bet { amount: integer(amount)?, is_right: *pick == "right" }, context)
        }
        ("bet", _) => {
            Err(MoveError::Refused("type it as `try bet 150 right` or `try bet 150 wrong`.".into()))
        }
        ("points", []) => new_wallet(context),
        ("points", [points]) => {
            let points = number(points, "a number of points", 0..=MOST_POINTS)? as i64;
            context.say(format!("You now hold {points} points."));
            ask_if_over(points, context)
        }
        _ => {
            let racer = racer_named(what)?;
            match (racer.mode(), arguments) {
                (Mode::Sorting, []) => identify(racer, context)?,
                (Mode::Sorting, items) => sort(racer, &items.join(" "), context)?,
                (Mode::Fibonacci, [n]) => {
                    calculate(racer, number(n, "an n", 0..=LARGEST)?, context)?
                }
                (Mode::Fibonacci, _) => {
                    return Err(MoveError::Refused(format!(
                        "give it one number, as in `try {what} 20`."
                    )));
                }
            }
            Ok(points)
        }
    }
}

/// Settles a bet with the program's wallet. The game goes on with the right points.
pub fn settle(points: i64, bet: Bet, context: &mut MoveContext) -> Result<i64, MoveError> {
    let (wager, expected) = (Wager { points, bet }, bet.settle(points));
    let check = match expected.accepted {
        true if bet.is_right => "betting.win",
        true => "betting.lose",
        false => "betting.limits",
    };
    if let Some(settled) = context.run_if_written((check, "settle"), &wager)? {
        context.correct((check, "settle"), wager.judge(&settled));
    }
    context.say(match expected.points - points {
        0 => format!("A bet of {} is refused.", bet.amount).into(),
        won @ 1.. => Tag::Good.of(format!("You win {won}, and have {} points.", expected.points)),
        lost => {
            Tag::Caution.of(format!("You lose {}, and have {} points.", -lost, expected.points))
        }
    });
    ask_if_over(expected.points, context)
}

fn ask_if_over(points: i64, context: &mut MoveContext) -> Result<i64, MoveError> {
    let (subject, case) = (("betting.over", "is_game_over"), Holding(points));
    if let Some(is_over) = context.run_if_written(subject, &case)? {
        context.judge(subject, betting::is_over_at_zero(&case, &is_over));
    }
    if points == 0 {
        context.say(Tag::Bad.of("The game is over."));
    }
    Ok(points)
}

fn new_wallet(context: &mut MoveContext) -> Result<i64, MoveError> {
    let subject = ("betting.start", "Wallet::new");
    let points = context.run(subject, &NewWallet)?;
    context.say(format!("Wallet::new() holds {points} points."));
    context.judge(subject, betting::starts_at_500(&NewWallet, &points));
    Ok(START)
}

fn sort(racer: Racer, typed: &str, context: &mut MoveContext) -> Result<(), MoveError> {
    let items = typed.split([' ', ',', '[', ']']).filter(|item| !item.is_empty());
    let case = Sorting { racer, items: items.map(integer).collect::<Result<_, _>>()? };
    let check = racer.check();
    let result = context.run((&check, racer.method), &case)?;
    context
        .say(words::clipped(&format!("{}({:?}) gives {result:?}", racer.method, case.items), 600));
    context.judge((&check, racer.method), sorting::is_sorted(&case, &result));
    Ok(())
}

fn identify(racer: Racer, context: &mut MoveContext) -> Result<(), MoveError> {
    let (case, check) = (Tracing::new(racer, &mut context.choices), racer.check());
    let found = context.run((&check, racer.method), &case)?;
    context.say(match found {
        Some(found) => format!("On 128 numbers, `{}` {}.", racer.method, found.habit()),
        None => {
            format!("On 128 numbers, `{}` fits no pattern that the grader knows.", racer.method)
        }
    });
    if let Verdict::Wrong(violation) = sorting::is_what_it_claims(racer, &found) {
        context.breach((&check, racer.method), violation);
    }
    Ok(())
}

fn calculate(racer: Racer, n: usize, context: &mut MoveContext) -> Result<(), MoveError> {
    let (case, check) = (Calculation { racer, n }, racer.check());
    let result = context.run((&check, racer.method), &case)?;
    let operations = result.operations.map(|count| words::count(count as usize, "operation"));
    let operations = operations.map_or(String::new(), |count| format!(", in {count}"));
    context.say(format!(
        "{}({n}) gives {}{operations}.",
        racer.method,
        words::clipped(&result.value, 60)
    ));
    let verdict = fibonacci::is_right(&case, &result).and_then(|()| match racer.name {
        "matrix" => fibonacci::squares_repeatedly(&case, &result),
        _ => Ok(()),
    });
    context.judge((&check, racer.method), verdict);
    Ok(())
}

fn integer(word: &str) -> Result<i64, MoveError> {
    word.parse().map_err(|_| {
        MoveError::Refused(format!("`{word}` is not a whole number. Try one such as 7 or -2."))
    })
}

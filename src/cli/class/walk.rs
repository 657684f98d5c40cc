//! Going through the unconfirmed marks with a person: one question for everyone, then the next.

use std::io::{self, BufRead, IsTerminal};

use super::evidence;
use crate::class::Class;
use crate::class::decision::{Decision, Target, Verdict};
use crate::class::gradebook::Gradebook;
use crate::class::standing::Standing;
use crate::error::{Error, Result};
use crate::exercise::Marks;
use crate::report::Status;
use crate::text::{Tag, Text};
use crate::{files, terminal};

const KEYS: &str = "Enter accepts · MARK [comment] changes · c COMMENT · s skip · b back · q quit";

/// One student's mark for one part, or their total or penalty.
struct Stop {
    student: usize,
    target: Target,
}

#[derive(PartialEq)]
enum Step {
    Stay,
    Next,
    Back,
    Quit,
}

pub fn through(book: &Gradebook, only: Option<&str>) -> Result<()> {
    let mut class = Class::load(book)?;
    let stops = stops(&class, only)?;
    let (mut at, mut asked) = (0, None);
    while let Some(stop) = stops.get(at) {
        if asked.replace(&stop.target) != Some(&stop.target) {
            terminal::print(&evidence::question(&class.scheme, &stop.target))?;
        }
        let standing = &mut class.standings[stop.student];
        let place = Tag::Faint.of(format!("  {} of {}\n", at + 1, stops.len()));
        terminal::print(
            &(Tag::Strong.of(format!("\n{}", standing.student.label()))
                + place
                + evidence::of(book, &class.scheme, standing, &stop.target)?),
        )?;
        match ask(book, standing, &stop.target)? {
            Step::Quit => break,
            Step::Back => at = at.saturating_sub(1),
            _ => at += 1,
        }
    }
    let ending = class.unconfirmed().map_or("Every mark is confirmed.".into(), |some| {
        format!("{some}. What you decided is saved.")
    });
    terminal::print(&(Text::from(if stops.is_empty() { "" } else { "\n" }) + ending + "\n"))
}

fn stops(class: &Class, only: Option<&str>) -> Result<Vec<Stop>> {
    let wanted = only
        .zip(class.standings.first())
        .map(|(typed, any)| any.target(typed).map(|target| any.whole(&target)))
        .transpose()?;
    let parts = class.scheme.parts.iter().map(|part| Target::Part(part.id.clone()));
    let targets = parts
        .chain([Target::Penalty, Target::Total])
        .filter(|target| wanted.as_ref().is_none_or(|wanted| wanted == target));
    let stops = targets.flat_map(|target| {
        let open = class.standings.iter().enumerate().filter(|(_, own)| {
            own.part_of(&target).is_some_and(|part| own.is_provisional(part))
                || own.doubtful_in(&target).next().is_some()
        });
        open.map(|(student, _)| Stop { student, target: target.clone() }).collect::<Vec<_>>()
    });
    Ok(stops.collect())
}

/// Reads lines until one moves on. Each decision is saved at once.
fn ask(book: &Gradebook, standing: &mut Standing, target: &Target) -> Result<Step> {
    loop {
        let (mark, max) = match standing.part_of(target) {
            Some(part) => (standing.part_score(part), part.max()),
            None => (standing.manual(target).unwrap_or_default(), standing.max()),
        };
        terminal::print(
            &(Tag::Faint.of(KEYS) + "\n" + Tag::Strong.of(format!("{target} [{mark}/{max}]> "))),
        )?;
        let Some(line) = read_line()? else { return Ok(Step::Quit) };
        match obey(line.trim(), standing, target, mark) {
            Ok((decisions, step)) => {
                book.write(|| {
                    decisions
                        .iter()
                        .try_for_each(|own| book.add_decision(&standing.student.key, own))
                })?;
                standing.decisions.extend(decisions);
                if step != Step::Stay {
                    return Ok(step);
                }
            }
            Err(error) => terminal::print(&terminal::error_text(&error))?,
        }
    }
}

fn obey(
    line: &str,
    standing: &Standing,
    target: &Target,
    mark: Marks,
) -> Result<(Vec<Decision>, Step)> {
    let (word, comment) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let one = |verdict| Ok::<_, Error>(vec![standing.decide(target.clone(), verdict, comment)?]);
    Ok(match (&*word.to_lowercase(), comment.trim()) {
        ("" | "a" | "accept" | "y", "") => (acceptance(standing, target, mark)?, Step::Next),
        ("accept", _) => {
            ([acceptance(standing, target, mark)?, one(Verdict::Comment)?].concat(), Step::Next)
        }
        ("c" | "comment", "") => {
            return Err(Error::input("the comment is empty. Write it after the `c`."));
        }
        ("c" | "comment", _) => (one(Verdict::Comment)?, Step::Stay),
        ("auto", _) => (undoing(standing, target)?, Step::Stay),
        ("s" | "skip", "") => (Vec::new(), Step::Next),
        ("b" | "back", "") => (Vec::new(), Step::Back),
        ("q" | "quit", "") => (Vec::new(), Step::Quit),
        (word, _) if word.starts_with(|c: char| c.is_ascii_digit() || ".-".contains(c)) => {
            (one(Verdict::Set(word.parse().map_err(Error::Input)?))?, Step::Next)
        }
        _ => {
            return Err(Error::input(
                "that is no mark or key. Type a mark, `c` and a comment, or `auto` to drop a manual mark.",
            ));
        }
    })
}

/// Only the checks in doubt are fixed, so that a regrade still reaches the others.
fn acceptance(standing: &Standing, target: &Target, mark: Marks) -> Result<Vec<Decision>> {
    let again = |target: &Target, mark: Marks| match standing
        .in_force()
        .find(|own| own.target == *target)
    {
        Some(Decision { verdict: Verdict::Set(_), comment, .. }) => {
            standing.decide(target.clone(), Verdict::Set(mark), comment)
        }
        _ => standing.decide(target.clone(), Verdict::Accepted(mark), ""),
    };
    let Some(part) = standing.part_of(target).filter(|_| standing.manual(target).is_none()) else {
        return Ok(vec![again(target, mark)?]);
    };
    let checks = part.checks.iter().map(|check| (Target::Check(check.id.clone()), check));
    let open = checks
        .filter(|(own, check)| check.status == Status::Review || standing.manual(own).is_some());
    open.map(|(own, check)| again(&own, standing.check_score(check))).collect()
}

fn undoing(standing: &Standing, target: &Target) -> Result<Vec<Decision>> {
    let own = standing.in_force().filter(|decision| standing.whole(&decision.target) == *target);
    own.map(|decision| standing.decide(decision.target.clone(), Verdict::Automatic, "")).collect()
}

/// A line from a pipe is shown, as a typed one would be.
fn read_line() -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let count = io::stdin().lock().read_until(b'\n', &mut bytes).unwrap_or(0);
    let line = files::decode(&bytes);
    if count == 0 || !io::stdin().is_terminal() {
        terminal::print(&(Text::from(line.trim_end()) + "\n"))?;
    }
    Ok((count > 0).then_some(line))
}

//! Going through the unconfirmed marks with a person: one question for everyone, then the next.

use std::io::{self, BufRead, IsTerminal};

use crate::class::Class;
use crate::class::decision::{Decision, Target, Verdict};
use crate::class::gradebook::Gradebook;
use crate::class::standing::Standing;
use crate::error::{Error, Result};
use crate::exercise::{Exercise, Marks, Part};
use crate::report::{CheckReport, Report, Status, text};
use crate::text::{Tag, Text, WIDTH, markdown, words};
use crate::written::{self, Answers};
use crate::{files, terminal};

const KEYS: &str = "Enter accepts · MARK [comment] changes · c COMMENT · s skip · b back · q quit";
const COLUMN: usize = WIDTH / 2;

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
            terminal::print(&question(&class.exercise, &stop.target))?;
        }
        let standing = &mut class.standings[stop.student];
        let place = Tag::Faint.of(format!("  {} of {}\n", at + 1, stops.len()));
        terminal::print(
            &(Tag::Strong.of(format!("\n{}", standing.student.label()))
                + place
                + evidence(book, &class.exercise, standing, &stop.target)?),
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
        .map(|(typed, any)| any.target(typed).map(|target| whole(any, &target)))
        .transpose()?;
    let parts = class.exercise.manifest.parts.iter().map(|part| Target::Part(part.id().to_owned()));
    let targets = parts
        .chain([Target::Penalty, Target::Total])
        .filter(|target| wanted.as_ref().is_none_or(|wanted| wanted == target));
    let stops = targets.flat_map(|target| {
        let open = class.standings.iter().enumerate().filter(|(_, own)| {
            own.part_of(&target).is_some_and(|part| own.is_provisional(part))
                || doubtful(own, &target).next().is_some()
        });
        open.map(|(student, _)| Stop { student, target: target.clone() }).collect::<Vec<_>>()
    });
    Ok(stops.collect())
}

/// A check is reviewed with its part.
fn whole(standing: &Standing, target: &Target) -> Target {
    standing.part_of(target).map_or(target.clone(), |part| Target::Part(part.id.clone()))
}

fn doubtful<'a>(standing: &'a Standing, target: &'a Target) -> impl Iterator<Item = &'a Decision> {
    standing.doubtful().filter(move |decision| whole(standing, &decision.target) == *target)
}

fn part_for<'a>(exercise: &'a Exercise, target: &Target) -> Option<&'a Part> {
    exercise.manifest.parts.iter().find(|part| Target::Part(part.id().to_owned()) == *target)
}

fn question(exercise: &Exercise, target: &Target) -> Text {
    let part = part_for(exercise, target);
    let title = words::titled(&target.to_string(), part.map_or("", |part| &part.title));
    let asked =
        part.filter(|part| part.takes_writing()).and_then(|part| written::question(exercise, part));
    Tag::Strong.of(format!("\n{}\n{title}\n", "─".repeat(WIDTH)))
        + markdown::render(&asked.unwrap_or_default())
}

fn evidence(
    book: &Gradebook,
    exercise: &Exercise,
    standing: &Standing,
    target: &Target,
) -> Result<Text> {
    let mut shown = Text::default();
    for decision in doubtful(standing, target) {
        shown += super::note(&format!(
            "Since this was decided, the work or its maximum has changed. It was {decision}"
        ));
    }
    let Some(marking) = &standing.marking else {
        return Ok(shown + Text::from(standing.why_unmarked().unwrap_or_default()).wrapped());
    };
    let report = book.report(marking)?;
    let Some(part) = part_for(exercise, target) else {
        return Ok(shown + crate::report::summary::parts(&report));
    };
    let sources = book.work(&marking.inputs.work)?;
    let answers =
        sources.answers(exercise)?.map(|(_, text)| Answers::read(text, &exercise.manifest));
    Ok(shown
        + match answers.as_ref().and_then(|answers| answers.to(part)) {
            Some(answer) => Text::from(unbroken(answer))
                .wrapped_to(COLUMN - 3)
                .next_to(&scheme(part, &report), COLUMN),
            None => Text::join(
                checks_of(part, &report)
                    .map(|check| text::check_line(check) + text::check_details(check)),
                "",
            ),
        })
}

/// Joins the lines that an editor broke in the middle of a paragraph.
fn unbroken(answer: &str) -> String {
    let next = answer.lines().skip(1).chain([""]);
    let lines = answer.lines().zip(next).map(|(line, next)| {
        let goes_on =
            line.len() > WIDTH * 3 / 4 && next.starts_with(|c: char| c.is_alphabetic() || c == '`');
        format!("{line}{}", if goes_on { " " } else { "\n" })
    });
    lines.collect()
}

fn checks_of<'a>(part: &'a Part, report: &'a Report) -> impl Iterator<Item = &'a CheckReport> {
    report.checks.iter().filter(|check| check.part == part.id())
}

/// Every point, ticked where the grader found it.
fn scheme(part: &Part, report: &Report) -> Text {
    let line = |is_found: bool, words: &str| {
        let sign = text::symbol(if is_found { Status::Passed } else { Status::NotRun });
        Text::from(words).wrapped_to(COLUMN - 2).beside(sign + " ")
    };
    let mut scheme = Text::default();
    for (check, marked) in part.checks.iter().zip(checks_of(part, report)) {
        if check.points.is_empty() {
            scheme += line(marked.score == marked.max, &marked.claim);
        }
        for own in &check.points {
            scheme += line(marked.has_point(&own.says), &own.says);
        }
        if !check.points.is_empty() {
            scheme += Tag::Faint.of(&marked.message).wrapped_to(COLUMN);
        }
    }
    scheme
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
    let own = standing.in_force().filter(|decision| whole(standing, &decision.target) == *target);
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

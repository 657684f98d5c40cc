//! Going through the unconfirmed marks with a person: one question for everyone, then the next.

use std::io::{self, BufRead, IsTerminal};

use super::{evidence, note};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text};
use crate::front::terminal;
use crate::model::exercise::Marks;
use crate::services::class::deciding::Deciding;
use crate::services::class::decision::{Decision, Target, Verdict};
use crate::services::class::gradebook::Gradebook;
use crate::services::class::standing::Standing;
use crate::services::class::{Class, export};

const KEYS: &str = "Enter accepts · MARK [comment] changes · c COMMENT · s skip · b back · q quit";

/// One student's mark for one part, or something about all their work.
struct Stop {
    student: usize,
    target: Target,
}

#[derive(PartialEq)]
enum Step {
    Stay,
    /// Show the same again, since it has changed.
    Again,
    Next,
    Back,
    Quit,
}

pub fn through(book: &Gradebook, only: Option<&str>, marker: &str) -> Result<()> {
    let mut class = Class::load(book)?;
    let stops = stops(&class, only)?;
    let (mut at, mut asked, mut reached) = (0, None, 0);
    while let Some(stop) = stops.get(at) {
        let standing = &mut class.standings[stop.student];
        let news = standing.catch_up(book, &class.scheme)?;
        let is_new = at >= reached;
        reached = reached.max(at + 1);
        // Another marker has got here first.
        if is_new && !is_open(standing, &stop.target) {
            at += 1;
            continue;
        }
        if asked.replace(&stop.target) != Some(&stop.target) {
            terminal::print(&evidence::question(&class.scheme, &stop.target))?;
        }
        let place = Tag::Faint.of(format!("  {} of {}\n", at + 1, stops.len()));
        terminal::print(
            &(Tag::Strong.of(format!("\n{}", standing.student.label()))
                + place
                + told(&news, standing, &stop.target)
                + evidence::of(book, &class.scheme, standing, &stop.target)?),
        )?;
        match ask(book, &mut class, stop, marker)? {
            Step::Quit => break,
            Step::Back => at = at.saturating_sub(1),
            Step::Next => at += 1,
            Step::Stay | Step::Again => {}
        }
    }
    let ending =
        Class::load(book)?.unconfirmed().map_or("Every mark is confirmed.".into(), |some| {
            format!("{some}. What you decided is saved.")
        });
    terminal::print(&(Text::from(if stops.is_empty() { "" } else { "\n" }) + ending + "\n"))
}

fn stops(class: &Class, only: Option<&str>) -> Result<Vec<Stop>> {
    let wanted = only
        .zip(class.standings.first())
        .map(|(typed, any)| any.target(typed).map(|target| any.whole(&target)))
        .transpose()?;
    let mut targets = Vec::new();
    for decision in class.standings.iter().flat_map(Standing::orphaned) {
        if !targets.contains(&decision.target) {
            targets.push(decision.target.clone());
        }
    }
    targets.extend(class.scheme.parts.iter().map(|part| Target::Part(part.id.clone())));
    targets.extend([Target::Penalty, Target::Deduction, Target::Draft, Target::Total]);
    targets.retain(|target| wanted.as_ref().is_none_or(|wanted| wanted == target));
    let stops = targets.iter().flat_map(|target| {
        let open = class.standings.iter().enumerate().filter(|(_, own)| is_open(own, target));
        open.map(|(student, _)| Stop { student, target: target.clone() })
    });
    Ok(stops.collect())
}

fn is_open(standing: &Standing, target: &Target) -> bool {
    standing.part_of(target).is_some_and(|part| standing.is_provisional(part))
        || standing.doubtful_in(target).next().is_some()
        || standing.undecided().any(|own| own == *target)
        || standing.orphaned().any(|own| own.target == *target && !standing.is_overruled(target))
}

/// Those of other markers' `news` that bear on `target`.
fn told(news: &[Decision], standing: &Standing, target: &Target) -> Text {
    let bearing =
        news.iter().filter(|own| [target, &Target::Total].contains(&&standing.whole(&own.target)));
    Text::join(bearing.map(|own| note(&format!("{} has just decided: {own}", own.by))), "")
}

/// Reads lines until one moves on. Each decision is saved at once, unless what it was about has
/// changed since it was shown.
fn ask(book: &Gradebook, class: &mut Class, stop: &Stop, marker: &str) -> Result<Step> {
    let (standing, target) = (&mut class.standings[stop.student], &stop.target);
    loop {
        let shown = state_of(standing, target);
        let prompt = match &shown {
            (mark, Some((max, _))) => format!("{target} [{mark}/{max}]> "),
            (_, None) => format!("{target}> "),
        };
        terminal::print(&(Tag::Faint.of(KEYS) + "\n" + Tag::Strong.of(prompt)))?;
        let Some(line) = read_line()? else { return Ok(Step::Quit) };
        let (decisions, step) = match obey(line.trim(), &Deciding { standing, marker }, target) {
            Ok((decisions, step)) if decisions.is_empty() && step != Step::Stay => return Ok(step),
            Ok(obeyed) => obeyed,
            Err(error) => {
                terminal::print(&terminal::error_text(&error))?;
                continue;
            }
        };
        let conflict = book.change(|| {
            let news = standing.catch_up(book, &class.scheme)?;
            let news = told(&news, standing, target);
            if !news.is_empty() || state_of(standing, target) != shown {
                return Ok(Some(news));
            }
            let key = &standing.student.key;
            decisions.iter().try_for_each(|own| book.add_decision(key, own)).map(|()| None)
        })?;
        export::refresh_grades(book)?;
        if let Some(news) = conflict {
            let unsaved = "This changed while you were deciding, so your decision was not saved. \
                Type it again, or `s` to leave it.";
            return terminal::print(&(news + note(unsaved))).map(|()| Step::Again);
        }
        standing.decisions.extend(decisions);
        if step != Step::Stay {
            return Ok(step);
        }
    }
}

/// The mark that `target` has, what it is out of, and the hash of the work that it judges.
fn state_of(standing: &Standing, target: &Target) -> (Marks, Option<(Marks, String)>) {
    (standing.current(target), standing.subject(target).map(|(max, basis)| (max, basis.to_owned())))
}

fn obey(line: &str, deciding: &Deciding, target: &Target) -> Result<(Vec<Decision>, Step)> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Ok(match (&*word.to_lowercase(), rest.trim()) {
        ("" | "a" | "y", comment @ "") | ("accept", comment) => {
            (deciding.accept(target, comment)?, Step::Next)
        }
        ("c" | "comment", "") => {
            return Err(Error::input("the comment is empty. Write it after the `c`."));
        }
        ("c" | "comment", comment) => {
            (vec![deciding.decide(target, Verdict::Comment, comment)?], Step::Stay)
        }
        ("auto", _) => (deciding.undo(target)?, Step::Stay),
        ("m" | "move", part) => (deciding.move_mark(target, part)?, Step::Next),
        ("s" | "skip", "") => (Vec::new(), Step::Next),
        ("b" | "back", "") => (Vec::new(), Step::Back),
        ("q" | "quit", "") => (Vec::new(), Step::Quit),
        (mark, comment) if mark.starts_with(|c: char| c.is_ascii_digit() || ".-".contains(c)) => {
            (vec![deciding.give(target, mark, comment)?], Step::Next)
        }
        _ => {
            return Err(Error::input(
                "that is no mark or key. Type a mark, `c` and a comment, or `auto` to drop a manual mark.",
            ));
        }
    })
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

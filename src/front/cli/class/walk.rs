//! Going through the unconfirmed marks with a person: one question for everyone, then the next.

use std::io::{self, BufRead, IsTerminal};

use super::{evidence, note};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text};
use crate::front::terminal;
use crate::model::exercise::Marks;
use crate::services::class::decision::{Decision, Target, Verdict};
use crate::services::class::decision_input::Deciding;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::{Class, export};

const KEYS: &str = "Enter accepts · MARK [comment] changes · c COMMENT · s skip · b back · q quit";

/// One student's mark for one part, or something about all their work.
struct Item {
    student: usize,
    target: Target,
}

#[derive(PartialEq)]
enum Step {
    Stay,
    /// Show the same item again, because it has changed.
    Again,
    Next,
    Back,
    Quit,
}

pub fn through(book: &Gradebook, only: Option<&str>, marker: &str) -> Result<()> {
    let mut class = Class::load(book)?;
    let items = items(&class, only)?;
    let (mut at, mut asked, mut reached) = (0, None, 0);
    while let Some(item) = items.get(at) {
        let grade = &mut class.grades[item.student];
        let news = grade.catch_up(book, &class.scheme)?;
        let is_new = at >= reached;
        reached = reached.max(at + 1);
        // Skip an item that has been settled since the review began, perhaps by another marker.
        if is_new && !is_open(grade, &item.target) {
            at += 1;
            continue;
        }
        if asked.replace(&item.target) != Some(&item.target) {
            terminal::print(&evidence::question(&class.scheme, &item.target))?;
        }
        let place = Tag::Faint.of(format!("  {} of {}\n", at + 1, items.len()));
        terminal::print(
            &(Tag::Strong.of(format!("\n{}", grade.student.label()))
                + place
                + told(&news, grade, &item.target)
                + evidence::of(book, &class.scheme, grade, &item.target)?),
        )?;
        match ask(book, &mut class, item, marker)? {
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
    terminal::print(&(Text::from(if items.is_empty() { "" } else { "\n" }) + ending + "\n"))
}

fn items(class: &Class, only: Option<&str>) -> Result<Vec<Item>> {
    let wanted = only
        .zip(class.grades.first())
        .map(|(typed, any)| any.target(typed).map(|target| any.whole(&target)))
        .transpose()?;
    let mut targets = Vec::new();
    for decision in class.grades.iter().flat_map(StudentGrade::orphaned) {
        if !targets.contains(&decision.target) {
            targets.push(decision.target.clone());
        }
    }
    targets.extend(class.scheme.parts.iter().map(|part| Target::Part(part.id.clone())));
    targets.extend([Target::Penalty, Target::Deduction, Target::Draft, Target::Total]);
    targets.retain(|target| wanted.as_ref().is_none_or(|wanted| wanted == target));
    let items = targets.iter().flat_map(|target| {
        let open = class.grades.iter().enumerate().filter(|(_, own)| is_open(own, target));
        open.map(|(student, _)| Item { student, target: target.clone() })
    });
    Ok(items.collect())
}

fn is_open(grade: &StudentGrade, target: &Target) -> bool {
    grade.part_of(target).is_some_and(|part| grade.is_provisional(part))
        || grade.doubtful_in(target).next().is_some()
        || grade.undecided().any(|own| own == *target)
        || grade.orphaned().any(|own| own.target == *target && !grade.is_overruled(target))
}

/// A note for each of the other markers' new decisions (`news`) that affects `target`.
fn told(news: &[Decision], grade: &StudentGrade, target: &Target) -> Text {
    let bearing =
        news.iter().filter(|own| [target, &Target::Total].contains(&&grade.whole(&own.target)));
    Text::join(bearing.map(|own| note(&format!("{} has just decided: {own}", own.by))), "")
}

/// Reads commands until one leaves this item. Each decision is saved at once, unless the item has
/// changed since it was shown.
fn ask(book: &Gradebook, class: &mut Class, item: &Item, marker: &str) -> Result<Step> {
    let (grade, target) = (&mut class.grades[item.student], &item.target);
    loop {
        let shown = state_of(grade, target);
        let prompt = match &shown {
            (mark, Some((max, _))) => format!("{target} [{mark}/{max}]> "),
            (_, None) => format!("{target}> "),
        };
        terminal::print(&(Tag::Faint.of(KEYS) + "\n" + Tag::Strong.of(prompt)))?;
        let Some(line) = read_line()? else { return Ok(Step::Quit) };
        let (decisions, step) = match obey(line.trim(), &Deciding { grade, marker }, target) {
            Ok((decisions, step)) if decisions.is_empty() && step != Step::Stay => return Ok(step),
            Ok(obeyed) => obeyed,
            Err(error) => {
                terminal::print(&terminal::error_text(&error))?;
                continue;
            }
        };
        let conflict = book.change(|| {
            let news = grade.catch_up(book, &class.scheme)?;
            let news = told(&news, grade, target);
            if !news.is_empty() || state_of(grade, target) != shown {
                return Ok(Some(news));
            }
            let key = &grade.student.key;
            decisions.iter().try_for_each(|own| book.add_decision(key, own)).map(|()| None)
        })?;
        export::refresh_grades(book)?;
        if let Some(news) = conflict {
            let unsaved = "This changed while you were deciding, so your decision was not saved. \
                Type it again, or `s` to leave it.";
            return terminal::print(&(news + note(unsaved))).map(|()| Step::Again);
        }
        grade.decisions.extend(decisions);
        if step != Step::Stay {
            return Ok(step);
        }
    }
}

/// The mark that `target` has, what it is out of, and the hash of the work that it judges.
fn state_of(grade: &StudentGrade, target: &Target) -> (Marks, Option<(Marks, String)>) {
    (grade.current(target), grade.subject(target).map(|(max, basis)| (max, basis.to_owned())))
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

/// Reads a line, or `None` at the end of input. Piped input is echoed, as if it had been typed.
fn read_line() -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let count = io::stdin().lock().read_until(b'\n', &mut bytes).unwrap_or(0);
    let line = files::decode(&bytes);
    if count == 0 || !io::stdin().is_terminal() {
        terminal::print(&(Text::from(line.trim_end()) + "\n"))?;
    }
    Ok((count > 0).then_some(line))
}

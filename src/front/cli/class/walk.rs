//! Going through the unconfirmed marks with a person: one question for everyone, then the next.

use std::collections::BTreeSet;
use std::io::{self, BufRead, IsTerminal};

use super::arguments::{Order, Review};
use super::{evidence, note};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::model::exercise::Marks;
use crate::services::class::decision::{Decision, Target, Verdict};
use crate::services::class::decision_input::Deciding;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::queue::{self, Item};
use crate::services::class::{Class, export};

const KEYS: &str = "Enter accepts · MARK [comment] changes · c COMMENT · s skip · b back · q quit";
const MOST_NAMED: usize = 3;

#[derive(PartialEq)]
enum Step {
    Stay,
    /// Show the same item again, because it has changed.
    Again,
    Next,
    Back,
    Quit,
}

pub fn through(book: &Gradebook, arguments: &Review, marker: &str) -> Result<()> {
    let mut class = Class::load(book)?;
    let mut items =
        queue::items(&class, arguments.only.as_deref(), arguments.order == Order::Mark)?;
    let (count, mut asked) = (items.len(), None);
    // The places of the items that have been shown, and of the one to show now.
    let (mut seen, mut at) = (BTreeSet::new(), 0);
    while let Some(item) = items.get_mut(at) {
        let (claim, is_new) = (book.claim(&item.key), !seen.contains(&at));
        let (mut news, mut students) = (Vec::new(), Vec::new());
        for student in &item.students {
            let grade = &mut class.grades[*student];
            let own_news = grade.catch_up(book, &class.scheme)?;
            if !is_new || queue::is_open(grade, &item.target) {
                students.push(*student);
                news.extend(own_news);
            }
        }
        // Skip what has been settled since the review began, or is in front of another marker.
        if students.is_empty() || (is_new && claim.is_none()) {
            at += 1;
            continue;
        }
        item.students = students;
        seen.insert(at);
        if asked.replace(item.target.clone()).as_ref() != Some(&item.target) {
            terminal::print(&evidence::question(&class.scheme, &item.target))?;
        }
        let grade = &class.grades[item.students[0]];
        terminal::print(
            &(Tag::Strong.of(format!("\n{}", whose(&class, item, arguments.hide_names)))
                + Tag::Faint.of(format!("  {} of {count}\n", at + 1))
                + told(&news, grade, &item.target)
                + evidence::of(book, &class.scheme, grade, &item.target)?),
        )?;
        match ask(book, &mut class, item, marker)? {
            Step::Quit => break,
            Step::Back => at = seen.range(..at).next_back().copied().unwrap_or(at),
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

fn whose(class: &Class, item: &Item, hides_names: bool) -> String {
    let count = item.students.len();
    let named = item.students.iter().take(MOST_NAMED).map(|own| class.grades[*own].student.label());
    let more = (count > MOST_NAMED).then(|| format!("{} more", count - MOST_NAMED));
    let who = match hides_names {
        true => words::count(count, "student"),
        false => words::list(named.chain(more), "and"),
    };
    if count > 1 { format!("{who}, with the same answer") } else { who }
}

/// A note for each of the other markers' new decisions (`news`) that affects `target`.
fn told(news: &[Decision], grade: &StudentGrade, target: &Target) -> Text {
    let bearing =
        news.iter().filter(|own| [target, &Target::Total].contains(&&grade.whole(&own.target)));
    Text::join(bearing.map(|own| note(&format!("{} has just decided: {own}", own.by))), "")
}

/// Reads commands until one leaves this item. Each decision is saved at once, unless the item has
/// changed since it was shown.
fn ask(book: &Gradebook, class: &mut Class, item: &mut Item, marker: &str) -> Result<Step> {
    let (target, first) = (&item.target, item.students[0]);
    loop {
        let grade = &class.grades[first];
        let shown = state_of(grade, target);
        let prompt = match &shown {
            (mark, Some((max, _))) => format!("{target} [{mark}/{max}]> "),
            (_, None) => format!("{target}> "),
        };
        terminal::print(&(Tag::Faint.of(KEYS) + "\n" + Tag::Strong.of(prompt)))?;
        let Some(line) = read_line()? else { return Ok(Step::Quit) };
        let step = match obey(line.trim(), &Deciding { grade, marker }, target) {
            Ok((decisions, step)) if decisions.is_empty() && step != Step::Stay => return Ok(step),
            Ok((_, step)) => step,
            Err(error) => {
                terminal::print(&terminal::error_text(&error))?;
                continue;
            }
        };
        let (mut unchanged, mut conflicts) = (Vec::new(), Text::default());
        book.change(|| {
            for student in &item.students {
                let grade = &mut class.grades[*student];
                let news = grade.catch_up(book, &class.scheme)?;
                let news = told(&news, grade, target);
                if news.is_empty() && state_of(grade, target) == shown {
                    unchanged.push(*student);
                }
                conflicts += news;
            }
            if unchanged.len() < item.students.len() {
                return Ok(());
            }
            for student in &item.students {
                let grade = &mut class.grades[*student];
                let (decisions, _) = obey(line.trim(), &Deciding { grade, marker }, target)?;
                decisions.iter().try_for_each(|own| book.add_decision(&grade.student.key, own))?;
                grade.decisions.extend(decisions);
            }
            Ok(())
        })?;
        export::refresh_grades(book)?;
        if unchanged.len() < item.students.len() {
            // A student whose answer or mark has changed no longer shares this item.
            match unchanged.is_empty() {
                true => item.students.retain(|own| {
                    state_of(&class.grades[*own], target) == state_of(&class.grades[first], target)
                }),
                false => item.students = unchanged,
            }
            let unsaved = "This changed while you were deciding, so your decision was not saved. \
                Type it again, or `s` to leave it.";
            return terminal::print(&(conflicts + note(unsaved))).map(|()| Step::Again);
        }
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

//! An answer and its question, as the terminal's review shows them.

use super::note;
use crate::base::text::{Tag, Text, line_width, markdown, words};
use crate::model::report::{CheckReport, Report, Status};
use crate::render::{summary, text};
use crate::services::class::decision::Target;
use crate::services::class::review::evidence::{Evidence, Listing};
use crate::services::class::scheme::{Part, Scheme};

/// A line this long is likely to have been broken by an editor, and not by its author.
const BROKEN_BY_AN_EDITOR: usize = 60;

/// A written answer is on the left of this column, and the scheme on its right.
fn column() -> usize {
    line_width() / 2
}

pub fn question(scheme: &Scheme, target: &Target) -> Text {
    let part = scheme.part_of(target);
    let title = words::titled(&target.to_string(), part.map_or("", |part| &part.title));
    let asked = part.and_then(|part| part.question.as_deref());
    let claim = scheme.rubric_check(target).filter(|check| check.by_hand).map(|own| &*own.claim);
    Tag::Strong.of(format!("\n{}\n{title}\n", "─".repeat(line_width())))
        + markdown::render(asked.unwrap_or_default())
        + Text::with_commands(claim.unwrap_or_default()).wrapped()
}

pub fn of(scheme: &Scheme, answer: &Evidence) -> Text {
    let notes = Text::join(answer.notes.iter().map(|own| note(own)), "");
    let decided = answer.decided.iter().map(|own| Tag::Faint.of(own.signed()).wrapped());
    let work = match (&answer.report, scheme.part_of(&answer.target)) {
        (None, _) => rubric(answer),
        (Some(report), None) => summary::parts(report),
        (Some(report), Some(part)) => match (&answer.target, &answer.listings[..]) {
            (Target::Check(_), _) => listings(answer) + summary::parts(report) + rubric(answer),
            (_, [only]) if only.file.is_empty() => Text::from(unbroken(&only.text))
                .wrapped_to(column() - 3)
                .next_to(&points(part, report, answer), column()),
            _ => {
                let checks = checks_of(part, report)
                    .map(|own| text::check_line(own) + text::check_details(own));
                listings(answer) + Text::join(checks, "") + rubric(answer)
            }
        },
    };
    notes + work + comments(answer) + Text::join(decided, "")
}

/// The files that the question is about, and the names of the others.
fn listings(answer: &Evidence) -> Text {
    let (main, others): (Vec<_>, Vec<_>) = answer.listings.iter().partition(|own| own.is_main);
    let mut text = Text::join(main.iter().map(|own| listing(answer, own)), "");
    if main.is_empty() && answer.documents.is_empty() {
        text.line(Tag::Faint.of("Nothing has been written for this."));
    }
    if !others.is_empty() {
        let names = words::list(others.iter().map(|own| &own.name), "or");
        text += Tag::Faint.of(format!("`f FILE` shows {names}.")).wrapped();
    }
    text
}

pub fn listing(answer: &Evidence, listing: &Listing) -> Text {
    let lines = listing.text.lines().zip(1..).map(|(line, number)| {
        let label = Tag::Faint.of(format!("{number:>4}  "));
        let line = match listing.language {
            None if !line.trim().is_empty() => Text::from(line).wrapped_beside(label),
            _ => label + line + "\n",
        };
        let comments = answer.comments_on(listing, number);
        line + Text::join(
            comments.map(|(_, own)| Tag::Caution.of(&own.comment).wrapped_beside("      ↳ ")),
            "",
        )
    });
    Tag::Strong.of(&listing.name).wrapped() + Text::join(lines, "")
}

pub fn rubric(answer: &Evidence) -> Text {
    items(answer, line_width(), true)
}

/// Each item under the label that ticks it.
fn items(answer: &Evidence, width: usize, has_marks: bool) -> Text {
    let items = answer.rubric.iter().flat_map(|own| &own.items).zip(1..).map(|(item, number)| {
        let label = sign(answer.ticked.contains(&item.id)) + Tag::Command.of(format!("t{number} "));
        let words = if has_marks { item.to_string() } else { item.says.clone() };
        Text::from(words).wrapped_to(width.saturating_sub(label.width())).beside(label)
    });
    Text::join(items, "")
}

/// Each comment under the label that takes it back.
pub fn comments(answer: &Evidence) -> Text {
    let comments = answer.comments.iter().enumerate().map(|(index, own)| {
        let place = answer.place_of(own).map_or(String::new(), |place| format!("On {place}: "));
        (Tag::Faint.of(place) + &*own.comment)
            .wrapped_beside(Tag::Command.of(format!("  x{} ", index + 1)))
    });
    Text::join(comments, "")
}

fn sign(is_found: bool) -> Text {
    text::symbol(if is_found { Status::Passed } else { Status::NotRun }) + " "
}

/// Joins the lines that an editor broke in the middle of a paragraph.
fn unbroken(answer: &str) -> String {
    let next = answer.lines().skip(1).chain([""]);
    let lines = answer.lines().zip(next).map(|(line, next)| {
        let goes_on = line.len() > BROKEN_BY_AN_EDITOR
            && next.starts_with(|c: char| c.is_alphabetic() || c == '`');
        format!("{line}{}", if goes_on { " " } else { "\n" })
    });
    lines.collect()
}

fn checks_of<'a>(part: &'a Part, report: &'a Report) -> impl Iterator<Item = &'a CheckReport> {
    report.checks.iter().filter(|check| check.part == part.id)
}

/// The part's mark scheme, with a tick beside each point that is in the answer.
fn points(part: &Part, report: &Report, answer: &Evidence) -> Text {
    let line = |is_found: bool, words: &str| {
        Text::from(words).wrapped_to(column() - 2).beside(sign(is_found))
    };
    let mut scheme = Text::default();
    for (check, marked) in part.checks.iter().zip(checks_of(part, report)) {
        if check.points.is_empty() {
            scheme += line(marked.score == marked.max, &marked.claim);
            continue;
        }
        scheme += match check.rubric.is_some() && answer.rubric.is_some() {
            true => items(answer, column(), false),
            false => Text::join(
                check.points.iter().map(|own| line(marked.has_point(&own.says), &own.says)),
                "",
            ),
        };
        scheme += Tag::Faint.of(&marked.message).wrapped_to(column());
    }
    scheme
}

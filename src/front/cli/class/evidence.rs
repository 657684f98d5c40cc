//! What a reviewer is shown: the question, and each answer beside the scheme.

use crate::base::error::Result;
use crate::base::text::{Tag, Text, line_width, markdown, words};
use crate::model::report::{CheckReport, Report, Status};
use crate::render::{summary, text};
use crate::services::class::decision::Target;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::scheme::{Part, Scheme};

/// A line this long is likely to have been broken by an editor, and not by its author.
const BROKEN_BY_AN_EDITOR: usize = 60;

/// The answer is on the left of this column, and the scheme on its right.
fn column() -> usize {
    line_width() / 2
}

fn part_for<'a>(scheme: &'a Scheme, target: &Target) -> Option<&'a Part> {
    scheme.parts.iter().find(|part| Target::Part(part.id.clone()) == *target)
}

pub fn question(scheme: &Scheme, target: &Target) -> Text {
    let part = part_for(scheme, target);
    let title = words::titled(&target.to_string(), part.map_or("", |part| &part.title));
    let asked = part.and_then(|part| part.question.as_deref());
    Tag::Strong.of(format!("\n{}\n{title}\n", "─".repeat(line_width())))
        + markdown::render(asked.unwrap_or_default())
}

pub fn of(
    book: &Gradebook,
    scheme: &Scheme,
    grade: &StudentGrade,
    target: &Target,
) -> Result<Text> {
    let mut shown = Text::default();
    for decision in grade.doubtful_in(target) {
        shown += super::note(&format!(
            "{} since this was decided. It was {decision}",
            grade.what_changed(decision)
        ));
    }
    for decision in grade.orphaned().filter(|decision| decision.target == *target) {
        shown += super::note(&format!(
            "The exercise no longer has {target}, so this does not count. `m PART` moves it to \
             another part, and Enter drops it. It was {decision}"
        ));
    }
    if grade.undecided().any(|own| own == *target) {
        shown += super::note(match target {
            Target::Draft => {
                "Moodle has this as a draft that was never submitted. Enter counts it, and a mark replaces its total."
            }
            _ => {
                "The LMS flags this as late, and does not say how late. Type the days, such as `2d`, or the marks to deduct. Enter deducts nothing."
            }
        });
    }
    shown += Text::join(grade.doubts().iter().map(|doubt| super::note(doubt)), "");
    let Some(marking) = &grade.marking else {
        return Ok(shown + Text::from(grade.why_unmarked().unwrap_or_default()).wrapped());
    };
    let report = book.report(marking)?;
    let Some(part) = part_for(scheme, target) else {
        return Ok(shown + summary::parts(&report));
    };
    let answers = book.answers(marking)?;
    Ok(shown
        + match answers.as_ref().and_then(|answers| answers.by_part.get(&part.id)) {
            Some(answer) => Text::from(unbroken(answer))
                .wrapped_to(column() - 3)
                .next_to(&points(part, &report), column()),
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
        let goes_on = line.len() > BROKEN_BY_AN_EDITOR
            && next.starts_with(|c: char| c.is_alphabetic() || c == '`');
        format!("{line}{}", if goes_on { " " } else { "\n" })
    });
    lines.collect()
}

fn checks_of<'a>(part: &'a Part, report: &'a Report) -> impl Iterator<Item = &'a CheckReport> {
    report.checks.iter().filter(|check| check.part == part.id)
}

/// The part's mark scheme, with a tick beside each point that the grader found in the answer.
fn points(part: &Part, report: &Report) -> Text {
    let line = |is_found: bool, words: &str| {
        let sign = text::symbol(if is_found { Status::Passed } else { Status::NotRun });
        Text::from(words).wrapped_to(column() - 2).beside(sign + " ")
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
            scheme += Tag::Faint.of(&marked.message).wrapped_to(column());
        }
    }
    scheme
}

//! The marks: in every page's header, on their own page, and under each question.

use std::sync::LazyLock;

use maud::{Markup, html};
use regex::Regex;

use super::exercise_state::ExerciseState;
use super::reply::{Problem, Reply, problem};
use crate::base::text::words;
use crate::marking::written::label;
use crate::model::exercise::{Exercise, Part};
use crate::model::report::{CheckReport, PartReport, Report};
use crate::render::html::{self as page, sentence, tagged};
use crate::render::text;
use crate::services::student::Assignment;

pub fn all(exercise_state: &ExerciseState) -> Reply {
    let (assignment, reply) = (&exercise_state.assignment, Reply::default());
    match exercise_state.report() {
        Ok((revision, Some(report))) => {
            let report = without_commands(report);
            let reply = Reply { revision: Some(revision), problems: problems(&report), ..reply };
            let reply = reply.with("score", html! { (report.score) "/" (report.max) });
            let reply = reply.with("marks", whole(&report)).with("summary", summary(&report));
            with_all_feedback(
                reply.with("notes", page::notes(&report)),
                Some(&report),
                &assignment.exercise,
            )
        }
        Ok((_, None)) => with_all_feedback(reply, None, &assignment.exercise)
            .with("score", html! {})
            .with("summary", html! { p.faint { "You have no work to mark yet." } })
            .with("marks", scheme(assignment)),
        Err(error) => with_all_feedback(reply, None, &assignment.exercise)
            .with("score", html! { "!" })
            .with("notes", problem(&error))
            .with("marks", problem(&error))
            .with("summary", problem(&error)),
    }
}

/// The compiler's errors, and each line that a check's message names.
fn problems(report: &Report) -> Vec<Problem> {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\w./-]+\.\w+):(\d+)").expect("it is a valid pattern"));
    let errors = report.diagnostics.iter().filter_map(|error| {
        let message = [&*error.message, error.advice.as_deref().unwrap_or_default()].join(". ");
        Some(Problem {
            file: error.file.clone()?,
            line: error.line?,
            message: message.trim_end().to_owned(),
        })
    });
    let named =
        report.checks.iter().filter(|check| !check.is_hidden && !check.is_missing).filter_map(
            |check| {
                let place = PLACE.captures(&check.message)?;
                Some(Problem {
                    file: place[1].to_owned(),
                    line: place[2].parse().ok()?,
                    message: check.message.clone(),
                })
            },
        );
    let mut all: Vec<Problem> = errors.chain(named).collect();
    all.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
    all.dedup_by(|later, earlier| (&later.file, later.line) == (&earlier.file, earlier.line));
    all
}

/// Removes each failure's replay command, since the page shows a button instead.
fn without_commands(mut report: Report) -> Report {
    report
        .checks
        .iter_mut()
        .flat_map(|check| &mut check.failure)
        .for_each(|failure| failure.replay = None);
    report
}

fn with_all_feedback(reply: Reply, report: Option<&Report>, exercise: &Exercise) -> Reply {
    let parts = exercise.manifest.parts.iter().enumerate();
    parts.fold(reply, |reply, part| with_feedback(reply, report, part))
}

/// Adds the mark and the feedback for a question. With no `report`, it takes them away.
pub fn with_feedback(
    reply: Reply,
    report: Option<&Report>,
    (index, part): (usize, &Part),
) -> Reply {
    let marked = report
        .and_then(|report| Some((report, report.parts.iter().find(|own| own.id == part.id())?)));
    let mark = marked
        .map_or(format!("–/{}", part.max()), |(_, own)| format!("{}/{}", own.score, own.max));
    let attempted =
        marked.filter(|(report, own)| report.checks_of(own).any(CheckReport::is_attempted));
    let feedback = html! {
        @if let Some((report, own)) = attempted { (checks(report, own)) }
        @for check in &part.by_hand { p.faint { "A person marks this, out of " (check.marks) ": " (sentence(&check.claim)) } }
    };
    reply
        .with(format!("mark-{index}"), html! { (mark) })
        .with(format!("feedback-{index}"), feedback)
}

fn checks(report: &Report, part: &PartReport) -> Markup {
    html! {
        @for check in report.shown_of(part) {
            @let has_moves = check.failure.as_ref().is_some_and(|failure| !failure.moves.is_empty());
            @let has_a_case = !check.is_hidden && check.failure.as_ref().is_some_and(|failure| !failure.transcript.is_empty());
            (page::check(report, check, html! {
                @if has_moves { button type="button" data-replay=(check.id) { "Replay this failure" } " " }
                @if has_a_case { button type="button" data-trace=(check.id) { "Find the line" } }
            }))
        }
    }
}

fn whole(report: &Report) -> Markup {
    html! {
        p.total { (tagged(&text::total(report))) }
        (page::notes(report))
        @for part in &report.parts {
            section {
                h2 { span { (words::titled(&label(&part.id), &part.title)) } span.marks { (part.score) "/" (part.max) } }
                (checks(report, part))
            }
        }
    }
}

fn summary(report: &Report) -> Markup {
    html! {
        table {
            @for part in &report.parts {
                tr {
                    td { (words::titled(&label(&part.id), &part.title)) }
                    td.marks { @if part.score == part.max { span.good { "✓ " } } (part.score) "/" (part.max) }
                }
            }
        }
    }
}

/// The mark scheme, shown when there is no work to mark.
fn scheme(assignment: &Assignment) -> Markup {
    let wording = assignment.wording();
    html! {
        @for part in &assignment.exercise.manifest.parts {
            section {
                h2 { (words::titled(&label(part.id()), &part.title)) }
                table {
                    @for check in part.checks.iter().filter(|check| !check.marks.is_zero()) {
                        tr { td { (sentence(&wording.sentence(&check.claim))) } td.marks { (check.marks) } }
                    }
                    @for check in &part.by_hand {
                        tr { td { (sentence(&check.claim)) span.faint { " A person marks this." } } td.marks { (check.marks) } }
                    }
                }
            }
        }
    }
}

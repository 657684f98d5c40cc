//! The marks: in every page's header, on their own page, and under each question.

use maud::{Markup, html};

use super::exercise_state::ExerciseState;
use super::reply::{Reply, problem};
use crate::base::text::words;
use crate::model::exercise::Exercise;
use crate::model::report::{CheckReport, PartReport, Report};
use crate::render::html::{self as page, sentence, tagged};
use crate::render::text;
use crate::services::student::Assignment;

pub fn all(exercise_state: &ExerciseState) -> Reply {
    let (assignment, reply) = (&exercise_state.assignment, Reply::default());
    match exercise_state.report() {
        Ok(Some(report)) => {
            let report = without_commands(report);
            let reply = reply.with("score", html! { (report.score) "/" (report.max) });
            let reply = reply.with("marks", whole(&report)).with("summary", summary(&report));
            with_feedback(reply, &report, &assignment.exercise)
        }
        Ok(None) => reply
            .with("score", html! {})
            .with("summary", begin(assignment))
            .with("marks", scheme(assignment)),
        Err(error) => reply
            .with("score", html! { "!" })
            .with("marks", problem(&error))
            .with("summary", problem(&error)),
    }
}

/// Removes each failure's replay command, since the page shows a button instead.
pub fn without_commands(mut report: Report) -> Report {
    report
        .checks
        .iter_mut()
        .flat_map(|check| &mut check.failure)
        .for_each(|failure| failure.replay = None);
    report
}

/// Adds the mark and the feedback for each question that `report` covers.
pub fn with_feedback(reply: Reply, report: &Report, exercise: &Exercise) -> Reply {
    exercise.manifest.parts.iter().enumerate().fold(reply, |reply, (index, part)| {
        let Some(marked) = report.parts.iter().find(|marked| marked.id == part.id()) else {
            return reply;
        };
        let is_attempted = report.checks_of(marked).any(CheckReport::is_attempted);
        let reply = reply.with(format!("mark-{index}"), html! { (marked.score) "/" (marked.max) });
        reply.with(
            format!("feedback-{index}"),
            html! { @if is_attempted { (checks(report, marked, true)) } },
        )
    })
}

pub fn checks(report: &Report, part: &PartReport, may_replay: bool) -> Markup {
    html! {
        @for check in report.shown_of(part) {
            @let has_moves = may_replay && check.failure.as_ref().is_some_and(|failure| !failure.moves.is_empty());
            @let has_a_case = may_replay && !check.is_hidden && check.failure.as_ref().is_some_and(|failure| !failure.transcript.is_empty());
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
                h2 { span { (words::titled(&part.id, &part.title)) } span.marks { (part.score) "/" (part.max) } }
                (checks(report, part, true))
            }
        }
    }
}

fn summary(report: &Report) -> Markup {
    html! {
        table {
            @for part in &report.parts {
                tr {
                    td { (words::titled(&part.id, &part.title)) }
                    td.marks { @if part.score == part.max { span.good { "✓ " } } (part.score) "/" (part.max) }
                }
            }
        }
    }
}

fn begin(assignment: &Assignment) -> Markup {
    let exercise = &assignment.exercise;
    let name = exercise
        .path
        .as_ref()
        .map_or(exercise.name().to_owned(), |path| path.display().to_string());
    let advice = format!(
        "You have no work open. Run `grader start {}`, and then `grader serve` in the folder that it makes.",
        words::shell_word(&name)
    );
    html! { p.faint { (sentence(&advice)) } }
}

/// The mark scheme, shown when there is no work to mark.
fn scheme(assignment: &Assignment) -> Markup {
    let wording = assignment.wording();
    html! {
        (begin(assignment))
        @for part in &assignment.exercise.manifest.parts {
            section {
                h2 { (words::titled(part.id(), &part.title)) }
                table {
                    @for check in part.checks.iter().filter(|check| !check.marks.is_zero()) {
                        tr { td { (sentence(&wording.sentence(&check.claim))) } td.marks { (check.marks) } }
                    }
                }
            }
        }
    }
}

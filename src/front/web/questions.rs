//! The paper: each question with its answer box, its feedback and, on request, its scheme.

use maud::{Markup, html};

use super::exercise_state::ExerciseState;
use super::reply::{Reply, problem};
use super::{markdown, marks};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::language::Sources;
use crate::marking::written;
use crate::model::exercise::{Check, Exercise, Marks, Part};
use crate::model::report::Report;
use crate::render::html::{self as page, sentence, tagged};
use crate::services::reveal;
use crate::services::student::Assignment;

/// The parts that get an answer box, each with its index among all parts: the written questions
/// and, if the exercise has a module, the code questions too.
fn questions(exercise: &Exercise) -> impl Iterator<Item = (usize, &Part)> {
    let parts = exercise.manifest.parts.iter().enumerate();
    parts.filter(|(_, part)| {
        part.takes_writing() || (exercise.has_module() && !part.functions.is_empty())
    })
}

pub fn paper(assignment: &Assignment) -> Markup {
    html! { @for (index, part) in questions(&assignment.exercise) { (question(assignment, index, part)) } }
}

fn question(assignment: &Assignment, index: usize, part: &Part) -> Markup {
    let (label, asked) = (written::label(part.id()), assignment.brief(Some(part)).ok().flatten());
    let is_prose = part.checks.iter().any(|check| check.prose().is_some());
    let rows = if part.checks.iter().any(|check| check.is_essay()) { 12 } else { 6 };
    let (prompt, press) = match (part.takes_writing(), part.functions.is_empty()) {
        (true, true) => ("Your answer", "Save and mark"),
        (true, false) => ("Your pseudocode, if you do not answer in your code", "Save and mark"),
        (false, _) => ("Your code. This box only tries it: your file is what counts", "Try it"),
    };
    let max: Marks = part.checks.iter().map(|check| check.marks).chain([part.withheld.marks]).sum();
    html! {
        section {
            h2 { span { (label) " " (part.title) } span.marks id={ "mark-" (index) } { "–/" (max) } }
            div.prose {
                @match asked {
                    Some(asked) => (markdown::render(&asked)),
                    None => @for check in &part.checks { p { (sentence(&check.claim)) } },
                }
            }
            form data-part=(index) {
                label.faint for={ "box-" (index) } { (prompt) span.unseen { ", for " (label) } }
                textarea.code[!is_prose] id={ "box-" (index) } rows=(rows) spellcheck=(is_prose) {}
                p.buttons {
                    button.main { (press) }
                    button type="button" data-reveal { "Mark scheme and model answer" }
                }
                div id={ "notice-" (index) } aria-live="polite" {}
            }
            div id={ "feedback-" (index) } aria-live="polite" {}
            div id={ "scheme-" (index) } aria-live="polite" {}
        }
    }
}

pub fn boxes(assignment: &Assignment) -> Result<Reply> {
    let (answers, mut reply) = (assignment.answers()?, Reply::default());
    for (index, part) in questions(&assignment.exercise) {
        let text = match part.takes_writing() {
            true => answers.to(part).unwrap_or_default().to_owned(),
            false => assignment.snippet(part)?.text,
        };
        reply.boxes.insert(format!("box-{index}"), text);
    }
    Ok(reply)
}

pub fn answer(
    exercise_state: &ExerciseState,
    index: usize,
    text: &str,
    base: &str,
) -> Result<Reply> {
    let (assignment, notice) = (&exercise_state.assignment, format!("notice-{index}"));
    let (part, text) = (part_at(assignment, index)?, files::decode(text.as_bytes()));
    let outcome = match () {
        () if text.trim().is_empty() => {
            Err(Error::input("the box is empty. Type your answer first."))
        }
        () if text.len() > Assignment::LONGEST_ANSWER => {
            Err(Error::input("an answer may be at most 64 KiB. Shorten it."))
        }
        () if part.takes_writing() => save(exercise_state, index, &text, base),
        () => tried(assignment, part, &text).map(|tried| Reply::default().with(&notice, tried)),
    };
    Ok(outcome.unwrap_or_else(|error| Reply::default().with(notice, problem(&error))))
}

/// Saves and marks a written answer. If the answer in the file has changed since the student saw it
/// (`base`), shows the conflict and saves nothing.
fn save(exercise_state: &ExerciseState, index: usize, text: &str, base: &str) -> Result<Reply> {
    let (assignment, notice) = (&exercise_state.assignment, format!("notice-{index}"));
    let (part, mut newer) = (part_at(assignment, index)?, None);
    let saved = {
        let _alone = exercise_state.saving();
        assignment.save_answer(part, |old| {
            newer = (old != base && old != text.trim()).then(|| old.to_owned());
            newer.as_ref().map_or(Ok(text.to_owned()), |_| Err(Error::Interrupted))
        })
    };
    if let Some(newer) = newer {
        return Ok(Reply::default().with(notice, conflict(&newer)));
    }
    let name = saved?.path.file_name().unwrap_or_default().display().to_string();
    let mut reply = Reply::default().with(&notice, html! { p.faint { "Saved in " (name) "." } });
    reply.boxes.insert(
        format!("box-{index}"),
        assignment.answers()?.to(part).unwrap_or_default().to_owned(),
    );
    reply.is_saved = true;
    Ok(match report_on(assignment, part, text) {
        Ok(Some(report)) => marks::with_feedback(reply, &report, &assignment.exercise),
        Ok(None) => reply,
        Err(error) => reply.with(
            notice,
            html! { p.faint { "Saved in " (name) ", but not marked." } (problem(&error)) },
        ),
    })
}

fn conflict(newer: &str) -> Markup {
    html! {
        div.note.problem role="alert" {
            p { "Not saved: this answer has been edited in the file since it was shown here. The file now has:" }
            pre { @if newer.is_empty() { "(nothing)" } @else { (newer) } }
            p.buttons {
                button type="button" data-take=(newer) { "Use the file's" }
                button type="button" data-replace=(newer) { "Replace it with mine" }
            }
        }
    }
}

fn tried(assignment: &Assignment, part: &Part, code: &str) -> Result<Markup> {
    let file = assignment.snippet(part)?.file;
    let report = report_on(assignment, part, code)?.ok_or_else(|| assignment.no_work())?;
    Ok(html! {
        @for marked in &report.parts {
            p.note.teacher { "This would earn " b { (marked.score) "/" (marked.max) } ". To keep it, write it in " code { (file) } "." }
            (page::notes(&Report { notes: Vec::new(), ..report.clone() }))
            (marks::checks(&report, marked, false))
        }
    })
}

/// Marks one part: a code question with `code` swapped in, or a written one from the saved answer.
/// The student's code is not built if the part does not need it.
fn report_on(assignment: &Assignment, part: &Part, code: &str) -> Result<Option<Report>> {
    let stands_alone = |check: &Check| check.is_written() && check.needs.is_empty();
    let sources = match assignment.sources()? {
        _ if !part.takes_writing() => Some(assignment.snippet(part)?.replaced_by(code)),
        Some(all) if part.checks.iter().all(stands_alone) => {
            Some(Sources::from(all.answers(&assignment.exercise)?.into_iter().collect::<Files>()))
        }
        all => all,
    };
    let report = sources.map(|sources| assignment.mark_sources(&sources, Some(part.id())));
    Ok(report.transpose()?.map(marks::without_commands))
}

pub fn reveal(assignment: &Assignment, index: usize, code: &str) -> Result<Reply> {
    let (exercise, part) = (&*assignment.exercise, part_at(assignment, index)?);
    let report = report_on(assignment, part, code)?;
    let marked = |check: &Check| {
        report.iter().flat_map(|report| &report.checks).find(|own| own.id == check.id())
    };
    let (wording, model) =
        (assignment.wording(), reveal::model_answer(exercise, part, assignment.language()?)?);
    let shown = html! {
        @if let Some(refusal) = reveal::refusal(exercise, part, report.as_ref()) {
            p.note { "The mark scheme and the model answer are " (refusal) "." }
        } @else {
            div.scheme {
                h3 { "Mark scheme" }
                ul {
                    @for check in &part.checks {
                        @if check.prose().is_none() { li { (sentence(&wording.sentence(&check.claim))) } }
                        @for point in check.points() {
                            li { (sentence(&point.says)) @if marked(check).is_some_and(|own| own.has_point(&point.says)) { span.good { " ✓ You made this point." } } }
                        }
                    }
                }
                h3 { "A model answer" }
                pre { (tagged(&model)) }
            }
        }
    };
    Ok(Reply::default().with(format!("scheme-{index}"), shown))
}

fn part_at(assignment: &Assignment, index: usize) -> Result<&Part> {
    let found = questions(&assignment.exercise).find(|(own, _)| *own == index);
    found.map(|(_, part)| part).ok_or(Error::input("there is no such question. Reload the page."))
}

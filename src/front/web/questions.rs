//! The paper: each question with its answer box, its feedback and, on request, its scheme.

use maud::{Markup, html};

use super::boxes::{self, Content, Edit};
use super::exercise_state::ExerciseState;
use super::reply::Reply;
use super::{markdown, marks};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::language::{self, Sources};
use crate::marking::written;
use crate::model::exercise::{Check, Exercise, Part, Question};
use crate::model::report::Report;
use crate::render::html::{sentence, tagged};
use crate::services::reveal;
use crate::services::student::{Assignment, Current};

/// The parts that get an answer box, each with its index among all parts.
fn questions(exercise: &Exercise) -> impl Iterator<Item = (usize, &Part)> {
    exercise.manifest.parts.iter().enumerate().filter(|(_, part)| part.takes_writing())
}

pub fn paper(assignment: &Assignment) -> Markup {
    html! { div #notes {} @for (index, part) in questions(&assignment.exercise) { (question(assignment, index, part)) } }
}

fn question(assignment: &Assignment, index: usize, part: &Part) -> Markup {
    let (label, asked) = (written::label(part.id()), assignment.brief(Some(part)).ok().flatten());
    let is_prose = part.checks.iter().any(|check| check.prose().is_some())
        || part.by_hand.iter().any(|check| check.is_written);
    let rows = if part.checks.iter().any(|check| check.is_essay()) { 12 } else { 6 };
    let own = assignment.language().ok().filter(|own| own.id() != language::ON_PAPER.id());
    let prompt = match part.checks.iter().find_map(Check::question) {
        _ if part.pseudocode => {
            own.map_or("Your pseudocode".into(), |own| format!("Your {} or pseudocode", own.name()))
        }
        Some(Question::Gap(_)) => {
            "One gap on each line, after its number, like this: `1. total`".into()
        }
        Some(Question::Correction(_)) => {
            "One whole corrected line on each line, after its number, like this: `05: total = 0`"
                .into()
        }
        _ => "Your answer".to_owned(),
    };
    let (id, languages) =
        (index.to_string(), Vec::from_iter(own.into_iter().chain([language::ON_PAPER])));

    html! {
        section {
            h2 { span { (label) " " (part.title) } span.marks id={ "mark-" (index) } { "–/" (part.max()) } }
            div.prose {
                @match asked {
                    Some(asked) => (markdown::render(&asked)),
                    None => {
                        @for check in &part.checks { p { (sentence(&check.claim)) } }
                        @for check in &part.by_hand { p { (sentence(&check.claim)) } }
                    }
                }
            }
            form data-box=(id) {
                label.faint for={ "box-" (id) } { (sentence(&prompt)) span.unseen { ", for " (label) } }
                @if part.pseudocode {
                    (boxes::editor(&id, &languages, true))
                } @else {
                    textarea.code[!is_prose] id={ "box-" (id) } readonly rows=(rows) spellcheck=(is_prose) {}
                }
                (boxes::controls(&id, html! { button type="button" data-reveal { "Mark scheme and model answer" } }))
            }
            div.feedback id={ "feedback-" (index) } aria-live="polite" {}
            div id={ "scheme-" (index) } aria-live="polite" {}
        }
    }
}

fn content(assignment: &Assignment, sources: &Sources, part: &Part) -> Result<Content> {
    let Current { text, place, .. } = assignment.current(sources, part)?;
    Ok(Content { text, place })
}

pub fn contents(assignment: &Assignment) -> Result<Reply> {
    let sources = assignment.sources()?.unwrap_or_default();
    let boxes = questions(&assignment.exercise)
        .map(|(index, part)| Ok((format!("box-{index}"), content(assignment, &sources, part)?)));
    Ok(Reply { boxes: boxes.collect::<Result<_>>()?, ..Reply::default() })
}

/// The marks that were shown are for the old answer, so they are taken away until it has been marked.
pub fn save(exercise_state: &ExerciseState, index: usize, edit: &Edit) -> Result<Reply> {
    let assignment = &exercise_state.assignment;
    let part = part_at(assignment, index)?;
    let read = || content(assignment, &assignment.sources()?.unwrap_or_default(), part);
    let reply = boxes::save(exercise_state, edit, read, |text| {
        if text.len() > Assignment::LONGEST_ANSWER {
            return Err(Error::input("an answer may be at most 64 KiB. Shorten it."));
        }
        Ok(assignment
            .save_answer(part, text)?
            .path
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string())
    });
    if !reply.is_done {
        return Ok(reply);
    }
    let reply = reply.with(format!("scheme-{index}"), html! {});
    Ok(match marked_alone(assignment, part) {
        Some(report) => marks::with_feedback(reply, Some(&report), (index, part)),
        None => reply
            .with(format!("feedback-{index}"), html! { p.faint { "Marking…" } })
            .with(format!("mark-{index}"), html! { "…" }),
    })
}

/// A written question is marked at once, without waiting for code that may never end.
fn marked_alone(assignment: &Assignment, part: &Part) -> Option<Report> {
    let stands_alone = part.checks.iter().all(|check| check.is_written() && check.needs.is_empty());
    let sources = assignment.sources().ok().flatten().filter(|_| stands_alone)?;
    let answers: Files = sources.answers(&assignment.exercise).ok()?.into_iter().collect();
    assignment.mark_sources(&answers.into(), Some(part.id())).ok()
}

pub fn reveal(exercise_state: &ExerciseState, index: usize) -> Result<Reply> {
    let assignment = &exercise_state.assignment;
    let (exercise, part) = (&*assignment.exercise, part_at(assignment, index)?);
    let report = exercise_state.report()?.1;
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

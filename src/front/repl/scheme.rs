//! `scheme` and `answer`, which give away only what the exercise's `reveal` setting allows.

use super::opened::OpenExercise;
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::model::exercise::{Check, Marks, Part, Wording};
use crate::model::report::{CheckReport, Report, Status};
use crate::render::text::{part_line, symbol};
use crate::services::reveal;

pub fn scheme(opened: &OpenExercise, arguments: &[&str]) -> Result<Reply> {
    let only = opened.assignment.part(arguments)?.map(Part::id);
    let report = opened.assignment.mark(only)?;
    let (mut text, wording) = (Text::default(), opened.assignment.wording());
    for part in opened
        .assignment
        .exercise
        .manifest
        .parts
        .iter()
        .filter(|part| only.is_none_or(|id| id == part.id()))
    {
        let marked =
            report.iter().flat_map(|report| &report.parts).find(|marked| marked.id == part.id());
        text.line(marked.map_or(Tag::Strong.of(words::titled(part.id(), &part.title)), part_line));
        let refusal = reveal::refusal(&opened.assignment.exercise, part, report.as_ref());
        for check in part.checks.iter().filter(|check| check.marks > Marks::ZERO) {
            text += check_lines(check, &wording, report.as_ref(), refusal.as_deref());
        }
        for check in &part.by_hand {
            let claim = Text::with_commands(&check.claim) + Tag::Faint.of(" A person marks this.");
            text += claim.wrapped_beside(format!("  ({}) ", check.marks));
        }
        if !part.withheld.marks.is_zero() {
            text.line(
                Tag::Faint.of(format!(
                    "  ({}) Hidden, and marked when you hand in.",
                    part.withheld.marks
                )),
            );
        }
    }
    let part = only.unwrap_or("PART");
    Ok(Reply::new(text).offering(answer_command(opened, part)).offering(["hint", "check"]))
}

/// The command that shows a part's model answer, unless none is ever shown.
pub fn answer_command(opened: &OpenExercise, part: &str) -> Option<String> {
    reveal::has_answers(&opened.assignment.exercise).then(|| format!("answer {part}"))
}

pub fn answer(opened: &OpenExercise, arguments: &[&str]) -> Result<Reply> {
    let parts = opened
        .assignment
        .exercise
        .manifest
        .parts
        .iter()
        .map(|part| format!("`answer {}`", part.id()));
    let part = opened.assignment.part(arguments)?.ok_or_else(|| {
        Error::input(format!("for which part? Type {}.", words::list(parts, "or")))
    })?;
    let report = match reveal::depends_on_work(&opened.assignment.exercise) {
        true => opened.assignment.mark(Some(part.id()))?,
        false => None,
    };
    if let Some(refusal) = reveal::refusal(&opened.assignment.exercise, part, report.as_ref()) {
        return Ok(Reply::saying(&format!("The model answer is {refusal}."))
            .offering([format!("brief {}", part.id()), format!("hint {}", part.id())]));
    }
    let heading = Tag::Strong.of(format!("A model answer to {}\n", part.id()));
    Ok(Reply::new(
        heading
            + reveal::model_answer(
                &opened.assignment.exercise,
                part,
                opened.assignment.language()?,
            )?,
    )
    .offering([format!("scheme {}", part.id()), "check".into()]))
}

fn check_lines(
    check: &Check,
    wording: &Wording,
    report: Option<&Report>,
    refusal: Option<&str>,
) -> Text {
    let marked =
        report.and_then(|report| report.checks.iter().find(|marked| marked.id == check.id()));
    let label = match marked {
        Some(marked) => {
            Text::from("  ") + symbol(marked.status) + format!(" {}/{} ", marked.score, marked.max)
        }
        None => format!("  ({}) ", check.marks).into(),
    };
    let mut text = Text::with_commands(&wording.sentence(&check.claim)).wrapped_beside(label);
    let mut withheld = 0;
    for point in check.points() {
        let status = if marked.is_some_and(|marked| marked.has_point(&point.says)) {
            Status::Passed
        } else {
            Status::Failed
        };
        if status == Status::Passed || refusal.is_none() {
            let sign = if marked.is_some_and(CheckReport::is_attempted) {
                symbol(status)
            } else {
                "·".into()
            };
            text += Text::from(&point.says).wrapped_beside(Text::from("      ") + sign + " ");
        } else {
            withheld += 1;
        }
    }
    if let Some(refusal) = refusal.filter(|_| withheld > 0) {
        let points =
            if withheld == check.points().len() { "Its points" } else { "Its other points" };
        text += Tag::Faint.of(format!("{points} are {refusal}.")).wrapped_beside("      ");
    }
    text
}

//! A page for each student, with nothing in it that is hidden, and nothing of anyone else's.

use std::path::Path;

use maud::{Markup, html};

use crate::base::error::Result;
use crate::base::files;
use crate::base::text::harmless;
use crate::model::report::{Report, Status};
use crate::render::{html as page, text};
use crate::services::class::Class;
use crate::services::class::decision::{Decision, Target, Verdict};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::marking::PartSummary;
use crate::services::class::student::Outcome;

/// Returns how many pages it wrote. One who handed in nothing, and has no mark, gets none.
pub fn write(book: &Gradebook, class: &Class, folder: &Path) -> Result<usize> {
    let named = class.grades.iter().zip(super::file_names(class));
    let mut count = 0;
    for (grade, name) in named {
        if grade.score().is_none() && !matches!(grade.student.outcome, Outcome::Unusable { .. }) {
            continue;
        }
        let report = grade.marking.as_ref().map(|marking| book.report(marking)).transpose()?;
        let report = report.map(|report| as_decided(report, grade).without_hidden());
        files::save(&folder.join(format!("{name}.html")), render(class, grade, report.as_ref()))?;
        count += 1;
    }
    Ok(count)
}

/// The report with manual marks in place of the automatic ones that they replace.
fn as_decided(mut report: Report, grade: &StudentGrade) -> Report {
    for (part, summary) in
        grade.parts.iter().flat_map(|part| part.checks.iter().map(move |check| (part, check)))
    {
        let Some(check) = report.checks.iter_mut().find(|check| check.id == summary.id) else {
            continue;
        };
        let is_alone = part.checks.len() == 1;
        check.score = if is_alone { grade.part_score(part) } else { grade.check_score(summary) };
        let is_changed = check.score != summary.score;
        if is_changed || (check.status == Status::Review && !grade.is_provisional(part)) {
            check.status = if check.score == check.max { Status::Passed } else { Status::Failed };
            check.message.clear();
        }
        if is_changed && check.score == check.max {
            (check.failure, check.points) = (None, Vec::new());
        }
    }
    report
}

fn render(class: &Class, grade: &StudentGrade, report: Option<&Report>) -> String {
    let (title, student) = (&class.scheme.title, &grade.student);
    let content = html! {
        header {
            div {
                h1 { (title) }
                p { (harmless(&student.name)) @if let Some(report) = report { span.faint { " · " (text::about(report)) } } }
            }
            @if let Some(score) = grade.score() { (page::score(score, grade.max())) }
        }
        @if !grade.is_confirmed() { p.note { "Some of these marks are provisional." } }
        @if let Outcome::Unusable { reason } = &student.outcome {
            p.note { "This could not be marked automatically: " (page::sentence(reason)) }
        }
        @let late = grade.lateness.described(student.handed_in, &class.zone());
        @if late.is_some() || !grade.penalty().is_zero() {
            p.note { (late.unwrap_or_default()) " Marks deducted: " (grade.penalty()) "." }
        }
        (remarks(grade, None))
        @if let Some(report) = report {
            (page::notes(report))
            @for (part, summary) in report.parts.iter().zip(&grade.parts) {
                (page::part(report, part, grade.part_score(summary), remarks(grade, Some(summary))))
            }
        } @else {
            @for part in grade.parts.iter().filter(|_| grade.score().is_some() && grade.manual(&Target::Total).is_none()) {
                section {
                    h2 { span { (part.id) } span.marks { (grade.part_score(part)) "/" (part.max()) } }
                    (remarks(grade, Some(part)))
                }
            }
        }
    };
    page::page(&format!("{title}: {}", harmless(&student.name)), &content)
}

/// What a teacher has said of one part, or of the whole. No check is named, since it may be hidden.
fn remarks(grade: &StudentGrade, part: Option<&PartSummary>) -> Markup {
    let comments = grade.decisions.iter().filter(|decision| decision.verdict == Verdict::Comment);
    let is_here = |decision: &&Decision| {
        let own = grade.part_of(&decision.target).map(|own| &own.id);
        own == part.map(|part| &part.id) && (own.is_some() || decision.target.is_overall())
    };
    let counting = grade.in_force().filter(|decision| !grade.is_overruled(&decision.target));
    html! {
        @for decision in counting.chain(comments).filter(is_here) {
            @let opening = match (decision.verdict, &decision.target) {
                (Verdict::Set(_), Target::Total) => "Your teacher set the total. ",
                (Verdict::Set(_), Target::Penalty) => "Your teacher set the penalty. ",
                (Verdict::Set(_), Target::Deduction) => "Your teacher deducted marks. ",
                (Verdict::Set(_), Target::Part(_)) => "Your teacher gave the mark for this part. ",
                (Verdict::Set(_), Target::Check(_)) => "Your teacher gave one of these marks. ",
                _ if decision.comment.is_empty() => "",
                _ => "From your teacher: ",
            };
            @if !opening.is_empty() { p.note.teacher { b { (opening) } (page::sentence(&decision.comment)) } }
        }
    }
}

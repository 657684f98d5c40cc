//! Feedback for each student, with nothing in it that is hidden, and nothing of anyone else's.

use std::path::Path;

use maud::{Markup, html};

use super::remarks::{self, Remark};
use crate::base::error::Result;
use crate::base::files;
use crate::base::text::{Text, harmless, words};
use crate::model::report::{PartReport, Report, Status};
use crate::render::{html as page, text};
use crate::services::class::Class;
use crate::services::class::decision::{Decision, Target};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::marking::PartSummary;
use crate::services::class::student::Outcome;

/// What one student is told.
pub(super) struct Feedback<'a> {
    class: &'a Class,
    grade: &'a StudentGrade,
    report: Option<Report>,
}

/// Returns how many pages it wrote.
pub fn write(book: &Gradebook, class: &Class, folder: &Path) -> Result<usize> {
    let mut count = 0;
    for (grade, name) in class.grades.iter().zip(super::file_names(class)) {
        if let Some(feedback) = Feedback::of(book, class, grade)? {
            files::save(&folder.join(format!("{name}.html")), feedback.page())?;
            count += 1;
        }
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
        let is_alone = part.automatic().count() == 1;
        check.score = if is_alone {
            grade.score_without_hand_checks(part)
        } else {
            grade.check_score(summary)
        };
        let is_changed = check.score != summary.score;
        let is_ticked =
            grade.last_word(&Target::Check(check.id.clone())).is_some_and(Decision::is_ticked);
        if is_changed || (check.status == Status::Review && !grade.is_provisional(part)) {
            check.status = if check.score >= check.max { Status::Passed } else { Status::Failed };
            check.message.clear();
        }
        // The points that the grader found may not be those that the marker ticked.
        if is_ticked || (is_changed && check.score >= check.max) {
            (check.failure, check.points) = (None, Vec::new());
        }
    }
    report
}

impl<'a> Feedback<'a> {
    /// One who handed in nothing, and has no mark, gets none.
    pub fn of(book: &Gradebook, class: &'a Class, grade: &'a StudentGrade) -> Result<Option<Self>> {
        if grade.score().is_none() && !matches!(grade.student.outcome, Outcome::Unusable { .. }) {
            return Ok(None);
        }
        let report = grade.marking.as_ref().map(|marking| book.report(marking)).transpose()?;
        let report = report.map(|report| as_decided(report, grade).without_hidden());
        Ok(Some(Self { class, grade, report }))
    }

    pub fn page(&self) -> String {
        let (title, grade) = (&self.class.scheme.title, self.grade);
        let name = harmless(&grade.student.name);
        let remarks = |part: Option<&PartSummary>| -> Markup {
            html! { @for remark in remarks::on(grade, &self.class.scheme, part) { (remark.markup()) } }
        };
        let content = html! {
            header {
                div {
                    h1 { (title) }
                    p { (name) @if let Some(report) = &self.report { span.faint { " · " (text::about(report)) } } }
                }
                @if let Some(score) = grade.score() { (page::score(score, grade.max())) }
            }
            @for notice in self.notices() { p.note { (page::sentence(&notice)) } }
            (remarks(None))
            @if let Some(report) = &self.report { (page::notes(report)) }
            @for part in self.parts() {
                section {
                    h2 { span { (self.title_of(part)) } span.marks { (self.marks_of(part)) } }
                    (remarks(Some(part)))
                    @for (report, own) in self.report_on(part) {
                        @for check in report.shown_of(own) { (page::check(report, check, html! {})) }
                    }
                }
            }
        };
        page::page(&format!("{title}: {name}"), &content)
    }

    /// The marks and the teacher's words, a line each.
    pub fn outline(&self) -> Vec<String> {
        let parts = self.parts().flat_map(|part| self.part_outline(part));
        self.opening().into_iter().chain(parts).collect()
    }

    /// What the page says, as plain text.
    pub fn plain_text(&self) -> String {
        let lines = |lines: Vec<String>| {
            Text::join(lines.into_iter().map(|line| Text::from(line).wrapped()), "")
        };
        let top = self.report.iter().flat_map(|report| {
            [text::diagnostics(&report.diagnostics, text::MOST_DIAGNOSTICS), text::notes(report)]
        });
        let parts = self.parts().map(|part| {
            let checks = self.report_on(part).map(|(report, own)| text::checks(report, own));
            lines(self.part_outline(part)) + Text::join(checks, "")
        });
        let all = [lines(self.opening())].into_iter().chain(top).chain(parts);
        Text::join(all.filter(|text| !text.is_empty()), "\n").to_string()
    }

    fn opening(&self) -> Vec<String> {
        let (title, max) = (&self.class.scheme.title, self.grade.max());
        let heading =
            self.grade.score().map_or(title.clone(), |own| format!("{title}: {own}/{max}"));
        [heading].into_iter().chain(self.notices()).chain(self.remark_lines(None)).collect()
    }

    fn part_outline(&self, part: &PartSummary) -> Vec<String> {
        let heading = format!("{} ({})", self.title_of(part), self.marks_of(part));
        [heading].into_iter().chain(self.remark_lines(Some(part))).collect()
    }

    fn title_of(&self, part: &PartSummary) -> String {
        let title = self.class.scheme.parts.iter().find(|own| own.id == part.id);
        words::titled(&part.id, title.map_or("", |own| &own.title))
    }

    fn marks_of(&self, part: &PartSummary) -> String {
        match part.checks.iter().all(|check| self.grade.is_unmarked(check)) {
            true => format!("–/{}", part.max()),
            false => format!("{}/{}", self.grade.part_score(part), part.max()),
        }
    }

    /// A part that is all marked by hand is not in the report.
    fn report_on(&self, part: &PartSummary) -> impl Iterator<Item = (&Report, &PartReport)> {
        let report = self.report.iter();
        report.filter_map(move |own| Some((own, own.parts.iter().find(|own| own.id == part.id)?)))
    }

    /// The parts that have a mark. Work that was not marked has none, unless a person gave them.
    fn parts(&self) -> impl Iterator<Item = &PartSummary> {
        let is_by_hand =
            self.grade.score().is_some() && self.grade.manual(&Target::Total).is_none();
        self.grade.parts.iter().filter(move |_| self.report.is_some() || is_by_hand)
    }

    fn notices(&self) -> Vec<String> {
        let (grade, mut notices) = (self.grade, Vec::new());
        if !grade.is_confirmed() {
            notices.push("Some of these marks are provisional.".into());
        }
        notices.extend(grade.awaited().filter(|_| grade.score().is_some()));
        if let Outcome::Unusable { reason } = &grade.student.outcome {
            notices.push(format!("This could not be marked automatically: {reason}"));
        }
        let late = grade.lateness.described(grade.student.handed_in, &self.class.zone());
        if late.is_some() || !grade.penalty().is_zero() {
            let late = late.map_or(String::new(), |late| late + " ");
            notices.push(format!("{late}Marks deducted: {}.", grade.penalty()));
        }
        notices
    }

    fn remark_lines(&self, part: Option<&PartSummary>) -> Vec<String> {
        remarks::on(self.grade, &self.class.scheme, part).iter().flat_map(Remark::lines).collect()
    }
}

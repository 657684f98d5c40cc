//! A report in one screen: the marks by part, what has changed, and one thing to work on.

use super::text::{
    check_details, check_line, diagnostics, marks, notes, symbol, total, unenforced,
};
use crate::base::text::{Tag, Text, words};
use crate::model::report::{CheckReport, Report, Status};

pub fn render(report: &Report, previous: Option<&Report>) -> Text {
    let mut text = Text::default();
    if !report.diagnostics.is_empty() {
        text += diagnostics(&report.diagnostics, 1) + "\n";
    }
    text += notes(report) + parts(report) + unenforced(report) + total(report);
    if let Some(previous) = previous {
        text += changes(previous, report);
    }
    if let Some(check) = report.first_to_mend() {
        text += Text::from("\n") + check_line(check) + check_details(check);
    }
    text
}

/// Like [`render`], for a small screen: without the parts, and with the notes last.
pub fn brief(report: &Report, previous: Option<&Report>) -> Text {
    let changes = previous.map(|previous| changes(previous, report)).unwrap_or_default();
    let check = report.first_to_mend().map(|check| check_line(check) + check_details(check));
    total(report)
        + changes
        + diagnostics(&report.diagnostics, 1)
        + check.unwrap_or_default()
        + notes(report)
        + unenforced(report)
}

/// A line for each part, with a sign for each of its checks.
pub fn parts(report: &Report) -> Text {
    let mut text = Text::default();
    for part in &report.parts {
        let signs = Text::join(report.shown_of(part).map(|check| symbol(check.status)), " ");
        let title = Text::from(words::titled(&part.id, &part.title) + " ");
        text.line(title.padded(50) + signs.padded(18) + marks(part.score, part.max));
    }
    text
}

fn changes(previous: &Report, report: &Report) -> Text {
    let before = |check: &CheckReport| previous.checks.iter().find(|old| old.id == check.id);
    let moved = |is_up: bool| -> Vec<&str> {
        let has_moved = |check: &&CheckReport| {
            before(check)
                .is_some_and(|old| old.score != check.score && (check.score > old.score) == is_up)
        };
        report.checks.iter().filter(has_moved).map(|check| check.id.as_str()).collect()
    };
    let mut text = Text::default();
    for (ids, tag, verb) in [(moved(true), Tag::Good, "Gained"), (moved(false), Tag::Bad, "Lost")] {
        let named =
            if ids.len() > 4 { words::count(ids.len(), "check") } else { words::list(&ids, "and") };
        if !ids.is_empty() {
            text += tag.of(format!(" {verb} marks on {named}."));
        }
    }
    match text.is_empty() {
        true => Tag::Faint.of("No mark has changed since last time.\n"),
        false => (Text::from(format!("Last time it was {}.", previous.score)) + text).wrapped(),
    }
}

impl Report {
    /// The check to work on next: a real failure, else a provisional mark, else any other loss.
    pub fn first_to_mend(&self) -> Option<&CheckReport> {
        let short = self.checks.iter().filter(|check| check.score < check.max);
        short.min_by_key(|check| match check.status {
            Status::Failed if check.is_attempted() => 0,
            Status::Review => 1,
            _ => 2,
        })
    }

    pub fn has_same_marks(&self, other: &Self) -> bool {
        let scores =
            |report: &Self| report.checks.iter().map(|check| check.score).collect::<Vec<_>>();
        scores(self) == scores(other)
    }
}

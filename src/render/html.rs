//! A report as a page that needs no other file. Everything is escaped as it is put in.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::text::{self, UNREPEATABLE};
use crate::base::sandbox::Promise;
use crate::base::text::{Tag, Text, harmless, words};
use crate::model::exercise::Marks;
use crate::model::report::{
    CheckReport, Explanation, Failure, PartReport, PointReport, Report, Status,
};

pub const STYLE: &str = include_str!("page.css");
const MOST_DIAGNOSTICS: usize = 5;

pub fn render(report: &Report) -> String {
    let content = html! {
        header {
            div {
                h1 { (report.title) }
                p.faint { (text::about(report)) " · seed " (report.seed) }
            }
            (score(report.score, report.max))
        }
        p style="white-space: pre-line" { (tagged(&text::total(report))) }
        (notes(report))
        @if let Some(warning) = Promise::warning(&report.unenforced) { p.note { (warning) } }
        @for part in &report.parts { (self::part(report, part)) }
    };
    page(&report.title, &content)
}

pub fn page(title: &str, content: &Markup) -> String {
    let head = html! {
        meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
        style { (PreEscaped(STYLE)) }
    };
    document(title, &head, &html! { main { (content) } })
}

pub fn document(title: &str, head: &Markup, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}

pub fn score(score: Marks, max: Marks) -> Markup {
    html! { p.score { (score) span.faint { " / " (max) } } }
}

/// What was adjusted, and the compiler's errors.
pub fn notes(report: &Report) -> Markup {
    html! {
        @for note in &report.notes { p.note { (sentence(note)) } }
        @if !report.diagnostics.is_empty() {
            section {
                h2 { "Compile errors" }
                pre { (tagged(&text::diagnostics(&report.diagnostics, MOST_DIAGNOSTICS))) }
            }
        }
    }
}

fn part(report: &Report, part: &PartReport) -> Markup {
    html! {
        section {
            h2 { span { (words::titled(&part.id, &part.title)) } span.marks { (part.score) "/" (part.max) } }
            @for check in report.shown_of(part) { (self::check(report, check, html! {})) }
        }
    }
}

/// Renders one check, with `controls` after its details.
pub fn check(report: &Report, check: &CheckReport, controls: Markup) -> Markup {
    html! {
        div.check {
            span.sign role="img" aria-label=(check.status.in_words()) {
                @if check.status == Status::Failed && !check.score.is_zero() {
                    span.caution { "◐" }
                } @else {
                    (tagged(&text::symbol(check.status)))
                }
            }
            div {
                p {
                    @if check.status == Status::Failed { b.bad { "Not met: " } }
                    (sentence(&check.claim))
                    @if check.status != Status::Passed && check.id != check.part { " " small.faint { (check.id) } }
                }
                @match report.same_cause_as(check) {
                    Some(_) if check.status == Status::NotRun => {}
                    Some(_) => p.faint { "The same cause as above." },
                    None => (details(check)),
                }
                (controls)
            }
            span.marks { (check.score) "/" (check.max) }
        }
    }
}

fn details(check: &CheckReport) -> Markup {
    let opening = match check.status {
        Status::NotRun => "Not run. ",
        Status::Error => "Not marked, through no fault of yours: ",
        Status::Review => "Provisional. ",
        Status::Passed | Status::Failed => "",
    };
    html! {
        @if let Some(failure) = &check.failure {
            (self::failure(failure))
        } @else if !check.message.is_empty() {
            p.faint { (opening) (sentence(&check.message)) }
        }
        @if !check.points.is_empty() {
            dl { @for point in &check.points { (self::point(point)) } }
        }
    }
}

fn point(point: &PointReport) -> Markup {
    match point {
        PointReport::Earned { point, sentence } => html! {
            dt { "point" } dd { (point) br; q.faint { (sentence) } }
        },
        PointReport::Missed { prompt } => html! { dt { "think" } dd { (sentence(prompt)) } },
    }
}

fn failure(failure: &Failure) -> Markup {
    html! {
        (explained(&failure.explanation, &failure.input, failure.printed()))
        @if let Some(command) = failure.replay.as_ref().filter(|command| !command.is_empty()) {
            dl { (block("replay", &Tag::Command.of(command))) }
        }
        @if !failure.repeatable { p.faint { (UNREPEATABLE) } }
    }
}

pub fn explained(explanation: &Explanation, input: &Text, printed: &str) -> Markup {
    html! {
        p.summary { (sentence(&explanation.summary)) }
        dl {
            (block("trace", &explanation.trace.join("\n").into()))
            (block(explanation.input_label(), input))
            (block("expected", &explanation.expected))
            (block("actual", &explanation.actual))
            (block("printed", &text::printed_lines(printed)))
            @for hint in &explanation.hints { dt { "hint" } dd { (sentence(hint)) } }
        }
    }
}

fn block(name: &str, text: &Text) -> Markup {
    html! { @if !text.is_empty() { dt { (name) } dd { pre { (tagged(text)) } } } }
}

/// What stands between backticks is shown as code.
pub fn sentence(words: &str) -> Markup {
    let are_paired = words.matches('`').count().is_multiple_of(2);
    let words = harmless(words);
    html! {
        @for (index, piece) in words.split(|c| c == '`' && are_paired).enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

/// Like [`tagged`], but text in backticks is shown as code.
pub fn prose(text: &Text) -> Markup {
    html! {
        @for span in text.spans() {
            @let words = if span.text.matches('`').count() % 2 == 1 { span.text.trim_matches('`') } else { &span.text };
            @match span.tag {
                Tag::Command => code { (words) },
                tag => span class=(class(tag)) { (sentence(words)) },
            }
        }
    }
}

fn class(tag: Tag) -> String {
    format!("{tag:?}").to_lowercase()
}

pub fn tagged(text: &Text) -> Markup {
    html! {
        @for span in text.spans() {
            @match span.tag {
                Tag::Plain => (span.text),
                tag => span class=(class(tag)) { (span.text) },
            }
        }
    }
}

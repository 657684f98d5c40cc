//! A report as a person reads it.

use crate::base::sandbox::Promise;
use crate::base::text::{Tag, Text, line_width, words};
use crate::language;
use crate::model::exercise::Marks;
use crate::model::report::{
    CheckReport, Diagnostic, Explanation, Failure, PartReport, PointReport, Report, Status,
};

pub const MOST_DIAGNOSTICS: usize = 5;
const MOST_PRINTED_LINES: usize = 6;
pub const UNREPEATABLE: &str = "This input did not fail again on its own, so a replay may differ. \
    Does the code use the clock, or keep something from one call to the next?";
const INDENT: &str = "    ";

pub fn render(report: &Report) -> Text {
    heading(report) + "\n\n" + body(report) + "\n" + unenforced(report) + total(report)
}

/// The compiler's errors, what was adjusted, and every check.
pub fn body(report: &Report) -> Text {
    let parts = report.parts.iter().map(|part| part_line(part) + "\n" + checks(report, part));
    let top = [diagnostics(&report.diagnostics, MOST_DIAGNOSTICS), notes(report)];
    Text::join(top.into_iter().filter(|text| !text.is_empty()).chain(parts), "\n")
}

pub fn checks(report: &Report, part: &PartReport) -> Text {
    Text::join(report.shown_of(part).map(|check| check_line(check) + details(report, check)), "")
}

pub fn heading(report: &Report) -> Text {
    Tag::Strong.of(&report.title)
        + Tag::Faint.of(format!(" · {} · seed {}", about(report), report.seed))
}

/// "version 1 · Rust".
pub fn about(report: &Report) -> String {
    let language = language::by_id(&report.language);
    let language = language.map_or(String::new(), |language| format!(" · {}", language.name()));
    format!("version {}{language}", report.version)
}

/// The first `most` errors, as the compiler wrote them.
pub fn diagnostics(all: &[Diagnostic], most: usize) -> Text {
    let shown = all.iter().take(most).map(|diagnostic| {
        let (first, rest) =
            diagnostic.rendered.split_once('\n').unwrap_or((&diagnostic.rendered, ""));
        let advice = diagnostic.advice.as_deref().map(Text::with_commands).unwrap_or_default();
        Tag::Bad.of(first)
            + "\n"
            + Text::from(rest).beside("")
            + advice.wrapped_beside(Tag::Caution.of("hint: "))
    });
    let mut text = Text::join(shown, "\n");
    if let Some(more @ 1..) = all.len().checked_sub(most) {
        text.line(format!("… and {}.", words::count(more, "more compile error")));
    }
    text
}

pub fn part_line(part: &PartReport) -> Text {
    let marks = marks(part.score, part.max);
    let title = Tag::Strong.of(words::titled(&part.id, &part.title) + " ");
    title.padded(line_width().saturating_sub(marks.width())) + marks
}

pub fn check_line(check: &CheckReport) -> Text {
    let label = format!(" {}/{} ", check.score, check.max);
    let mut claim = Text::with_commands(&check.claim);
    if check.is_hidden {
        claim += Tag::Faint.of(" (hidden)");
    }
    if check.status != Status::Passed {
        claim += Tag::Faint.of(format!(" [{}]", check.id));
    }
    claim.wrapped_beside(Text::from("  ") + symbol(check.status) + label)
}

pub fn symbol(status: Status) -> Text {
    match status {
        Status::Passed => Tag::Good.of("✓"),
        Status::Failed => Tag::Bad.of("✗"),
        Status::NotRun => Tag::Faint.of("-"),
        Status::Review => Tag::Caution.of("?"),
        Status::Error => Tag::Bad.of("!"),
    }
}

pub fn marks(score: Marks, max: Marks) -> Text {
    let tag = if score == max { Tag::Good } else { Tag::Caution };
    tag.of(format!("{score}/{max}"))
}

/// The text under a check's claim. A mistake that is explained earlier is only referred to.
fn details(report: &Report, check: &CheckReport) -> Text {
    match report.same_cause_as(check) {
        Some(_) if check.failure.is_none() => Text::default(),
        Some(first) => prose(Tag::Faint.of(format!("The same cause as {}.", first.id))),
        None => check_details(check),
    }
}

pub fn check_details(check: &CheckReport) -> Text {
    let message = Text::with_commands(&check.message);
    match (&check.failure, check.status) {
        (Some(failure), _) => failure_details(failure),
        _ if message.is_empty() && check.points.is_empty() => message,
        (_, Status::NotRun) => prose(Tag::Faint.of(format!("Not run. {}", check.message))),
        (_, Status::Error) => {
            prose(Tag::Bad.of("Not marked, through no fault of yours: ") + message)
        }
        (_, Status::Review) => {
            let points = check.points.iter().map(point);
            prose(Tag::Caution.of("Provisional. ") + message) + Text::join(points, "")
        }
        _ => field("note", &message),
    }
}

fn point(point: &PointReport) -> Text {
    match point {
        PointReport::Earned { point, sentence } => {
            field("point", &Tag::Good.of(point))
                + field("", &Tag::Faint.of(format!("\"{sentence}\"")))
        }
        PointReport::Missed { prompt } => field("think", &Text::with_commands(prompt)),
    }
}

fn failure_details(failure: &Failure) -> Text {
    let mut text = explained(&failure.explanation, &failure.input, failure.printed());
    if let Some(command) = &failure.replay {
        text += block("replay", &Tag::Command.of(command));
    }
    if !failure.repeatable {
        text += field("note", &UNREPEATABLE.into());
    }
    text
}

/// A mistake: what happened, on what input, and the first hint.
pub fn explained(explanation: &Explanation, input: &Text, printed: &str) -> Text {
    let hint = explanation.hints.first().map(|hint| Text::with_commands(hint));
    prose(Text::with_commands(&explanation.summary))
        + block("trace", &explanation.trace.join("\n").into())
        + block(explanation.input_label(), input)
        + block("expected", &explanation.expected)
        + block("actual", &explanation.actual)
        + printed_block(printed)
        + field("hint", &hint.unwrap_or_default())
}

pub fn printed_block(printed: &str) -> Text {
    block("printed", &printed_lines(printed))
}

pub fn printed_lines(printed: &str) -> Text {
    let lines: Vec<&str> = printed.trim_end().lines().collect();
    let mut shown = Text::default();
    for line in lines.iter().take(MOST_PRINTED_LINES) {
        shown.line(words::clipped(line, 200));
    }
    if lines.len() > MOST_PRINTED_LINES {
        shown.line(Tag::Faint.of("…"));
    }
    shown
}

pub fn notes(report: &Report) -> Text {
    Text::join(report.notes.iter().map(|own| note(Text::with_commands(own))), "")
}

pub fn unenforced(report: &Report) -> Text {
    Promise::warning(&report.unenforced).map_or(Text::default(), |own| note(Tag::Faint.of(own)))
}

fn note(text: Text) -> Text {
    text.wrapped_beside(Tag::Caution.of("note: "))
}

pub fn total(report: &Report) -> Text {
    let remark = match report.fault() {
        Some(_) => " so far; some checks could not be marked",
        None if report.checks.iter().any(|check| check.status == Status::Review) => {
            ", with provisional marks (?) for a teacher to confirm"
        }
        None => "",
    };
    let score = match report.checks.is_empty() && !report.by_hand.is_empty() {
        true => Text::default(),
        false => Tag::Strong.of("Score: ") + marks(report.score, report.max) + remark + "\n",
    };
    score + hidden(report) + by_hand(report)
}

/// How many marks await a person, and what for.
pub fn by_hand(report: &Report) -> Text {
    let marks: Marks = report.by_hand.iter().map(|check| check.max).sum();
    let more = if report.checks.is_empty() { "" } else { " more" };
    let awaits = if marks == Marks::whole(1) { "mark awaits" } else { "marks await" };
    let claims = report.by_hand.iter().map(|check| {
        Text::with_commands(&check.claim).wrapped_beside(format!("  ({}) ", check.max))
    });
    match report.by_hand.is_empty() {
        true => Text::default(),
        false => {
            Tag::Caution.of(format!("{marks}{more} {awaits} a person:\n")) + Text::join(claims, "")
        }
    }
}

fn hidden(report: &Report) -> Text {
    let marks = match report.hidden {
        Marks::ZERO => return Text::default(),
        one if one == Marks::whole(1) => "1 more mark is".to_owned(),
        more => format!("{more} more marks are"),
    };
    Tag::Caution.of(format!("{marks} hidden, and will be marked when you hand in.\n"))
}

fn prose(text: Text) -> Text {
    text.wrapped_beside(INDENT)
}

fn field(name: &str, text: &Text) -> Text {
    text.wrapped_beside(label(name))
}

fn block(name: &str, text: &Text) -> Text {
    text.beside(label(name))
}

fn label(name: &str) -> Text {
    Tag::Faint.of(format!("{INDENT}{name:<10}"))
}

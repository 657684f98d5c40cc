//! Putting what a scenario found into words, with the manifest's hints.

use super::Request;
use super::scenario::{Cause, Judged};
use crate::base::protocol::Halt;
use crate::language::{self, advice};
use crate::model::exercise::{Check, Part, Wording};
use crate::model::report::{CheckReport, Explanation, Failure};

pub fn report(
    part: &Part,
    check: &Check,
    method: &str,
    judged: Judged,
    (request, wording): (&Request, &Wording),
) -> CheckReport {
    let blank = CheckReport::new(part, check);
    if let Some(halt) = judged.halt().filter(|halt| !halt.is_the_programs()) {
        let is_unsound = matches!(halt, Halt::Unsound { .. });
        return CheckReport { is_unsound, ..blank.error(&halt.summary(method)) };
    }
    if let Some(Halt::Unsupported { why }) = judged.halt() {
        return blank.unsupported(why);
    }
    let counterexample = match judged {
        Judged::Passed { note } => return blank.passed(note),
        Judged::Unsure(why) => return blank.for_review(check.marks, &why),
        Judged::CutShort(halt) => {
            return blank.not_run(halt.summary_in(method, language::terms(wording)));
        }
        Judged::Failed(counterexample) => *counterexample,
    };
    match &counterexample.cause {
        Cause::Halt(Halt::Missing { what }) => return blank.missing(what),
        Cause::Halt(Halt::Unreached { why }) => return blank.not_run(why),
        _ => {}
    }
    let method = counterexample.method.as_deref().unwrap_or(method);
    let explanation = explain(Some((part, check)), method, &counterexample.cause, wording);
    if matches!(&counterexample.cause, Cause::Halt(halt) if !halt.depends_on_input()) {
        let is_missing = matches!(counterexample.cause, Cause::Halt(Halt::Unwritten { .. }));
        return CheckReport { is_missing, ..blank.failed(Failure::from(explanation)) };
    }
    blank.failed(Failure {
        explanation,
        input: wording.text(&counterexample.input),
        replay: Some((request.replay)(check.id())),
        repeatable: counterexample.repeatable,
        moves: counterexample.moves,
        transcript: counterexample.transcript,
    })
}

/// Says what went wrong in `method`, with the hints for that very mistake where it is known.
pub fn explain(
    declared: Option<(&Part, &Check)>,
    method: &str,
    cause: &Cause,
    wording: &Wording,
) -> Explanation {
    let mut explanation =
        Explanation { method: wording.name(method).to_owned(), ..Explanation::default() };
    match cause {
        Cause::Violation(violation) => {
            explanation.summary = wording.sentence(&violation.summary);
            explanation.expected = violation.expected.clone();
            explanation.actual = violation.actual.clone();
            explanation.trace = violation.trace.to_vec();
            explanation.mistake = violation.mistake.clone();
        }
        Cause::Halt(halt) => {
            let (name, summary) =
                (format!("`{method}`"), halt.summary_in(method, language::terms(wording)));
            explanation.summary = summary.replacen(&name, &wording.sentence(&name), 1);
            match halt {
                Halt::Panicked { trace, .. } => explanation.trace = trace.clone(),
                Halt::TooSlow(stall) | Halt::Stuck(stall) => {
                    explanation.trace = stall.trace.clone()
                }
                _ => {}
            }
            explanation.mistake = declared.and_then(|(part, _)| mistake_behind(part, halt));
            explanation.hints.extend(halt.advice().map(str::to_owned));
        }
    }
    let plain = in_plain_words(cause, wording);
    let Some((part, check)) = declared else {
        explanation.hints.splice(0..0, plain);
        return explanation;
    };
    match explanation.mistake.as_ref().and_then(|name| part.mistakes.get(name)) {
        Some(mistake) => explanation.hints = wording.hints(&mistake.hints),
        None if matches!(cause, Cause::Halt(Halt::NotBuilt { .. })) => {}
        // An exception's trace shows the line already, so the check's own hints say more.
        None if matches!(cause, Cause::Halt(Halt::Panicked { trace, .. }) if !trace.is_empty()) => {
            explanation.hints.splice(0..0, plain.into_iter().chain(wording.hints(&check.hints)));
        }
        None => {
            explanation.hints.splice(0..0, plain);
            explanation.hints.extend(wording.hints(&check.hints));
        }
    }
    explanation
}

fn in_plain_words(cause: &Cause, wording: &Wording) -> Option<String> {
    let Cause::Halt(Halt::Panicked { message, exception, trace, .. }) = cause else { return None };
    let code = trace.first().and_then(|line| line.split_once("  ")).unwrap_or_default().1;
    advice::on_error(
        language::of(wording),
        &format!("{}: {message}", exception.as_deref().unwrap_or_default()),
        code,
    )
}

fn mistake_behind(part: &Part, halt: &Halt) -> Option<String> {
    let Halt::Panicked { message, exception, .. } = halt else {
        return None;
    };
    let message = format!("{}: {message}", exception.as_deref().unwrap_or_default());
    let mut mistakes = part.mistakes.iter();
    let known = mistakes.find(|(_, known)| known.panics.iter().any(|sign| message.contains(sign)));
    known.map(|(name, _)| name.clone())
}

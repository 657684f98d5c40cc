//! Putting what a scenario found into words, with the manifest's hints.

use super::Request;
use super::scenario::{Judged, Trouble};
use crate::base::protocol::Halt;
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
    let evidence = match judged {
        Judged::Passed { note } => return blank.passed(note),
        Judged::Unsure(why) => return blank.for_review(check.marks, &why),
        Judged::CutShort(halt) => return blank.not_run(halt.summary(method)),
        Judged::Failed(evidence) => *evidence,
    };
    match &evidence.trouble {
        Trouble::Halt(Halt::Missing { what }) => return blank.missing(what),
        Trouble::Halt(Halt::Unreached { why }) => return blank.not_run(why),
        _ => {}
    }
    let method = evidence.method.as_deref().unwrap_or(method);
    let explanation = explain(Some((part, check)), method, &evidence.trouble, wording);
    if matches!(&evidence.trouble, Trouble::Halt(halt) if !halt.depends_on_input()) {
        let is_missing = matches!(evidence.trouble, Trouble::Halt(Halt::Unwritten { .. }));
        return CheckReport { is_missing, ..blank.failed(Failure::from(explanation)) };
    }
    blank.failed(Failure {
        explanation,
        input: wording.text(&evidence.input),
        replay: Some((request.replay)(check.id())),
        repeatable: evidence.repeatable,
        moves: evidence.moves,
        transcript: evidence.transcript,
    })
}

/// Says what went wrong in `method`, with the hints for that very mistake where it is known.
pub fn explain(
    declared: Option<(&Part, &Check)>,
    method: &str,
    trouble: &Trouble,
    wording: &Wording,
) -> Explanation {
    let mut explanation =
        Explanation { method: wording.name(method).to_owned(), ..Explanation::default() };
    match trouble {
        Trouble::Fault(fault) => {
            explanation.summary = wording.sentence(&fault.summary);
            explanation.expected = fault.expected.clone();
            explanation.actual = fault.actual.clone();
            explanation.mistake = fault.mistake.clone();
        }
        Trouble::Halt(halt) => {
            let (name, rest) = (format!("`{method}`"), halt.summary(method));
            explanation.summary = rest.replacen(&name, &wording.sentence(&name), 1);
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
    let Some((part, check)) = declared else {
        return explanation;
    };
    match explanation.mistake.as_ref().and_then(|name| part.mistakes.get(name)) {
        Some(mistake) => explanation.hints = wording.hints(&mistake.hints),
        None if matches!(trouble, Trouble::Halt(Halt::NotBuilt { .. })) => {}
        // An exception's trace shows the line already, so the check's own hints say more.
        None if matches!(trouble, Trouble::Halt(Halt::Panicked { trace, .. }) if !trace.is_empty()) =>
        {
            explanation.hints.splice(0..0, wording.hints(&check.hints));
        }
        None => explanation.hints.extend(wording.hints(&check.hints)),
    }
    explanation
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

//! Marking written answers: gaps, line corrections, point-marked prose and banded essays.

mod answers;
mod corrections;
mod gaps;
mod headings;
mod pattern;
mod prose;
mod save;
mod sentences;
mod tokens;
mod vocabulary;

use std::collections::HashMap;
use std::sync::OnceLock;

pub use answers::Answers;
pub use headings::{Heading, is_same_number, label};
pub use save::with_answer;

use crate::base::error::Result;
use crate::base::text::words;
use crate::model::exercise::{Check, Exercise, Marks, Part, Wording};
use crate::model::report::{CheckReport, Explanation, Status};
use prose::Scheme;

/// An exercise's written questions, ready to mark with.
pub struct WrittenMarker<'a> {
    exercise: &'a Exercise,
    /// Mark schemes by check id. Bundled ones are already audited, so they are parsed lazily.
    schemes: HashMap<&'a str, OnceLock<Scheme<'a>>>,
}

impl<'a> WrittenMarker<'a> {
    pub fn new(exercise: &'a Exercise) -> Result<Self> {
        let mut schemes = HashMap::new();
        for (part, check) in exercise.manifest.checks() {
            let kinds = [check.gap.is_some(), check.correction.is_some(), !check.points.is_empty()];
            if kinds.into_iter().filter(|declared| *declared).count() > 1 {
                let problem = "a check is a gap, a correction or points. Keep one of them.";
                return Err(exercise.error_at(&check.id, problem));
            }
            if let Some(gap) =
                check.gap.as_ref().filter(|gap| !gap.line.get_ref().contains(gaps::BLANK))
            {
                return Err(
                    exercise.error_at(&gap.line, "this line has no gap. Put ___ in its place.")
                );
            }
            if !check.points.is_empty() {
                let checked = exercise.path.as_ref().map(|_| Scheme::new(exercise, part, check));
                schemes.insert(
                    check.id(),
                    checked.transpose()?.map_or_else(OnceLock::new, OnceLock::from),
                );
            }
        }
        Ok(Self { exercise, schemes })
    }

    pub fn mark(&self, part: &Part, check: &'a Check, answer: Option<&str>) -> CheckReport {
        let blank = CheckReport::new(part, check);
        let Some(answer) = answer else {
            return blank
                .missing(format!("There is no answer under {} in answers.md.", label(part.id())));
        };
        let listing = || question(self.exercise, part).unwrap_or_default();
        let verdict = match (&check.gap, &check.correction) {
            (Some(_), _) => gaps::judge(part, &listing(), check, answer),
            (_, Some(correction)) => corrections::judge(part, &listing(), correction, answer),
            _ => {
                let read =
                    || Scheme::new(self.exercise, part, check).expect("the audit has read it");
                return self.schemes[check.id()].get_or_init(read).mark(blank, answer);
            }
        };
        match verdict {
            Ok(()) => blank.passed(None),
            Err(summary) => {
                let hints = Wording::default().hints(&check.hints);
                blank.failed(Explanation { summary, hints, ..Explanation::default() }.into())
            }
        }
    }
}

/// The section of the brief whose heading names `part`, without that heading.
pub fn question(exercise: &Exercise, part: &Part) -> Option<String> {
    section(exercise.files.get("README.md")?, &Heading::all(&exercise.manifest), part.id())
}

/// Like [`question`], for the part `id` of any brief.
pub fn section(brief: &str, parts: &[Heading], id: &str) -> Option<String> {
    let keys: Vec<String> = parts.iter().map(|part| headings::key(part.id)).collect();
    let names_part = |line: &str| {
        let line = line.replacen("Part ", "", 1);
        let mut numbers = headings::candidates(&line, false).into_iter().map(|number| number.key);
        headings::level(&line) > 0
            && numbers.find(|key| keys.contains(key)) == Some(headings::key(id))
    };
    let mut lines = brief.lines().skip_while(|line| !names_part(line));
    let level = headings::level(lines.next()?);
    let body = lines.take_while(|line| !(1..=level).contains(&headings::level(line)));
    Some(body.collect::<Vec<_>>().join("\n").trim().to_owned())
}

/// What an answer becomes when `new` is given after `old`. In a list of gaps or corrections, a few
/// numbered items replace only their own.
pub fn amended(exercise: &Exercise, part: &Part, old: &str, new: &str) -> String {
    let merged = match part.checks.iter().filter(|check| check.gap.is_some()).count() {
        0 => corrections::merged(part, &question(exercise, part).unwrap_or_default(), old, new),
        count => gaps::merged(count, old, new),
    };
    merged.unwrap_or_else(|| new.to_owned())
}

/// Where the paper allows pseudocode and the code has not earned the mark, a person decides.
pub fn or_pseudocode(
    part: &Part,
    check: &Check,
    answer: Option<&str>,
    by_code: CheckReport,
) -> CheckReport {
    let is_open = matches!(by_code.status, Status::Failed | Status::NotRun);
    let Some(answer) = answer.filter(|_| is_open && !check.pseudocode.is_empty()) else {
        return by_code;
    };
    let found = tokens::find_pseudocode(answer, &check.pseudocode);
    let (score, message) = match found {
        Some(line) => (
            check.marks,
            format!("Your pseudocode seems to do this: {}", words::clipped(&line, 100)),
        ),
        None => (Marks::ZERO, "This was not found in your pseudocode.".to_owned()),
    };
    CheckReport { is_pseudocode: true, ..CheckReport::new(part, check).for_review(score, &message) }
}

#[cfg(test)]
mod tests;

//! Marking written answers: gaps, line corrections, point-marked prose and banded essays.

mod answers;
mod corrections;
mod entries;
mod gaps;
mod headings;
mod labels;
mod listing;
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
pub use listing::{ListingRunner, Printed};
pub use save::with_answer;

use crate::base::error::Result;
use crate::base::protocol::Halt;
use crate::model::exercise::{Check, Exercise, Part, Question, Wording};
use crate::model::report::{CheckReport, Explanation};
use listing::Trial;
use prose::Scheme;

/// An exercise's written questions, ready to mark with.
pub struct WrittenMarker<'a> {
    exercise: &'a Exercise,
    /// Mark schemes by check id. Bundled ones are already audited, so they are parsed lazily.
    schemes: HashMap<&'a str, OnceLock<Scheme<'a>>>,
    runner: Box<dyn ListingRunner>,
}

impl<'a> WrittenMarker<'a> {
    pub fn new(exercise: &'a Exercise, runner: Box<dyn ListingRunner>) -> Result<Self> {
        let mut schemes = HashMap::new();
        for (part, check) in exercise.manifest.checks() {
            match check.question() {
                Some(Question::Gap(gap)) if !gap.line.get_ref().contains(gaps::BLANK) => {
                    let problem = "this line has no gap. Put ___ in its place.";
                    return Err(exercise.error_at(&gap.line, problem));
                }
                Some(Question::Prose(prose)) => {
                    let read = |_| Scheme::new(exercise, part, &check.claim, prose);
                    let checked = exercise.path.as_ref().map(read).transpose()?;
                    schemes.insert(check.id(), checked.map_or_else(OnceLock::new, OnceLock::from));
                }
                _ => {}
            }
        }
        exercise.manifest.parts.iter().try_for_each(|part| listing::validate(exercise, part))?;
        Ok(Self { exercise, schemes, runner })
    }

    /// Why each listing that cannot be run as it is given cannot be.
    pub fn broken_listings(&self) -> Vec<Halt> {
        let parts = self.exercise.manifest.parts.iter();
        parts
            .filter_map(|part| Trial::new(self.exercise, part, &*self.runner).try_out().err())
            .collect()
    }

    /// `None` if the check is not a written question.
    pub fn mark(&self, part: &Part, check: &'a Check, answer: Option<&str>) -> Option<CheckReport> {
        Some(self.judge(part, check, check.question()?, answer))
    }

    fn judge(
        &self,
        part: &Part,
        check: &Check,
        asked: &'a Question,
        answer: Option<&str>,
    ) -> CheckReport {
        let blank = CheckReport::new(part, check);
        let Some(answer) = answer else {
            return blank
                .missing(format!("There is no answer under {} in answers.md.", label(part.id())));
        };
        let listing = || question(self.exercise, part).unwrap_or_default();
        let trial = Trial::new(self.exercise, part, &*self.runner);
        let verdict = match asked {
            Question::Gap(_) => gaps::judge(part, &listing(), check, answer, &trial),
            Question::Correction(own) => corrections::judge(part, &listing(), own, answer, &trial),
            Question::Prose(prose) => {
                let read = || {
                    Scheme::new(self.exercise, part, &check.claim, prose).expect("it was audited")
                };
                return self.schemes[check.id()].get_or_init(read).mark(blank, answer);
            }
        };
        match (verdict, trial.finish()) {
            (_, Err(halt)) => {
                let is_unsound = matches!(halt, Halt::Unsound { .. });
                CheckReport { is_unsound, ..blank.error(&halt.summary("")) }
            }
            (Ok(()), Ok(Some(doubt))) => blank.for_review(check.marks, &doubt),
            (Ok(()), _) => blank.passed(None),
            (Err(summary), _) => {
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
    let merged = match gaps::of(part).len() {
        0 => corrections::merged(part, &question(exercise, part).unwrap_or_default(), old, new),
        count => gaps::merged(count, old, new),
    };
    merged.unwrap_or_else(|| new.to_owned())
}

#[cfg(test)]
mod tests;

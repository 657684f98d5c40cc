//! Which mistakes a class made, and who made each.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::base::error::Result;
use crate::base::protocol::{Halt, Outcome};
use crate::base::text::{Text, words};
use crate::model::report::{CheckReport, Explanation, Failure, Report, Status};
use crate::services::class::Class;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;

pub struct Mistake<'a> {
    pub part: String,
    pub title: String,
    /// The first check that showed it, unless it is a point that was not made.
    pub example: Option<CheckReport>,
    pub students: Vec<&'a StudentGrade>,
}

const NOT_ATTEMPTED: &str = "Not attempted";

/// How much of an input or a result goes in a title.
const LONGEST_QUOTE: usize = 60;

/// What to call a mistake.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Title {
    /// What the code does on its smallest failing input, if the mistake has no name of its own.
    behaviour: Option<String>,
    general: String,
}

/// The class's mistakes, commonest first and "Not attempted" last. A student counts once for each
/// mistake, however many checks it cost. Failures with no name are grouped by what the code does.
pub fn of<'a>(book: &Gradebook, class: &'a Class) -> Result<Vec<Mistake<'a>>> {
    let (mut mistakes, mut places): (Vec<(Mistake, Title)>, _) = (Vec::new(), HashMap::new());
    for grade in &class.grades {
        let Some(marking) = &grade.marking else { continue };
        let report = book.report(marking)?;
        let is_lost = |check: &&CheckReport| {
            let own = grade.parts.iter().find(|part| part.id == check.part);
            check.score < check.max && own.is_some_and(|part| grade.part_score(part) < part.max())
        };
        for check in report.checks.iter().filter(is_lost) {
            for title in titles(check, &report, class) {
                let place =
                    *places.entry((check.part.clone(), title.clone())).or_insert(mistakes.len());
                if place == mistakes.len() {
                    let example =
                        Some(check.clone()).filter(|own| own.failure.is_some() && !own.is_missing);
                    let words = title.behaviour.clone().unwrap_or(title.general.clone());
                    mistakes.push((
                        Mistake {
                            part: check.part.clone(),
                            title: words,
                            example,
                            students: Vec::new(),
                        },
                        title,
                    ));
                }
                let students = &mut mistakes[place].0.students;
                if students.last().is_none_or(|last| !std::ptr::eq(*last, grade)) {
                    students.push(grade);
                }
            }
        }
    }
    let mut mistakes = merged(mistakes);
    mistakes.sort_by_key(|own| (own.title == NOT_ATTEMPTED, Reverse(own.students.len())));
    Ok(mistakes)
}

/// What only one student does goes under its check's claim. A behaviour is left out if an earlier one
/// in its part has the very same students, since one mistake often fails many tests.
fn merged(all: Vec<(Mistake, Title)>) -> Vec<Mistake> {
    let (mut merged, mut seen) = (Vec::<Mistake>::new(), HashSet::new());
    let (shared, rare): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|(own, title)| title.behaviour.is_none() || own.students.len() > 1);
    let checks: HashSet<String> = shared
        .iter()
        .filter(|own| own.1.behaviour.is_some())
        .map(|own| own.1.general.clone())
        .collect();
    for (mistake, title) in shared {
        let students: Vec<*const StudentGrade> =
            mistake.students.iter().map(|own| std::ptr::from_ref(*own)).collect();
        if title.behaviour.is_none() || seen.insert((mistake.part.clone(), students)) {
            merged.push(mistake);
        }
    }
    for (mistake, Title { general, .. }) in rare {
        let title = if checks.contains(&general) {
            general.replacen("Fails", "Fails in other ways", 1)
        } else {
            general
        };
        match merged.iter_mut().find(|own| own.part == mistake.part && own.title == title) {
            Some(earlier) => earlier.students.extend(mistake.students),
            None => merged.push(Mistake { title, ..mistake }),
        }
    }
    merged
}

/// What to call the mistakes behind a check, alike in every language.
fn titles(check: &CheckReport, report: &Report, class: &Class) -> Vec<Title> {
    let declared = class.scheme.checks().find(|own| own.id == check.id);
    let is_uncompiled =
        report.diagnostics.iter().any(|error| check.message.contains(&error.headline()));
    let named = |general: String| Title { behaviour: None, general };
    let title = match check.failure.as_ref().map(|failure| (failure, &failure.explanation.mistake))
    {
        _ if check.is_missing => named(NOT_ATTEMPTED.to_owned()),
        _ if is_uncompiled => named("Does not compile".to_owned()),
        Some((_, Some(name))) => named(words::capitalised(&name.replace(['-', '_'], " "))),
        Some((failure, None)) if report.same_cause_as(check).is_none() => Title {
            behaviour: behaviour(failure),
            general: format!("Fails: {}", declared.map_or(&check.claim, |own| &own.claim)),
        },
        None if check.status == Status::Review => {
            let points = declared.into_iter().flat_map(|own| &own.points);
            let missed = points.filter(|own| !check.has_point(&own.says));
            return missed.map(|point| named(format!("Point not made: {}", point.says))).collect();
        }
        _ => return Vec::new(),
    };
    vec![title]
}

/// "Gives `0`, not `1`, for `f([])`". `None` if the failure has no input.
fn behaviour(failure: &Failure) -> Option<String> {
    let Explanation { test, expected, actual, .. } = &failure.explanation;
    // A line of carets under a result only points at its difference.
    let quoted = |text: &Text| {
        let text = text.to_string().replace('`', "'");
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|own| !own.trim_matches('^').is_empty()).collect();
        format!("`{}`", words::clipped(&lines.join("; "), LONGEST_QUOTE))
    };
    let input = match test.rsplit("::").next().filter(|own| !own.is_empty()) {
        Some(test) => format!("in `{test}`"),
        None => format!("for {}", quoted(Some(&failure.input).filter(|own| !own.is_empty())?)),
    };
    Some(match failure.transcript.last().map(|own| &own.outcome) {
        Some(Outcome::Halt(Halt::Panicked { exception, .. })) => {
            let cause = exception
                .as_ref()
                .filter(|own| !own.is_empty())
                .map_or("Crashes".into(), |own| format!("Throws {own}"));
            format!("{cause} {input}")
        }
        Some(Outcome::Halt(Halt::TooSlow(_) | Halt::Stuck(_))) => format!("Does not end {input}"),
        Some(Outcome::Halt(Halt::StackOverflow)) => format!("Recurses too deeply {input}"),
        _ if actual.is_empty() => return None,
        _ if expected.is_empty() => format!("Gives {} {input}", quoted(actual)),
        _ => format!("Gives {}, not {}, {input}", quoted(actual), quoted(expected)),
    })
}

//! Which mistakes a class made, and who made each.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::text::words;
use crate::model::report::{CheckReport, Report, Status};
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

/// The class's mistakes, commonest first and "Not attempted" last. A student counts once for each
/// mistake, however many checks it cost.
pub fn of<'a>(book: &Gradebook, class: &'a Class) -> Result<Vec<Mistake<'a>>> {
    let (mut mistakes, mut places): (Vec<Mistake>, _) = (Vec::new(), HashMap::new());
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
                    mistakes.push(Mistake {
                        part: check.part.clone(),
                        title,
                        example,
                        students: Vec::new(),
                    });
                }
                let students = &mut mistakes[place].students;
                if students.last().is_none_or(|last| !std::ptr::eq(*last, grade)) {
                    students.push(grade);
                }
            }
        }
    }
    mistakes.sort_by_key(|own| (own.title == NOT_ATTEMPTED, Reverse(own.students.len())));
    Ok(mistakes)
}

/// What to call the mistakes behind a check, alike in every language.
fn titles(check: &CheckReport, report: &Report, class: &Class) -> Vec<String> {
    let declared = class.scheme.checks().find(|own| own.id == check.id);
    let is_uncompiled =
        report.diagnostics.iter().any(|error| check.message.contains(&error.headline()));
    let title = match check.failure.as_ref().map(|failure| &failure.explanation.mistake) {
        _ if check.is_missing => NOT_ATTEMPTED.to_owned(),
        _ if is_uncompiled => "Does not compile".to_owned(),
        Some(Some(name)) => words::capitalised(&name.replace(['-', '_'], " ")),
        Some(None) if report.same_cause_as(check).is_none() => {
            format!("Fails: {}", declared.map_or(&check.claim, |own| &own.claim))
        }
        None if check.status == Status::Review => {
            let points = declared.into_iter().flat_map(|own| &own.points);
            let missed = points.filter(|own| !check.has_point(&own.says));
            return missed.map(|point| format!("Point not made: {}", point.says)).collect();
        }
        _ => return Vec::new(),
    };
    vec![title]
}

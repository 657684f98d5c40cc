//! What can change the verdict that a check's calls gave: its needs, source rules and guessed names.

use super::scenario::{Cause, Scenario};
use super::{Work, explain, source_rules};
use crate::base::text::words;
use crate::model::exercise::{Check, Marks, Part};
use crate::model::report::{CheckReport, Status};

const MOST_NEEDS_NAMED: usize = 4;

/// Flags a pass for review if it relied on accepting a misspelt name.
pub fn unless_respelt(report: CheckReport, scenario: &dyn Scenario, work: &Work) -> CheckReport {
    let respelt = work.program.iter().flat_map(|program| &program.respelt);
    let mut used = respelt.filter(|(method, _)| scenario.methods().contains(method));
    match used.next().filter(|_| report.status == Status::Passed) {
        Some((_, names)) => report.clone().for_review(report.max, &taken_for(names)),
        None => report,
    }
}

pub fn taken_for((own, right): &(String, String)) -> String {
    format!("`{own}` was taken for `{right}`. Rename `{own}` to `{right}`.")
}

/// Combines a check's source rule with `ran`, the report on its calls. A broken rule replaces that
/// report, unless the code crashed or could not run, or the check carries no marks.
pub fn with_source_rule(
    part: &Part,
    check: &Check,
    work: &Work,
    ran: Option<CheckReport>,
) -> CheckReport {
    let blank = CheckReport::new(part, check);
    let absent = source_rules::absent(check, work).filter(|_| check.marks > Marks::ZERO);
    let ran = match (ran, absent) {
        (None, Some(name)) => {
            let mut report = blank.missing(format!("No `{name}` was handed in."));
            report.absent_method = check.source.as_ref().map(|rule| rule.function.clone());
            return report;
        }
        // The function works but is not in the source, so something such as a macro defines it.
        (Some(ran), Some(name)) if ran.status == Status::Passed => {
            let why = format!("It works, but the source of `{name}` could not be found and read.");
            return blank.for_review(check.marks, &why);
        }
        (ran, _) => ran.unwrap_or(blank.passed(None)),
    };
    let cannot_run =
        (ran.failure.as_ref()).is_some_and(|own| own.replay.is_none() || own.is_a_crash());
    let is_unknown = ran.status == Status::Error || ran.is_unsupported || ran.is_missing;
    let applies = !cannot_run && !is_unknown && check.marks > Marks::ZERO;
    let Some(violation) = source_rules::breach(check, work).filter(|_| applies) else {
        return ran;
    };
    let method = check.source.as_ref().map_or("", |rule| &rule.function);
    let explanation =
        explain(Some((part, check)), method, &Cause::Violation(violation), &work.wording());
    CheckReport::new(part, check).failed(explanation.into())
}

/// The report for a check whose `needs` have not passed, or `None` if they have.
pub fn unmet_need(
    part: &Part,
    check: &Check,
    own: &CheckReport,
    earlier: &[CheckReport],
) -> Option<CheckReport> {
    let unmet = check.needs().find_map(|any_of| {
        let needs: Vec<_> =
            earlier.iter().filter(|need| any_of.contains(&need.id.as_str())).collect();
        (!needs.iter().any(|need| need.is_success())).then_some(needs)
    })?;
    let blank = CheckReport::new(part, check);
    if let Some(need) = unmet.iter().find(|need| need.is_unsupported) {
        return Some(blank.unsupported(&need.message));
    }
    Some(match unmet.iter().find(|need| need.status == Status::Error) {
        Some(need) => CheckReport { is_unsound: need.is_unsound, ..blank.error(&need.message) },
        // Prefer "not written" to "needs X", unless X's own failure already says the same.
        None if own.is_missing
            && unmet.iter().all(|need| need.message != own.message || need.failure.is_none()) =>
        {
            own.clone()
        }
        None if unmet.len() > MOST_NEEDS_NAMED => {
            blank.not_run("It counts once one of the checks above it has passed.")
        }
        None => {
            let ids = words::list(unmet.iter().map(|need| &need.id), "or");
            blank.not_run(format!("It needs {ids} to pass first."))
        }
    })
}

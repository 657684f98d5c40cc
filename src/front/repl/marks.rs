//! `check` and `brief`.

use super::hints::Hints;
use super::opened::OpenExercise;
use super::reply::Reply;
use crate::base::error::Result;
use crate::base::text::{Tag, Text, markdown};
use crate::model::report::Report;
use crate::render::{summary, text};
use crate::services::progress::Progress;

pub fn check(opened: &mut OpenExercise, arguments: &[&str]) -> Result<Reply> {
    let only = opened.assignment.id(arguments)?;
    let Some(report) = opened.assignment.mark(only.as_deref())? else {
        if opened.assignment.exercise.is_handout() {
            return Err(opened.assignment.no_work());
        }
        let warning = Tag::Caution
            .of("You have no work open. These are the reference solution's marks, not yours.\n");
        let report = opened.assignment.mark_reference(only.as_deref())?;
        return Ok(Reply::new(warning + summary::parts(&report) + text::total(&report))
            .offering(["begin", "brief", "scheme"]));
    };
    if only.is_some() {
        return Ok(follow_up(opened, &report, text::body(&report)));
    }
    // Compare with this session's last report, or else with a stored one whose marks differ.
    let stored = opened.assignment.work.as_ref().and_then(|work| Progress::record(work, &report));
    let previous = opened
        .last_report
        .replace(report.clone())
        .or(stored.filter(|stored| !stored.has_same_marks(&report)));
    Ok(follow_up(opened, &report, summary::render(&report, previous.as_ref())))
}

/// Points `hint` at the first thing to mend, and offers the commands that help with it.
fn follow_up(opened: &mut OpenExercise, report: &Report, text: Text) -> Reply {
    let check = report.first_to_mend();
    opened.has_just_moved = false;
    opened.hints = check.map(|check| Hints::after_report(opened, check));
    let Some(check) = check else {
        return Reply::new(text).offering(["scheme", "status", "show"]);
    };
    let is_written = opened
        .assignment
        .part(&[&check.part])
        .ok()
        .flatten()
        .is_some_and(|part| part.checks.iter().any(|check| check.is_written()));
    let has_a_case =
        !check.is_hidden && check.failure.as_ref().is_some_and(|own| own.replay.is_some());
    let first = match &check.failure {
        _ if is_written => format!("quiz {}", check.part),
        Some(failure) if !failure.moves.is_empty() => format!("replay {}", check.id),
        _ => format!("brief {}", check.part),
    };
    Reply::new(text)
        .offering([first])
        .offering(["why", "trace"].into_iter().filter(|_| has_a_case))
        .offering(opened.hints.as_ref().filter(|hints| hints.has_more()).map(|_| "hint"))
        .offering(["scheme", "check"])
}

pub fn brief(opened: &OpenExercise, arguments: &[&str]) -> Result<Reply> {
    if let Some(part) = opened.assignment.part(arguments)?
        && let Some(section) = opened.assignment.brief(Some(part))?
    {
        return Ok(Reply::new(markdown::render(&section)));
    }
    let parts = opened.assignment.exercise.manifest.parts.iter().take(3);
    let parts = parts.map(|part| format!("brief {}", part.id()));
    Ok(Reply::new(markdown::render(&opened.assignment.brief(None)?.unwrap_or_default()))
        .offering(parts)
        .offering(["show"]))
}

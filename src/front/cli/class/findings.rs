//! What `grader grade` tells the instructor when it has finished.

use std::collections::{BTreeMap, HashMap};

use super::arguments::Grade;
use super::{as_word, list, note};
use crate::base::text::{Tag, Text, words};
use crate::model::exercise::Marks;
use crate::services::class::decision::Target;
use crate::services::class::download::{Download, Kind};
use crate::services::class::export::overview;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Scores;
use crate::services::class::gradebook::outputs::{FILES, GRADES, OVERVIEW};
use crate::services::class::grading::Run;
use crate::services::class::lateness::Lateness;
use crate::services::class::sheet::Sheet;
use crate::services::class::student::Outcome;
use crate::services::class::{Class, time};

const MOST_NAMED: usize = 4;

pub fn of(run: &Run, download: &Download, arguments: &Grade) -> Text {
    let class = &run.class;
    headline(run, download)
        + terms(class)
        + lists(run, download)
        + ending(class, download, arguments)
}

fn headline(run: &Run, download: &Download) -> Text {
    let (grades, max) = (&run.class.grades, run.class.scheme.max());
    let handed_in = grades.iter().filter(|own| own.student.outcome != Outcome::Missing).count();
    let marked = grades.iter().filter(|own| own.marking.is_some()).count();
    let mut text =
        Tag::Strong.of(format!("Marked {marked} of {}", words::count(handed_in, "hand-in")));
    text += format!(", from {}.", download.kind.noun());
    if run.unchanged > 0 {
        text += format!(" Unchanged: {}.", run.unchanged);
    }
    let scores: Vec<Marks> = grades.iter().filter_map(StudentGrade::score).collect();
    (text
        + overview::mean(&scores, max)
            .filter(|_| grades.iter().all(|own| own.score().is_none() || own.awaited().is_none()))
            .map_or(String::new(), |mean| format!(" Mean: {mean}/{max}.")))
    .wrapped()
}

/// States the deadline and the daily penalty, so that the instructor can check them.
fn terms(class: &Class) -> Text {
    let policy = &class.settings.lateness;
    let Some(deadline) = &policy.deadline else { return Text::default() };
    let zone = deadline.time_zone().iana_name().filter(|name| name.contains('/'));
    let zone = zone.map_or(String::new(), |name| format!(" ({name})"));
    let cost = policy.penalty.map_or("nothing".into(), |penalty| penalty.to_string());
    Text::from(format!("Due {}{zone}. Each day late costs {cost}.", time::in_full(deadline)))
        .wrapped()
}

fn removal(grade: &StudentGrade) -> (String, String) {
    let by_hand = if grade.in_force().next().is_some() { ", marked by hand" } else { "" };
    (grade.student.label(), format!("had {}{by_hand}", super::shown(grade.score())))
}

fn lists(run: &Run, download: &Download) -> Text {
    let (class, policy) = (&run.class, &run.class.settings.lateness);
    let those = |heading: &str, remark: &dyn Fn(&StudentGrade) -> Option<String>| {
        list(
            heading,
            class.grades.iter().filter_map(|own| Some((own.student.label(), remark(own)?))),
        )
    };
    let strays = download
        .strays
        .iter()
        .map(|file| (file.path.clone(), file.reason.clone().unwrap_or_default()));
    those("Marks that moved", &|own| movement(*run.before.get(&own.student.key)?, own.scores()))
        + those("Not marked", &|own| {
            own.why_unmarked().filter(|_| own.student.outcome != Outcome::Missing)
        })
        + those("Handed in nothing", &|own| {
            (own.student.outcome == Outcome::Missing && own.unsettled.is_none()).then(String::new)
        })
        + those("Unsettled", &|own| own.unsettled.clone().filter(|_| own.score().is_none()))
        + those("Not on the sheet", &|own| (!own.is_listed).then(String::new))
        + those("Kept from another download, as this has no work of theirs as new", &|own| {
            own.student.is_absent.then(String::new)
        })
        + list("Removed from the class", run.removed.iter().map(removal))
        + those("Extensions", &|own| {
            let due = policy.due(&own.student).filter(|due| Some(due) != policy.deadline.as_ref());
            Some(format!("until {}", time::in_full(&due?)))
        })
        + those("Late", &|own| lateness(own, class))
        + those("Drafts that were never submitted", &|own| own.student.is_draft.then(String::new))
        + those("Like the exercise's own solution", &|own| {
            own.marking.as_ref()?.summary.copy.clone()
        })
        + list("Identical hand-ins", identical(class, download))
        + those("Marked by hand before the work or the exercise changed", &|own| {
            let targets: Vec<_> =
                own.doubtful().chain(own.orphaned()).map(|decision| &decision.target).collect();
            (!targets.is_empty()).then(|| words::list(targets, "and"))
        })
        + those("Worth a look", &|own| {
            Some(own.doubts().join(" ")).filter(|doubts| !doubts.is_empty())
        })
        + those("Marked without some of their files", &unread)
        + list("Nobody's hand-in", strays)
}

/// Each set of hand-ins that have the very same files. A group's members count as one. Work that
/// earns nothing is left out, since that is usually the starter.
fn identical(class: &Class, download: &Download) -> Vec<(String, String)> {
    let grades: HashMap<&str, &StudentGrade> =
        class.grades.iter().map(|own| (&*own.student.key, own)).collect();
    let mut by_work: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for grade in download.hand_ins.iter().filter_map(|own| grades.get(&*own.students[0].key)) {
        if let Some(marking) = grade.marking.as_ref().filter(|own| !own.summary.score().is_zero()) {
            by_work.entry(&marking.inputs.work).or_default().push(grade.student.label());
        }
    }
    let mut sets: Vec<Vec<String>> = by_work.into_values().filter(|set| set.len() > 1).collect();
    sets.sort();
    let line = |set: &Vec<String>| (set[0].clone(), format!("the same as {}", a_few(&set[1..])));
    sets.iter().map(line).collect()
}

/// Describes how a student's mark changed, even if a manual mark keeps the final mark the same.
fn movement(before: Scores, now: Scores) -> Option<String> {
    let [old, new] = [before.overall, now.overall].map(super::shown);
    match before.overall == now.overall {
        _ if before == now => None,
        true => Some(format!(
            "still {new}; the automatic mark {} → {}",
            super::shown(before.automatic),
            super::shown(now.automatic)
        )),
        false => Some(format!("{old} → {new}")),
    }
}

fn lateness(grade: &StudentGrade, class: &Class) -> Option<String> {
    let late = grade.lateness.described(grade.student.handed_in, &class.zone())?;
    Some(match grade.penalty().min(grade.late_penalty()) {
        _ if grade.undecided().any(|own| own == Target::Penalty) => {
            format!("{late} Say how late in `grader review`.")
        }
        Marks::ZERO => format!("{late} Nothing is deducted."),
        penalty => format!("{late} Deducted: {penalty}."),
    })
}

/// Only files that may hold work are named here.
fn unread(grade: &StudentGrade) -> Option<String> {
    let files = grade.student.files.iter().filter(|_| grade.marking.is_some());
    let paths: Vec<&str> =
        files.filter(|file| file.may_hide_work()).map(|file| &*file.path).collect();
    (!paths.is_empty()).then(|| a_few(&paths))
}

/// Lists the first few names, and counts the rest.
fn a_few(names: &[impl ToString]) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names.iter().take(MOST_NAMED).map(ToString::to_string);
    words::list(named.chain((more > 0).then(|| format!("{more} more"))), "and")
}

fn ending(class: &Class, download: &Download, arguments: &Grade) -> Text {
    let (dir, mut text) = (as_word(&arguments.out), Text::from("\n"));
    // Canvas and Schoology flag every late hand-in, so the unflagged ones were on time.
    let untimed = class
        .grades
        .iter()
        .filter(|own| {
            own.lateness == Lateness::Untimed
                && !matches!(own.student.source, Some(Kind::Canvas | Kind::Schoology))
        })
        .count();
    let automatic: Vec<Marks> = class.grades.iter().filter_map(StudentGrade::automatic).collect();
    let is_automatic = class.scheme.checks().any(|check| !check.by_hand);
    if is_automatic && automatic.len() > 1 && automatic.iter().all(Marks::is_zero) {
        text += note(&format!("Everyone has 0. Is this the work for {}?", class.scheme.name));
    }
    if class.grades.iter().any(|own| own.unsettled.is_some() && own.score().is_none()) {
        text += note(
            "Those who are unsettled get no mark, even from `--zero-missing`. `--link HANDIN=none` \
             says that work is nobody's on the sheet. Link all of a group's members to say that it has \
             no others, or give the sheet a `group` column.",
        );
    }
    if class.grades.iter().any(|own| own.student.is_absent) {
        text += note(
            "`--force` would take this download's work even where it is older, and `--prune` would also remove those who are not in it.",
        );
    }
    if class.grades.iter().any(|own| own.student.is_anonymous()) {
        text += note(
            "Canvas has hidden the names, so these marks fit no row of its sheet. Mark them here, then \
             show the names in Canvas and `grade` a new download. Each mark goes to its owner.",
        );
    }
    if untimed > 0 {
        text += note(&format!(
            "Nothing says when {} came, so they lose nothing for lateness. A `submitted` column in the sheet can say.",
            words::count(untimed, "hand-in")
        ));
    }
    if class.settings.lateness.deadline.is_some()
        && arguments.sheet.is_none()
        && class.sheet.as_ref().is_some_and(Sheet::has_times)
    {
        text += note(
            "The times of hand-ins are from the sheet given before. If any is new, give a new `--sheet`.",
        );
    }
    text += Text::from(format!("Wrote {GRADES}, {OVERVIEW} and {FILES} in {dir}.")).wrapped();
    let lms = class.sheet.as_ref().and_then(Sheet::lms).unwrap_or(download.kind);
    let sheet =
        if class.sheet.as_ref().and_then(Sheet::lms).is_some() { "" } else { " --sheet FILE" };
    let next = match (class.unconfirmed(), lms) {
        (Some(unconfirmed), _) => {
            text.line(format!("{unconfirmed}."));
            format!("review {dir}")
        }
        (None, Kind::Canvas) => format!("export {dir} --to canvas{sheet}"),
        (None, Kind::Moodle) => format!("export {dir} --to moodle{sheet}"),
        (None, Kind::Blackboard) => format!("export {dir} --to blackboard{sheet}"),
        (None, Kind::Brightspace) => format!("export {dir} --to brightspace{sheet}"),
        (None, _) => format!("export {dir} --to feedback"),
    };
    text + Tag::Faint.of("next: ") + Tag::Command.of(format!("grader {next}\n"))
}

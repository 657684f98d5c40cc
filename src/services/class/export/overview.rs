//! The class report: a page that tells a teacher what to teach again.

use std::collections::HashSet;

use maud::{Markup, html};

use super::mistakes::{self, Mistake};
use crate::base::error::Result;
use crate::base::text::{harmless, words};
use crate::model::exercise::Marks;
use crate::model::report::Status;
use crate::render::html as page;
use crate::services::class::Class;
use crate::services::class::decision::{Decision, Target};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::scheme::Check;

const NAMES_IN_SIGHT: usize = 12;
/// Up to this maximum, each whole mark has a bar.
const MOST_BARS: u64 = 20;
const TALLEST_BAR_REM: f64 = 8.0;

pub fn page(book: &Gradebook, class: &Class) -> Result<String> {
    let scheme = &class.scheme;
    let mut scores: Vec<Marks> = class.grades.iter().filter_map(StudentGrade::score).collect();
    scores.sort();
    let (mistakes, shared_names) = (mistakes::of(book, class)?, shared_names(class));
    let content = html! {
        header {
            div {
                h1 { (scheme.title) }
                p.faint { "Class report · version " (scheme.version) " · for teachers only: it names students and hidden checks" }
            }
        }
        @if let Some(unconfirmed) = class.unconfirmed() { p.note { (unconfirmed) "." } }
        section {
            h2 { "Marks" }
            (figures(&scores, class))
            (distribution(&scores, scheme.max()))
        }
        section {
            h2 { "Commonest mistakes" }
            @if mistakes.is_empty() { p.faint { "There are none." } }
            @for mistake in &mistakes { (self::mistake(mistake, &shared_names)) }
        }
        section { h2 { "Pass rate of each check" } (pass_rates(class)) }
        (rubrics(class))
        section { h2 { "Students" } (students(class)) }
    };
    Ok(page::page(&format!("{}: class report", scheme.title), &content))
}

/// The mean, to the nearest hundredth. It is never rounded up to `max`.
pub fn mean(scores: &[Marks], max: Marks) -> Option<Marks> {
    let all = Marks::from_hundredths(max.hundredths() * scores.len() as u64);
    (!scores.is_empty()).then(|| scores.iter().copied().sum::<Marks>().scaled(all, max))
}

fn figures(sorted: &[Marks], class: &Class) -> Markup {
    let max = class.scheme.max();
    let middle =
        sorted.get(sorted.len().saturating_sub(1) / 2..=sorted.len() / 2).unwrap_or_default();
    let averages = [("mean", mean(sorted, max)), ("median", mean(middle, max))];
    html! {
        div.figures {
            p { b { (sorted.len()) } span.faint { "with a mark, of " (class.grades.len()) } }
            @for (name, average) in averages {
                @if let Some(average) = average { p { b { (average) } span.faint { (name) ", out of " (max) } } }
            }
            p { b { (sorted.iter().filter(|score| **score >= max).count()) } span.faint { "with full marks" } }
        }
    }
}

/// Each bar holds the marks from its own up to the next, so full marks have a bar to themselves.
fn distribution(scores: &[Marks], max: Marks) -> Markup {
    let max = max.hundredths().max(1);
    let step =
        if max.is_multiple_of(100) && max <= MOST_BARS * 100 { 100 } else { max.div_ceil(10) };
    let starts: Vec<u64> = (0..max).step_by(step as usize).chain([max]).collect();
    let mut counts = vec![0; starts.len()];
    for score in scores {
        counts[starts.partition_point(|start| *start <= score.hundredths()) - 1] += 1;
    }
    let most = f64::from(counts.iter().copied().max().unwrap_or(0).max(1));
    html! {
        div.bars {
            @for (start, count) in starts.into_iter().zip(counts) {
                @let label = format!("{}{}", Marks::from_hundredths(start), if step == 100 || start == max { "" } else { "+" });
                div role="img" aria-label={ (words::count(count as usize, "student")) " with " (label) } {
                    b { @if count > 0 { (count) } }
                    i style={ "height: " (format!("{:.2}", f64::from(count) / most * TALLEST_BAR_REM)) "rem" } {}
                    span.faint { (label) }
                }
            }
        }
    }
}

/// The names that more than one student has.
fn shared_names(class: &Class) -> HashSet<&str> {
    let (names, mut seen) = (class.grades.iter().map(|own| &*own.student.name), HashSet::new());
    names.filter(|name| !seen.insert(*name)).collect()
}

fn mistake(mistake: &Mistake, shared_names: &HashSet<&str>) -> Markup {
    let name = |grade: &&StudentGrade| {
        let student = &grade.student;
        let is_shared = shared_names.contains(&*student.name);
        if is_shared || student.name.is_empty() { student.label() } else { student.name.clone() }
    };
    let names = |students: &[&StudentGrade]| {
        harmless(&students.iter().map(name).collect::<Vec<_>>().join(" · "))
    };
    let (first, rest) = mistake.students.split_at(mistake.students.len().min(NAMES_IN_SIGHT));
    let failure = mistake.example.as_ref().and_then(|check| check.failure.as_ref());
    html! {
        div.check.wide {
            b.marks { (mistake.students.len()) }
            div {
                h3 { (page::sentence(&mistake.title)) }
                @if let Some(failure) = failure { p { (page::sentence(&failure.explanation.summary)) } }
                p.faint { (names(first)) }
                @if !rest.is_empty() { details { summary { (rest.len()) " more" } p.faint { (names(rest)) } } }
                @if let Some(failure) = failure {
                    details {
                        summary { "An example" }
                        (page::explained(&failure.explanation, &failure.input, failure.printed()))
                    }
                }
            }
            span.faint { (mistake.part) }
        }
    }
}

fn pass_rates(class: &Class) -> Markup {
    html! {
        table {
            thead { tr { th { "Check" } th colspan="2" { "Passed" } th.marks { "Failed" } th.marks { "Not run" } } }
            @for part in &class.scheme.parts {
                tr { th colspan="5" { (words::titled(&part.id, &part.title)) } }
                @for check in part.checks.iter().filter(|check| !check.marks.is_zero() && !check.by_hand) { (pass_rate(check, class)) }
            }
        }
    }
}

/// A table row with the check's pass rate. Only full marks on the check count as a pass.
fn pass_rate(check: &Check, class: &Class) -> Markup {
    let (mut passed, mut failed, mut not_run) = (0, 0, 0);
    for grade in class.grades.iter().filter(|grade| grade.marking.is_some()) {
        let mut own =
            grade.parts.iter().flat_map(|part| part.checks.iter().map(move |own| (part, own)));
        let Some((part, own)) = own.find(|(_, own)| own.id == check.id) else { continue };
        let score =
            if part.checks.len() == 1 { grade.part_score(part) } else { grade.check_score(own) };
        *match own.status {
            _ if score >= own.max => &mut passed,
            Status::NotRun => &mut not_run,
            _ => &mut failed,
        } += 1;
    }
    let percent = passed * 100 / (passed + failed + not_run).max(1);
    html! {
        tr {
            td { (page::sentence(&check.claim)) " " span.faint { (check.id) @if check.hidden { " (hidden)" } } }
            td { span.rate { i style={ "width: " (percent) "%" } {} } }
            td.marks { (percent) "%" }
            td.marks { (failed) }
            td.marks { (not_run) }
        }
    }
}

/// For each check that is marked by hand, how many students have each item.
fn rubrics(class: &Class) -> Markup {
    html! {
        @for check in class.scheme.checks().filter(|check| check.by_hand) {
            @let target = Target::Check(check.id.clone());
            @let marked: Vec<&Decision> = class.grades.iter().filter_map(|own| own.last_word(&target)).filter(|own| own.mark().is_some()).collect();
            section {
                h2 { span { (page::sentence(&check.claim)) } span.marks.faint { (marked.len()) " marked" } }
                table {
                    @for item in check.rubric.iter().flat_map(|own| &own.items) {
                        @let count = marked.iter().filter(|own| own.items.contains(&item.id)).count();
                        tr { td { (page::sentence(&item.says)) } td.marks { (item.worth()) } td.marks { (words::count(count, "student")) } }
                    }
                }
            }
        }
    }
}

fn students(class: &Class) -> Markup {
    html! {
        table {
            thead { tr { th { "Student" } th.marks { "Mark" } th { "Notes" } } }
            @for grade in &class.grades {
                @let late = grade.lateness.described(grade.student.handed_in, &class.zone());
                tr {
                    td.name { (harmless(&grade.student.label())) }
                    td.marks { @match grade.score() { Some(score) => (score), None => span.faint { "none" } } }
                    td.faint {
                        @if !grade.is_confirmed() { "Provisional. " }
                        (page::sentence(&grade.notes().into_iter().chain(late).collect::<Vec<_>>().join(" ")))
                    }
                }
            }
        }
    }
}

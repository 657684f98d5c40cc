//! Getting round compile errors, so that only the checks which reach one lose marks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::DRIVER;
use super::project::Project;
use super::syntax::{self, METHODS, bodies};
use super::unit::{Origin, Unit};
use crate::language::Diagnostic;
use crate::language::tree::descendants;

/// What has been got round so far.
#[derive(Default)]
pub struct Damage {
    pub diagnostics: Vec<Diagnostic>,
    /// The classes that were left out, each with the error that is to blame.
    pub broken: BTreeMap<String, usize>,
}

/// An error, at a byte of one of the project's units.
pub struct Located {
    pub unit: usize,
    pub offset: usize,
    pub message: String,
}

pub fn trap(diagnostic: usize) -> String {
    format!("throw {DRIVER}.Hooks.trap({diagnostic});")
}

/// Says whether anything could be done. An error outside a body may be an echo of one inside, so
/// a file is given up only when none of its bodies is to blame. Errors in other files may be
/// echoes of that file's, so they wait for the next round.
pub fn repair(project: &mut Project, errors: &[Located], damage: &mut Damage) -> bool {
    let errors_in = |index: usize| errors.iter().filter(|e| e.unit == index).collect::<Vec<_>>();
    let is_hopeless = |error: &&Located| {
        !mend(
            &mut project.units[error.unit].clone(),
            &errors_in(error.unit),
            &mut Damage::default(),
        )
    };
    let mut first_errors: Vec<&Located> = errors.iter().collect();
    first_errors
        .sort_by_key(|error| (project.units[error.unit].origin != Origin::Student, error.unit));
    first_errors.dedup_by_key(|error| error.unit);
    let Some(error) = first_errors.into_iter().find(is_hopeless) else {
        for (index, unit) in project.units.iter_mut().enumerate() {
            mend(unit, &errors_in(index), damage);
        }
        return true;
    };
    let unit = &project.units[error.unit];
    if unit.origin != Origin::Student {
        let message =
            format!("the code does not fit the starter's {}: {}", unit.path, error.message);
        damage.diagnostics.insert(0, Diagnostic::general(message));
        return false;
    }
    give_up(project, error.unit, diagnostic(unit, error), damage);
    true
}

fn mend(unit: &mut Unit, errors: &[&Located], damage: &mut Damage) -> bool {
    let before = unit.repairs.len();
    let inside = unit.unbalanced.iter().map(|body| body.start + 1..body.end);
    let mut open = inside.filter(|body| unit.repairs.iter().all(|(repaired, _)| repaired != body));
    // After a missing bracket, only the first error means anything.
    if let Some((body, first)) =
        open.next().zip(errors.first()).filter(|(body, first)| body.start <= first.offset)
    {
        unit.repairs.push((body, trap(damage.diagnostics.len()) + "}"));
        damage.diagnostics.push(diagnostic(unit, first));
        return true;
    }
    for error in errors {
        let Some((range, is_body)) = culprit(unit, error.offset) else {
            continue;
        };
        let earlier = unit.repairs.iter().position(|(repaired, _)| *repaired == range);
        if earlier.is_some_and(|earlier| earlier < before) {
            continue;
        }
        if earlier.is_none() {
            let with = if is_body { trap(damage.diagnostics.len()) } else { String::new() };
            unit.repairs.push((range, with));
        }
        damage.diagnostics.push(diagnostic(unit, error));
    }
    unit.repairs.len() > before
}

/// What to take out for an error at `offset`, and whether that is the inside of a body. Other
/// parts go only where they may need a library that is not installed.
fn culprit(unit: &Unit, offset: usize) -> Option<(Range<usize>, bool)> {
    let tree = syntax::parse(&unit.text);
    let mut bodies = bodies(&tree).into_iter().map(|(_, body)| body.byte_range());
    if let Some(body) = bodies.find(|body| body.contains(&offset)) {
        return Some((body.start + 1..body.end - 1, true));
    }
    let around: Vec<_> =
        descendants(tree.root()).filter(|n| n.byte_range().contains(&offset)).collect();
    let innermost = |kinds: &[&str]| around.iter().rfind(|node| kinds.contains(&node.kind()));
    let uses_a_library = innermost(&["annotation", "marker_annotation"])
        .or(innermost(&[
            METHODS[0],
            METHODS[1],
            "field_declaration",
            "superclass",
            "super_interfaces",
        ]))
        .filter(|_| unit.lacks_a_library);
    let part = innermost(&["import_declaration"]).or(uses_a_library)?;
    Some((part.byte_range(), false))
}

/// The starter's classes take the place of the file's, with traps for their tasks.
fn give_up(project: &mut Project, index: usize, error: Diagnostic, damage: &mut Damage) {
    let (unit, blame) = (project.units.remove(index), damage.diagnostics.len());
    damage.diagnostics.push(error);
    let supplied = project.supply(|class| unit.declared.contains(class), Origin::StandsIn(blame));
    let lost = unit.declared.iter().filter(|class| !supplied.contains(class));
    damage.broken.extend(lost.map(|class| (class.clone(), blame)));
    project.notes.push(format!(
        "{} has an error outside its methods, so all of it was left out.",
        unit.path
    ));
}

fn diagnostic(unit: &Unit, error: &Located) -> Diagnostic {
    let mut lines = error.message.lines();
    let mut headline = lines.next().unwrap_or_default().to_owned();
    let details: Vec<&str> = lines.collect();
    // "cannot find symbol" says nothing without its next line.
    if let Some(symbol) = details.iter().find_map(|line| line.trim().strip_prefix("symbol:")) {
        headline += &format!(": {}", symbol.trim());
    }
    let details = details.iter().filter(|line| !line.trim().starts_with("symbol:"));
    let message = details.fold(format!("error: {headline}"), |text, line| text + "\n" + line);
    let mut signs = ["cannot find symbol", "does not exist"].iter();
    Diagnostic {
        is_excused: unit.lacks_a_library && signs.any(|sign| error.message.contains(sign)),
        ..Diagnostic::at(&unit.path, &unit.original, unit.place_of(error.offset), &message)
    }
}

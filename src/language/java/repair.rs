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
/// a file is given up only in a round where none of its bodies is to blame.
pub fn repair(project: &mut Project, errors: &[Located], damage: &mut Damage) -> bool {
    let mut hopeless = Vec::new();
    let mut is_repaired = false;
    for (index, unit) in project.units.iter_mut().enumerate() {
        let own: Vec<&Located> = errors.iter().filter(|error| error.unit == index).collect();
        if mend(unit, &own, damage) {
            is_repaired = true;
        } else if let Some(first) = own.first() {
            hopeless.push((index, diagnostic(unit, first)));
        }
    }
    // A file may be broken only because it leans on one that is.
    let is_students = |(index, _): &&(usize, _)| project.units[*index].origin == Origin::Student;
    let Some((index, error)) = hopeless.iter().find(is_students).or(hopeless.first()).cloned()
    else {
        return is_repaired;
    };
    if project.units[index].origin == Origin::Student {
        give_up(project, index, error, damage);
        return true;
    }
    damage.diagnostics.extend((!is_repaired).then(|| {
        let message = format!(
            "the code does not fit the starter's {}: {}",
            project.units[index].path, error.message
        );
        Diagnostic::general(message)
    }));
    is_repaired
}

fn mend(unit: &mut Unit, errors: &[&Located], damage: &mut Damage) -> bool {
    let before = unit.repairs.len();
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
        ..Diagnostic::at(&unit.path, &unit.text, unit.place_of(error.offset), &message)
    }
}

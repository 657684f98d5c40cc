//! Getting round compile errors, so that only the checks which reach one lose marks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::DRIVER;
use super::project::Project;
use super::syntax::{self, METHODS, full_name};
use super::unit::{Origin, Unit};
use crate::language::tree::descendants;
use crate::language::{Diagnostic, braces};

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
            &project.stub,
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
            mend(unit, &project.stub, &errors_in(index), damage);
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

/// What to take out of a file for an error.
enum Culprit {
    /// The inside of its braces.
    Body(Range<usize>),
    /// One with this name, whose first line is wrong.
    Method(Range<usize>, String),
    /// Something that needs a library which is not installed.
    Part(Range<usize>),
}

fn mend(unit: &mut Unit, stub: &[Unit], errors: &[&Located], damage: &mut Damage) -> bool {
    if errors.first().is_some_and(|first| close_brackets(unit, first, damage)) {
        return true;
    }
    let before = unit.repairs.len();
    for error in errors {
        let trap = trap(damage.diagnostics.len());
        let (range, with) = match culprit(unit, error.offset) {
            None => continue,
            Some(Culprit::Body(range)) => (range, trap),
            Some(Culprit::Part(range)) => (range, String::new()),
            Some(Culprit::Method(range, name)) => {
                let supplied = stub.iter().find_map(|stub| stub.method(&name));
                let is_only = unit.methods.iter().filter(|own| own.name == name).count() <= 1;
                let header = supplied.filter(|_| is_only).map(|method| &method.header);
                (range, header.map_or(String::new(), |header| format!("{header} {{ {trap} }}")))
            }
        };
        match unit.repairs.iter().position(|(repaired, _)| *repaired == range) {
            Some(earlier) if earlier < before => continue,
            Some(_) => {}
            None => unit.repairs.push((range, with)),
        }
        damage.diagnostics.push(diagnostic(unit, error));
    }
    unit.repairs.len() > before
}

/// After a missing bracket, only the first error means anything.
fn close_brackets(unit: &mut Unit, first: &Located, damage: &mut Damage) -> bool {
    let is_open =
        |body: &&Range<usize>| unit.repairs.iter().all(|(done, _)| done.start != body.start + 1);
    let Some(body) = unit.unbalanced.iter().find(is_open).filter(|body| body.start <= first.offset)
    else {
        return false;
    };
    let repair = (body.start + 1..body.end, trap(damage.diagnostics.len()) + "}");
    damage.diagnostics.push(match braces::blame(&unit.original, body, first.offset) {
        Some((offset, message)) => Diagnostic::at_byte(&unit.path, &unit.original, offset, message),
        None => diagnostic(unit, first),
    });
    unit.repairs.push(repair);
    true
}

fn culprit(unit: &Unit, offset: usize) -> Option<Culprit> {
    let mut bodies = unit.methods.iter().map(|method| &method.body);
    if let Some(body) = bodies.find(|body| body.contains(&offset)) {
        return Some(Culprit::Body(body.start + 1..body.end - 1));
    }
    let tree = syntax::parse(&unit.text);
    let around: Vec<_> =
        descendants(tree.root()).filter(|n| n.byte_range().contains(&offset)).collect();
    let innermost = |kinds: &[&str]| around.iter().rfind(|node| kinds.contains(&node.kind()));
    let needing = |kinds: &[&str]| {
        innermost(kinds)
            .filter(|_| unit.lacks_a_library)
            .map(|part| Culprit::Part(part.byte_range()))
    };
    let method = || {
        let method = *innermost(&METHODS)?;
        // In `void f(); { … }` the block is a member of its own.
        let block = method.next_named_sibling().filter(|next| next.kind() == "block");
        let block = block.filter(|_| method.child_by_field_name("body").is_none());
        Some(Culprit::Method(
            method.start_byte()..block.unwrap_or(method).end_byte(),
            full_name(&tree, method),
        ))
    };
    needing(&["annotation", "marker_annotation"])
        .or_else(method)
        .or_else(|| needing(&["field_declaration", "superclass", "super_interfaces"]))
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
        ..Diagnostic::at_byte(&unit.path, &unit.original, error.offset, &message)
    }
}

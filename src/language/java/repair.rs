//! Getting round compile errors, so that only the checks which reach one lose marks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::project::Project;
use super::syntax::{self, METHODS, full_name};
use super::unit::{Origin, Unit, class_of};
use super::{DRIVER, needs};
use crate::language::braces;
use crate::language::tree::descendants;
use crate::model::report::Diagnostic;

/// The compile errors that have been worked around so far.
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

/// Makes one round of repairs. A file is dropped only if no smaller repair applies, since an error
/// outside a body may follow from one inside. Errors in other files then wait a round.
pub fn repair(project: &mut Project, errors: &[Located], damage: &mut Damage) {
    let errors_in = |index: usize| errors.iter().filter(|e| e.unit == index).collect::<Vec<_>>();
    let (own, supplied): (Vec<usize>, Vec<usize>) = (0..project.units.len())
        .filter(|index| !errors_in(*index).is_empty())
        .partition(|index| project.units[*index].origin == Origin::Student);
    if own
        .iter()
        .filter(|index| drop_imports(&mut project.units[**index], &errors_in(**index), damage))
        .count()
        > 0
    {
        return;
    }
    let is_hopeless = |index: &&usize| {
        let mut unharmed = Damage { diagnostics: damage.diagnostics.clone(), ..Damage::default() };
        !mend(
            &mut project.units[**index].clone(),
            &project.stub,
            &errors_in(**index),
            &mut unharmed,
        )
    };
    if let Some(&index) = own.iter().find(is_hopeless) {
        let errors =
            errors_in(index).into_iter().map(|error| diagnostic(&project.units[index], error));
        let error = errors.min_by_key(|error| error.needs.is_none()).expect("it has an error");
        return give_up(project, index, error, damage);
    }
    for index in own {
        mend(&mut project.units[index], &project.stub, &errors_in(index), damage);
    }
    for index in supplied.into_iter().rev() {
        if !set_aside(&mut project.units[index], &errors_in(index)) {
            project.units.remove(index);
        }
    }
}

/// Replaces the failing bodies of a starter's file with a `throw`, so that the student's code still
/// builds. False if an error is outside any body, or nothing changed.
fn set_aside(unit: &mut Unit, errors: &[&Located]) -> bool {
    let before = unit.repairs.len();
    for error in errors {
        let Some(method) = unit.methods.iter().find(|own| own.body.contains(&error.offset)) else {
            return false;
        };
        let statement = format!("throw {DRIVER}.Hooks.misfit(\"{}\");", class_of(&method.name));
        let repair = (method.body.start + 1..method.body.end - 1, statement);
        if !unit.repairs.contains(&repair) {
            unit.repairs.push(repair);
        }
    }
    unit.repairs.len() > before
}

/// Removes imports that have errors; true if there were any. Their users are repaired next round.
fn drop_imports(unit: &mut Unit, errors: &[&Located], damage: &mut Damage) -> bool {
    let (text, before) = (unit.text.clone(), unit.repairs.len());
    for error in errors {
        let start =
            text[..error.offset.min(text.len())].rfind([';', '\n']).map_or(0, |end| end + 1);
        let line = text[start..].split_inclusive([';', '\n']).next().unwrap_or_default();
        let range = start..start + line.trim_end().len();
        if line.trim_start().starts_with("import ")
            && unit.repairs.iter().all(|(done, _)| *done != range)
        {
            let name = line.trim_end().trim_end_matches(';').rsplit('.').next().unwrap_or_default();
            let name = if line.contains("import module ") { "*" } else { name };
            unit.lost_imports.push((name.trim().to_owned(), damage.diagnostics.len()));
            damage.diagnostics.push(diagnostic(unit, error));
            unit.repairs.push((range, String::new()));
        }
    }
    unit.repairs.len() > before
}

/// The error for which an import was left out, if `error` only follows from that.
fn lost_import(unit: &Unit, error: &Located) -> Option<usize> {
    let symbol = error.message.lines().find_map(|line| line.trim().strip_prefix("symbol:"));
    let package = error.message.strip_prefix("package ").and_then(|rest| rest.split(' ').next());
    let name =
        symbol.and_then(|own| own.split('(').next()?.split_whitespace().last()).or(package)?;
    let is_it = |lost: &str| {
        lost == name
            || (lost == "*"
                && !error.message.contains("location: variable")
                && (name.starts_with(char::is_uppercase) || error.message.contains("method")))
    };
    unit.lost_imports.iter().find(|(lost, _)| is_it(lost)).map(|(_, blame)| *blame)
}

/// What to take out of a file for an error.
enum Culprit {
    /// The inside of a method's braces.
    Body(Range<usize>),
    /// A whole method, with its name, whose signature has the error.
    Method(Range<usize>, String),
    /// Something that needs an import which was left out.
    Part(Range<usize>),
}

fn mend(unit: &mut Unit, stub: &[Unit], errors: &[&Located], damage: &mut Damage) -> bool {
    if errors.first().is_some_and(|first| close_brackets(unit, first, damage)) {
        return true;
    }
    let before = unit.repairs.len();
    // Handle missing imports, packages and versions first: a body's other errors may follow.
    let mut errors: Vec<_> = errors.iter().map(|error| (error, diagnostic(unit, error))).collect();
    errors.sort_by_key(|(error, own)| own.needs.is_none() && lost_import(unit, error).is_none());
    let mut excused = Vec::new();
    for (error, own) in errors {
        let echoed = lost_import(unit, error);
        let trap = trap(echoed.unwrap_or(damage.diagnostics.len()));
        let (range, with) = match culprit(unit, error.offset, echoed.is_some()) {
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
            Some(earlier) if earlier < before || excused.contains(&range) => continue,
            Some(_) => {}
            None => unit.repairs.push((range.clone(), with)),
        }
        excused.extend((echoed.is_some() || own.needs.is_some()).then_some(range));
        damage.diagnostics.extend(echoed.is_none().then_some(own));
    }
    unit.repairs.len() > before
}

/// Replaces a body that has unbalanced brackets with a trap. Only the first error is used, since
/// the rest follow from it.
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

fn culprit(unit: &Unit, offset: usize, lacks_an_import: bool) -> Option<Culprit> {
    let mut bodies = unit.methods.iter().map(|method| &method.body);
    if let Some(body) = bodies.find(|body| body.contains(&offset)) {
        return Some(Culprit::Body(body.start + 1..body.end - 1));
    }
    let tree = syntax::parse(&unit.text);
    let around: Vec<_> =
        descendants(tree.root()).filter(|n| n.byte_range().contains(&offset)).collect();
    let innermost = |kinds: &[&str]| around.iter().rfind(|node| kinds.contains(&node.kind()));
    let needing = |kinds: &[&str]| {
        innermost(kinds).filter(|_| lacks_an_import).map(|part| Culprit::Part(part.byte_range()))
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

/// Drops a file, and puts the starter's classes in its place, with traps for their tasks.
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
    let found = Diagnostic::at_byte(&unit.path, &unit.original, error.offset, &message);
    let line = found.line.and_then(|line| unit.original.lines().nth(line - 1));
    found.needing(needs::of(&error.message, line.unwrap_or_default()))
}

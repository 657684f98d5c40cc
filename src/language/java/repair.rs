//! The pieces of Java that are taken out for a compile error: an import, a body, a member or a file.

use std::collections::BTreeMap;
use std::ops::Range;

use super::project::Project;
use super::syntax::{self, METHODS, full_name};
use super::unit::{Origin, Unit, class_of};
use super::{DRIVER, needs};
use crate::language::repair::{Change, CompileError, Piece, Repairs};
use crate::language::tree::descendants;
use crate::model::report::Diagnostic;

/// The compile errors that have been worked around so far.
pub struct Damage {
    pub repairs: Repairs,
    /// The classes that were left out, each with the error that is to blame.
    pub broken: BTreeMap<String, usize>,
    pub notes: Vec<String>,
}

impl Default for Damage {
    fn default() -> Self {
        Self { repairs: Repairs::new(trap, follows), broken: BTreeMap::new(), notes: Vec::new() }
    }
}

pub fn trap(diagnostic: usize) -> String {
    format!("throw {DRIVER}.Hooks.trap({diagnostic});")
}

/// Makes one round of repairs. A file is dropped only if no smaller repair applies, since an error
/// outside a body may follow from one inside. Errors in other files then wait a round.
/// Each error comes with the index of its unit.
pub fn repair(project: &mut Project, errors: &[(usize, CompileError)], damage: &mut Damage) {
    let errors_in = |index: usize| -> Vec<&CompileError> {
        errors.iter().filter(|(unit, _)| *unit == index).map(|(_, error)| error).collect()
    };
    let (mut own, supplied): (Vec<usize>, Vec<usize>) = (0..project.units.len())
        .filter(|index| !errors_in(*index).is_empty())
        .partition(|index| matches!(project.units[*index].origin, Origin::Student | Origin::Test));
    // An error in a test may follow from one in the code, so it waits a round.
    if own.iter().any(|index| project.units[*index].origin == Origin::Student) {
        own.retain(|index| project.units[*index].origin == Origin::Student);
    }
    let repairs = &mut damage.repairs;
    let drops =
        |index: &&usize| drop_imports(&mut project.units[**index], &errors_in(**index), repairs);
    if own.iter().filter(drops).count() > 0 {
        return;
    }
    let is_hopeless = |index: &&usize| {
        let mut unit = project.units[**index].clone();
        !mend(&mut unit, &project.stub, errors_in(**index), &mut repairs.clone())
    };
    if let Some(&index) = own.iter().find(is_hopeless) {
        let errors = errors_in(index).into_iter().map(|error| error.diagnostic.clone());
        let error = errors.min_by_key(|error| error.needs.is_none()).expect("it has an error");
        return give_up(project, index, error, damage);
    }
    for index in own {
        mend(&mut project.units[index], &project.stub, errors_in(index), repairs);
    }
    for index in supplied.into_iter().rev() {
        if !set_aside(&mut project.units[index], &errors_in(index)) {
            project.units.remove(index);
        }
    }
}

/// Replaces the failing bodies of a starter's file with a `throw`, so that the student's code still
/// builds. False if an error is outside any body, or nothing changed.
fn set_aside(unit: &mut Unit, errors: &[&CompileError]) -> bool {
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
fn drop_imports(unit: &mut Unit, errors: &[&CompileError], repairs: &mut Repairs) -> bool {
    let text = &unit.text;
    let changes = repairs.take_out(errors.iter().copied(), |error, _| {
        let start =
            text[..error.offset.min(text.len())].rfind([';', '\n']).map_or(0, |end| end + 1);
        let line = text[start..].split_inclusive([';', '\n']).next()?.trim_end();
        let name = line.trim_end_matches(';').rsplit('.').next()?;
        let name = Some(if line.contains("import module ") { "*" } else { name }.trim().to_owned());
        let piece =
            Piece { name, has_one_error: true, ..Piece::removed(start..start + line.len()) };
        (is_import(line) && !is_repaired(unit, &piece.range)).then_some(piece)
    });
    apply(changes, unit)
}

/// Whether `error` is about a name that an import of its file would have brought.
fn follows(error: &CompileError, lost: &str, cause: &Diagnostic) -> bool {
    let message = &error.kind;
    let symbol = message.lines().find_map(|line| line.trim().strip_prefix("symbol:"));
    let package = message.strip_prefix("package ").and_then(|rest| rest.split(' ').next());
    let name = symbol.and_then(|own| own.split('(').next()?.split_whitespace().last()).or(package);
    let is_it = |name: &str| {
        lost == name
            || (lost == "*"
                && !message.contains("location: variable")
                && (name.starts_with(char::is_uppercase) || message.contains("method")))
    };
    let is_in_an_import = error.diagnostic.rendered.lines().nth(1).is_some_and(is_import);
    cause.file == error.diagnostic.file && !is_in_an_import && name.is_some_and(is_it)
}

fn is_import(line: &str) -> bool {
    line.trim_start().starts_with("import ")
}

fn mend(
    unit: &mut Unit,
    stub: &[Unit],
    mut errors: Vec<&CompileError>,
    repairs: &mut Repairs,
) -> bool {
    let inside = |body: &Range<usize>| body.start + 1..body.end;
    let unclosed = unit.unbalanced.iter().find(|body| !is_repaired(unit, &inside(body)));
    if let Some(body) = unclosed.filter(|body| body.start <= errors[0].offset) {
        let trap = repairs.trap_unbalanced(&unit.original, body, errors[0]);
        unit.repairs.push((inside(body), trap + "}"));
        return true;
    }
    // Handle missing imports, packages and versions first: a body's other errors may follow.
    errors.sort_by_key(|own| own.diagnostic.needs.is_none() && repairs.cause_of(own).is_none());
    let changes = repairs.take_out(errors, |error, lacks_an_import| {
        let piece = culprit(unit, stub, error.offset, lacks_an_import)?;
        let piece = Piece { has_one_error: lacks_an_import, ..piece };
        (!is_repaired(unit, &piece.range)).then_some(piece)
    });
    apply(changes, unit)
}

fn is_repaired(unit: &Unit, range: &Range<usize>) -> bool {
    unit.repairs.iter().any(|(done, _)| done == range)
}

/// True if there were any changes.
fn apply(changes: Vec<Change>, unit: &mut Unit) -> bool {
    let is_changed = !changes.is_empty();
    unit.repairs.extend(changes.into_iter().map(|change| (change.range, change.text)));
    is_changed
}

/// What to take out for an error: a method's body; a whole method, whose signature has the error;
/// or something that needs an import which was left out.
fn culprit(unit: &Unit, stub: &[Unit], offset: usize, lacks_an_import: bool) -> Option<Piece> {
    let mut bodies = unit.methods.iter().map(|method| &method.body);
    if let Some(body) = bodies.find(|body| body.contains(&offset)) {
        return Some(Piece::trapped(body.start + 1..body.end - 1));
    }
    let tree = syntax::parse(&unit.text);
    let around: Vec<_> =
        descendants(tree.root()).filter(|n| n.byte_range().contains(&offset)).collect();
    let innermost = |kinds: &[&str]| around.iter().rfind(|node| kinds.contains(&node.kind()));
    // A test's field may be of a class that is missing, which should cost only the tests that use it.
    let needing = |kinds: &[&str]| {
        let part = innermost(kinds).filter(|_| lacks_an_import || unit.origin == Origin::Test)?;
        let field = part.child_by_field_name("declarator").filter(|_| unit.origin == Origin::Test);
        let name = field.map(|own| tree.field(own, "name").to_owned());
        Some(Piece { name, ..Piece::removed(part.byte_range()) })
    };
    let method = || {
        let method = *innermost(&METHODS)?;
        // In `void f(); { … }` the block is a member of its own.
        let block = method.next_named_sibling().filter(|next| next.kind() == "block");
        let block = block.filter(|_| method.child_by_field_name("body").is_none());
        let name = full_name(&tree, method);
        let is_only = unit.methods.iter().filter(|own| own.name == name).count() <= 1;
        let starters = stub.iter().find_map(|stub| stub.method(&name)).filter(|_| is_only);
        Some(Piece {
            around_trap: starters.map(|own| [format!("{} {{ ", own.header), " }".into()]),
            ..Piece::removed(method.start_byte()..block.unwrap_or(method).end_byte())
        })
    };
    needing(&["annotation", "marker_annotation"])
        .or_else(method)
        .or_else(|| needing(&["field_declaration", "superclass", "super_interfaces"]))
}

/// Drops a file, and puts the starter's classes in its place, with traps for their tasks.
fn give_up(project: &mut Project, index: usize, error: Diagnostic, damage: &mut Damage) {
    let (unit, blame) = (project.units.remove(index), damage.repairs.diagnostics.len());
    damage.repairs.diagnostics.push(error);
    let supplied = project.supply(|class| unit.declared.contains(class), Origin::StandsIn(blame));
    let lost = unit.declared.iter().filter(|class| !supplied.contains(class));
    damage.broken.extend(lost.map(|class| (class.clone(), blame)));
    damage.notes.push(format!(
        "{} has an error outside its methods, so all of it was left out.",
        unit.path
    ));
}

/// The compiler's `said` at a byte of the student's own text.
pub fn located(unit: &Unit, offset: usize, said: String) -> CompileError {
    let mut lines = said.lines();
    let mut headline = lines.next().unwrap_or_default().to_owned();
    let details: Vec<&str> = lines.collect();
    // "cannot find symbol" says nothing without its next line.
    if let Some(symbol) = details.iter().find_map(|line| line.trim().strip_prefix("symbol:")) {
        headline += &format!(": {}", symbol.trim());
    }
    let details = details.iter().filter(|line| !line.trim().starts_with("symbol:"));
    let message = details.fold(format!("error: {headline}"), |text, line| text + "\n" + line);
    let found = Diagnostic::at_byte(&unit.path, &unit.original, offset, &message);
    let line = found.line.and_then(|line| unit.original.lines().nth(line - 1));
    let diagnostic = found.needing(needs::of(&said, line.unwrap_or_default()));
    CompileError { diagnostic, offset, kind: said }
}

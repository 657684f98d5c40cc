//! The pieces of Rust that are taken out for a compile error: an import, a body, an item or a file.
//!
//! An error outside a body may follow from one inside, so it waits a round.

use std::collections::BTreeMap;
use std::ops::Range;

use super::adapter::STUDENTS_MAIN;
use super::layout::Layout;
use super::stub::{Stub, trap};
use super::syntax::Syntax;
use crate::language::braces;
use crate::language::repair::{Change, CompileError, Piece, Repairs};
use crate::language::tree::replace_keeping_lines;
use crate::model::exercise::Exercise;
use crate::model::report::Diagnostic;

/// The codes of errors about a name that is not there.
const NOT_FOUND: [&str; 9] =
    ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0574", NO_METHOD];
const NO_METHOD: &str = "E0599";
const NAMES: &str = "grader_names";

pub struct Repairer {
    pub repairs: Repairs,
    stub: Stub,
    /// The error for which a file was left out.
    pub lost_file: Option<usize>,
    pub notes: Vec<String>,
}

impl Repairer {
    pub fn new(exercise: &Exercise) -> Self {
        Self {
            repairs: Repairs::new(trap, follows),
            stub: Stub::of(exercise),
            lost_file: None,
            notes: Vec::new(),
        }
    }

    /// Applies the first kind of repair that changes anything. False if none does.
    pub fn get_round(&mut self, layout: &mut Layout, mut errors: Vec<CompileError>) -> bool {
        // Handle missing crates and versions first: a body's other errors may follow from them.
        errors.sort_by_key(|error| error.diagnostic.needs.is_none());
        let ways = [
            Self::close_brackets,
            Self::drop_imports,
            Self::trap_bodies,
            Self::complete_impls,
            Self::drop_items,
            Self::drop_file,
        ];
        for way in ways {
            let changes = way(self, layout, &errors);
            if changes.is_empty() {
                continue;
            }
            apply(changes, layout);
            return true;
        }
        self.repairs.diagnostics.splice(0..0, errors.into_iter().map(|error| error.diagnostic));
        false
    }

    /// Puts a trap in each body of the generated adapter that has an error, blaming the signature
    /// in the comment at the end of its line. True if anything changed.
    pub fn trap_misfits(&mut self, layout: &mut Layout, errors: &[CompileError]) -> bool {
        let mut changes = Vec::new();
        let is_a_misfit = |error: &&CompileError| {
            error.diagnostic.file.as_deref().is_some_and(Layout::is_calls_adapter)
        };
        for error in errors.iter().filter(is_a_misfit) {
            let text = text_of(layout, error);
            let line = text.get(error.offset..).and_then(|rest| rest.lines().next());
            let signature =
                line.and_then(|line| line.rsplit_once("// ")).map(|(_, signature)| signature);
            let body = Syntax::parse(text).body_around(error.offset);
            if let Some((signature, body)) = signature.zip(body)
                && changes.iter().all(|done: &Change| done.range != body)
            {
                let cause = error.diagnostic.message.replace(STUDENTS_MAIN, "main");
                // The adapter's own traits mean nothing to a student.
                let unknown = cause.strip_prefix("the trait bound `").and_then(|rest| {
                    [": Returned`", ": Argument`"]
                        .iter()
                        .find_map(|end| Some(rest.split_once(end)?.0))
                });
                let cause = unknown
                    .map_or(cause.clone(), |kind| format!("the checks cannot use a `{kind}`"));
                let message = format!(
                    "nothing fits `{signature}` ({cause}). Keep the starter's name and types."
                );
                let lost = self
                    .repairs
                    .cause_of(error)
                    .or(self.lost_file.filter(|_| cause.starts_with("cannot find")));
                changes.push(Change::new(
                    error,
                    body,
                    trap(lost.unwrap_or(self.repairs.diagnostics.len())),
                ));
                self.repairs
                    .diagnostics
                    .extend(lost.is_none().then(|| Diagnostic::general(message)));
            }
        }
        let is_changed = !changes.is_empty();
        apply(changes, layout);
        is_changed
    }

    /// Replaces a body that has unbalanced brackets with a trap. Only the first error is used,
    /// since the rest follow from it.
    fn close_brackets(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Vec<Change> {
        let is_header = |line: &str| line.split_whitespace().take(3).any(|word| word == "fn");
        let text = text_of(layout, &errors[0]);
        // Skip a file that parses: the search would take a multi-line string for an unclosed one.
        let is_sound = !Syntax::parse(text).root().has_error();
        let bodies = braces::unbalanced_bodies(if is_sound { "" } else { text }, is_header);
        let Some(body) = bodies.into_iter().next().filter(|body| body.start <= errors[0].offset)
        else {
            return Vec::new();
        };
        let trap = self.repairs.trap_unbalanced(text, &body, &errors[0]);
        vec![Change::new(&errors[0], body, trap)]
    }

    fn drop_imports(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Vec<Change> {
        self.take_out(layout, errors, |syntax, offset| syntax.import_around(offset).map(named))
    }

    fn trap_bodies(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Vec<Change> {
        self.take_out(layout, errors, |syntax, offset| {
            let body = syntax.body_around(offset)?;
            (!syntax.text[body.clone()].contains("::trap(")).then(|| Piece::trapped(body))
        })
    }

    /// Removes trait methods with a wrong name or signature, and adds a trap for each missing one.
    fn complete_impls(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Vec<Change> {
        let mut changes = Vec::new();
        for error in errors {
            let text = text_of(layout, error);
            let mut impls = Syntax::parse(text).trait_impls().into_iter();
            let Some(item) = impls.find(|item| item.range.contains(&error.offset)) else {
                continue;
            };
            let (faulty, kept): (Vec<_>, Vec<_>) = item.methods.iter().partition(|method| {
                let is_in_it = |other: &CompileError| method.range.contains(&other.offset);
                errors
                    .iter()
                    .any(|other| other.diagnostic.file == error.diagnostic.file && is_in_it(other))
            });
            let mut missing = self.stub.signatures(&item.name);
            let is_the_exercises = !missing.is_empty() && text[..item.range.end].ends_with('}');
            missing.retain(|(name, _)| kept.iter().all(|method| method.name != *name));
            let mut end = Change::new(error, item.range.end - 1..item.range.end, String::new());
            if !is_the_exercises
                || (missing.is_empty() && faulty.is_empty())
                || changes.iter().any(|done| end.overlaps(done))
            {
                continue;
            }
            let body = trap(self.repairs.record(error));
            let methods: String =
                missing.iter().map(|(_, signature)| format!("{signature}{body}")).collect();
            changes.extend(
                faulty.iter().map(|method| Change::new(error, method.range.clone(), String::new())),
            );
            end.text = format!("{methods}}} use crate::{NAMES}::*;");
            changes.push(end);
        }
        if !changes.is_empty()
            && !layout
                .files
                .get(&layout.root)
                .is_some_and(|root| root.contains(&format!("mod {NAMES}")))
        {
            layout.append_to_root(&self.stub.names(NAMES));
        }
        changes
    }

    /// Removes each item that has an error. Code that uses it is repaired in a later round.
    fn drop_items(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Vec<Change> {
        let changes =
            self.take_out(layout, errors, |syntax, offset| syntax.item_around(offset).map(named));
        // An item with no name is an `impl`.
        let nameless = self.repairs.lost_names.iter().find(|(name, _)| name.is_empty());
        self.lost_file = self.lost_file.or(nameless.map(|(_, blame)| *blame));
        changes
    }

    /// Empties the file with the first error, but only if some of the work is in another file.
    fn drop_file(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Vec<Change> {
        let error = &errors[0];
        let (file, text) =
            (error.diagnostic.file.as_deref().unwrap_or_default(), text_of(layout, error));
        let mut others = layout
            .files
            .iter()
            .filter(|(path, _)| *path != file && layout.is_students_module(path));
        if file == layout.root
            || !layout.is_students_module(file)
            || !others.any(|(_, text)| self.stub.is_whole || self.stub.is_implemented_by(text))
        {
            return Vec::new();
        }
        let whole = Change::new(error, 0..text.len(), String::new());
        self.notes
            .push(format!("{file} has an error outside its functions, so all of it was left out."));
        self.lost_file = Some(self.repairs.record(error));
        vec![whole]
    }

    /// Takes out what `find` gives for each error's place in its file.
    fn take_out(
        &mut self,
        layout: &Layout,
        errors: &[CompileError],
        find: fn(&Syntax, usize) -> Option<Piece>,
    ) -> Vec<Change> {
        let mut files = BTreeMap::new();
        for error in errors {
            let parse = || Syntax::parse(text_of(layout, error));
            files.entry(&error.diagnostic.file).or_insert_with(parse);
        }
        self.repairs.take_out(errors, |error, _| find(&files[&error.diagnostic.file], error.offset))
    }
}

fn named((range, name): (Range<usize>, String)) -> Piece {
    Piece { name: Some(name), ..Piece::removed(range) }
}

fn follows(error: &CompileError, lost: &str, cause: &Diagnostic) -> bool {
    let quoted = error.diagnostic.message.split('`').skip(1).step_by(2);
    let is_named = quoted.flat_map(|path| path.split("::")).any(|name| name == lost);
    // A trait of a crate that is not here may have had any method.
    let may_be_its_method = error.kind == NO_METHOD && cause.needs.is_some();
    NOT_FOUND.contains(&&*error.kind) && (is_named || lost == "*" || may_be_its_method)
}

fn apply(mut changes: Vec<Change>, layout: &mut Layout) {
    changes.sort_by_key(|change| (change.range.start, change.range.end));
    for Change { file, range, text: new } in changes.into_iter().rev() {
        let mut text = layout.files.get(&file).unwrap_or_default().to_owned();
        replace_keeping_lines(&mut text, range, &new);
        layout.files.insert(file, text);
    }
}

fn text_of<'a>(layout: &'a Layout, error: &CompileError) -> &'a str {
    error.diagnostic.file.as_ref().and_then(|file| layout.files.get(file)).unwrap_or_default()
}

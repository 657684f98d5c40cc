//! Getting round compile errors, so that only the checks which reach one lose marks.
//!
//! The smallest thing that holds an error is removed: an import, a body, an item or a file. An
//! error outside a body may follow from one inside, so it waits a round.

use std::collections::BTreeMap;
use std::ops::Range;

use super::adapter::STUDENTS_MAIN;
use super::compile::CompileError;
use super::layout::Layout;
use super::stub::{Stub, trap};
use super::syntax::Syntax;
use crate::language::braces;
use crate::language::tree::replace_keeping_lines;
use crate::model::exercise::Exercise;
use crate::model::report::Diagnostic;

/// The codes of errors about a name that is not there.
const NOT_FOUND: [&str; 9] =
    ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0574", NO_METHOD];
const NO_METHOD: &str = "E0599";
const NAMES: &str = "grader_names";

/// New text for ranges of files, in order.
type Changes = BTreeMap<(String, usize, usize), String>;

pub struct Repairs {
    stub: Stub,
    /// Whether any file may hold work, and not just those that implement the stub's traits.
    is_declared: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// The error for which a file was left out.
    pub lost_file: Option<usize>,
    /// Each name that was left out, with the error that is to blame. `*` may be any name.
    lost_names: Vec<(String, usize)>,
}

impl Repairs {
    pub fn new(exercise: &Exercise) -> Self {
        let (stub, is_declared) = (Stub::of(exercise), exercise.is_declared());
        Self { stub, is_declared, diagnostics: Vec::new(), lost_file: None, lost_names: Vec::new() }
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
        self.diagnostics.splice(0..0, errors.into_iter().map(|error| error.diagnostic));
        false
    }

    /// Puts a trap in each body of the generated adapter that has an error, blaming the signature
    /// in the comment at the end of its line. True if anything changed.
    pub fn trap_misfits(&mut self, layout: &mut Layout, errors: &[CompileError]) -> bool {
        let mut changes = Changes::new();
        let is_a_misfit = |error: &&CompileError| {
            error.diagnostic.file.as_deref().is_some_and(Layout::is_calls_adapter)
        };
        for error in errors.iter().filter(is_a_misfit) {
            let text = text_of(layout, error);
            let line = text.get(error.offset..).and_then(|rest| rest.lines().next());
            let signature =
                line.and_then(|line| line.rsplit_once("// ")).map(|(_, signature)| signature);
            let body = Syntax::parse(text).body_around(error.offset).map(|body| key(error, body));
            if let Some((signature, body)) =
                signature.zip(body).filter(|(_, body)| !changes.contains_key(body))
            {
                let cause = error.diagnostic.message.replace(STUDENTS_MAIN, "main");
                let message = format!(
                    "nothing fits `{signature}` ({cause}). Keep the starter's name and types."
                );
                let lost = self
                    .cause_of(error)
                    .or(self.lost_file.filter(|_| cause.starts_with("cannot find")));
                changes.insert(body, trap(lost.unwrap_or(self.diagnostics.len())));
                self.diagnostics.extend(lost.is_none().then(|| Diagnostic::general(message)));
            }
        }
        let is_changed = !changes.is_empty();
        apply(changes, layout);
        is_changed
    }

    /// Replaces a body that has unbalanced brackets with a trap. Only the first error is used,
    /// since the rest follow from it.
    fn close_brackets(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Changes {
        let is_header = |line: &str| line.split_whitespace().take(3).any(|word| word == "fn");
        let text = text_of(layout, &errors[0]);
        // Skip a file that parses: the search would take a multi-line string for an unclosed one.
        let is_sound = !Syntax::parse(text).root().has_error();
        let bodies = braces::unbalanced_bodies(if is_sound { "" } else { text }, is_header);
        let Some(body) = bodies.into_iter().next().filter(|body| body.start <= errors[0].offset)
        else {
            return Changes::new();
        };
        let (file, diagnostic) = (errors[0].diagnostic.file.as_deref(), self.record(&errors[0]));
        if let Some((offset, message)) = braces::blame(text, &body, errors[0].offset) {
            self.diagnostics[diagnostic] =
                Diagnostic::at_byte(file.unwrap_or_default(), text, offset, message);
        }
        [(key(&errors[0], body), trap(diagnostic))].into()
    }

    fn drop_imports(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Changes {
        let (mut changes, files) = (Changes::new(), parsed(layout, errors));
        for error in errors {
            if let Some((import, name)) = files[&error.diagnostic.file].import_around(error.offset)
            {
                let blame = self.record(error);
                self.lost_names.push((name, blame));
                remove(key(error, import), &mut changes);
            }
        }
        changes
    }

    fn trap_bodies(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Changes {
        let (mut changes, files) = (Changes::new(), parsed(layout, errors));
        let mut excused = Vec::new();
        for error in errors {
            let text = text_of(layout, error);
            let body = files[&error.diagnostic.file].body_around(error.offset);
            if let Some(body) = body
                .filter(|body| !text[body.clone()].contains("::trap("))
                .map(|body| key(error, body))
                && !excused.contains(&body)
            {
                let diagnostic = self.record(error);
                excused.extend(self.diagnostics[diagnostic].needs.is_some().then(|| body.clone()));
                changes.entry(body).or_insert(trap(diagnostic));
            }
        }
        changes
    }

    /// Removes trait methods with a wrong name or signature, and adds a trap for each missing one.
    fn complete_impls(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Changes {
        let mut changes = Changes::new();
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
            let end = key(error, item.range.end - 1..item.range.end);
            if !is_the_exercises
                || (missing.is_empty() && faulty.is_empty())
                || changes.contains_key(&end)
            {
                continue;
            }
            let body = trap(self.record(error));
            let methods: String =
                missing.iter().map(|(_, signature)| format!("{signature}{body}")).collect();
            changes.extend(
                faulty.iter().map(|method| (key(error, method.range.clone()), String::new())),
            );
            changes.insert(end, format!("{methods}}} use crate::{NAMES}::*;"));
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
    fn drop_items(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Changes {
        let (mut changes, files) = (Changes::new(), parsed(layout, errors));
        for error in errors {
            if let Some((item, name)) = files[&error.diagnostic.file].item_around(error.offset) {
                let blame = self.record(error);
                if name.is_empty() {
                    self.lost_file.get_or_insert(blame);
                }
                self.lost_names.push((name, blame));
                remove(key(error, item), &mut changes);
            }
        }
        changes
    }

    /// Empties the file with the first error, but only if some of the work is in another file.
    fn drop_file(&mut self, layout: &mut Layout, errors: &[CompileError]) -> Changes {
        let error = &errors[0];
        let (file, text) =
            (error.diagnostic.file.as_deref().unwrap_or_default(), text_of(layout, error));
        let mut others = layout
            .files
            .iter()
            .filter(|(path, _)| *path != file && layout.is_students_module(path));
        if file == layout.root
            || !layout.is_students_module(file)
            || !others.any(|(_, text)| self.is_declared || self.stub.is_implemented_by(text))
        {
            return Changes::new();
        }
        let whole = key(error, 0..text.len());
        layout
            .notes
            .push(format!("{file} has an error outside its functions, so all of it was left out."));
        self.lost_file = Some(self.record(error));
        [(whole, String::new())].into()
    }

    /// Records `error` and returns its index. If it only follows from an earlier repair, returns
    /// the index of that repair's error instead.
    fn record(&mut self, error: &CompileError) -> usize {
        self.cause_of(error).unwrap_or_else(|| {
            self.diagnostics.push(error.diagnostic.clone());
            self.diagnostics.len() - 1
        })
    }

    fn cause_of(&self, error: &CompileError) -> Option<usize> {
        let quoted = error.diagnostic.message.split('`').skip(1).step_by(2);
        let names: Vec<&str> = quoted.flat_map(|path| path.split("::")).collect();
        let is_the_cause = |(name, blame): &&(String, usize)| {
            // A trait of a crate that is not here may have had any method.
            let may_be_its_method =
                error.code == NO_METHOD && self.diagnostics[*blame].needs.is_some();
            names.contains(&&**name) || name == "*" || may_be_its_method
        };
        let lost = self.lost_names.iter().find(is_the_cause);
        lost.filter(|_| NOT_FOUND.contains(&&*error.code)).map(|(_, blame)| *blame)
    }
}

/// The syntax of each file that has an error.
fn parsed<'a>(layout: &'a Layout, errors: &[CompileError]) -> BTreeMap<Option<String>, Syntax<'a>> {
    let mut files = BTreeMap::new();
    for error in errors {
        files
            .entry(error.diagnostic.file.clone())
            .or_insert_with(|| Syntax::parse(text_of(layout, error)));
    }
    files
}

/// Adds the removal of a range, unless part of it is being changed already.
fn remove(range: (String, usize, usize), changes: &mut Changes) {
    if changes
        .keys()
        .all(|(file, start, end)| *file != range.0 || range.2 <= *start || *end <= range.1)
    {
        changes.insert(range, String::new());
    }
}

fn apply(changes: Changes, layout: &mut Layout) {
    for ((file, start, end), with) in changes.into_iter().rev() {
        let mut text = layout.files.get(&file).unwrap_or_default().to_owned();
        replace_keeping_lines(&mut text, start..end, &with);
        layout.files.insert(file, text);
    }
}

fn text_of<'a>(layout: &'a Layout, error: &CompileError) -> &'a str {
    error.diagnostic.file.as_ref().and_then(|file| layout.files.get(file)).unwrap_or_default()
}

fn key(error: &CompileError, range: Range<usize>) -> (String, usize, usize) {
    (error.diagnostic.file.clone().unwrap_or_default(), range.start, range.end)
}

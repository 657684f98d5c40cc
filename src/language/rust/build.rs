//! Building as much of a submission as will build.
//!
//! A function whose body does not compile gets a trap in its place, so that only the checks
//! which reach it lose marks.

use std::collections::BTreeMap;

use super::compile::{CompileError, Compiled, compile};
use super::layout::Layout;
use super::syntax::Syntax;
use super::toolchain::DRIVER;
use crate::error::Result;
use crate::exercise::Exercise;
use crate::files::Files;
use crate::language::tree::replace_keeping_lines;
use crate::language::{Diagnostic, Launch, Profile, Program};

/// The compiler finds errors in rounds: syntax, then names and types, then borrowing.
const MOST_ROUNDS: usize = 5;

pub fn build(exercise: &Exercise, files: &Files, profile: Profile) -> Result<Program> {
    let mut layout = Layout::new(exercise, files)?;
    let Some(edited_api) = layout.edited_api.take() else {
        return build_with_traps(exercise, layout, profile);
    };
    let api = layout.api_path();
    let mut supplied = build_with_traps(exercise, layout.clone(), profile)?;
    if !supplied.diagnostics.is_empty() {
        // The code may lean on something that the student added to the API.
        layout.files.insert(api, edited_api);
        let mut edited = build_with_traps(exercise, layout, profile)?;
        if damage(&edited) < damage(&supplied) {
            edited
                .notes
                .push("api.rs has been edited. The code needs that, so it was kept.".into());
            return Ok(edited);
        }
    }
    supplied.notes.push("api.rs has been edited. The supplied one was used instead.".into());
    Ok(supplied)
}

fn damage(program: &Program) -> (bool, usize) {
    (matches!(program.launch, Launch::NotBuilt), program.diagnostics.len())
}

fn build_with_traps(exercise: &Exercise, mut layout: Layout, profile: Profile) -> Result<Program> {
    let mut program = Program::new(Launch::NotBuilt);
    let mut completed = false;
    for _ in 0..MOST_ROUNDS {
        let errors = match compile(&layout, profile)? {
            Compiled::Errors(errors) => errors,
            Compiled::Program(path) => {
                program.launch = Launch::Command { path, arguments: Vec::new(), environment: &[] };
                break;
            }
        };
        let (theirs, ours): (Vec<_>, Vec<_>) = errors.into_iter().partition(is_in_students_file);
        if !theirs.is_empty() {
            if !set_traps(&mut layout, theirs, &mut program.diagnostics) {
                break;
            }
        } else if !completed && let Some(whole) = layout.with_missing_impls(exercise) {
            (layout, completed) = (whole, true);
        } else {
            program.diagnostics.splice(0..0, ours.into_iter().take(1).map(misfit));
            break;
        }
    }
    program.notes = layout.notes;
    Ok(program)
}

fn is_in_students_file(error: &CompileError) -> bool {
    error.diagnostic.file.as_deref().is_some_and(|file| !Layout::is_generated(file))
}

/// Traps each body with an error in it. If no error is in a body, none can be got round.
///
/// An error outside a body may be an echo of one inside, so it is judged in the next round.
fn set_traps(layout: &mut Layout, errors: Vec<CompileError>, found: &mut Vec<Diagnostic>) -> bool {
    let mut traps = BTreeMap::new();
    let mut outside = Vec::new();
    for CompileError { diagnostic, offset } in errors.into_iter().take(50) {
        let file = diagnostic.file.clone().unwrap_or_default();
        match Syntax::parse(layout.files.get(&file).unwrap_or_default()).body_around(offset) {
            Some(body) => {
                traps.entry((file, body.start, body.end)).or_insert(found.len());
                found.push(diagnostic);
            }
            None => outside.push(diagnostic),
        }
    }
    if traps.is_empty() {
        found.splice(0..0, outside);
        return false;
    }
    for ((file, start, end), index) in traps.into_iter().rev() {
        let mut text = layout.files.get(&file).unwrap_or_default().to_owned();
        replace_keeping_lines(&mut text, start..end, &format!("{{ ::{DRIVER}::trap({index}) }}"));
        layout.files.insert(file, text);
    }
    true
}

/// An error in the grader's own files, which means that the code does not fit the API.
fn misfit(error: CompileError) -> Diagnostic {
    let Diagnostic { file, message, .. } = error.diagnostic;
    Diagnostic::general(match file {
        Some(_) => format!("the code does not fit the supplied api.rs: {message}"),
        None => message,
    })
}

//! Building as much of a submission as will build.

use std::path::PathBuf;
use std::sync::Arc;

use super::compile::{Compiled, compile};
use super::layout::{Layout, NEWEST_EDITION, Target};
use super::repair::Repairer;
use crate::base::error::Result;
use crate::base::files::{Files, name_of};
use crate::base::notation::Kind;
use crate::language::repair::{self, CompileError, Round};
use crate::language::{CacheFolder, Executable, Job, Launch, Profile, Program};
use crate::model::exercise::Exercise;
use crate::model::report::Diagnostic;

pub fn build(exercise: &Exercise, files: &Files, job: Job) -> Result<Program> {
    if !exercise.has_module() && !exercise.has_signatures() {
        return check_only(exercise, files, job);
    }
    // The adapter keeps objects, and a whole program keeps its standard input.
    let is_plain = exercise.interface.functions.iter().all(|own| own.kind == Kind::Function);
    let can_reset = is_plain && keeps_nothing(exercise, files);
    let own_files =
        files.iter().filter(|(path, _)| path.ends_with(".rs") && name_of(path) != "api.rs");
    Ok(Program {
        can_reset,
        own_files: own_files.collect(),
        ..build_on_an_api(exercise, files, job)?
    })
}

/// For an exercise that makes no calls: the code's errors, and nothing to run.
fn check_only(exercise: &Exercise, files: &Files, job: Job) -> Result<Program> {
    let (mut layout, mut repairer) =
        (Layout::of_library(exercise, files, job)?, Repairer::new(exercise));
    let built = with_traps(exercise, &mut layout, &mut repairer, job)?;
    Ok(Program {
        diagnostics: repairer.repairs.diagnostics,
        own_files: files.iter().filter(|(path, _)| layout.is_students_module(path)).collect(),
        notes: layout.notes,
        repair_notes: repairer.notes,
        ..Program::new(built.map_or(Launch::NotBuilt, |_| Launch::Absent))
    })
}

fn build_on_an_api(exercise: &Exercise, files: &Files, job: Job) -> Result<Program> {
    let mut layout = Layout::new(exercise, files)?;
    settle_edition(&mut layout, job)?;
    let Some(edited_api) = layout.edited_api.take() else {
        return build_with_traps(exercise, layout, job);
    };
    let api = layout.api_path();
    let mut supplied = build_with_traps(exercise, layout.clone(), job)?;
    if !supplied.diagnostics.is_empty() {
        // The code may lean on something that the student added to the API.
        layout.files.insert(api, edited_api);
        let mut edited = build_with_traps(exercise, layout, job)?;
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

/// Switches edition if that makes the code compile: to 2021 if it names none, or to the newest if
/// the supplied files are too new for the one that it names.
pub fn settle_edition(layout: &mut Layout, job: Job) -> Result<()> {
    let other = match layout.cargo.edition() {
        _ if job.profile == Profile::Probed => return Ok(()),
        Some(NEWEST_EDITION) => return Ok(()),
        Some(_) => NEWEST_EDITION,
        None => "2021",
    };
    let Compiled::Errors(errors) = compile(layout, job)? else { return Ok(()) };
    let is_theirs = |error: &CompileError| {
        error.diagnostic.file.as_deref().is_some_and(|file| layout.is_students_module(file))
    };
    let is_worth_trying = errors.iter().any(is_theirs) != (other == NEWEST_EDITION);
    let mut again = layout.clone();
    again.edition = other;
    if is_worth_trying && matches!(compile(&again, job)?, Compiled::Program(_)) {
        *layout = again;
    }
    Ok(())
}

fn debug_build(layout: &Layout) -> Option<(Executable, CacheFolder)> {
    let cache = CacheFolder::throwaway().ok()?;
    let Ok(Compiled::Program(path)) =
        compile(layout, Job { profile: Profile::Debug, cache: &cache })
    else {
        return None;
    };
    Some((
        Executable { path, environment: &[("GRADER_STACK", "1")], ..Executable::default() },
        cache,
    ))
}

fn damage(program: &Program) -> (bool, usize) {
    (matches!(program.launch, Launch::NotBuilt), program.diagnostics.len())
}

/// Compiles the crate, taking out what has errors, and gives the path of what was built.
pub fn with_traps(
    exercise: &Exercise,
    layout: &mut Layout,
    repairer: &mut Repairer,
    job: Job,
) -> Result<Option<PathBuf>> {
    let mut may_complete = exercise.has_module() && layout.target == Target::Program;
    repair::until_built(|| {
        let mut errors = match compile(layout, job)? {
            Compiled::Errors(errors) => errors,
            Compiled::Program(path) => return Ok(Round::Built(path)),
        };
        for error in &mut errors {
            error.diagnostic.needs = layout.cargo.need(error, &layout.crates);
        }
        let (theirs, ours): (Vec<_>, Vec<_>) = errors.into_iter().partition(is_in_students_file);
        if !theirs.is_empty() && job.profile == Profile::Probed {
            repairer.repairs.diagnostics.extend(theirs.into_iter().map(|own| own.diagnostic));
            return Ok(Round::Hopeless);
        } else if !theirs.is_empty() {
            if !repairer.get_round(layout, theirs) {
                return Ok(Round::Hopeless);
            }
        } else if may_complete
            && let Some(whole) = layout.with_missing_impls(exercise, repairer.lost_file)
        {
            (*layout, may_complete) = (whole, false);
        } else if !repairer.trap_misfits(layout, &ours) {
            repairer.repairs.diagnostics.splice(0..0, ours.into_iter().take(1).map(misfit));
            return Ok(Round::Hopeless);
        }
        Ok(Round::Repaired)
    })
}

fn build_with_traps(exercise: &Exercise, mut layout: Layout, job: Job) -> Result<Program> {
    let mut repairer = Repairer::new(exercise);
    let built = with_traps(exercise, &mut layout, &mut repairer, job)?;
    let launch = built.map_or(Launch::NotBuilt, |path| {
        Launch::Native(Executable { path, ..Executable::default() })
    });
    Ok(Program {
        diagnostics: repairer.repairs.diagnostics,
        notes: std::mem::take(&mut layout.notes),
        repair_notes: repairer.notes,
        debug_build: Some(Arc::new(move || debug_build(&layout))),
        ..Program::new(launch)
    })
}

/// True if the student's files can keep no state between calls, so one process can serve every
/// scenario. When in doubt it is false, which only costs time.
fn keeps_nothing(exercise: &Exercise, files: &Files) -> bool {
    // Hash tables count as state: their order depends on how many were made before.
    const SIGNS: &str = "static unsafe extern thread Hash hash RandomState leak forget into_raw Manually \
        Rc Arc fs env hook include path";
    let is_supplied = |text: &str| {
        ["rust/api.rs", "rust/main.rs"].iter().any(|path| exercise.files.get(path) == Some(text))
    };
    let mut own = files.iter().filter(|(path, text)| path.ends_with(".rs") && !is_supplied(text));
    exercise.manifest.binding("rust").crates.is_empty()
        && own.all(|(_, text)| {
            let text = text.replace("'static", "");
            !SIGNS.split(' ').any(|sign| text.contains(sign))
        })
}

fn is_in_students_file(error: &CompileError) -> bool {
    error.diagnostic.file.as_deref().is_some_and(|file| !Layout::is_generated(file))
}

/// An error in the grader's own files, which means that the code does not fit the API.
fn misfit(error: CompileError) -> Diagnostic {
    let Diagnostic { file, message, .. } = error.diagnostic;
    Diagnostic::general(match file {
        Some(_) => format!("the code does not fit what is supplied: {message}"),
        None => message,
    })
}

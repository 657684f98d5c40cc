//! Building as much of a submission as will build.

use std::path::Path;

use serde_json::{Value, json};

use super::compiler::{Compiled, JavacError, compile};
use super::edits::Edited;
use super::jdk::{ENVIRONMENT, Jdk};
use super::project::Project;
use super::repair::{Damage, located, repair};
use super::unit::{Origin, Unit};
use super::{ID, hooks, jars, modifiers, randomness, suite, syntax};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::language::cache::CacheFolder;
use crate::language::repair::{Round, until_built};
use crate::language::{Executable, Job, Launch, Profile, Program};
use crate::model::exercise::Exercise;
use crate::model::report::Diagnostic;

/// With `tests`, the program serves those, and answers no other calls.
pub fn build(
    exercise: &Exercise,
    files: &Files,
    tests: Option<&Files>,
    job: Job,
) -> Result<Program> {
    let mut project = Project::new(exercise, files, tests)?;
    project.jar = jars::install(exercise)?;
    let mut damage = Damage::default();
    let launch = match classes(&mut project, &mut damage, job)? {
        Some(classes) => launch(exercise, &project, (classes, tests), &damage, job)?,
        None => Launch::NotBuilt,
    };
    let pauses =
        |unit: &&Unit| hooks::tame(&syntax::parse(&unit.text), &project, &mut unit.edits());
    let pausing = project
        .units
        .iter()
        .filter(|unit| unit.mentions.contains("sleep") && !exercise.runs_tests())
        .filter(pauses);
    let pauses: Vec<_> =
        pausing.map(|unit| format!("The pauses in {} were skipped.", unit.path)).collect();
    let unseeded =
        project.units.iter().filter(|unit| !unit.is_seeded && unit.origin != Origin::Test);
    let unseeded: Vec<_> = unseeded
        .map(|unit| format!("Random numbers in {} do not follow the seed.", unit.path))
        .collect();
    project.notes.extend(modifiers::notes(exercise, &project));
    let mut own_files = project.own_files();
    own_files.extend(
        tests.iter().flat_map(|own| own.iter()).filter(|(path, _)| path.ends_with(".java")),
    );
    Ok(Program {
        can_reset: tests.is_none(),
        diagnostics: damage.repairs.diagnostics,
        own_files,
        notes: project.notes,
        repair_notes: [damage.notes, pauses, unseeded].concat(),
        wording: project.wording,
        ..Program::new(launch)
    })
}

fn classes(
    project: &mut Project,
    damage: &mut Damage,
    Job { profile, cache }: Job,
) -> Result<Option<Value>> {
    until_built(|| {
        let (compiled, edited) = compile_edited(project, false, cache)?;
        let errors = match compiled {
            Compiled::Classes(classes) => return Ok(Round::Built(classes)),
            Compiled::Errors(errors) => errors,
            Compiled::GaveUp(why) => {
                let message = format!("the compiler {why}; simplify the code, or hand in less");
                damage.repairs.diagnostics.insert(0, Diagnostic::general(message));
                return Ok(Round::Hopeless);
            }
        };
        if profile != Profile::Probed && unseed(project, &errors, cache)? {
            return Ok(Round::Repaired);
        }
        let errors = errors.into_iter().map(|JavacError { file, offset, message }| {
            (file, located(&project.units[file], edited[file].origin(offset), message))
        });
        let errors: Vec<_> = errors.collect();
        if profile == Profile::Probed {
            damage.repairs.diagnostics.extend(errors.into_iter().map(|(_, own)| own.diagnostic));
            return Ok(Round::Hopeless);
        }
        repair(project, &errors, damage);
        Ok(Round::Repaired)
    })
}

/// Turns off seeding for each file that has fewer errors without it. True if there was one.
fn unseed(project: &mut Project, errors: &[JavacError], cache: &CacheFolder) -> Result<bool> {
    let count =
        |errors: &[JavacError], index| errors.iter().filter(|own| own.file == index).count();
    let suspects: Vec<usize> = (0..project.units.len())
        .filter(|index| project.units[*index].is_seeded && count(errors, *index) > 0)
        .collect();
    suspects.iter().for_each(|index| project.units[*index].is_seeded = false);
    let unseeded = match compile_edited(project, false, cache)?.0 {
        Compiled::Errors(errors) => errors,
        _ => Vec::new(),
    };
    for &index in &suspects {
        project.units[index].is_seeded = count(&unseeded, index) >= count(errors, index);
    }
    Ok(suspects.iter().any(|index| !project.units[*index].is_seeded))
}

fn compile_edited(
    project: &Project,
    is_watched: bool,
    cache: &CacheFolder,
) -> Result<(Compiled, Vec<Edited>)> {
    let edited = project.units.iter().map(|unit| {
        let (tree, mut edits) = (syntax::parse(&unit.text), unit.edits());
        if unit.origin == Origin::Test {
            return edits.apply(&unit.original);
        } else if project.is_under_test {
            hooks::probe_equals(&tree, &mut edits);
        }
        hooks::intercept(&tree, &project.binding.intercept, &mut edits);
        hooks::mark_unwritten(&tree, project, unit, &mut edits);
        hooks::tame(&tree, project, &mut edits);
        if unit.is_seeded {
            randomness::seed(&tree, project, &mut edits);
        }
        if is_watched {
            hooks::watch(&tree, &mut edits);
        }
        edits.apply(&unit.original)
    });
    let edited: Vec<Edited> = edited.collect();
    let sources = project.units.iter().zip(&edited);
    Ok((
        compile(
            sources.map(|(unit, edited)| (&*unit.path, &*edited.text)),
            project.jar.as_deref(),
            cache,
        )?,
        edited,
    ))
}

fn launch(
    exercise: &Exercise,
    project: &Project,
    (classes, tests): (Value, Option<&Files>),
    damage: &Damage,
    Job { profile, cache }: Job,
) -> Result<Launch> {
    let watched =
        match project.binding.watch.then(|| compile_edited(project, true, cache)).transpose()? {
            Some((Compiled::Classes(classes), _)) => Some(classes),
            _ => None,
        };
    let adapter = (exercise.has_module()).then(|| adapter(exercise)).transpose()?;
    let mut program = json!({
        "adapter": adapter,
        "names": project.wording.names,
        "broken": damage.broken,
        "unusable": project.unusable_methods(),
    });
    // These may be many megabytes, and `json!` would copy them.
    (program["classes"], program["watched"]) = (classes, watched.unwrap_or_default());
    let mut runtime = runtime(exercise, profile, project.jar.as_deref())?;
    if let Some(tests) = tests {
        program["suite"] = suite::settings(project, tests, project.jar.as_deref())?;
        // Gradle and Maven turn `assert` on for tests.
        runtime.arguments.insert(0, "-ea".into());
    }
    Ok(Launch::hosted(runtime, &program))
}

pub fn runtime(exercise: &Exercise, profile: Profile, jar: Option<&Path>) -> Result<Executable> {
    // The JVM needs the other half of the memory for itself.
    let heap = format!("-Xmx{}m", (exercise.manifest.limits.memory_mib.get() / 2).max(16));
    let tiers =
        format!("-XX:TieredStopAtLevel={}", if profile == Profile::Optimised { 4 } else { 1 });
    let jdk = Jdk::get()?;
    // How deep a stack goes depends on what has been compiled so far, so the main thread has far more
    // than `java` gives it. The launcher reads the first flag, and other threads get the second.
    let [main_stack, other_stacks] = ["-Xss16m", "-XX:ThreadStackSize=1024"];
    let arguments = jdk.arguments(
        &["-Xms16m", main_stack, other_stacks, &heap, &tiers, &jdk.trust()],
        jar,
        "Driver",
    );
    Ok(Executable {
        path: jdk.java.clone(),
        arguments,
        environment: ENVIRONMENT,
        reads: jdk.reads().into_iter().chain(jar.map(Path::to_owned)).collect(),
    })
}

fn adapter(exercise: &Exercise) -> Result<Value> {
    let path = exercise.shown("java/Adapter.java");
    exercise.file("java/Adapter.java")?;
    let why =
        match compile(exercise.adapter(ID, ".java").iter(), None, &CacheFolder::of_programs()?)? {
            Compiled::Classes(classes) => return Ok(classes),
            Compiled::Errors(errors) => errors[0].message.replace('\n', " "),
            Compiled::GaveUp(why) => why.to_owned(),
        };
    Err(Error::input(format!(
        "{path} does not compile ({why}). Restore it from the original exercise."
    )))
}

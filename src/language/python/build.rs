//! Remembering what a dry run of a submission found.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::chosen_files::ChosenFiles;
use super::dry_run::{Findings, dry_run};
use super::interpreter::Interpreter;
use super::{DESCRIPTOR, ID, Python, suite};
use crate::base::error::{Error, Result};
use crate::base::files::{Files, fingerprint};
use crate::base::sandbox::{Guards, Limits};
use crate::language::cache::CacheFolder;
use crate::language::{Language, Launch, Program, Sources, select, testing};
use crate::model::exercise::{Exercise, Wording};
use crate::model::report::Diagnostic;

const FINDINGS: &str = "findings.json";

/// With `tests`, the program serves those, and answers no other calls.
pub fn build(
    exercise: &Exercise,
    sources: &Sources,
    tests: Option<&Files>,
    cache: &CacheFolder,
) -> Result<Program> {
    let interpreter = Interpreter::for_exercise(exercise)?;
    let ChosenFiles { mut own, supplied, entries, main, modules, notes } =
        ChosenFiles::new(exercise, &sources.files, tests.unwrap_or(&exercise.tests(ID)))?;
    let wording = Wording::new(&exercise.manifest, ID);
    let code = || supplied.iter().chain(own.iter());
    let mut data = sources.data_for(exercise, &Python);
    let unused = sources.files.iter().filter(|(path, _)| select::is_candidate(&DESCRIPTOR, path));
    for (path, text) in unused.chain(code()).collect::<Files>().iter() {
        data.add(vec![path.to_owned()], sources.saved_bytes(path).unwrap_or(text.as_bytes()));
    }
    let stub = exercise.stub("python");
    let starter = stub.iter().filter(|(path, _)| Python.owns(path)).map(|(_, text)| text);
    let request = json!({
        "files": code().collect::<Files>(),
        "starter": starter.collect::<Vec<_>>(),
        "names": wording.names,
        "entries": entries,
        "main": main,
    });
    // The reply holds all the code.
    let usual: Limits = exercise.manifest.limits.into();
    let limits = Limits { reply_bytes: Limits::COMPILER.reply_bytes, ..usual };

    let unusable = |cause| cache.unusable(&cause);
    let key = fingerprint([
        &*interpreter.folder.to_string_lossy(),
        &format!("{:?}", interpreter.packages),
        &request.to_string(),
        &data.fingerprint(),
        &format!("{limits:?} {:?}", Guards::here()?.named()),
    ]);
    let is_whole = |entry: &Path| entry.join(FINDINGS).is_file();
    let mut tried_in = None;
    let entry = cache.entry(&key, is_whole, |draft| {
        let findings;
        (findings, tried_in) = dry_run(&interpreter, request, &data, limits)?;
        fs::write(draft.join(FINDINGS), json!(findings).to_string()).map_err(unusable)
    })?;
    let findings =
        fs::read(entry.join(FINDINGS)).and_then(|json| Ok(serde_json::from_slice(&json)?));
    let mut findings: Findings = findings.map_err(unusable)?;
    if let Some((one, other)) = &findings.rivals {
        return Err(Error::rivals(one, other));
    }

    let errors = findings.errors.iter().map(|error| {
        let text = own.get(&error.file).unwrap_or_default();
        let place = (error.line, error.column);
        Diagnostic::at(&error.file, text, place, &error.message).needing(error.needs.clone())
    });
    let diagnostics = errors.collect();
    let pausing = own.iter().filter(|(_, text)| text.contains("sleep(") && !exercise.runs_tests());
    let pauses = pausing.map(|(path, _)| format!("The pauses in {path} were skipped.")).collect();
    if let Some(tests) = tests {
        findings.program["suite"] = suite::settings(exercise, tests, &modules);
        // A test may open or run a file by the name that the starter gives it.
        for (module, text) in
            modules.iter().filter_map(|(name, path)| Some((name, own.get(path.as_ref()?)?)))
        {
            data.add(vec![format!("{}.py", module.replace('.', "/"))], text.as_bytes());
        }
        own.extend(suite::on_disk(exercise, tests).iter().filter(|(path, _)| Python.owns(path)));
    }
    let mut program = Program {
        diagnostics,
        notes,
        repair_notes: [findings.as_notes(exercise.interface.program().is_some()), pauses].concat(),
        respelt: findings.respelt,
        wording,
        can_reset: tests.is_none(),
        own_files: own,
        data,
        ..Program::new(Launch::hosted(interpreter.runtime(), &findings.program))
    };
    if let Some(tests) = tests {
        let folder = testing::folder(exercise, &Python);
        testing::add_data(&mut program, &suite::on_disk(exercise, tests), &folder);
    } else if let Some(mut process) = tried_in {
        process.limit_replies(usual.reply_bytes);
        program.spare.put(process);
    }
    Ok(program)
}

//! Remembering what a dry run of a submission found.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::chosen_files::ChosenFiles;
use super::dry_run::{Findings, dry_run};
use super::interpreter::Interpreter;
use super::{ID, Python};
use crate::base::error::{Error, Result};
use crate::base::files::{Files, fingerprint};
use crate::base::sandbox::{Guards, Limits};
use crate::language::cache::CacheFolder;
use crate::language::{Language, Launch, Program, Sources};
use crate::model::exercise::{Exercise, Wording};
use crate::model::report::Diagnostic;

const FINDINGS: &str = "findings.json";

pub fn build(exercise: &Exercise, sources: &Sources, cache: &CacheFolder) -> Result<Program> {
    let interpreter = Interpreter::for_exercise(exercise)?;
    let ChosenFiles { own, supplied, entries, main, notes } =
        ChosenFiles::new(exercise, &sources.files)?;
    let wording = Wording::new(&exercise.manifest, ID);
    let code = || supplied.iter().chain(own.iter());
    let mut data = sources.data_for(exercise, &Python);
    let unused = sources.files.iter().filter(|(path, _)| Python.owns(path));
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
    let limits =
        Limits { reply_bytes: Limits::COMPILER.reply_bytes, ..exercise.manifest.limits.into() };

    let unusable = |cause| cache.unusable(&cause);
    let key = fingerprint([
        &*interpreter.folder.to_string_lossy(),
        &request.to_string(),
        &data.fingerprint(),
        &format!("{limits:?} {:?}", Guards::here()?.named()),
    ]);
    let is_whole = |entry: &Path| entry.join(FINDINGS).is_file();
    let entry = cache.entry(&key, is_whole, |draft| {
        let findings = dry_run(&interpreter, request, &data, limits)?;
        fs::write(draft.join(FINDINGS), json!(findings).to_string()).map_err(unusable)
    })?;
    let findings =
        fs::read(entry.join(FINDINGS)).and_then(|json| Ok(serde_json::from_slice(&json)?));
    let findings: Findings = findings.map_err(unusable)?;
    if let Some((one, other)) = &findings.rivals {
        return Err(Error::rivals(one, other));
    }

    let errors = findings.errors.iter().map(|error| {
        let text = own.get(&error.file).unwrap_or_default();
        let place = (error.line, error.column);
        Diagnostic::at(&error.file, text, place, &error.message).needing(error.needs.clone())
    });
    let pausing = own.iter().filter(|(_, text)| text.contains("sleep("));
    let pauses = pausing.map(|(path, _)| format!("The pauses in {path} were skipped.")).collect();
    Ok(Program {
        diagnostics: errors.collect(),
        notes,
        repair_notes: [findings.as_notes(), pauses].concat(),
        respelt: findings.respelt,
        wording,
        can_reset: true,
        own_files: own,
        data,
        ..Program::new(Launch::hosted(interpreter.runtime(), &findings.program))
    })
}

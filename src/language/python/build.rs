//! Choosing the files to run, and remembering what a rehearsal of them found.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::ID;
use super::interpreter::Interpreter;
use super::rehearsal::{Findings, rehearse};
use crate::error::{Error, Result};
use crate::exercise::{Exercise, Wording};
use crate::files::{self, Files, fingerprint};
use crate::language::cache::Shelf;
use crate::language::{Diagnostic, Launch, Program};
use crate::sandbox::{Guards, Limits};

const FINDINGS: &str = "findings.json";

/// The files that are run.
pub struct Selection {
    pub own: Files,
    /// The starter's files that have nothing to fill in, where they are untouched or missing.
    supplied: Files,
    notes: Vec<String>,
}

impl Selection {
    pub fn new(exercise: &Exercise, submitted: &Files) -> Self {
        let code =
            |files: &Files| -> Files { files.iter().filter(|(path, _)| is_code(path)).collect() };
        let (stub, submitted) = (code(&exercise.files.under("python/stub")), code(submitted));
        let is_starter = |text: &str| stub.iter().any(|(_, own)| own.trim() == text.trim());
        let is_task = |text: &str| text.contains("NotImplementedError") || text.contains("TODO");
        let mut own: Files = submitted.iter().filter(|(_, text)| !is_starter(text)).collect();
        let untouched = submitted.iter().filter(|(_, text)| is_starter(text) && is_task(text));
        let mut notes = Vec::new();
        for (path, text) in untouched {
            match own != Files::default() {
                true => {
                    notes.push(format!("{path} was not marked: it is a spare copy of the starter."))
                }
                false => own.insert(path, text),
            }
        }
        let is_replaced = |name: &str| own.paths().any(|path| files::name_of(path) == name);
        let supplied = stub.iter().filter(|(path, text)| !is_task(text) && !is_replaced(path));
        Self { supplied: supplied.collect(), own, notes }
    }

    /// The file to run as the program: one that no other imports, with the starter's name if several.
    fn main(&self, exercise: &Exercise) -> Result<Option<&str>> {
        let all = || self.own.iter().chain(self.supplied.iter());
        let is_imported = |path: &str| {
            let stem = files::name_of(path).trim_end_matches(".py");
            let lines =
                all().filter(|(other, _)| *other != path).flat_map(|(_, text)| text.lines());
            let mut imports = lines
                .map(str::trim)
                .filter(|line| line.starts_with("import ") || line.starts_with("from "));
            imports.any(|line| line.split([' ', ',', '.']).any(|word| word == stem))
        };
        let stub = exercise.files.under("python/stub");
        // `marks_fixed.py` may be meant in place of `marks.py`, and `marks_old.py` is not.
        let is_named_like_it = |path: &str| {
            let name = files::name_of(path).to_lowercase();
            let is_spare =
                ["old", "bak", "backup", "test", "draft"].iter().any(|word| name.contains(word));
            let mut stems = stub.paths().map(|own| own.trim_end_matches(".py").to_lowercase());
            stub.get(files::name_of(path)).is_some()
                || (!is_spare && stems.any(|stem| name.starts_with(&stem)))
        };
        let rank =
            |path: &str| (is_imported(path), self.own.get(path).is_none(), !is_named_like_it(path));
        let mut files: Vec<_> = all().collect();
        files.sort_by_cached_key(|(path, _)| rank(path));
        match files[..] {
            [(one, text), (other, own), ..]
                if rank(one) == rank(other) && text.trim() != own.trim() =>
            {
                Err(Error::rivals(one, other))
            }
            _ => Ok(files.first().map(|(path, _)| *path)),
        }
    }
}

pub fn build(exercise: &Exercise, submitted: &Files, shelf: &Shelf) -> Result<Program> {
    let interpreter = Interpreter::for_exercise(exercise)?;
    let selection = Selection::new(exercise, submitted);
    let main = exercise.interface.program().map(|_| selection.main(exercise)).transpose()?;
    let main = main.flatten().map(str::to_owned);
    let Selection { own, supplied, mut notes } = selection;
    let has_others = own.paths().nth(1).is_some();
    notes.extend(
        main.iter().filter(|_| has_others).map(|main| format!("{main} was run as the program.")),
    );
    let wording = Wording::new(&exercise.manifest, ID);
    let files: serde_json::Map<_, _> =
        supplied.iter().chain(own.iter()).map(|(path, text)| (path.into(), text.into())).collect();
    let request = json!({"files": files, "names": wording.names, "main": main});
    // The reply holds all the code.
    let limits =
        Limits { reply_bytes: Limits::COMPILER.reply_bytes, ..exercise.manifest.limits.into() };

    let unusable = |cause| shelf.unusable(&cause);
    let key = fingerprint([
        &*interpreter.folder.to_string_lossy(),
        &request.to_string(),
        &format!("{limits:?} {:?}", Guards::here()?.named()),
    ]);
    let is_whole = |entry: &Path| entry.join(FINDINGS).is_file();
    let entry = shelf.entry(&key, is_whole, |draft| {
        let findings = rehearse(&interpreter, request, limits)?;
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
        Diagnostic::at(&error.file, text, (error.line, error.column), &error.message)
    });
    let pausing = own.iter().filter(|(_, text)| text.contains("sleep("));
    let pauses = pausing.map(|(path, _)| format!("The pauses in {path} were skipped.")).collect();
    Ok(Program {
        launch: Launch::hosted(interpreter.runtime(), &findings.program),
        diagnostics: errors.collect(),
        notes: [notes, findings.as_notes(main.is_some()), pauses].concat(),
        wording,
        can_reset: true,
        own_files: own,
    })
}

fn is_code(path: &str) -> bool {
    let name = files::name_of(path);
    name.ends_with(".py")
        && !name.starts_with("test_")
        && !["sitecustomize.py", "usercustomize.py", "setup.py", "conftest.py"].contains(&name)
}

//! Giving files the names that their content calls for, whatever an editor or an upload did.

use crate::base::files::{self, Files, notebook};
use crate::language::{self, Sources};
use crate::model::exercise::Exercise;

pub fn by_content(found: &Files, exercise: &Exercise) -> Sources {
    let has_code = found.paths().any(|path| as_code(path).is_some());
    let mut sources = Sources::default();
    for (path, text) in found.iter() {
        let lower = path.to_lowercase();
        let (as_python, notebook) = notebook::as_python(path, text).unzip();
        let renamed = match as_code(path) {
            _ if notebook.is_some() => as_python,
            None if !has_code && lower.ends_with(".txt") && !is_answers(&lower, text, exercise) => {
                let stem = &path[..path.len() - ".txt".len()];
                language::recognise(text).map(|language| format!("{stem}{}", language.ending()))
            }
            renamed => renamed,
        };
        // A real file of that name is the one that the student ran.
        match renamed.filter(|renamed| found.get(renamed).is_none()) {
            Some(renamed) => {
                sources.notes.push(format!("{path} was read as {}.", files::name_of(&renamed)));
                sources.files.insert(renamed, notebook.unwrap_or(text.to_owned()));
            }
            None => sources.files.insert(path, text),
        }
    }
    sources
}

/// `Main.java` for itself, and for `Main.java.txt` and `Main.JAVA`.
fn as_code(path: &str) -> Option<String> {
    let lower = path.to_ascii_lowercase();
    let bare = lower.strip_suffix(".txt").unwrap_or(&lower);
    language::ALL.iter().find_map(|language| {
        let stem = bare.strip_suffix(language.ending())?;
        Some(format!("{}{}", &path[..stem.len()], language.ending()))
    })
}

/// True if the file holds written answers. Those may quote code, and must not be taken for it.
pub fn is_answers(path: &str, text: &str, exercise: &Exercise) -> bool {
    let manifest = &exercise.manifest;
    let answers = crate::marking::written::Answers::read(text, manifest);
    // Source files have comments that look like the headings of the questions on code.
    let is_on_paper =
        language::recognise(text).is_none_or(|own| own.id() == language::ON_PAPER.id());
    let mut written = (manifest.parts.iter())
        .filter(|part| part.has_written_question() || (part.pseudocode && is_on_paper));
    manifest.takes_writing()
        && (path.contains("answer") || written.any(|part| answers.to(part).is_some()))
}

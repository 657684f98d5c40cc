//! Written answers that were handed in as a Word file.

use super::rename::is_answers;
use crate::base::error::Result;
use crate::base::files::{Found, docx};
use crate::language::Sources;
use crate::marking::written::Answers;
use crate::model::exercise::Exercise;

/// Its text is kept under the Word file's own path, with this added.
const SUFFIX: &str = ".answers.md";

/// The Word file that the answers at `path` came from, if they did.
pub fn word_file_of(path: &str) -> Option<&str> {
    path.strip_suffix(SUFFIX).filter(|own| own.to_lowercase().ends_with(".docx"))
}

/// If no text file has answers and exactly one Word file has, adds its text to `sources`. Returns
/// the file's name, unless it also has something that only a person can read.
pub fn add_answers<'a>(
    sources: &mut Sources,
    found: &'a Found,
    exercise: &Exercise,
) -> Result<Option<&'a str>> {
    let manifest = &exercise.manifest;
    // A workspace's `answers.md` may have been handed in too, with nothing written in it.
    let (mut blank, mut has_answers) = (None, false);
    if let Some((path, text)) = sources.answers(exercise)? {
        let answers = Answers::read(text, manifest);
        blank = path.to_lowercase().contains("answer").then(|| path.to_owned());
        has_answers = !answers.by_part.is_empty() || (blank.is_some() && !answers.notes.is_empty());
    }
    if has_answers || !manifest.takes_writing() {
        return Ok(None);
    }
    let largest = (manifest.limits.file_kib.get() as usize) << 10;
    let documents =
        found.documents.iter().filter(|(name, _)| name.to_lowercase().ends_with(".docx"));
    let read = documents.filter_map(|(name, bytes)| Some((name, docx::read(bytes)?)));
    let mut read =
        read.filter(|(_, own)| own.text.len() <= largest && is_answers("", &own.text, exercise));
    let (Some((name, document)), None) = (read.next(), read.next()) else { return Ok(None) };

    sources.files.retain(|path, _| Some(path) != blank.as_deref());
    sources.files.insert(format!("{name}{SUFFIX}"), document.text);
    sources.notes.push(match document.is_partial {
        true => format!(
            "The text of {name} was read as your answers. Its pictures and equations were not."
        ),
        false => format!("{name} was read as your answers."),
    });
    Ok((!document.is_partial).then_some(name))
}

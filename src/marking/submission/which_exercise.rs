//! Telling which assignment some code is for, from the names in it.

use std::path::Path;

use super::WorkspaceFile;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::words;
use crate::language::{self, Language, Sources};
use crate::model::exercise::Exercise;

/// Refuses work that is clearly for another assignment. If that is only likely, returns a note.
pub fn as_work_on(exercise: &Exercise, sources: &Sources, path: &Path) -> Result<Option<String>> {
    let (shown, name) = (path.display(), exercise.name());
    let is_for = |other: &str| {
        Error::input(format!(
            "{shown} is work on {other}, not on {name}. Name {other} as the exercise."
        ))
    };
    let is_other = |other: &String| {
        exercise.bundled.iter().any(|own| own.name == other)
            && ![name, exercise.module_name()].contains(&&**other)
    };
    if let Some(other) =
        WorkspaceFile::among(&sources.files).map(|file| file.exercise).filter(is_other)
    {
        return Err(is_for(&other));
    }
    let code: Vec<&str> = language::ALL
        .iter()
        .flat_map(|language| sources.code(*language))
        .map(|(_, text)| text)
        .collect();
    let uses = |word: &String| code.iter().any(|text| has_name(text, word));
    let mut lookalikes = exercise.manifest.lookalikes.iter();
    if let Some(lookalike) = lookalikes.find(|other| uses(&other.uses) && !uses(&other.lacks)) {
        return Err(Error::input(format!(
            "{shown} is work on {}, not on {name}. Hand in the work that uses `{}`.",
            lookalike.is, lookalike.lacks
        )));
    }
    refuse_two_languages(exercise, sources)?;

    let signs = &exercise.manifest.signs;
    if code.is_empty() || signs.is_empty() || signs.iter().any(uses) {
        return Ok(None);
    }
    let others = exercise.bundled.iter().map(|other| other.open(exercise.bundled));
    let others: Vec<Exercise> = others.collect::<Result<_>>()?;
    let shared = |other: &&Exercise| other.manifest.signs.iter().filter(|sign| uses(sign)).count();
    if let Some(other) = others.iter().max_by_key(shared).filter(|other| shared(other) >= 2) {
        return Err(is_for(other.name()));
    }
    let some = words::list(signs.iter().take(3).map(|sign| format!("`{sign}`")), "or");
    Ok(Some(format!("The code has no {some}. Is it the work for {name}?")))
}

impl Sources {
    /// True if nothing points to the exercise: no name in the code, no file name and no written
    /// answer. Always false for an exercise with no `signs`, such as a whole program.
    pub fn seems_unrelated_to(&self, exercise: &Exercise) -> bool {
        let signs = &exercise.manifest.signs;
        let stem = |path| words::plain(files::name_of(path).split('.').next().unwrap_or_default());
        let starters = exercise.files.paths().filter(|path| path.contains("/stub/")).map(stem);
        let starters: Vec<String> = starters
            .filter(|stem| !["", "main", "lib", "cargo", "readme"].contains(&&**stem))
            .collect();
        let is_related = |(path, text)| {
            starters.contains(&stem(path)) || signs.iter().any(|sign| has_name(text, sign))
        };
        let has_writing = exercise.manifest.parts.iter().any(|part| part.has_written_question());
        let has_answers = has_writing && self.answers(exercise).is_ok_and(|own| own.is_some());
        !signs.is_empty() && !has_answers && !self.files.iter().any(is_related)
    }
}

/// The first file in `language` that is about the exercise, and is not the starter's.
pub fn work_in<'a>(
    sources: &'a Sources,
    language: &dyn Language,
    exercise: &Exercise,
) -> Option<&'a str> {
    let is_starter = |text: &str| {
        exercise.files.iter().any(|(path, own)| {
            !path.contains("solution/")
                && !path.starts_with("samples/")
                && own.trim() == text.trim()
        })
    };
    let is_about_it = |text: &str| exercise.manifest.signs.iter().any(|sign| has_name(text, sign));
    let mut code = sources.files.iter().filter(|(path, _)| language.owns(path));
    code.find(|(_, text)| is_about_it(text) && !is_starter(text)).map(|(path, _)| path)
}

fn refuse_two_languages(exercise: &Exercise, sources: &Sources) -> Result<()> {
    let mut offered = language::offered_by(exercise);
    offered.retain(|language| sources.code(*language).next().is_some());
    if offered.len() < 2 {
        return Ok(());
    }
    let mut work = offered.into_iter().filter_map(|language| work_in(sources, language, exercise));
    work.next().zip(work.next()).map_or(Ok(()), |(one, other)| Err(Error::rivals(one, other)))
}

/// True if `text` uses `name`, ignoring underscores and case. The first letter's case must match,
/// so that a variable or a plain word is not taken for a class.
fn has_name(text: &str, name: &str) -> bool {
    let is_class = |name: &str| name.starts_with(char::is_uppercase);
    let wanted = words::plain(name);
    let mut names = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    names.any(|own| {
        let letters = own.chars().filter(|c| *c != '_').map(|c| c.to_ascii_lowercase());
        is_class(own) == is_class(name) && letters.eq(wanted.chars())
    })
}

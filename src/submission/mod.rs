//! A student's work, read into memory. Nothing here writes to their files.

mod workspace;

use std::path::Path;

pub use workspace::Workspace;

use crate::bundled;
use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::files::{self, Files};
use crate::language::{self, Language};
use crate::text::words;

const EMPTY: &str = " (empty)";

#[derive(Clone, Default, PartialEq)]
pub struct Sources {
    pub files: Files,
}

impl Sources {
    /// Reads a file, folder or zip, and refuses one that holds nothing to mark.
    pub fn read(path: &Path, exercise: &Exercise) -> Result<Self> {
        let found = files::read(path)?;
        let is_other = |name: &String| {
            bundled::find(name).is_some()
                && ![exercise.name(), exercise.module.name].contains(&&**name)
        };
        if let Some(other) = Workspace::started_from(&found.files).filter(is_other) {
            let (path, name) = (path.display(), exercise.name());
            return Err(Error::input(format!(
                "{path} is work on {other}, not on {name}. Name {other} as the exercise."
            )));
        }
        let sources = Self { files: found.files };
        let has_answers =
            sources.answers(exercise)?.is_some_and(|(_, text)| !text.trim().is_empty());
        if has_answers || sources.language(exercise).is_some() {
            return Ok(sources);
        }
        let mut names: Vec<String> = sources.files.iter().map(described).collect();
        names.extend(found.others);
        Err(nothing_to_mark(path, &names, exercise))
    }

    /// The exercise's reference solution.
    pub fn solution(exercise: &Exercise) -> Self {
        let language = language::offered_by(exercise).first().map_or("rust", |first| first.id());
        Self { files: exercise.files.under(&format!("{language}/solution")) }
    }

    /// The path and text of the written answers: `answers.md` as an upload may have renamed it,
    /// or else the only other text file.
    pub fn answers(&self, exercise: &Exercise) -> Result<Option<(&str, &str)>> {
        let name = |path: &str| files::name_of(path).to_lowercase();
        let is_text =
            |name: &str| (name.ends_with(".md") || name.ends_with(".txt")) && !name.contains(".rs");
        let texts = self
            .files
            .iter()
            .filter(|(path, _)| exercise.manifest.takes_writing() && is_text(&name(path)));
        let (mut named, mut others): (Vec<_>, Vec<_>) =
            texts.partition(|(path, _)| name(path).contains("answer"));
        let is_starter = |text: &str| {
            exercise.files.iter().any(|(path, own)| {
                (path.contains("/stub/") || path == "README.md") && own.trim() == text.trim()
            })
        };
        let is_work = |(_, text): &(&str, &str)| !is_starter(text) && !text.trim().is_empty();
        if named.iter().any(is_work) {
            named.retain(is_work);
            named.dedup_by_key(|(_, text)| text.trim());
            if let [(one, _), (other, _), ..] = named[..] {
                return Err(Error::input(format!(
                    "{one} and {other} are two rival sets of answers. Remove one."
                )));
            }
        }
        others.retain(|file| is_work(file) && !name(file.0).starts_with("readme"));
        Ok(named.first().or(others.first().filter(|_| others.len() == 1)).copied())
    }

    /// The language of the code, if there is any.
    pub fn language(&self, exercise: &Exercise) -> Option<&'static dyn Language> {
        language::offered_by(exercise).into_iter().find(|language| {
            let mut files = self.files.iter();
            files.any(|(path, text)| language.owns(path) && !text.trim().is_empty())
        })
    }
}

fn described((path, text): (&str, &str)) -> String {
    let remark = if text.trim().is_empty() { EMPTY } else { "" };
    format!("{path}{remark}")
}

fn nothing_to_mark(path: &Path, names: &[String], exercise: &Exercise) -> Error {
    let languages = language::offered_by(exercise);
    let wanted = words::list(languages.iter().map(|language| language.name()), "or");
    let answers = if exercise.manifest.takes_writing() { " or answers.md" } else { "" };
    let holds = match names {
        [] => "is empty".to_owned(),
        [only] if path.is_file() && only.ends_with(EMPTY) => "is empty".to_owned(),
        [only] if path.ends_with(only) => "is not source code".to_owned(),
        [_, _, _, rest @ ..] if rest.len() > 1 => {
            format!("holds only {} and {} other files", names[..3].join(", "), rest.len())
        }
        _ => format!("holds only {}", words::list(names, "and")),
    };
    Error::input(format!(
        "nothing to mark: {} {holds}. Name the file, folder or zip with your {wanted} code{answers} for {}.",
        path.display(),
        exercise.name()
    ))
}

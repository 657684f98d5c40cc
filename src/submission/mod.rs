//! A student's work, read into memory. Nothing here writes to their files.

mod workspace;

use std::path::Path;

pub use workspace::Workspace;

use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::files::{self, Files};
use crate::language::{self, Language};
use crate::text::words;

const EMPTY: &str = " (empty)";

#[derive(Clone, PartialEq)]
pub struct Sources {
    pub files: Files,
}

impl Sources {
    /// Reads a file, folder or zip, and refuses one that holds nothing to mark.
    pub fn read(path: &Path, exercise: &Exercise) -> Result<Self> {
        let found = files::read(path)?;
        let sources = Self { files: found.files };
        if sources.language(exercise).is_some() {
            return Ok(sources);
        }
        let mut names: Vec<String> = sources.files.iter().map(described).collect();
        names.extend(found.others);
        Err(nothing_to_mark(path, &names, exercise))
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
    let remark = if text.trim().is_empty() { EMPTY } else {
        ""
    };
    format!("{path}{remark}")
}

fn nothing_to_mark(path: &Path, names: &[String], exercise: &Exercise) -> Error {
    let languages = language::offered_by(exercise);
    let wanted = words::list(languages.iter().map(|language| language.name()), "or");
    let holds = match names {
        [] => "is empty".to_owned(),
        [only] if path.is_file() && only.ends_with(EMPTY) => "is empty".to_owned(),
        [only] if path.ends_with(only) => "is not source code".to_owned(),
        [_, _, _, rest @ ..] if rest.len() > 1 => {
            format!(
                "holds only {} and {} other files",
                names[..3].join(", "),
                rest.len()
            )
        }
        _ => format!("holds only {}", words::list(names, "and")),
    };
    Error::input(format!(
        "nothing to mark: {} {holds}. Name the file, folder or zip with your {wanted} code for {}.",
        path.display(),
        exercise.name()
    ))
}

//! Choosing which of a submission's files are the work. Each language says how its files lead to
//! one another, and which it likes best to start from.

use super::Descriptor;
use crate::base::error::{Error, Result};
use crate::base::files::{Files, name_of};
use crate::base::text::words;

const MOST_FILES_NAMED: usize = 10;

/// A file's path and its text.
pub type File<'a> = (&'a str, &'a str);

#[derive(Default)]
pub struct Selection {
    /// The student's files that the marked code is in or uses.
    pub own: Files,
    /// The starter's types that have nothing to fill in, and that the student has not changed.
    pub supplied_types: Vec<String>,
}

/// The source files that may be the work.
pub fn candidates(language: &Descriptor, files: &Files) -> Files {
    files.iter().filter(|(path, _)| is_candidate(language, path)).collect()
}

pub fn is_candidate(language: &Descriptor, path: &str) -> bool {
    path.ends_with(language.ending) && !language.tools_files.contains(&name_of(path))
}

/// Whether `text` is one of the starter's files, unchanged.
pub fn is_starter(text: &str, stub: &Files) -> bool {
    stub.iter().any(|(_, own)| own.trim() == text.trim())
}

/// The path of the file with the lowest rank. If that file holds work, and a different one has the
/// same rank, nobody can tell which is meant, so that is an error.
pub fn best<'a, R: Ord>(
    files: impl Iterator<Item = File<'a>>,
    rank: impl Fn(File) -> R,
    holds_work: impl Fn(&str) -> bool,
) -> Result<Option<&'a str>> {
    let mut ranked: Vec<(R, File)> = files.map(|file| (rank(file), file)).collect();
    ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
    match &ranked[..] {
        [(first, (one, text)), (second, (other, own)), ..]
            if first == second && holds_work(text) && text.trim() != own.trim() =>
        {
            Err(Error::rivals(one, other))
        }
        _ => Ok(ranked.first().map(|(_, (path, _))| *path)),
    }
}

/// `found`, followed by all that they lead to, directly or not. Nothing is added twice.
pub fn closure<T>(
    mut found: Vec<T>,
    is_same: impl Fn(&T, &T) -> bool,
    leads_to: impl Fn(&T) -> Vec<T>,
) -> Vec<T> {
    let mut next = 0;
    while let Some(reached) = found.get(next).map(&leads_to) {
        for item in reached {
            if !found.iter().any(|known| is_same(known, &item)) {
                found.push(item);
            }
        }
        next += 1;
    }
    found
}

/// The note for files that nothing leads to, if there are any.
pub fn note_unused<'a>(paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let unused = words::list(paths.take(MOST_FILES_NAMED), "or");
    (!unused.is_empty()).then(|| format!("Nothing that is marked uses {unused}."))
}

pub fn note_spare_starter(path: &str) -> String {
    format!("{path} was not marked: it is a spare copy of the starter.")
}

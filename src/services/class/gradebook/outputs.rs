//! The files written from a gradebook. Only its own files are replaced, and only if unedited.

use std::path::{Path, PathBuf};

use rusqlite::params;

use super::Gradebook;
use crate::base::error::{Error, Result};
use crate::base::files::{self, fingerprint};
use crate::base::text::words;

pub const GRADES: &str = "grades.csv";
pub const OVERVIEW: &str = "report.html";
pub const FILES: &str = "files.csv";
/// `grade` always writes these beside the gradebook.
pub const BESIDE: [&str; 3] = [GRADES, OVERVIEW, FILES];

/// Who wrote what is at a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// Nothing is there, or an empty file.
    Nobody,
    Gradebook,
    /// The file was beside a format 1 gradebook, and may have been edited.
    Unknown,
    Other,
}

/// A file to be written. `name` is its file name, or its path within an exported folder.
pub struct Output {
    pub path: PathBuf,
    pub name: String,
}

impl Output {
    pub fn at(path: PathBuf) -> Self {
        Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), path }
    }

    pub fn refusal(&self) -> Error {
        Error::input(format!(
            "{} was not written from this gradebook, or has been edited since, so it was not \
             replaced. Rename or remove it.",
            self.path.display()
        ))
    }

    fn is_vacant(&self) -> bool {
        self.path.metadata().map_or(true, |own| own.is_file() && own.len() == 0)
    }

    /// The hash of the file's content, or `None` if it is not a readable regular file.
    pub fn hash(&self) -> Option<String> {
        let content = self.path.is_file().then(|| std::fs::read(&self.path).ok());
        Some(fingerprint([content??]))
    }
}

impl Gradebook {
    /// Refuses a folder where writing the files beside the gradebook would destroy something.
    pub fn refuse_others_files(folder: &Path) -> Result<()> {
        let book = folder.join(super::FILE).exists().then(|| Self::open(folder));
        // Ignore a broken gradebook here: the error is reported when the command itself opens it.
        let book = match book {
            Some(Err(error)) if error != super::absent(folder) => return Ok(()),
            book => book.and_then(Result::ok),
        };
        for output in BESIDE.map(|name| Output::at(folder.join(name))) {
            let is_free = match &book {
                Some(book) => book.author_of(&output)? != Author::Other,
                None => output.is_vacant(),
            };
            if !is_free {
                return Err(output.refusal());
            }
        }
        Ok(())
    }

    pub fn author_of(&self, output: &Output) -> Result<Author> {
        match output.hash() {
            _ if output.is_vacant() => Ok(Author::Nobody),
            Some(hash) => self.author_by_hash(&output.name, &hash),
            None => Ok(Author::Other),
        }
    }

    pub fn author_by_hash(&self, name: &str, hash: &str) -> Result<Author> {
        let query = "SELECT is_sure FROM outputs WHERE name = ? AND hash = ?";
        Ok(match self.all(query, [name, hash], |row| row.get(0))?.pop() {
            Some(true) => Author::Gradebook,
            Some(false) => Author::Unknown,
            None => Author::Other,
        })
    }

    /// Records a file's hash as the gradebook's own, unless it is read-only. Commit this before
    /// writing the file, so that a kill cannot leave a file that the gradebook does not recognise.
    pub fn remember_output(&self, name: &str, hash: &str) -> Result<()> {
        match self.is_archived {
            true => Ok(()),
            false => self.run("REPLACE INTO outputs VALUES (?, ?, 1)", params![name, hash]),
        }
    }

    pub fn save_output(&self, output: &Output, content: &[u8]) -> Result<()> {
        let hash = fingerprint([content]);
        if output.hash().as_ref() == Some(&hash) {
            return self.remember_output(&output.name, &hash);
        }
        self.make_way(output)?;
        self.remember_output(&output.name, &hash)?;
        files::save(&output.path, content)
    }

    /// Like [`Self::write`], for what may change a mark. `grades.csv` is removed first, so that a
    /// kill cannot leave one that disagrees with the gradebook.
    pub fn change<T>(&self, writes: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.own_share()?.is_some() {
            return self.write(writes);
        }
        self.write(|| {
            let (result, grades) = (writes()?, Output::at(self.folder.join(GRADES)));
            self.make_way(&grades)?;
            match grades.is_vacant() {
                true => Ok(result),
                false => std::fs::remove_file(&grades.path)
                    .map(|()| result)
                    .map_err(|cause| Error::cannot_write(&grades.path, &cause)),
            }
        })
    }

    /// Makes the path safe to overwrite: renames an `Unknown` file, and refuses an `Other`.
    fn make_way(&self, output: &Output) -> Result<()> {
        match self.author_of(output)? {
            Author::Nobody | Author::Gradebook => Ok(()),
            Author::Unknown => keep_as_old(&output.path),
            Author::Other => Err(output.refusal()),
        }
    }
}

/// Renames a file or a folder to end in `.old`.
pub fn keep_as_old(path: &Path) -> Result<()> {
    let name = format!("{}.old", path.file_name().unwrap_or_default().to_string_lossy());
    let name = words::unused(&name, |name| !path.with_file_name(name).exists());
    std::fs::rename(path, path.with_file_name(name))
        .map_err(|cause| Error::cannot_write(path, &cause))
}

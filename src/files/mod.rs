//! A tree of decoded text files in memory, read from a file, a folder or a zip.

mod decode;
mod original;
mod read;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::error::{Error, Result};
pub use decode::decode;
pub use original::Original;
pub use read::{Room, is_clutter, read};

/// Paths are relative and use `/` on every system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files(BTreeMap<String, String>);

impl Files {
    /// A folder that is linked into the grader.
    pub fn embedded(root: &include_dir::Dir) -> Self {
        let mut files = Self::default();
        let mut folders = vec![root];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let path = file.path().to_string_lossy().replace('\\', "/");
                files.insert(path, decode(file.contents()));
            }
        }
        files
    }

    pub fn get(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    pub fn insert(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.0.insert(path.into(), text.into());
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, text)| (&**path, &**text))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files inside `folder`, named from there.
    pub fn under(&self, folder: &str) -> Self {
        let prefix = format!("{folder}/");
        self.iter().filter_map(|(path, text)| Some((path.strip_prefix(&prefix)?, text))).collect()
    }

    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        for (path, text) in self.iter() {
            std::fs::create_dir_all(folder.join(folder_of(path)))?;
            std::fs::write(folder.join(path), text)?;
        }
        Ok(())
    }

    /// The same files always give the same bytes. A script can be run once it is unpacked.
    pub fn write_zip(&self, path: &Path) -> io::Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in self.iter() {
            let mode = if text.starts_with("#!/") { 0o755 } else { 0o644 };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(text.as_bytes())?;
        }
        replace(path, zip.finish()?.get_ref())
    }

    /// Writes a folder that is new or empty.
    pub fn write_new(&self, folder: &Path) -> Result<()> {
        if folder.exists() && !std::fs::read_dir(folder).is_ok_and(|mut held| held.next().is_none())
        {
            let folder = folder.display();
            return Err(Error::input(format!(
                "{folder} already exists. Name a new folder, or remove that one."
            )));
        }
        let existed = folder.exists();
        self.write_into(folder).map_err(|cause| {
            let _ = if existed { Ok(()) } else { std::fs::remove_dir_all(folder) };
            Error::cannot_write(folder, &cause)
        })
    }
}

impl<P: Into<String>, T: Into<String>> Extend<(P, T)> for Files {
    fn extend<I: IntoIterator<Item = (P, T)>>(&mut self, files: I) {
        files.into_iter().for_each(|(path, text)| self.insert(path, text));
    }
}

impl<P: Into<String>, T: Into<String>> FromIterator<(P, T)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Self {
        let files = files.into_iter();
        Self(files.map(|(path, text)| (path.into(), text.into())).collect())
    }
}

/// Everything up to and including the last `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

pub fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// Replaces a file in one step, so that a crash leaves either the old content or the new.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.persist(&path)?;
    Ok(())
}

//! A tree of decoded text files in memory, read from a file, a folder or a zip.

mod decode;
mod limits;
mod notebook;
mod original;
mod read;
mod write;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::base::error::Result;
pub use decode::decode;
pub use limits::ReadLimits;
pub use original::Original;
pub use read::{Found, Reader, is_clutter, path_in_zip, read};
pub use write::{refuse_to_replace, replace, save, write_out, zipped};

/// Paths are relative and use `/` on every system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Files(BTreeMap<String, String>);

impl Files {
    /// Reads a folder that is embedded in the grader's binary.
    pub fn embedded(root: &include_dir::Dir) -> Self {
        let mut files = Self::default();
        let mut folders = vec![root];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let path = file.path().to_string_lossy().replace('\\', "/");
                files.insert(path, String::from_utf8_lossy(file.contents()).replace("\r\n", "\n"));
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

    pub fn fingerprint(&self) -> String {
        fingerprint(self.iter().flat_map(|(path, text)| [path, text]))
    }

    /// The files inside `folder`, with paths relative to it.
    pub fn under(&self, folder: &str) -> Self {
        let prefix = format!("{folder}/");
        self.iter().filter_map(|(path, text)| Some((path.strip_prefix(&prefix)?, text))).collect()
    }

    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        write::into(self.as_bytes(), folder)
    }

    pub fn write_zip(&self, path: &Path) -> io::Result<()> {
        replace(path, &zipped(self.as_bytes())?)
    }

    /// Writes the files into `folder`, which must be new or empty.
    pub fn write_new(&self, folder: &Path) -> Result<()> {
        write::new_folder(self.as_bytes(), folder)
    }

    pub fn as_bytes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.iter().map(|(path, text)| (path, text.as_bytes()))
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

/// A hash of all the ingredients, as 32 hex digits.
pub fn fingerprint(ingredients: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hash = Sha256::new();
    for ingredient in ingredients {
        hash.update((ingredient.as_ref().len() as u64).to_le_bytes());
        hash.update(ingredient);
    }
    let digest = hash.finalize();
    digest.iter().take(16).map(|byte| format!("{byte:02x}")).collect()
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

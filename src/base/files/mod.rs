//! A tree of decoded text files in memory, read from a file, a folder or a zip.

mod decode;
pub mod docx;
mod limits;
pub mod notebook;
mod original;
mod read;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::base::error::Result;
pub use decode::decode;
pub use limits::ReadLimits;
pub use original::Original;
pub use read::{Found, Reader, is_clutter, path_in_zip, read};
pub use write::{refuse_to_replace, refuse_used, replace, save, write_out, zipped};

/// Ends the path under which a file that is not text is kept, in Base64.
const ENCODED: &str = ":base64";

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

    /// Adds a file of any kind, such as a picture, with its bytes exactly as they are.
    pub fn insert_bytes(&mut self, path: &str, bytes: &[u8]) {
        self.0.remove(path);
        match str::from_utf8(bytes) {
            Ok(text) => self.insert(path, text),
            Err(_) => self.insert(format!("{path}{ENCODED}"), BASE64_STANDARD.encode(bytes)),
        }
    }

    /// Each file as it is on disk. Unlike [`Self::iter`], this is right for any kind of file.
    pub fn contents(&self) -> impl Iterator<Item = (&str, Cow<'_, [u8]>)> {
        self.iter().map(|(path, text)| match path.strip_suffix(ENCODED) {
            Some(path) => (path, BASE64_STANDARD.decode(text).unwrap_or_default().into()),
            None => (path, text.as_bytes().into()),
        })
    }

    pub fn bytes(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let encoded = || BASE64_STANDARD.decode(self.get(&format!("{path}{ENCODED}"))?).ok();
        self.get(path).map(|text| text.as_bytes().into()).or_else(|| encoded().map(Cow::from))
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&str, &str) -> bool) {
        self.0.retain(|path, text| is_kept(path.trim_end_matches(ENCODED), text));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same files, inside `folder`, which is empty or ends with `/`.
    pub fn inside(&self, folder: &str) -> Self {
        self.iter().map(|(path, text)| (format!("{folder}{path}"), text)).collect()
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
        write::into(self.contents(), folder)
    }

    pub fn write_zip(&self, path: &Path) -> io::Result<()> {
        replace(path, &zipped(self.contents())?)
    }

    /// Writes the files into `folder`, which must be new or empty.
    pub fn write_new(&self, folder: &Path) -> Result<()> {
        write::new_folder(self.contents(), folder)
    }
}

impl IntoIterator for Files {
    type Item = (String, String);
    type IntoIter = std::collections::btree_map::IntoIter<String, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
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

/// Whether a relative path stays inside the folder that it starts from.
pub fn is_inside(path: &str) -> bool {
    !path.starts_with('/')
        && !path.contains(['\\', ':'])
        && path.split('/').all(|step| step != "..")
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

pub fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The folders in the current one that hold `file`, in order.
pub fn folders_with(file: &str) -> Vec<String> {
    let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.path().join(file).is_file());
    let mut names: Vec<String> = folders.map(|own| own.file_name().display().to_string()).collect();
    names.sort();
    names
}

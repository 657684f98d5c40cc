//! Opening a copy of a bundled exercise that an earlier release made.
//!
//! A copy holds its module's adapters, and perhaps its checks, which fit only the release that made
//! it. Those that are unedited are replaced with this release's.

use super::{Bundled, Manifest};
use crate::base::files::{Files, fingerprint};

/// A line for each such file of each release: its fingerprint, and its path.
const RELEASED: &str = include_str!("released.txt");

pub fn module_files(mut files: Files, module: &Bundled) -> Files {
    let released = RELEASED.lines().filter_map(|line| {
        let (hash, path) = line.split_once(' ')?;
        Some((hash, path.strip_prefix(module.name)?.strip_prefix('/')?))
    });
    for (hash, path) in released {
        let linked = module.folder.get_file(path).and_then(|file| file.contents_utf8());
        if let Some((own, linked)) = files.get(path).zip(linked)
            && own != linked
            && fingerprint([own]) == hash
        {
            files.insert(path, linked);
        }
    }
    files
}

/// An answer under a heading may be in a language that the copy's manifest has no names for.
pub fn missing_languages(copy: &mut Manifest, original: Manifest) {
    for (id, binding) in original.bindings {
        copy.bindings.entry(id).or_insert(binding);
    }
}

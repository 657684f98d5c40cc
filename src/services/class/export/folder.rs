//! Bringing an exported folder up to date, and leaving whatever else has been put in it.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use crate::base::error::{Error, Result};
use crate::services::class::gradebook::Gradebook;
use crate::services::class::gradebook::outputs::{self, Author, Output};

/// The file that marks a folder exported by format 1, which kept no record of the files it wrote.
const FORMAT_1_STAMP: &str = ".exported";

/// `fill` writes the new files into an empty folder. Files of an earlier export that are not among
/// them are removed.
pub fn write<T>(
    book: &Gradebook,
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    let unwritable = |cause| Error::cannot_write(folder, &cause);
    let beside = std::path::absolute(folder).map_err(unwritable)?.with_file_name("");
    let draft = std::fs::create_dir_all(&beside).and_then(|()| tempfile::tempdir_in(&beside));
    let draft = draft.map_err(unwritable)?;
    let result = fill(draft.path())?;
    let new: BTreeMap<String, String> =
        files_in(draft.path()).filter_map(|file| Some((file.name.clone(), file.hash()?))).collect();

    if folder.join(FORMAT_1_STAMP).exists() {
        outputs::keep_as_old(folder)?;
    }
    let stale = own_files(book, folder, &new)?;
    if !book.is_archived() {
        book.write(|| new.iter().try_for_each(|(name, hash)| book.remember_output(name, hash)))?;
    }
    for file in stale.iter().filter(|file| !new.contains_key(&file.name)) {
        std::fs::remove_file(&file.path).map_err(unwritable)?;
        // Only a folder that is now empty can be removed.
        let parents = file.path.ancestors().skip(1).take_while(|parent| *parent != folder);
        parents.for_each(|parent| drop(std::fs::remove_dir(parent)));
    }
    std::fs::create_dir_all(folder).map_err(unwritable)?;
    for name in new.keys() {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(unwritable)?;
        std::fs::rename(draft.path().join(name), path).map_err(unwritable)?;
    }
    Ok(result)
}

/// The files in `folder` that an earlier export wrote. Fails if a `new` file would overwrite any
/// other file, or if the folder holds only other files.
fn own_files(
    book: &Gradebook,
    folder: &Path,
    new: &BTreeMap<String, String>,
) -> Result<Vec<Output>> {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for file in files_in(folder) {
        let is_own = book.author_of(&file)? == Author::Gradebook
            || file.hash().is_some_and(|hash| new.get(&file.name) == Some(&hash));
        if is_own { own.push(file) } else { others.push(file) }
    }
    match others.iter().find(|file| new.contains_key(&file.name)) {
        Some(in_the_way) => Err(in_the_way.refusal()),
        None if own.is_empty() && !others.is_empty() => Err(Error::input(format!(
            "{} already exists. Name a new folder, or remove that one.",
            folder.display()
        ))),
        None => Ok(own),
    }
}

/// Every file under `folder`, named by its relative path.
fn files_in(folder: &Path) -> impl Iterator<Item = Output> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| !entry.path().is_dir()).filter_map(move |entry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
        Some(Output { name, path: entry.into_path() })
    })
}

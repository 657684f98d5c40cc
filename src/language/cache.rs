//! The build cache, which any number of graders may share.
//!
//! An entry is built in a draft folder and gets its name by one rename. So an entry that
//! exists is whole, and a grader that is killed leaves only a draft, which is swept up later.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::base::error::{Error, Result};

const DRAFT: &str = "draft-";
/// How much a cache folder keeps. An entry counts as at least a thousandth of it.
const KEPT_BYTES: u64 = 256 << 20;
/// An entry used within this time may be in use by another grader, so it is removed only when the
/// cache folder is at twice its limit.
const IN_USE: Duration = Duration::from_secs(60 * 60);
/// With more entries than this, a cache folder is swept for only one new entry in sixteen.
const FEW: usize = 16;

/// A folder of entries.
pub struct CacheFolder {
    folder: PathBuf,
    _removal: Option<TempDir>,
}

impl CacheFolder {
    pub fn open(name: &str) -> Result<Self> {
        let chosen = std::env::var_os("GRADER_CACHE").filter(|path| !path.is_empty());
        let root = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("grader")));
        let root = root.ok_or_else(|| {
            Error::Machine("there is no home folder. Set GRADER_CACHE to a folder.".into())
        })?;
        let cache = Self::at(std::path::absolute(&root).unwrap_or(root).join(name));
        fs::create_dir_all(&cache.folder).map_err(|cause| cache.unusable(&cause))?;
        Ok(cache)
    }

    /// Where submissions are built.
    pub fn of_programs() -> Result<Self> {
        Self::open("programs")
    }

    /// A temporary cache folder for one-off builds, which is deleted when dropped.
    pub fn throwaway() -> Result<Self> {
        let draft = Self::of_programs()?.draft()?;
        Ok(Self { folder: draft.path().to_owned(), _removal: Some(draft) })
    }

    fn at(folder: PathBuf) -> Self {
        Self { folder, _removal: None }
    }

    fn draft(&self) -> Result<TempDir> {
        let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(&self.folder);
        draft.map_err(|cause| self.unusable(&cause))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The entry's folder, once `fill` has made it or an earlier run has.
    ///
    /// An entry that is no longer whole, after a disk cleaner say, is made again.
    pub fn entry(
        &self,
        key: &str,
        is_whole: impl Fn(&Path) -> bool,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry = self.folder.join(key);
        if is_whole(&entry) {
            let _ = File::open(&entry).and_then(|folder| folder.set_modified(SystemTime::now()));
            return Ok(entry);
        }
        let draft = self.draft()?;
        fill(draft.path())?;

        let _publishing = self.lock("publish")?;
        if !is_whole(&entry) {
            let _ = fs::remove_dir_all(&entry);
            fs::rename(draft.path(), &entry).map_err(|cause| self.unusable(&cause))?;
            if key.ends_with('0') || self.listed().nth(FEW).is_none() {
                self.sweep();
            }
        }
        Ok(entry)
    }

    /// Takes the named lock, waiting for other graders. The system releases it if one is killed.
    pub fn lock(&self, name: &str) -> Result<File> {
        let locked = File::create(self.folder.join(format!("{name}.lock")))
            .and_then(|file| file.lock().map(|()| file));
        locked.map_err(|cause| self.unusable(&cause))
    }

    pub fn unusable(&self, cause: &io::Error) -> Error {
        Error::Machine(format!(
            "cannot use the build cache at {}: {cause}. \
             Free some space, or set GRADER_CACHE to a folder that you can write to.",
            self.folder.display()
        ))
    }

    /// Removes abandoned drafts and the entries that were used longest ago.
    fn sweep(&self) {
        let mut folders: Vec<(Duration, PathBuf)> = (self.listed())
            .filter_map(|entry| {
                let folder = entry.metadata().ok().filter(fs::Metadata::is_dir)?;
                Some((folder.modified().ok()?.elapsed().ok()?, entry.path()))
            })
            .collect();
        folders.sort();
        let mut held = 0;
        for (age, folder) in folders {
            let is_draft =
                folder.file_name().unwrap_or_default().to_string_lossy().starts_with(DRAFT);
            let is_spare = match age > IN_USE {
                true => is_draft || held > KEPT_BYTES,
                false => !is_draft && held > 2 * KEPT_BYTES,
            };
            if is_spare {
                let _ = fs::remove_dir_all(&folder);
            } else {
                held += size_of(&folder).max(KEPT_BYTES / 1_000);
            }
        }
    }

    fn listed(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten()
    }
}

/// The size of an entry's top-level files. Subfolders hold nothing large, so are not searched.
fn size_of(entry: &Path) -> u64 {
    let files = fs::read_dir(entry).into_iter().flatten().flatten();
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_build_leaves_no_entry() {
        let root = tempfile::tempdir().unwrap();
        let cache = CacheFolder::at(root.path().to_owned());
        let half_built = |draft: &Path| {
            fs::write(draft.join("half"), "").unwrap();
            Err(Error::input("stopped"))
        };
        assert!(cache.entry("key", Path::exists, half_built).is_err());
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn sweeping_bounds_the_size_and_spares_what_may_be_in_use() {
        let root = tempfile::tempdir().unwrap();
        let folder = |name: &str, mib: u64, minutes: u64| {
            let path = root.path().join(name);
            fs::create_dir(&path).unwrap();
            File::create(path.join("program")).unwrap().set_len(mib << 20).unwrap();
            let then = SystemTime::now() - Duration::from_secs(minutes * 60);
            File::open(&path).unwrap().set_modified(then).unwrap();
        };
        let left = || {
            let cache = CacheFolder::at(root.path().to_owned());
            cache.sweep();
            let mut names: Vec<_> = cache.listed().map(|entry| entry.file_name()).collect();
            names.sort();
            names
        };
        for (name, mib, minutes) in
            [("a", 200, 90), ("b", 100, 100), ("c", 1, 110), ("draft-old", 0, 70)]
        {
            folder(name, mib, minutes);
        }
        assert_eq!(left(), ["a", "b"]);
        for (name, mib, minutes) in
            [("d", 300, 1), ("e", 300, 2), ("f", 1, 3), ("draft-busy", 0, 4)]
        {
            folder(name, mib, minutes);
        }
        assert_eq!(left(), ["d", "draft-busy", "e"]);
    }
}

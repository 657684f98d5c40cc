//! Keeping two markers from being given the same answer at once.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use super::Gradebook;

/// A lock on a file beside the gradebook. The system releases it even if the marker is killed.
pub struct Claim {
    path: PathBuf,
    _file: Option<File>,
}

impl Gradebook {
    /// `None` if another marker has claimed `key`. Where files cannot be locked, every claim is
    /// granted: a decision is still checked against the others' when it is saved.
    pub fn claim(&self, key: &str) -> Option<Claim> {
        let path = self.folder.join(format!(".claim-{key}"));
        let file = File::options().create(true).append(true).open(&path).ok();
        match file.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => None,
            _ => Some(Claim { path, _file: file }),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

//! The files that a child finds in its working folder when it starts.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};

/// Each file's content, and every path at which it is found.
#[derive(Clone, Default)]
pub struct DataFiles(Vec<(Vec<String>, Arc<[u8]>)>);

impl DataFiles {
    /// Adds a file at each of `paths`, skipping any path that already has one.
    pub fn add(&mut self, mut paths: Vec<String>, content: &[u8]) {
        paths.retain(|path| self.0.iter().all(|(taken, _)| !taken.contains(path)));
        if !paths.is_empty() {
            self.0.push((paths, content.into()));
        }
    }

    /// These files, and those of `others` that are at other paths.
    pub fn followed_by(mut self, others: &Self) -> Self {
        others.0.iter().for_each(|(paths, content)| self.add(paths.clone(), content));
        self
    }

    pub fn without(&self, is_dropped: impl Fn(&str) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(paths, _)| !paths.iter().any(|path| is_dropped(path)))
                .cloned()
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn fingerprint(&self) -> String {
        let files = self.0.iter().map(|(paths, content)| (paths, Sha256::digest(content)));
        files.map(|file| format!("{file:?}")).collect()
    }

    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        for (paths, content) in &self.0 {
            let first = folder.join(&paths[0]);
            fs::create_dir_all(first.with_file_name(""))?;
            fs::write(&first, content)?;
            // A link may fail if its path clashes with a folder. The other paths still work.
            for other in paths[1..].iter().map(|path| folder.join(path)) {
                let _ = fs::create_dir_all(other.with_file_name(""))
                    .and_then(|()| fs::hard_link(&first, other));
            }
        }
        Ok(())
    }
}

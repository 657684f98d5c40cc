//! Limits on how much is read.

use super::Files;
use crate::base::text::words;

#[derive(Clone, Copy)]
pub struct ReadLimits {
    pub files: u64,
    pub file_kib: u64,
    pub text_kib: u64,
    /// Whether archives, documents and compiled code are kept as data.
    pub keeps_any_data: bool,
    /// Whether a zip among the files is opened, when there is no code beside it.
    pub opens_inner_zip: bool,
}

impl ReadLimits {
    pub const FOR_AN_EXERCISE: Self = Self {
        files: 5_000,
        file_kib: 8_192,
        text_kib: 32_768,
        keeps_any_data: true,
        opens_inner_zip: true,
    };

    /// Fails, naming the largest file, if `files` are too large to be read within these limits.
    pub fn holds(self, files: &Files) -> Result<(), String> {
        let sizes: Vec<_> =
            files.contents().map(|(path, bytes)| (bytes.len() as u64, path)).collect();
        let all: u64 = sizes.iter().map(|(size, _)| size).sum();
        match sizes.into_iter().max() {
            Some((size, path)) if size > self.file_kib << 10 || all > self.text_kib << 10 => {
                Err(format!("{path} would be too large, at {}", words::size(size >> 10)))
            }
            _ => Ok(()),
        }
    }
}

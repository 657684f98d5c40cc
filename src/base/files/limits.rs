//! Limits on how much is read.

use super::Files;
use crate::base::text::words;

#[derive(Clone, Copy)]
pub struct ReadLimits {
    pub files: u64,
    pub file_kib: u64,
    pub text_kib: u64,
}

impl ReadLimits {
    pub const FOR_AN_EXERCISE: Self = Self { files: 5_000, file_kib: 8_192, text_kib: 32_768 };

    /// Fails, naming the largest file, if `files` are too large to be read within these limits.
    pub fn holds(self, files: &Files) -> Result<(), String> {
        let all: usize = files.iter().map(|(_, text)| text.len()).sum();
        match files.iter().max_by_key(|(_, text)| text.len()) {
            Some((path, text))
                if text.len() as u64 > self.file_kib << 10 || all as u64 > self.text_kib << 10 =>
            {
                Err(format!(
                    "{path} would be too large, at {}",
                    words::size(text.len() as u64 >> 10)
                ))
            }
            _ => Ok(()),
        }
    }
}

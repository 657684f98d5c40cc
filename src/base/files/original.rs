//! Rewriting a person's file in the encoding that they saved it in.

use std::io;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::decode::guess;

/// A file's text with its line endings as they are. A file that does not exist is empty.
pub struct Original {
    pub text: String,
    encoding: &'static Encoding,
    /// Whether it starts with a byte-order mark.
    pub has_mark: bool,
}

impl Original {
    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes?,
        };
        Ok(Self::of(&bytes))
    }

    pub fn of(bytes: &[u8]) -> Self {
        let (text, encoding, _) = guess(bytes).decode(bytes);
        Self { text: text.into_owned(), encoding, has_mark: Encoding::for_bom(bytes).is_some() }
    }

    /// Text that the old encoding cannot hold is written as UTF-8.
    pub fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        let text = if self.has_mark { format!("\u{feff}{text}") } else { text.to_owned() };
        let bytes = if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (_, _, is_lossy) = self.encoding.encode(&text);
            if is_lossy { UTF_8 } else { self.encoding }.encode(&text).0.into_owned()
        };
        super::replace(path, &bytes)
    }
}

//! Turning bytes into text, however an editor saved them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text with no byte-order mark, and `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = guess(bytes).decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Old Windows tools end a file with Ctrl-Z.
    text.trim_end_matches(['\u{1a}', '\0']).to_owned()
}

/// A byte-order mark overrules this guess.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|b| **b == 0).count();
    if zeros(1) * 4 > bytes.len() {
        UTF_16LE
    } else if zeros(0) * 4 > bytes.len() {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_common_way_of_saving_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for saved in [
            "It’s\né\n".as_bytes().to_vec(),
            "\u{feff}It’s\r\né\r\n".as_bytes().to_vec(),
            b"It\x92s\r\xe9\r".to_vec(),
            utf16("\u{feff}It’s\r\né\r\n", u16::to_le_bytes),
            utf16("It’s\né\n", u16::to_le_bytes),
            utf16("It’s\né\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&saved), "It’s\né\n");
        }
    }
}

//! Turning bytes into text, however an editor saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The text with no byte-order mark, and `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = guess(bytes).decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Old Windows tools end a file with Ctrl-Z.
    text.trim_end_matches(['\u{1a}', '\0']).to_owned()
}

/// Guesses the encoding. When decoding, a byte-order mark overrides the guess.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The `uk` hint favours a Western encoding when there is little to go on, such as a lone `£`.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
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
            utf16("\u{feff}It’s\né\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&saved), "It’s\né\n");
        }
        let saved = [
            (encoding_rs::SHIFT_JIS, "print(\"数を入力 表示\") // 合計の機能\n"),
            (encoding_rs::GBK, "第一 = int(input(\"请输入：\"))\n"),
            (encoding_rs::WINDOWS_1251, "// Сумма двух чисел\n"),
            (encoding_rs::WINDOWS_1252, "id,name\n1,Zoë\n"),
            (encoding_rs::WINDOWS_1252, "print(\"Total: £5\")\n"),
            (encoding_rs::WINDOWS_1252, "println(\"Café: 5 €\");\n"),
            (encoding_rs::WINDOWS_1252, "Müller, Jörg\nJosé Núñez\nSøren\n"),
        ];
        for (encoding, text) in saved {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }
}

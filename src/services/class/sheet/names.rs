//! Comparing people's names as an LMS, a file system and a spreadsheet each write them.

use unicode_normalization::UnicodeNormalization;

const MOST_WORDS: usize = 8;

/// A name's letters and digits in lower case, and Latin letters without their accents. Other
/// scripts stay as they are, since different names there can have one Latin spelling.
pub fn folded(name: &str) -> String {
    let letters = name.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    let plain = letters.map(|c| match c {
        '\u{c0}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' => {
            deunicode::deunicode_char(c).unwrap_or_default().to_lowercase()
        }
        _ => c.to_string(),
    });
    plain.collect::<String>().replace(|c: char| !c.is_alphanumeric(), "")
}

/// The name as it is spelt, whatever its capitals and however its accents are encoded.
pub fn spelling(name: &str) -> String {
    name.trim().nfc().collect::<String>().to_lowercase()
}

/// The name run together, starting from each of its words: `annlee` and `leeann`.
pub fn rotations(name: &str) -> Vec<String> {
    let words = words(name, &[]);
    (0..words.len()).map(|start| [&words[start..], &words[..start]].concat().concat()).collect()
}

/// Any two words of a longer name run together, as when a middle name is left out.
pub fn pairs(name: &str) -> Vec<String> {
    let words = words(name, &['-']);
    let pairs =
        words.iter().flat_map(|first| words.iter().map(move |last| format!("{first}{last}")));
    pairs.filter(|_| words.len() > 2).collect()
}

/// Whether one name is made of the other's words, in any order, run together or not. So `Zoe Adams`
/// and `adamszoe` agree with `Zoe M. Adams`, and `Zoe's team` does not.
pub fn agree(one: &str, other: &str) -> bool {
    let is_made_of = |name: &str, source: &str| {
        let mut words = words(source, &['-', '_']);
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words.iter().fold(folded(name), |rest, word| rest.replacen(word, " ", 1)).trim().is_empty()
    };
    let [own, others] = [one, other].map(folded);
    !own.is_empty()
        && !others.is_empty()
        && (rotations(other).contains(&own) || is_made_of(one, other) || is_made_of(other, one))
}

fn words(name: &str, separators: &[char]) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c == ',' || separators.contains(&c));
    words.map(folded).filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_agree_whatever_their_order_accents_and_middle_names() {
        for name in ["Zoë Adams", "adamszoe", "Adams, Zoe\u{308} M", "ZOE M ADAMS JR"] {
            assert!(agree(name, "Zoe M. Adams"), "{name}");
        }
        for name in ["Zoe's team", "Zoe Brown", "team1", "", "Ben Brown"] {
            assert!(!agree(name, "Zoe M. Adams"), "{name}");
        }
        assert_ne!(folded("张伟"), folded("章伟"));
    }
}

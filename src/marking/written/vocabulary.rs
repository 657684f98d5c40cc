//! Word forms and spelling slips.

use std::collections::{BTreeMap, HashSet};

use rust_stemmers::{Algorithm, Stemmer};

use super::sentences::{Word, is_grammar};

/// The words that a mark scheme knows. A slip is corrected only towards one of these.
#[derive(Default)]
pub struct Vocabulary {
    /// The stem of each spelling.
    spellings: BTreeMap<String, String>,
    stems: HashSet<String>,
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

impl Vocabulary {
    /// Adds the word to the vocabulary, and returns its stem.
    pub fn learn(&mut self, word: &str) -> String {
        let stem = self.spellings.entry(word.to_owned()).or_insert_with(|| stem(word));
        self.stems.insert(stem.clone());
        stem.clone()
    }

    /// Gives `word` its stem, or the stem of the known word that it is a slip for.
    pub fn read(&self, word: &mut Word) {
        word.stem = stem(&word.text);
        if self.stems.contains(&word.stem)
            || is_grammar(&word.text)
            || !(4..30).contains(&word.text.len())
        {
            return;
        }
        let first = word.text.chars().next().unwrap_or_default();
        let alike = self
            .spellings
            .range(first.to_string()..)
            .take_while(|(known, _)| known.starts_with(first));
        let slips = alike.filter_map(|(known, stem)| {
            let past = format!("{}ed", known.trim_end_matches('e'));
            let distances = [
                slip(&word.text, known),
                slip(&word.text, &past),
                slip(&word.text, &format!("{known}ly")).filter(|_| word.text.ends_with('y')),
                slip(&word.stem, stem).filter(|_| stem.len() >= 5),
            ];
            Some((distances.into_iter().flatten().min()?, stem))
        });
        if let Some((_, stem)) = slips.min() {
            word.stem = stem.clone();
        }
    }
}

/// The edit distance from `typed` to `known`, if the difference looks like a spelling slip.
///
/// One consonant for another, as in "score" for "store", usually makes a different word.
fn slip(typed: &str, known: &str) -> Option<usize> {
    let length = known.len();
    if length < 5 || typed.len().abs_diff(length) > 2 {
        return None;
    }
    let distance = strsim::osa_distance(typed, known);
    let sounds_alike = skeleton(typed) == skeleton(known);
    let is_substitution = typed.len() == length && strsim::levenshtein(typed, known) == 1;
    let is_slip = match distance {
        1 => sounds_alike || !is_substitution || length >= 8,
        2 => sounds_alike && length >= 7,
        _ => false,
    };
    is_slip.then_some(distance)
}

/// The consonants, with those that sound alike made one, and none doubled.
fn skeleton(word: &str) -> Vec<char> {
    let consonants = word.chars().filter(|c| !"aeiouyh".contains(*c));
    let mut skeleton: Vec<char> =
        consonants.map(|c| if "czk".contains(c) { 's' } else { c }).collect();
    skeleton.dedup();
    skeleton
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_and_slips_are_read_as_the_word_and_other_words_are_not() {
        let mut vocabulary = Vocabulary::default();
        for (typed, known, same) in [
            ("avoiding", "avoid", true),
            ("ocupied", "occupied", true),
            ("sequance", "sequence", true),
            ("stord", "store", true),
            ("score", "store", false),
            ("immutable", "mutable", false),
            ("unordered", "ordered", false),
        ] {
            let stem = vocabulary.learn(known);
            let mut word = Word { text: typed.into(), stem: String::new(), is_denied: false };
            vocabulary.read(&mut word);
            assert_eq!(word.stem == stem, same, "{typed}");
        }
    }
}

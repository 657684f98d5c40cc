//! The patterns that recognise a point in a sentence. `docs/written.md` has the syntax.

use std::collections::BTreeMap;

use super::sentences::{self, Word};
use super::vocabulary::Vocabulary;
use crate::base::text::words;

/// How many words may stand between two terms, and between two that are parted by `..`.
const NEAR: usize = 3;
const FAR: usize = 12;

/// Runs of terms, parted by `&`, each of which must be somewhere in the sentence.
pub struct Pattern(Vec<Vec<Term>>);

struct Term {
    /// The alternatives, each of one word or of several in a row.
    phrases: Vec<Vec<Form>>,
    /// Whether the term must be negated, or must not be. `None` accepts either.
    denied: Option<bool>,
    /// How many words may stand between the previous term and this one.
    gap: usize,
}

enum Form {
    Stem(String),
    Exact(String),
}

impl Pattern {
    pub fn parse(
        source: &str,
        groups: &BTreeMap<String, String>,
        vocabulary: &mut Vocabulary,
    ) -> Result<Self, String> {
        let mut runs = Vec::new();
        for run in source.split('&') {
            let (mut terms, mut gap) = (Vec::<Term>::new(), NEAR);
            for term in run.split_whitespace() {
                match term {
                    ".." => gap = FAR,
                    "+" => gap = 0,
                    _ => terms.push(Term::parse(
                        term,
                        std::mem::replace(&mut gap, NEAR),
                        groups,
                        vocabulary,
                    )?),
                }
            }
            // After a `!` or `~` term, plain terms may be negated too: a "not" can reach them.
            let after_denial =
                terms.iter_mut().skip_while(|term| term.denied == Some(false)).skip(1);
            after_denial
                .filter(|term| term.denied == Some(false))
                .for_each(|term| term.denied = None);
            if terms.is_empty() {
                return Err("this pattern has an empty side. Put a word there.".into());
            }
            runs.push(terms);
        }
        Ok(Self(runs))
    }

    pub fn is_in(&self, words: &[Word]) -> bool {
        self.0.iter().all(|terms| is_run_in(terms, words))
    }
}

fn is_run_in(terms: &[Term], words: &[Word]) -> bool {
    let mut starts: Vec<usize> = (0..words.len()).collect();
    let mut ends = Vec::new();
    for (index, term) in terms.iter().enumerate() {
        if index > 0 {
            starts = ends.iter().flat_map(|end| *end..=end + term.gap).collect();
            starts.sort_unstable();
            starts.dedup();
        }
        ends = starts.iter().flat_map(|start| term.ends(words, *start)).collect();
    }
    !ends.is_empty()
}

impl Term {
    fn parse(
        source: &str,
        gap: usize,
        groups: &BTreeMap<String, String>,
        vocabulary: &mut Vocabulary,
    ) -> Result<Self, String> {
        let denied = if source.starts_with('~') { None } else { Some(source.starts_with('!')) };
        let mut phrases = Vec::new();
        for choice in source.trim_start_matches(['~', '!']).split('|') {
            let members = match choice.strip_prefix('@') {
                None => choice,
                Some(name) => groups.get(name).ok_or_else(|| {
                    let names: Vec<&str> = groups.keys().map(String::as_str).collect();
                    format!("[words] has no group `{name}`. {}", words::suggestion(name, &names))
                })?,
            };
            for phrase in members.split_whitespace() {
                let forms = phrase.split('_').flat_map(|word| Form::parse(word, vocabulary));
                phrases.push(forms.collect());
            }
        }
        Ok(Self { phrases, denied, gap })
    }

    /// Where each phrase that begins at `start` ends.
    fn ends<'a>(&'a self, words: &'a [Word], start: usize) -> impl Iterator<Item = usize> + 'a {
        let rest = words.get(start..).unwrap_or_default();
        let fits = rest
            .first()
            .is_some_and(|first| self.denied.is_none_or(|denied| denied == first.is_denied));
        let found = self.phrases.iter().filter(move |phrase| {
            fits && phrase.len() <= rest.len()
                && phrase.iter().zip(rest).all(|(form, word)| form.is(word))
        });
        found.map(move |phrase| start + phrase.len())
    }
}

impl Form {
    /// Splits `source` into words as an answer is split, so `n-1` and `can't` are two each.
    fn parse(source: &str, vocabulary: &mut Vocabulary) -> Vec<Self> {
        let mut words = sentences::words(source);
        if words.is_empty() {
            words.push(source.to_owned());
        }
        let forms = words.into_iter().map(|word| {
            let stem = vocabulary.learn(&word);
            if source.starts_with('\'') { Self::Exact(word) } else { Self::Stem(stem) }
        });
        forms.collect()
    }

    fn is(&self, word: &Word) -> bool {
        match self {
            Self::Stem(stem) => *stem == word.stem,
            Self::Exact(text) => *text == word.text,
        }
    }
}

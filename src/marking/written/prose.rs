//! Provisional marks for prose: a mark a point, or a band for an essay.

use std::collections::HashSet;

use toml::Spanned;

use super::pattern::Pattern;
use super::sentences::{Sentence, sentences, words};
use super::vocabulary::Vocabulary;
use crate::base::error::Result;
use crate::base::text::words::{clipped, count, suggestion};
use crate::model::exercise::{Band, Exercise, Marks, Part, Point, Prose};
use crate::model::report::{CheckReport, PointReport};

/// A run of this many words that is also in the question counts as copied.
const COPIED: usize = 6;
/// A sentence of no more words than this may not make sense alone.
const FRAGMENT: usize = 6;
/// A question with one of these words asks for more than a name or a phrase.
const ASKS_WHY: [&str; 7] =
    ["explain", "describe", "discuss", "compare", "justify", "evaluate", "why"];
/// An answer of one item and at most this many words is a phrase, not a list of keywords.
const PHRASE: usize = 3;
const MOST_PROMPTS: usize = 4;

pub struct Scheme<'a> {
    prose: &'a Prose,
    /// The `any` and `unless` patterns of each of the check's points.
    patterns: Vec<(Vec<Pattern>, Vec<Pattern>)>,
    vocabulary: Vocabulary,
    /// Every run of [`COPIED`] words in the question.
    question: HashSet<Vec<String>>,
    /// Whether a list of keywords earns nothing.
    needs_sentences: bool,
}

impl<'a> Scheme<'a> {
    pub fn new(exercise: &Exercise, part: &Part, claim: &str, prose: &'a Prose) -> Result<Self> {
        let mut vocabulary = Vocabulary::default();
        let mut parse = |sources: &[Spanned<String>]| -> Result<Vec<Pattern>> {
            let parsed = sources.iter().map(|source| {
                Pattern::parse(source.get_ref(), &exercise.manifest.words, &mut vocabulary)
                    .map_err(|problem| exercise.error_at(source, &problem))
            });
            parsed.collect()
        };
        let patterns =
            prose.points.iter().map(|point| Ok((parse(&point.any)?, parse(&point.unless)?)));
        let patterns = patterns.collect::<Result<_>>()?;
        check_strands(exercise, prose)?;

        let mut question = words(&super::question(exercise, part).unwrap_or_default());
        question.retain(|word| word.starts_with(char::is_alphanumeric));
        for word in &question {
            vocabulary.learn(word);
        }
        let is_asking = |word: &String| ASKS_WHY.contains(&&**word);
        let (ends_as_a_question, claim) = (claim.ends_with('?'), words(claim));
        let asks_why = !prose.bands.is_empty() || question.iter().chain(&claim).any(is_asking);
        // Count the claim as part of the question only if it asks one: others may state the answer.
        if claim.first().is_some_and(is_asking) || ends_as_a_question {
            question
                .extend(claim.into_iter().filter(|word| word.starts_with(char::is_alphanumeric)));
        }
        let needs_sentences = !prose.keywords.unwrap_or(!asks_why);
        let question = question.windows(COPIED).map(<[String]>::to_vec).collect();
        Ok(Self { prose, patterns, vocabulary, question, needs_sentences })
    }

    pub fn mark(&self, blank: CheckReport, answer: &str) -> CheckReport {
        let all = sentences(answer);
        let is_list = self.needs_sentences && is_keyword_list(&all);
        let own: Vec<Sentence> = all
            .into_iter()
            .filter(|s| !(is_list || (self.needs_sentences && is_keywords(s))))
            .map(|s| self.read(s))
            .collect();
        let own = with_fragments_joined(own);
        let earned: Vec<Option<&Sentence>> = (self.patterns.iter())
            .map(|(any, unless)| {
                let has = |patterns: &[Pattern], sentence: &Sentence| {
                    patterns.iter().any(|p| p.is_in(&sentence.words))
                };
                own.iter().find(|sentence| has(any, sentence) && !has(unless, sentence))
            })
            .collect();
        let made: Vec<&Point> = self
            .prose
            .points
            .iter()
            .zip(&earned)
            .filter_map(|(point, by)| by.map(|_| point))
            .collect();

        let (score, mut message) = self.score(&made);
        if is_list {
            message = "A list of keywords earns nothing. Make each point in a sentence.".into();
        }
        let score = score.min(blank.max);
        let mut report = blank.for_review(score, &message);
        report.points = self.feedback(&earned, &made, score < report.max);
        report
    }

    /// Takes out what was copied from the question, and finds the stems of the rest.
    fn read(&self, mut sentence: Sentence) -> Sentence {
        let places: Vec<usize> =
            (0..sentence.words.len()).filter(|&i| sentence.words[i].is_word()).collect();
        let text =
            |run: &[usize]| run.iter().map(|&i| sentence.words[i].text.clone()).collect::<Vec<_>>();
        let copied: Vec<usize> = places
            .windows(COPIED)
            .filter(|run| self.question.contains(&text(run)))
            .flatten()
            .copied()
            .collect();
        // Remove copied words only if they make up at least two thirds of the sentence.
        if copied.iter().collect::<HashSet<_>>().len() * 3 >= places.len() * 2 {
            for place in copied {
                sentence.words[place].text.clear();
            }
        }
        sentence.words.iter_mut().for_each(|word| self.vocabulary.read(word));
        sentence
    }

    fn score(&self, made: &[&Point]) -> (Marks, String) {
        let found = format!("Found {}", count(made.len(), "point"));
        let bands = &self.prose.bands;
        if bands.is_empty() {
            return (Marks::whole(made.len()), format!("{found}."));
        }
        let Some(index) = bands.iter().rposition(|band| reaches(band, made)) else {
            return (Marks::ZERO, format!("{found}, which is short of the first band."));
        };
        // The band's marks are spread over the points between its own threshold and the next.
        let Band { marks: [lowest, highest], points, .. } = bands[index];
        let next = bands.get(index + 1).map_or(self.prose.points.len(), |next| next.points);
        let step = (made.len() - points) * (highest.saturating_sub(lowest) + 1)
            / next.saturating_sub(points).max(1);
        (
            Marks::whole((lowest + step).min(highest)),
            format!("{found}: the band of {lowest} to {highest} marks."),
        )
    }

    /// The points that were made, then prompts towards others, untouched strands first.
    fn feedback(
        &self,
        earned: &[Option<&Sentence>],
        made: &[&Point],
        wants_more: bool,
    ) -> Vec<PointReport> {
        let points = || self.prose.points.iter().zip(earned);
        let mut feedback: Vec<PointReport> = points()
            .filter_map(|(point, by)| {
                Some(PointReport::Earned {
                    point: point.says.clone(),
                    sentence: clipped(&by.as_ref()?.text, 300),
                })
            })
            .collect();
        let mut missed: Vec<&Point> =
            points().filter(|(_, by)| by.is_none() && wants_more).map(|(point, _)| point).collect();
        missed.dedup_by(|next, first| first.strand.is_some() && first.strand == next.strand);
        missed.sort_by_key(|point| made.iter().any(|other| other.strand == point.strand));
        feedback.extend(
            missed
                .iter()
                .take(MOST_PROMPTS)
                .map(|point| PointReport::Missed { prompt: point.prompt.clone() }),
        );
        feedback
    }
}

/// A point may be spread over a sentence and a fragment, as in "Taken? Pick again." and in
/// pseudocode. Such pairs are tried after the single sentences.
fn with_fragments_joined(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    let pairs = sentences
        .windows(2)
        .filter(|pair| pair.iter().any(|sentence| sentence.length() <= FRAGMENT));
    let joined: Vec<Sentence> = pairs
        .map(|pair| Sentence {
            text: format!("{} {}", pair[0].text, pair[1].text),
            words: [&pair[0].words[..], &pair[1].words].concat(),
        })
        .collect();
    sentences.extend(joined);
    sentences
}

fn reaches(band: &Band, made: &[&Point]) -> bool {
    let is_touched =
        |strand: &str| made.iter().any(|point| point.strand.as_deref() == Some(strand));
    made.len() >= band.points
        && band.needs.iter().all(|need| need.get_ref().split('|').any(is_touched))
}

fn check_strands(exercise: &Exercise, prose: &Prose) -> Result<()> {
    let strands: Vec<&str> =
        prose.points.iter().filter_map(|point| point.strand.as_deref()).collect();
    for need in prose.bands.iter().flat_map(|band| &band.needs) {
        if let Some(unknown) = need.get_ref().split('|').find(|strand| !strands.contains(strand)) {
            let problem =
                format!("no point has the strand `{unknown}`. {}", suggestion(unknown, &strands));
            return Err(exercise.error_at(need, &problem));
        }
    }
    Ok(())
}

/// True if the answer has hardly any joining words, or its items are mostly single words.
fn is_keyword_list(sentences: &[Sentence]) -> bool {
    let words: usize = sentences.iter().map(Sentence::length).sum();
    let items = sentences.iter().flat_map(|sentence| sentence.text.split([',', ';', '/']));
    let items =
        items.filter(|item| item.contains(char::is_alphanumeric) && !item.ends_with('?')).count();
    let is_phrase = words <= PHRASE && items <= 1;
    !is_phrase
        && (sentences.iter().map(Sentence::glue).sum::<usize>() * 12 < words
            || words * 10 < items * 17)
}

fn is_keywords(sentence: &Sentence) -> bool {
    sentence.length() >= 7 && sentence.glue() == 0
}

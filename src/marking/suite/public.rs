//! The tests that students may see: those that public checks name, and only what those use.

use std::ops::Range;

use super::unused::{self, Source};
use crate::base::files::Files;
use crate::language::Language;
use crate::language::testing::{self, Definition, TestFile};
use crate::language::tree::replace_keeping_lines;
use crate::model::exercise::Exercise;

pub fn id_of(path: &str, test: &Definition) -> String {
    test.path.iter().fold(path.to_owned(), |id, step| format!("{id}::{step}"))
}

pub fn without_case(id: &str) -> &str {
    id.rsplit_once('[').filter(|_| id.ends_with(']')).map_or(id, |(test, _)| test)
}

/// The ids of the tests that are written out in these files, in order.
pub fn written(language: &dyn Language, tests: &Files) -> Vec<String> {
    let ids = |(path, text)| {
        read(language, path, text).tests.into_iter().map(move |own| id_of(path, &own))
    };
    tests.iter().flat_map(ids).collect()
}

/// The ids of the tests that are marked to be skipped.
pub fn skipped(language: &dyn Language, tests: &Files) -> Vec<String> {
    let all = tests.iter().flat_map(|(path, text)| {
        let TestFile { tests, skips, .. } = read(language, path, text);
        let is_skipped = move |test: &Definition| {
            skips.iter().any(|skip| skip.covers.contains(&(test.range.end - 1)))
        };
        tests.into_iter().filter(is_skipped).map(move |test| id_of(path, &test))
    });
    all.collect()
}

/// The tests without the marks that skip them. A test that a check names always runs.
pub fn unskipped(language: &dyn Language, tests: &Files) -> Files {
    let all = tests.iter().map(|(path, text)| {
        let cuts = read(language, path, text).skips.into_iter().map(|skip| (skip.annotation, ""));
        (path, with_cuts(text, cuts.collect()))
    });
    all.collect()
}

/// The exercise's tests, with only those that are `shown`. Lines keep their numbers. It is an error
/// if the text of a `hidden` one would have to stay. `is_whole` says that every test is shown.
pub fn only(
    language: &dyn Language,
    exercise: &Exercise,
    (shown, hidden): (&[&str], &[&str]),
    is_whole: bool,
) -> Result<Files, String> {
    let (stub, mut tests) =
        (exercise.stub(language.id()), unskipped(language, &exercise.tests(language.id())));
    // A file of code, such as the solution, may have been put there for the tests that are inside it.
    for (path, text) in tests.clone().iter().filter(|file| language.owns(file.0)) {
        let inline = language
            .testing()
            .and_then(|own| own.inline_tests(path, text))
            .filter(|(own, _)| own == path);
        if let Some((_, text)) = inline.filter(|_| testing::is_work(language, (path, text), &stub))
        {
            tests.insert(path, text);
        }
    }
    let mut sources: Vec<Source> = tests
        .iter()
        .map(|(path, text)| Source {
            path,
            text,
            file: read(language, path, text),
            cuts: Vec::new(),
            is_withheld: false,
        })
        .collect();
    let written: Vec<String> = sources
        .iter()
        .flat_map(|own| own.file.tests.iter().map(|test| id_of(own.path, test)))
        .collect();
    // An inherited test has the name of the one that is written, and another class.
    let runs = |id: &str, written_id: &str| {
        let id = without_case(id);
        id == written_id
            || (!written.iter().any(|own| own == id)
                && id.rsplit("::").next() == written_id.rsplit("::").next())
    };
    for id in hidden.iter().filter(|id| !shown.contains(id)) {
        let is_shared = |other: &&str| match written.iter().any(|own| runs(id, own)) {
            true => written.iter().any(|own| runs(id, own) && runs(other, own)),
            false => other.split("::").next() == id.split("::").next(),
        };
        if shown.iter().any(|other| without_case(other) == without_case(id)) {
            return Err(format!(
                "{id} is hidden, but its text is that of public cases. Hide every case of {}, or make this one a test of its own.",
                without_case(id)
            ));
        }
        if let Some(other) = shown.iter().copied().find(is_shared) {
            return Err(format!(
                "The hidden test {id} cannot be kept apart from {other}, which is public. Hide both, or move it to a file of its own."
            ));
        }
    }
    for source in &mut sources {
        let spare = source
            .file
            .tests
            .iter()
            .filter(|test| !shown.iter().any(|id| runs(id, &id_of(source.path, test))));
        source.cuts = spare.map(|test| (test.range.clone(), test.filler)).collect();
    }
    if !is_whole || sources.iter().any(|own| !own.cuts.is_empty()) {
        unused::cut(language, &mut sources, shown);
    }
    let kept = sources.into_iter().filter(|own| !own.is_withheld);
    Ok(kept.map(|own| (own.path, with_cuts(own.text, own.cuts))).collect())
}

/// A starter's file, without those of the tests inside it that are `hidden`.
pub fn starter_file(
    language: &dyn Language,
    (path, text): (&str, &str),
    hidden: &[&str],
) -> String {
    let home =
        language.testing().and_then(|own| own.inline_tests(path, text)).map(|(home, _)| home);
    let is_hidden =
        |test: &Definition| home.iter().any(|home| hidden.contains(&&*id_of(home, test)));
    let cuts = read(language, path, text).tests.into_iter().filter(is_hidden);
    with_cuts(
        text,
        cuts.map(|own| own.examples.map_or((own.range, own.filler), |own| (own, "pass"))).collect(),
    )
}

fn read(language: &dyn Language, path: &str, text: &str) -> TestFile {
    language.testing().map(|own| own.read(path, text)).unwrap_or_default()
}

/// A cut that is inside another is left to that one.
fn with_cuts(text: &str, mut cuts: Vec<(Range<usize>, &str)>) -> String {
    cuts.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
    cuts.dedup_by(|(inner, _), (outer, _)| inner.start < outer.end);
    let mut text = text.to_owned();
    for (range, filler) in cuts.into_iter().rev() {
        let is_whole_line = filler.is_empty() && text[range.end..].starts_with('\n');
        let start = if is_whole_line {
            text[..range.start].trim_end_matches([' ', '\t']).len()
        } else {
            range.start
        };
        replace_keeping_lines(&mut text, start..range.end, filler);
        if text[start..].trim().is_empty() {
            text = format!("{}\n", text.trim_end());
        }
    }
    text
}

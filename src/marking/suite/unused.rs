//! Taking out the helpers, constants and files that only hidden tests use, since those can give a
//! test away. What uses what is told by names alone.

use std::ops::Range;

use super::is_named;
use crate::base::files::{folder_of, name_of};
use crate::language::Language;
use crate::language::testing::{Definition, TestFile};

/// Files that a framework reads without anything naming them.
const READ_UNNAMED: [&str; 6] =
    ["conftest.py", "__init__.py", "pytest.ini", "setup.cfg", "tox.ini", "pyproject.toml"];

/// One of the files among the tests.
pub struct Source<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub file: TestFile,
    /// Each range that is taken out, and what takes its place.
    pub cuts: Vec<(Range<usize>, &'static str)>,
    pub is_withheld: bool,
}

/// One source, among all the others.
struct Among<'a> {
    language: &'a dyn Language,
    all: &'a [Source<'a>],
    own: &'a Source<'a>,
    /// The ids of the tests that stay.
    shown: &'a [&'a str],
}

/// Goes on until nothing is unused, since what is taken out may have been the last user of more.
pub fn cut(language: &dyn Language, sources: &mut [Source], shown: &[&str]) {
    let mut has_cut = true;
    while std::mem::take(&mut has_cut) {
        for index in 0..sources.len() {
            let among = Among { language, all: sources, own: &sources[index], shown };
            if among.own.is_withheld {
                continue;
            }
            let spare = among.own.file.helpers.iter().filter(|helper| among.is_spare(helper));
            let cuts: Vec<_> = spare.map(|helper| (helper.range.clone(), helper.filler)).collect();
            let is_needed = among.is_needed();
            has_cut |= !cuts.is_empty() || !is_needed;
            sources[index].cuts.extend(cuts);
            sources[index].is_withheld = !is_needed;
        }
    }
}

impl Among<'_> {
    /// Whether all the tests in `helper`, or all that used it, are out. One that nothing ever used
    /// stays, as a framework may look for it.
    fn is_spare(&self, helper: &Definition) -> bool {
        let starts = self.own.file.tests.iter().map(|test| test.range.start);
        let tests: Vec<usize> = starts.filter(|start| helper.range.contains(start)).collect();
        let uses = self.uses(helper.name(), &helper.range);
        !self.own.is_out(helper.range.start)
            && !self.is_run(helper.name())
            && tests.iter().all(|start| self.own.is_out(*start))
            && uses.iter().all(|is_out| *is_out)
            && !(uses.is_empty() && tests.is_empty())
    }

    /// Whether the file has a test left, or anything that is left names it.
    fn is_needed(&self) -> bool {
        let Source { path, text, file, .. } = self.own;
        let (name, folder) = (name_of(path), name_of(folder_of(path).trim_end_matches('/')));
        let stem = name.split(['.', ':']).next().unwrap_or_default();
        let is_used = |word: &str| {
            !word.is_empty() && self.uses(word, &(0..text.len())).iter().any(|is_out| !is_out)
        };
        let mut classes = file.helpers.iter().filter(|helper| helper.path.len() == 1);
        self.is_run(path)
            || file.tests.iter().any(|test| !self.own.is_out(test.range.start))
            || READ_UNNAMED.contains(&name)
            || is_used(stem)
            || ((!self.language.owns(path) || stem == "mod") && is_used(folder))
            || (self.language.descriptor().has_file_per_class
                && classes.any(|class| is_used(class.name())))
    }

    /// Whether `step`, a file or a class, is in the id of a test that stays.
    fn is_run(&self, step: &str) -> bool {
        self.shown.iter().any(|id| is_named(id, step))
    }

    /// For each use of `name`, other than in `definition`: whether that text has been taken out.
    fn uses(&self, name: &str, definition: &Range<usize>) -> Vec<bool> {
        let is_code =
            |source: &&Source| self.language.owns(source.path) || !source.file.tests.is_empty();
        let all = self.all.iter().filter(is_code).flat_map(|source| {
            let is_use = move |at: &usize| source.path != self.own.path || !definition.contains(at);
            mentions(source.text, name).filter(is_use).map(|at| source.is_out(at))
        });
        all.collect()
    }
}

impl Source<'_> {
    fn is_out(&self, offset: usize) -> bool {
        self.is_withheld || self.cuts.iter().any(|(range, _)| range.contains(&offset))
    }
}

/// Where `text` has `name` as a whole word.
fn mentions<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let found = text.match_indices(name).map(|(at, _)| at);
    found.filter(move |at| {
        !text[..*at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name)
    })
}

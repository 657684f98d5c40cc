//! Finding the lines of a source file that answer one question.
//!
//! They are those between the two lines that come before and after the question's place in the
//! starter. So the answer is found again whatever it holds, even if it does not parse.

use std::ops::Range;

use crate::base::files::{self, Files};
use crate::base::text::words;
use crate::language::{Language, Sources};
use crate::marking::written::label;
use crate::model::exercise::{Exercise, Part, Wording};

pub struct Snippet {
    pub file: String,
    /// Counted from 0. It is empty if there is no answer yet, and is then where one belongs.
    pub lines: Range<usize>,
    pub indent: String,
    /// Without `indent`.
    pub text: String,
    /// What the starter has in its place.
    pub starter: String,
    /// Whether the question asks for a function, and not for statements at the top level.
    pub is_function: bool,
}

struct Question<'a> {
    language: &'a dyn Language,
    /// The language's name for what is asked for.
    name: &'a str,
    label: String,
}

/// A path, and some of that file's lines.
type Place = (String, Range<usize>);

impl Snippet {
    /// `None` unless the part asks for just one thing, which the starter has a place for.
    pub fn find(
        exercise: &Exercise,
        language: &dyn Language,
        sources: &Sources,
        part: &Part,
    ) -> Option<Self> {
        let [name] = &part.functions[..] else { return None };
        let wording = Wording::new(&exercise.manifest, language.id());
        let question = Question { language, name: wording.name(name), label: label(part.id()) };
        let stub = exercise.stub(language.id());
        let own: Files = sources.own(exercise, language.id()).code(language).collect();
        let given = question.function_in(&stub);
        let (is_function, (path, place)) =
            (given.is_some(), given.or_else(|| question.under_comment(&stub))?);
        let starter: Vec<&str> = stub.get(&path)?.lines().collect();

        let function = question.function_in(&own).filter(|_| is_function);
        let between = own
            .iter()
            .filter(|(file, _)| files::name_of(file) == files::name_of(&path))
            .find_map(|(file, text)| {
                let lines = question.between(text, &starter, &place)?;
                let holds_function = function
                    .as_ref()
                    .is_none_or(|(own, at)| own == file && lines.contains(&at.start));
                holds_function.then(|| (file.to_owned(), lines))
            });
        let is_in_its_place = between.is_some();
        let (file, lines) = between
            .or(function)
            .or_else(|| question.statements_in(&own))
            .or_else(|| end_of_largest(&own))?;

        let all: Vec<&str> = own.get(&file)?.lines().collect();
        let held = all.get(lines.clone())?.join("\n");
        let given = starter[place].join("\n");
        let model = if held.is_empty() && is_in_its_place { &given } else { &held };
        let first = model.lines().next().unwrap_or_default();
        Some(Self {
            file,
            lines,
            indent: first
                [..first.len() - words::unindented(model).lines().next().map_or(0, str::len)]
                .to_owned(),
            text: words::unindented(&held),
            starter: words::unindented(&given),
            is_function,
        })
    }

    pub fn is_attempted(&self) -> bool {
        !self.text.trim().is_empty() && self.text != self.starter
    }
}

impl Question<'_> {
    fn function_in(&self, files: &Files) -> Option<Place> {
        let outline = self.language.outline_of_all(files);
        let function = outline.named(self.name).into_iter().find(|own| !own.text.is_empty())?;
        Some((
            function.file.clone(),
            function.line - 1..function.line - 1 + function.text.lines().count(),
        ))
    }

    /// Whether `line` is a comment that starts with the question's number.
    fn is_its_comment(&self, line: &str) -> bool {
        let words =
            line.trim().strip_prefix(self.language.descriptor().comment).unwrap_or_default();
        let rest = words.trim().strip_prefix(&self.label);
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c == '(' || c.is_alphanumeric()))
    }

    /// The paragraph under the question's comment.
    fn under_comment(&self, files: &Files) -> Option<Place> {
        files.iter().filter(|(path, _)| self.language.owns(path)).find_map(|(path, text)| {
            let start = text.lines().position(|line| self.is_its_comment(line))? + 1;
            let count = text.lines().skip(start).take_while(|line| !line.trim().is_empty()).count();
            Some((path.to_owned(), start..start + count))
        })
    }

    /// The lines of `text` between those that `starter` has on either side of `place`.
    fn between(&self, text: &str, starter: &[&str], place: &Range<usize>) -> Option<Range<usize>> {
        let (lines, is_filled) =
            (text.lines().collect::<Vec<_>>(), |line: &&&str| !line.trim().is_empty());
        let before = starter[..place.start].iter().rfind(is_filled)?;
        let is_before = |line: &&str| {
            line.trim_end() == before.trim_end()
                || [line, before].iter().all(|own| self.is_its_comment(own))
        };
        // A line such as `}` does not say which place is meant.
        if lines.iter().copied().filter(is_before).count() != 1 {
            return None;
        }
        let start = lines.iter().position(is_before)? + 1;
        let end = match starter[place.end..].iter().find(is_filled) {
            Some(after) => {
                start
                    + lines[start..].iter().position(|line| line.trim_end() == after.trim_end())?
            }
            None => lines.len(),
        };
        let mut filled = (start..end).filter(|index| is_filled(&&lines[*index]));
        Some(
            filled
                .next()
                .map_or(start..start, |first| first..filled.next_back().unwrap_or(first) + 1),
        )
    }

    /// The first run of lines that set elements of what the question names.
    fn statements_in(&self, files: &Files) -> Option<Place> {
        let sets_one =
            |line: &&str| line.strip_prefix(self.name).is_some_and(|rest| rest.starts_with('['));
        files.iter().find_map(|(path, text)| {
            let start = text.lines().position(|line| sets_one(&line))?;
            Some((
                path.to_owned(),
                start..start + text.lines().skip(start).take_while(sets_one).count(),
            ))
        })
    }
}

fn end_of_largest(files: &Files) -> Option<Place> {
    let (path, text) = files.iter().max_by_key(|(_, text)| text.len())?;
    Some((path.to_owned(), text.lines().count()..text.lines().count()))
}

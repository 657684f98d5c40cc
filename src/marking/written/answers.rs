//! Dividing `answers.md` among the questions.

use std::collections::BTreeMap;
use std::ops::Range;

use super::headings::{self, Candidate, Heading, Strength, label};
use crate::base::text::words;
use crate::model::exercise::{Manifest, Part};

#[derive(Default, PartialEq)]
pub struct Answers {
    pub by_part: BTreeMap<String, String>,
    /// For each part that takes code: its answer, with empty lines in place of the rest of the file.
    code: BTreeMap<String, String>,
    /// Text that was not marked, and why.
    pub notes: Vec<String>,
}

/// A heading and the lines under it.
pub struct Section {
    /// The index of its part, if it is a heading that the exercise knows.
    pub part: Option<usize>,
    pub lines: Range<usize>,
    /// What follows the number on the heading's own line.
    pub rest: String,
    rest_is_title: bool,
    strength: Strength,
}

/// A line with its comments taken out.
pub struct Line {
    pub text: String,
    is_fenced: bool,
}

impl Answers {
    pub fn read(text: &str, manifest: &Manifest) -> Self {
        Self::under(text, &Heading::all(manifest))
    }

    pub fn under(text: &str, parts: &[Heading]) -> Self {
        let lines = lines(text);
        let mut answers = Self::default();
        for section in sections(&lines, parts) {
            let part = section.part.map(|index| &parts[index]);
            let answer = section.answer(&lines, part);
            if is_blank(&answer) {
                continue;
            }
            match part {
                Some(part) if part.takes_writing => {
                    if part.takes_code {
                        section.add_at_its_lines(
                            &lines,
                            part,
                            answers.code.entry(part.id.to_owned()).or_default(),
                        );
                    }
                    let all = answers.by_part.entry(part.id.to_owned()).or_default();
                    *all = format!("{all}\n\n{answer}").trim_start_matches('\n').to_owned();
                }
                _ => answers.notes.push(stray(&section, part, &answer, parts)),
            }
        }
        answers.notes.truncate(10);
        answers
    }

    pub fn to(&self, part: &Part) -> Option<&str> {
        self.by_part.get(part.id()).map(String::as_str)
    }

    pub fn has_code(&self) -> bool {
        !self.code.is_empty()
    }

    pub fn code_for(&self, part: &Part) -> Option<&str> {
        self.code.get(part.id()).map(String::as_str)
    }
}

impl Section {
    /// Adds the answer to `code`, so that each line has the number that it has in the file.
    fn add_at_its_lines(&self, lines: &[Line], part: &Heading, code: &mut String) {
        let is_in_heading = self.has_answer_in_heading(lines, part);
        let body = lines[self.lines.clone()].iter().skip(1).map(|line| line.text.trim_end());
        let own: Vec<&str> = [if is_in_heading { &*self.rest } else { "" }]
            .into_iter()
            .chain(body.map(|line| if is_rule(line) { "" } else { line }))
            .collect();
        *code += &"\n".repeat((self.lines.start - 1).saturating_sub(code.lines().count()));
        *code += &(words::unindented(&own.join("\n")) + "\n");
    }

    fn answer(&self, lines: &[Line], part: Option<&Heading>) -> String {
        let body = self.body(lines);
        match part.map_or(!self.rest_is_title, |part| self.has_answer_in_heading(lines, part)) {
            true => format!("{}\n{body}", self.rest).trim().to_owned(),
            false => body,
        }
    }

    /// True if the text after the heading's number is part of the answer. Text that looks like a
    /// title counts only if the section has no other answer and it is not the part's own title.
    pub fn has_answer_in_heading(&self, lines: &[Line], part: &Heading) -> bool {
        let is_own_title = headings::key(&self.rest).starts_with(&headings::key(part.title));
        let is_title = self.rest_is_title && (is_own_title || !is_blank(&self.body(lines)));
        !self.rest.is_empty() && !is_title
    }

    fn body(&self, lines: &[Line]) -> String {
        let body = lines[self.lines.clone()].iter().skip(1).map(|line| line.text.trim_end());
        let body: Vec<&str> = body.filter(|line| !is_rule(line)).collect();
        body.join("\n").trim_matches('\n').to_owned()
    }
}

/// True if `text` is empty, or holds only the markers of an unfilled list.
pub fn is_blank(text: &str) -> bool {
    text.lines().all(|line| {
        let unnumbered = line.trim().trim_start_matches(|c: char| c.is_ascii_digit());
        // One sign alone may be the answer to a gap.
        let is_marker =
            [".", ":", ")", "-", "*"].contains(&unnumbered) && text.trim() != unnumbered;
        line.trim().is_empty() || is_marker
    })
}

fn stray(section: &Section, part: Option<&Heading>, text: &str, parts: &[Heading]) -> String {
    let start = words::clipped(text.trim().lines().next().unwrap_or_default(), 50);
    let why = match part {
        Some(part) => format!("{} is marked from your code.", label(part.id)),
        None => {
            let parts = parts.iter().filter(|part| part.takes_writing);
            let labels = words::list(parts.map(|part| label(part.id)), "or");
            format!("it is under no known heading. If it is an answer, put it under {labels}.")
        }
    };
    format!(
        "The text \"{start}\" near line {} of the answers was not marked: {why}",
        section.lines.start.max(1)
    )
}

/// Splits the file so that line `n` is at index `n`. Index 0 is an empty line, which serves as the
/// heading of any text before the first real heading.
pub fn lines(text: &str) -> Vec<Line> {
    let text = without_between(text, "<!--", "-->");
    let is_fence = |line: &&str| {
        let line = line.trim();
        line.starts_with("~~~") || line.strip_prefix("```").is_some_and(|rest| !rest.contains('`'))
    };
    // A fence that is never closed must not swallow the later questions.
    let are_closed = text.lines().filter(is_fence).count().is_multiple_of(2);
    let mut is_fenced = false;
    let lines = [""].into_iter().chain(text.lines()).map(|line| {
        is_fenced ^= is_fence(&line) && are_closed;
        let text = if is_fence(&line) { "" } else { line };
        Line { text: without_between(text, "~~", "~~").replace('\u{a0}', " "), is_fenced }
    });
    lines.collect()
}

/// Takes out comments, or words that are struck through. Lines keep their numbers.
fn without_between(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::new();
    while let Some((before, after)) = text.split_once(open) {
        let Some((comment, rest)) = after.split_once(close) else {
            break;
        };
        kept += before;
        kept += &"\n".repeat(comment.matches('\n').count());
        text = rest;
    }
    kept + text
}

/// `---` or `===`.
pub fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3
        && ["-", "=", "*", "_"]
            .iter()
            .any(|mark| line.trim_matches(|c| mark.contains(c)).is_empty())
}

pub fn sections(lines: &[Line], parts: &[Heading]) -> Vec<Section> {
    let keys: Vec<String> = parts.iter().map(|part| headings::key(part.id)).collect();
    let mut found = headings_in(lines, (parts, &keys), Strength::Marked);
    if found.iter().all(|section| section.part.is_none()) {
        // With no full number anywhere, a plain `a)` is a heading and not an item of a list.
        found = headings_in(lines, (parts, &keys), Strength::SetOff);
    }
    // Under `## 1`, the line `2. high` is an item of a list, even if there is a part 2.
    let is_named = |own: &Section| {
        own.strength == Strength::Marked
            && !lines[own.lines.start].text.trim_start().starts_with(['*', '_'])
    };
    if found.iter().any(|own| own.part.is_some() && is_named(own)) {
        let is_number =
            |own: &Section| own.part.is_some_and(|part| keys[part].parse::<u32>().is_ok());
        found.retain(|own| is_named(own) || !is_number(own));
    }
    let doubtful: Vec<bool> = (0..found.len()).map(|index| is_doubtful(&found, index)).collect();
    let mut sections = vec![Section {
        part: None,
        lines: 0..0,
        rest: String::new(),
        rest_is_title: false,
        strength: Strength::Marked,
    }];
    sections.extend(
        found
            .into_iter()
            .zip(doubtful)
            .filter(|(_, doubtful)| !doubtful)
            .map(|(section, _)| section),
    );
    let mut end = lines.len();
    for section in sections.iter_mut().rev() {
        section.lines.end = end;
        end = section.lines.start;
    }
    sections
}

/// True if a bare heading, such as `1D arrays are…`, is probably prose: its part has a stronger
/// heading, other headings are marked, or it is out of order.
fn is_doubtful(found: &[Section], index: usize) -> bool {
    let section = &found[index];
    let has_better =
        found.iter().any(|other| other.part == section.part && other.strength > section.strength);
    let others_are_marked =
        found.iter().any(|other| other.part.is_some() && other.strength == Strength::Marked);
    let previous = found[..index].last().and_then(|previous| previous.part);
    let next = found.get(index + 1).and_then(|next| next.part);
    let interrupts = previous.is_some() && previous < next && next <= section.part;
    section.strength == Strength::Bare && (has_better || others_are_marked || interrupts)
}

/// Finds the headings. One whose strength is at least `short` may leave out the start of its
/// number, as `(iii)` does after `1(b)`.
fn headings_in(
    lines: &[Line],
    (parts, keys): (&[Heading], &[String]),
    short: Strength,
) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut previous = keys.first().cloned().unwrap_or_default();
    let mut level = 0;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_fenced) {
        let is_underlined = lines.get(index + 1).is_some_and(|next| is_rule(&next.text));
        let is_short = line.text.split_whitespace().count() <= 4;
        let candidates = headings::candidates(&line.text, is_underlined && is_short);
        let known = candidates
            .iter()
            .find_map(|candidate| Some((candidate, part_for(candidate, keys, &previous, short)?)));
        let is_in_code = sections
            .last()
            .and_then(|last: &Section| last.part)
            .is_some_and(|part| parts[part].takes_code);
        // In code, one `#` starts a comment.
        let is_comment = is_in_code && headings::level(&line.text) == 1;
        let own_level = headings::level(&line.text);
        let (rest, rest_is_title, strength, part) = if let Some((candidate, part)) = known {
            (previous, level) = (keys[part].clone(), own_level);
            (candidate.rest, candidate.rest_is_title, candidate.strength, Some(part))
        } else if is_comment {
            continue;
        } else if let Some(number) = candidates.iter().find(|c| is_unknown_number(c, &line.text)) {
            previous = number.key.clone();
            (number.rest, number.rest_is_title, number.strength, None)
        } else if own_level > 0
            && (own_level <= level
                || sections.last().is_none_or(|last: &Section| last.part.is_none()))
        {
            ("", true, Strength::Marked, None)
        } else {
            continue;
        };
        let rest = rest.to_owned();
        sections.push(Section { part, lines: index..index, rest, rest_is_title, strength });
    }
    sections
}

/// True for a heading such as `## 1(g)`, `## 2` or `Q2`, which starts a section even if no part has
/// that number. `### 1. Globals`, `**2.** 50` and `Answer 2:` stay within an answer.
fn is_unknown_number(candidate: &Candidate, line: &str) -> bool {
    let is_question = headings::level(line) > 0 || line.contains(['Q', 'q']);
    let has_letter = candidate.key.ends_with(char::is_alphabetic);
    let stands_alone = candidate.rest.is_empty();
    headings::is_number(&candidate.key)
        && match candidate.strength {
            Strength::Marked => stands_alone && (has_letter || is_question),
            Strength::SetOff => stands_alone && has_letter,
            Strength::Bare => false,
        }
}

fn part_for(
    candidate: &Candidate,
    keys: &[String],
    previous: &str,
    short: Strength,
) -> Option<usize> {
    let position = |key: &str| keys.iter().position(|known| known == key);
    let may_be_short = candidate.strength >= short && !candidate.is_word;
    let starts = previous.char_indices().map(|(end, _)| &previous[..end]).chain([previous]);
    let mut completed = starts.take(3).filter(|start| start.is_empty() || may_be_short);
    completed.find_map(|start| position(&format!("{start}{}", candidate.key)))
}

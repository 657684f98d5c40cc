//! Putting one answer into `answers.md`, and leaving every other byte as it is.

use super::answers::{Answers, is_blank, is_rule, lines, sections};
use super::{Heading, label};
use crate::model::exercise::{Manifest, Part};

/// The text with `answer` under the part's heading. `None` if the answer could not be read back, or
/// would change another part's. An empty answer takes out the old one.
pub fn with_answer(text: &str, manifest: &Manifest, part: &Part, answer: &str) -> Option<String> {
    let read =
        |text: &str| Answers::read(&text.replace("\r\n", "\n").replace('\r', "\n"), manifest);
    let old = read(text);
    let answer = Some(answer.trim_end().trim_start_matches('\n')).filter(|own| !is_blank(own));
    if answer.is_none() && old.to(part).is_none() {
        return Some(text.to_owned());
    }
    let answer = answer.unwrap_or_default();
    // A line that looks like a heading is safe inside a fence.
    let forms = [answer.to_owned(), format!("~~~\n{answer}\n~~~")];
    forms.iter().map(|form| placed(text, manifest, part, form)).find(|text| {
        let new = read(text);
        let words = |text: &str| {
            text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count()
        };
        let is_whole = words(new.to(part).unwrap_or_default()) == words(answer)
            && new.to(part).is_some() != answer.is_empty();
        is_whole
            && manifest
                .parts
                .iter()
                .all(|other| other.id() == part.id() || new.to(other) == old.to(other))
    })
}

fn placed(text: &str, manifest: &Manifest, part: &Part, answer: &str) -> String {
    let ending = ["\r\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n");
    let block = |text: &str| text.replace('\n', ending);
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    // Index 0 is a placeholder, so that indexes match those of `lines`.
    let mut raw: Vec<String> =
        [""].into_iter().chain(text.split_inclusive(separator)).map(str::to_owned).collect();
    let seen = lines(
        &raw.iter()
            .skip(1)
            .map(|line| format!("{}\n", line.trim_end_matches(['\r', '\n'])))
            .collect::<String>(),
    );

    let mut own = sections(&seen, &Heading::all(manifest));
    own.retain(|section| section.part.is_some_and(|index| manifest.parts[index].id() == part.id()));
    if own.is_empty() {
        let gap = if text.is_empty() {
            ""
        } else if text.ends_with(separator) {
            "\n"
        } else {
            "\n\n"
        };
        return format!("{text}{}", block(&format!("{gap}## {}\n\n{answer}\n", label(part.id()))));
    }
    for (count, section) in own.iter().enumerate() {
        let heading = section.lines.start;
        if section.has_answer_in_heading(&seen, &Heading::of(part)) {
            raw[heading] =
                block(&format!("{}\n", raw[heading].replacen(&section.rest, "", 1).trim_end()));
        }
        // Comments, rules and the blank lines around the old answer stay.
        let is_answer = |index: &usize| {
            !seen[*index].text.trim().is_empty() && !is_rule(&seen[*index].text)
                || is_fence(&raw[*index])
        };
        let body: Vec<usize> = section.lines.clone().skip(1).filter(is_answer).collect();
        let new = if count == 0 && !answer.is_empty() {
            block(&format!("{answer}\n"))
        } else {
            String::new()
        };
        if let (Some(&first), Some(&last)) = (body.first(), body.last()) {
            let mut in_comment = raw[..first].concat().matches("<!--").count()
                > raw[..first].concat().matches("-->").count();
            for line in &mut raw[first..=last] {
                *line = comment_in(line, &mut in_comment, ending);
            }
            raw[first] = if raw[first].starts_with("<!--") {
                new + &raw[first]
            } else {
                raw[first].clone() + &new
            };
        } else {
            let is_kept = |index: &usize| {
                !raw[*index].trim().is_empty() && (*index <= heading + 1 || !is_rule(&raw[*index]))
            };
            let after = section.lines.clone().rfind(is_kept).unwrap_or(heading);
            let gap = block(if raw[after].ends_with(separator) { "\n" } else { "\n\n" });
            raw[after] += &(gap + &new);
        }
    }
    raw.concat()
}

/// The part of `line` that is in a comment, as a line of its own.
fn comment_in(line: &str, in_comment: &mut bool, ending: &str) -> String {
    let Some(start) = in_comment.then_some(0).or_else(|| line.find("<!--")) else {
        return String::new();
    };
    let end = line.rfind("-->").filter(|end| *end >= start && !line[*end..].contains("<!--"));
    *in_comment = end.is_none();
    end.map_or(line[start..].to_owned(), |end| format!("{}{ending}", &line[start..end + 3]))
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

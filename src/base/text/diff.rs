//! Showing where two outputs or two lists first differ, with or without colour.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use super::{Tag, Text, harmless};

/// How many characters of a long line are shown on either side of the difference.
const REACH: usize = 40;

/// The lines around the first difference, ignoring spaces and line breaks: (expected, actual).
pub fn outputs(expected: &str, actual: &str) -> (Text, Text) {
    let (expected, actual) = (harmless(expected), harmless(actual));
    let same = visible(&expected)
        .zip(visible(&actual))
        .take_while(|((_, left), (_, right))| left == right)
        .count();
    (excerpt(&expected, same, Tag::Good), excerpt(&actual, same, Tag::Bad))
}

/// Two lines, each marked where they first differ: (expected, actual).
pub fn lines(expected: &str, actual: &str) -> (Text, Text) {
    let visible = |line: &str| harmless(&line.replace('\t', "\\t").replace('\u{a0}', "\\u{a0}"));
    let (expected, actual) = (visible(expected), visible(actual));
    let same = expected.chars().zip(actual.chars()).take_while(|(one, other)| one == other);
    let at: usize = same.map(|(character, _)| character.len_utf8()).sum();
    let marked = |line: &str, tag| {
        let rest = super::words::clipped(&line[at..], REACH);
        let (first, after) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
        pointed_at(&ending(&line[..at]), if first.is_empty() { " " } else { first }, after, tag)
    };
    (marked(&expected, Tag::Good), marked(&actual, Tag::Bad))
}

/// Both lists, with their first differing items marked: (expected, actual).
pub fn lists<T: Display + PartialEq>(expected: &[T], actual: &[T]) -> (Text, Text) {
    let same = expected.iter().zip(actual).take_while(|(a, b)| a == b);
    let place = same.count();
    (marked_list(expected, place, Tag::Good), marked_list(actual, place, Tag::Bad))
}

/// The items near `place`, with carets under that one.
pub fn marked_list<T: Display>(items: &[T], place: usize, tag: Tag) -> Text {
    let start = place.saturating_sub(6);
    let mut before = String::from(if start > 0 { "[… " } else { "[" });
    for item in items.iter().take(place).skip(start) {
        before += &format!("{item}, ");
    }
    let Some(marked) = items.get(place) else {
        return pointed_at(before.trim_end_matches(", "), "]", "", tag);
    };
    let mut after = String::new();
    for item in items.iter().skip(place + 1).take(4) {
        after += &format!(", {item}");
    }
    after += if items.len() > place + 5 { " …]" } else { "]" };
    pointed_at(&before, &marked.to_string(), &after, tag)
}

fn visible(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, c)| !c.is_whitespace())
}

/// The line that holds visible character number `position`, after the line before it.
fn excerpt(text: &str, position: usize, tag: Tag) -> Text {
    let Some((at, _)) = visible(text).nth(position) else {
        return match text.lines().rfind(|line| !line.trim().is_empty()) {
            Some(last) => Tag::Faint.of(ending(last)) + "\n" + tag.of("(the output ends here)"),
            None => tag.of("(no output)"),
        };
    };
    let (earlier, before) = text[..at].rsplit_once('\n').unwrap_or(("", &text[..at]));
    let rest = text[at..].lines().next().unwrap_or_default();
    let rest = super::words::clipped(rest, REACH);
    let (word, after) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));

    let mut excerpt = Text::default();
    if let Some(previous) = earlier.lines().rfind(|line| !line.trim().is_empty()) {
        excerpt.line(Tag::Faint.of(ending(previous)));
    }
    excerpt + pointed_at(&ending(before), word, after, tag)
}

fn ending(line: &str) -> String {
    match line.char_indices().rev().nth(REACH + 8) {
        Some((start, _)) => format!("…{}", &line[start..]),
        None => line.to_owned(),
    }
}

fn pointed_at(before: &str, marked: &str, after: &str, tag: Tag) -> Text {
    let indent = " ".repeat(before.width());
    let carets = "^".repeat(marked.width().max(usize::from(!marked.is_empty())));
    Text::from(before) + tag.of(marked) + after + "\n" + indent + tag.of(carets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_invisible_difference_is_shown() {
        let start = "x".repeat(500);
        let (_, actual) = outputs(&format!("{start}ab"), &format!("{start}a\u{200b}b"));
        let lines = actual.lines();
        assert!(lines[0].to_string().ends_with("xa\\u{200b}b"));
        assert!(lines[1].to_string().ends_with(" ^^^^^^^^^"));
    }

    #[test]
    fn a_missing_last_line_is_named() {
        let (expected, actual) = outputs("one\n\ntwo three", "one\n");
        assert_eq!(expected.to_string(), "one\ntwo three\n^^^");
        assert_eq!(actual.to_string(), "one\n(the output ends here)");
    }

    #[test]
    fn a_short_list_is_marked_at_its_end() {
        let (expected, actual) = lists(&[1, 1], &[1]);
        assert_eq!(expected.to_string(), "[1, 1]\n    ^");
        assert_eq!(actual.to_string(), "[1]\n  ^");
    }
}

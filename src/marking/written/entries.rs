//! Dividing a student's corrections among the line numbers that they give.

use super::gaps::cells;
use super::tokens::joined;

/// Signs and words that separate a faulty line from its correction.
pub const ARROWS: [&str; 17] = [
    "->",
    "=>",
    "→",
    "should be",
    "should read",
    "should say",
    "needs to be",
    "must be",
    "becomes",
    "correction",
    "corrected",
    "correct",
    "fixed",
    "fix",
    "change to",
    "change it to",
    "replace with",
];

/// One line number, and all that is said about it.
pub struct Entry {
    pub line: usize,
    pub text: String,
}

/// Splits an answer into entries. A line without a number continues the entry before it.
pub fn entries(answer: &str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for row in
        answer.lines().map(|line| cells(line).map_or(line.to_owned(), |cells| cells.join(" | ")))
    {
        for piece in split_run_on(&row) {
            match (entry(piece), entries.last_mut()) {
                // "Line 02", and then "02 for x = …".
                (Some(next), Some(last))
                    if next.line == last.line && joined(&last.text).is_empty() =>
                {
                    *last = next
                }
                (Some(next), _) => entries.push(next),
                (None, Some(last)) => last.text += &format!("\n{piece}"),
                (None, None) => {}
            }
        }
    }
    entries
}

/// Breaks `02: a; 03: b` before each further number.
fn split_run_on(row: &str) -> Vec<&str> {
    let is_break = |at: &usize| {
        leading_number(&row[at + 1..]).is_some_and(|(_, rest)| rest.contains(char::is_alphabetic))
    };
    let breaks = row.match_indices([';', ',']).map(|(at, _)| at).filter(is_break);
    let mut pieces = Vec::new();
    let mut start = 0;
    for at in breaks.filter(|at| row[..*at].matches('(').count() == row[..*at].matches(')').count())
    {
        pieces.push(&row[start..at]);
        start = at + 1;
    }
    pieces.push(&row[start..]);
    pieces
}

fn entry(row: &str) -> Option<Entry> {
    let entry = |(line, text): (usize, &str)| Entry { line, text: text.to_owned() };
    let leading = leading_number(row);
    // In "1. 02: …" and "Error 1, line 02: …" the first number only counts the list.
    if let Some(inner) = leading.and_then(|(_, rest)| leading_number(rest))
        && !is_change(inner.1)
    {
        return Some(entry(inner));
    }
    let is_named = row
        .trim_start_matches(|c: char| !c.is_alphanumeric())
        .to_ascii_lowercase()
        .starts_with(['l', '0']);
    let named = row
        .to_ascii_lowercase()
        .find("line")
        .and_then(|at| Some((at, leading_number(&row[at..])?)));
    match (named, leading) {
        (_, Some(leading)) if is_named => Some(entry(leading)),
        // "for x = 0 to 49 (line 2)"
        (Some((at, (line, ""))), _) => {
            let before = row[..at].trim_end_matches([' ', '(', '-', ',']);
            Some(entry((line, leading_number(before).map_or(before, |(_, rest)| rest))))
        }
        (named, leading) => named.map(|(_, named)| named).or(leading).map(entry),
    }
}

/// True if `text` is the end of a phrase like "60 should be 49", where 60 is not a line number.
fn is_change(text: &str) -> bool {
    let mut arrows = ARROWS.iter().chain(&["to ", "not ", "instead of"]);
    let digits = |text: &str| text.trim().trim_end_matches('.').parse::<u32>().is_ok();
    digits(text) || arrows.any(|arrow| text.strip_prefix(arrow).is_some_and(digits))
}

/// Reads `02:`, `- **2.**`, `L2` or `Line number: 2 -` off the start of `text`.
pub fn leading_number(text: &str) -> Option<(usize, &str)> {
    let is_filler = |c: char| c.is_whitespace() || "-–—*•#:.`([+>|".contains(c);
    let mut text = text.trim_start_matches(is_filler);
    for word in ["line", "ln", "l", "number", "no"] {
        if text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)) {
            text = text[word.len()..].trim_start_matches(is_filler);
        }
    }
    let (digits, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "-–—*:.,)]=>→|".contains(c));
    Some((digits.parse().ok()?, rest))
}

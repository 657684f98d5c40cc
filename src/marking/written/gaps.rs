//! Numbered gaps in a piece of code.

use super::listing::Trial;
use super::tokens::{joined, spellings, tokens, without_remark};
use crate::base::text::words;
use crate::model::exercise::{Check, Gap, Part, Question};

pub const BLANK: &str = "___";
/// The most ways of reading one answer that are run.
pub const MOST_READINGS: usize = 12;

/// The part's gaps, each with the id of its check. They are numbered in this order.
pub fn of(part: &Part) -> Vec<(&str, &Gap)> {
    let gaps = part.checks.iter().filter_map(|check| match check.question()? {
        Question::Gap(gap) => Some((check.id(), gap)),
        _ => None,
    });
    gaps.collect()
}

/// An `Err` says what is wrong.
pub fn judge(
    part: &Part,
    listing: &str,
    check: &Check,
    answer: &str,
    trial: &Trial,
) -> Result<(), String> {
    let gaps = of(part);
    let index = gaps.iter().position(|(id, _)| *id == check.id()).unwrap_or_default();
    let (number, gap) = (index + 1, gaps[index].1);
    if let Some(text) = as_typed(answer, number, gaps.len())
        && gap
            .accept
            .iter()
            .flat_map(|accepted| spellings(accepted))
            .any(|own| tokens(&own) == tokens(text))
    {
        return Ok(());
    }
    let items = items(answer, gaps.len());
    let mut guesses: Vec<String> =
        (items.iter().filter(|(own, text)| *own == Some(number) && !text.is_empty()))
            .map(|(_, text)| joined(text))
            .collect();
    guesses.dedup();
    let several = || Err(format!("Gap {number} has more than one answer. Give just one."));
    if guesses.len() > 1 {
        return several();
    }
    if items.iter().all(|(number, _)| number.is_none()) && items.len() > gaps.len() {
        // The code has been copied out whole, with its gaps filled in.
        let copies = |gap: &Gap| answer.lines().filter(|line| is_copy_of(gap, line)).count();
        let is_repeated = |line: &str| is_copy_of(gap, line) && !fills_whole_line(gap, line);
        let given: Vec<String> = listing.lines().map(joined).collect();
        let lines: Vec<&str> = answer.lines().collect();
        if lines.windows(2).any(|pair| {
            pair.iter().all(|own| is_copy_of(gap, own) && !given.contains(&joined(own)))
                && pair.iter().any(|own| is_repeated(own))
        }) {
            return several();
        }
        let is_code = gaps.iter().any(|(_, own)| copies(own) > 0);
        let is_filled = is_code
            && (answer.lines().any(|line| fills_whole_line(gap, line))
                || answer
                    .lines()
                    .filter(|line| is_copy_of(gap, line))
                    .take(MOST_READINGS)
                    .any(|line| trial.fills(gap, line.trim())));
        return if is_filled {
            Ok(())
        } else {
            Err(format!("Gap {number} was not found. Number your answers from 1."))
        };
    }
    let fills = |gap: &Gap, text: &str| {
        let readings = [text, without_remark(text), without_short_remark(text)];
        readings.iter().any(|own| fills(gap, own))
            || readings.iter().any(|own| {
                trial.fills(gap, own.trim_matches(['*', '`']).trim_end_matches(['.', ';', ',']))
            })
    };
    match filled_in(&items, number) {
        None | Some("") => Err(format!("Gap {number} is not filled in.")),
        Some(text) if fills(gap, text) => Ok(()),
        Some(text) if text.contains(" | ") => {
            // The other cells of a table may hold the line, or a reason.
            let is_guess = |cell: &&str| {
                !cell.contains(BLANK) && (fills(gap, cell) || cell.split_whitespace().count() < 3)
            };
            match text.split(" | ").take(MOST_READINGS).filter(is_guess).collect::<Vec<_>>()[..] {
                [only] if fills(gap, only) => Ok(()),
                [_, _, ..] => several(),
                _ => Err(format!(
                    "Gap {number} is not `{}`.",
                    words::clipped(text, 60).replace('`', "")
                )),
            }
        }
        Some(text) => {
            Err(format!("Gap {number} is not `{}`.", words::clipped(text, 60).replace('`', "")))
        }
    }
}

/// `text` without a few words in brackets after it, as in `Character (the class)`.
fn without_short_remark(text: &str) -> &str {
    let is_remark = |words: &str| {
        words.contains(' ')
            && words.chars().all(|c| c.is_alphabetic() || c == ' ')
            && !words.split(' ').any(|word| ["or", "maybe"].contains(&word))
    };
    let parted = text.strip_suffix(')').and_then(|own| own.rsplit_once(" ("));
    parted.filter(|(_, words)| is_remark(words)).map_or(text, |(code, _)| code)
}

/// The answer for gap `number` exactly as typed, if the list is plain enough to leave no doubt.
/// This keeps an answer that is all symbols, which a looser reading would strip as list markers.
fn as_typed(answer: &str, number: usize, gaps: usize) -> Option<&str> {
    let lines: Vec<&str> = answer.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let after = |line: &'_ str, number: usize| -> Option<usize> {
        let marks = [
            format!("{number}. "),
            format!("{number}) "),
            format!("{number}: "),
            format!("({number}) "),
        ];
        marks.iter().find(|mark| line.starts_with(*mark)).map(String::len)
    };
    let own: Vec<&str> =
        lines.iter().filter_map(|line| Some(&line[after(line, number)?..])).collect();
    let is_numbered = lines.iter().any(|line| (1..=gaps).any(|other| after(line, other).is_some()));
    match own[..] {
        [only] => Some(only),
        [] if !is_numbered && lines.len() == gaps => {
            Some(lines[number - 1].strip_prefix("- ").unwrap_or(lines[number - 1]))
        }
        _ => None,
    }
}

/// Whether `line` is the gap's line, with anything in the gap.
fn is_copy_of(gap: &Gap, line: &str) -> bool {
    let (before, after) = gap.line.get_ref().split_once(BLANK).unwrap_or_default();
    let [line, before, after] = [line, before, after].map(joined);
    (!before.is_empty() || !after.is_empty())
        && line.split_once(&before).is_some_and(|(_, rest)| rest.contains(&after))
}

/// Whether `text` is an accepted answer, alone or with some of its line around it.
fn fills(gap: &Gap, text: &str) -> bool {
    // If the gap's line or answer uses `//` for division, do not strip it as a comment.
    let divides = gap.accept.iter().chain([gap.line.get_ref()]).any(|own| own.contains("//"));
    let given = joined(if divides && text.contains("//") { text } else { without_remark(text) });
    let (before, after) = gap.line.get_ref().split_once(BLANK).unwrap_or_default();
    let (before, after) = (tokens(before), tokens(after));
    gap.accept.iter().flat_map(|accepted| spellings(accepted)).any(|accepted| {
        let starts = (0..=before.len()).map(|start| before[start..].concat() + &joined(&accepted));
        let mut wholes = starts.flat_map(|start| {
            (0..=after.len()).map(|end| start.clone() + &after[..end].concat()).collect::<Vec<_>>()
        });
        wholes.any(|whole| whole.trim_end_matches("()") == given.trim_end_matches("()"))
    })
}

fn fills_whole_line(gap: &Gap, line: &str) -> bool {
    let mut accepted = gap.accept.iter().flat_map(|accepted| spellings(accepted));
    let line = joined(without_remark(line)).replace("()", "");
    accepted.any(|accepted| {
        let whole = joined(&gap.line.get_ref().replace(BLANK, &accepted)).replace("()", "");
        if gap.line.get_ref().trim() == BLANK {
            line == whole
        } else {
            line.contains(&whole)
                && (line.ends_with(&whole) || !gap.line.get_ref().ends_with(BLANK))
        }
    })
}

/// The items of a list, with their numbers where they have them.
fn items(answer: &str, gaps: usize) -> Vec<(Option<usize>, String)> {
    let mut lines: Vec<String> = rows(answer).iter().flat_map(|line| split_run_on(line)).collect();
    if let [only] = &lines[..]
        && numbered(only).0.is_none()
    {
        let has_commas = only.contains([',', ';', '/']);
        let pieces: Vec<&str> = if has_commas {
            only.split([',', ';', '/']).collect()
        } else {
            only.split_whitespace().collect()
        };
        if has_commas || pieces.len() == gaps {
            lines = pieces.into_iter().map(str::to_owned).collect();
        }
    }
    let mut items: Vec<_> = lines.iter().map(|line| numbered(line)).collect();
    items.retain(|(number, text)| number.is_some() || !text.ends_with(':'));
    if items.iter().all(|(number, text)| number.is_none() || text.is_empty())
        && items.windows(2).any(|pair| pair[0].0.is_some() && pair[1].0.is_some())
    {
        // The starter's empty list has been left above the answers.
        items.retain(|(number, _)| number.is_none());
    }
    if items.iter().filter(|(_, text)| unquoted(text).is_some()).count() > 1 {
        // One quoted answer is a string literal. If several are quoted, strip the quotes.
        items.iter_mut().for_each(|(_, text)| *text = unquoted(text).unwrap_or(text).to_owned());
    }
    for index in 1..items.len() {
        // A number on one line, and its answer on the next.
        if items[index].0.is_none() && items[index - 1].0.is_some() && items[index - 1].1.is_empty()
        {
            items[index - 1].1 = items[index].1.clone();
        }
    }
    // Markdown lets every item be "1.".
    if items.len() > 1 && items.iter().all(|(number, _)| *number == Some(1)) {
        items.iter_mut().for_each(|(number, _)| *number = None);
    }
    items
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix(['"', '“', '\''])?.strip_suffix(['"', '”', '\''])
}

/// If `new` is a numbered list of only some gaps, fills in the others from `old`.
pub fn merged(gaps: usize, old: &str, new: &str) -> Option<String> {
    let (old, new) = (items(old, gaps), items(new, gaps));
    let lines = (1..=gaps).map(|number| {
        let text = filled_in(&new, number).or(filled_in(&old, number)).unwrap_or_default();
        format!("{number}. {text}").trim_end().to_owned()
    });
    let is_partial = new.len() < gaps
        && new.iter().all(|(number, _)| number.is_some_and(|n| (1..=gaps).contains(&n)));
    is_partial.then(|| lines.collect::<Vec<_>>().join("\n"))
}

/// The first item with that number; or, where none has a number, the item in that place.
fn filled_in(items: &[(Option<usize>, String)], number: usize) -> Option<&str> {
    let numbered = items.iter().find(|(own, text)| *own == Some(number) && !text.is_empty());
    let by_place = || items.get(number - 1).filter(|_| items.iter().all(|(own, _)| own.is_none()));
    numbered.or_else(by_place).map(|(_, text)| text.as_str())
}

/// The cells of a row of a Markdown table.
pub fn cells(line: &str) -> Option<Vec<&str>> {
    let row = line.trim().strip_prefix('|')?;
    Some(row.trim_end_matches('|').split('|').map(str::trim).collect())
}

/// The answer's lines, with a table's rows as `1: x | y`. Gaps may head its columns too.
fn rows(answer: &str) -> Vec<String> {
    let lines: Vec<&str> = answer
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric) || line.trim().len() == 1)
        .collect();
    let table: Vec<Vec<&str>> = lines.iter().filter_map(|line| cells(line)).collect();
    let is_gap = |cell: &&&str| {
        cell.ends_with(|c: char| c.is_ascii_digit() || c == ')')
            && numbered(&format!("{cell}:")).0.is_some()
    };
    if let [heads, answers] = &table[..]
        && heads.iter().filter(is_gap).count() > 2
    {
        let columns = heads.iter().zip(answers).filter(|(head, _)| is_gap(head));
        return columns.map(|(head, answer)| format!("{head}: {answer}")).collect();
    }
    let row = |line: &&str| {
        cells(line).map_or(line.to_string(), |cells| cells.join(" | ").replacen(" | ", ": ", 1))
    };
    lines.iter().map(row).collect()
}

/// Breaks `1. a 2. b 3. c` before each next number.
fn split_run_on(line: &str) -> Vec<String> {
    let Some(mut number) = numbered(line).0 else {
        return vec![line.to_owned()];
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices(' ') {
        let (earlier, later) = (&line[start..at], &line[at..]);
        let has_answer =
            !numbered(earlier).1.trim_start_matches(|c: char| !c.is_alphanumeric()).is_empty();
        if has_answer
            && numbered(later).0 == Some(number + 1)
            && !earlier.to_lowercase().ends_with("gap")
        {
            pieces.push(earlier.trim_end_matches([',', ';', ' ']).to_owned());
            (number, start) = (number + 1, at);
        }
    }
    pieces.push(line[start..].to_owned());
    pieces
}

/// Reads `1.`, `(1)`, `- Gap 1:`, `1 =`, `a)` or `ii.` off the start of a line.
fn numbered(line: &str) -> (Option<usize>, String) {
    let line =
        line.trim_start_matches(|c: char| c.is_whitespace() || "-*•+>_".contains(c)).trim_end();
    let mut text = line;
    for prefix in ["gap", "blank", "#", "(", "["] {
        if text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)) {
            text = text[prefix.len()..].trim_start();
        }
    }
    let (name, after) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()));
    let rest = after.trim_start_matches(|c: char| c.is_whitespace() || ").:]-–—=>→*_".contains(c));
    let is_negative = after[..after.len() - rest.len()].ends_with(" -");
    let rest = if is_negative { &after[after.len() - rest.len() - 1..] } else { rest };
    let rest =
        ["is ", "should be "].iter().find_map(|verb| rest.strip_prefix(verb)).unwrap_or(rest);
    let roman = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"].iter().position(|n| *n == name);
    let letter = ["a", "b", "c", "d", "e", "f", "g", "h"].iter().position(|n| *n == name);
    let number = match name.parse::<usize>() {
        // A large number, or one with nothing after it, is an answer.
        Ok(number) => Some(number)
            .filter(|number| *number <= 20 && !after.is_empty() && !after.starts_with(',')),
        Err(_) => roman.or(letter).filter(|_| after.starts_with([')', '.'])).map(|index| index + 1),
    };
    (number, if number.is_some() { rest } else { line }.to_owned())
}

//! Finding the faulty lines of a listing, and correcting them.

use super::entries::{ARROWS, Entry, entries, leading_number};
use super::gaps::MOST_READINGS;
use super::listing::Trial;
use super::tokens::{joined, spellings, tokens, without_remark};
use crate::base::text::words;
use crate::model::exercise::{Correction, Part, Question};

/// Marks one correction. With n faults, only the first n entries count. `Err` says what is wrong.
pub fn judge(
    part: &Part,
    listing: &str,
    correction: &Correction,
    answer: &str,
    trial: &Trial,
) -> Result<(), String> {
    let faults = faulty_lines(part);
    let entries = attempts(listing, answer);
    let (counted, late) = entries.split_at(entries.len().min(faults.len()));
    let original: Vec<(usize, &str)> = listing.lines().filter_map(leading_number).collect();
    let others = counted.iter().filter(|entry| entry.line != correction.line).filter_map(|entry| {
        let (_, old) = original.iter().find(|(line, _)| *line == entry.line)?;
        Some((entry.line, likeliest_code(&entry.text, old)?))
    });
    let others: Vec<(usize, String)> = others.collect();
    let corrects = |correction: &Correction, text: &str| {
        is_accepted(correction, text)
            || trial.corrects(correction, code_in(text, &correction.faulty), &others)
    };
    let mut tries = counted.iter().filter(|entry| entry.line == correction.line).peekable();
    if let Some(first) = tries.peek().copied() {
        let text = words::clipped(&first.text.replace('\n', " ").replace('`', ""), 60);
        if tries.clone().any(|entry| corrects(correction, &entry.text))
            && tries.clone().any(|entry| has_wrong_guess(correction, &entry.text, &corrects))
        {
            return Err(format!(
                "Line {:02} has more than one correction. Give just one.",
                first.line
            ));
        }
        // A line may be described and then corrected.
        let keyword = tokens(&correction.faulty).into_iter().next();
        let is_guess = |entry: &&Entry| {
            corrects(correction, &entry.text) || tokens(&entry.text).into_iter().next() == keyword
        };
        return match tries.find(is_guess).is_some_and(|entry| corrects(correction, &entry.text)) {
            true => Ok(()),
            false => Err(format!(
                "Line {:02} is faulty, but `{}` does not put it right.",
                first.line,
                text.trim()
            )),
        };
    }
    let sound = counted.iter().find(|entry| !faults.contains(&entry.line));
    Err(if late.iter().any(|entry| entry.line == correction.line) {
        format!(
            "Line {:02} comes too late: only the first {} count.",
            correction.line,
            faults.len()
        )
    } else if entries.is_empty() {
        "No line number was found. Start each correction with one, as in `05: …`.".to_owned()
    } else if let Some(entry) = sound {
        format!("A faulty line was missed. Line {:02} has no fault.", entry.line)
    } else {
        "A faulty line was missed.".to_owned()
    })
}

/// `new`, and then the corrections of `old` for the faulty lines that it does not mention.
pub fn merged(part: &Part, listing: &str, old: &str, new: &str) -> Option<String> {
    let (faults, fresh) = (faulty_lines(part), attempts(listing, new));
    let is_kept = |entry: &Entry| {
        faults.contains(&entry.line) && fresh.iter().all(|new| new.line != entry.line)
    };
    let kept = attempts(listing, old).into_iter().filter(is_kept);
    let kept = kept.map(|entry| format!("\n{:02}: {}", entry.line, entry.text.trim()));
    (1..faults.len())
        .contains(&fresh.len())
        .then(|| new.trim_end().to_owned() + &kept.collect::<String>())
}

pub fn of(part: &Part) -> Vec<&Correction> {
    let all = part.checks.iter().filter_map(|check| match check.question()? {
        Question::Correction(correction) => Some(correction),
        _ => None,
    });
    all.collect()
}

fn faulty_lines(part: &Part) -> Vec<usize> {
    of(part).iter().map(|correction| correction.line).collect()
}

/// The answer's entries, without those that only copy a line of the `listing` unchanged.
fn attempts(listing: &str, answer: &str) -> Vec<Entry> {
    let original: Vec<(usize, &str)> = listing.lines().filter_map(leading_number).collect();
    let is_quoted = |entry: &Entry| {
        original
            .iter()
            .any(|(line, text)| *line == entry.line && joined(text) == joined(&entry.text))
    };
    entries(answer).into_iter().filter(|entry| !is_quoted(entry)).collect()
}

pub fn is_accepted(correction: &Correction, text: &str) -> bool {
    let accepted: Vec<String> =
        correction.accept.iter().flat_map(|a| spellings(a)).map(|a| joined(&a)).collect();
    let mut readings = readings(text, &correction.faulty).into_iter();
    readings.any(|reading| accepted.contains(&joined(without_remark(&reading))))
}

/// Whether a line or a cell of `text` is the faulty line with a small change that does not mend it.
fn has_wrong_guess(
    correction: &Correction,
    text: &str,
    corrects: &dyn Fn(&Correction, &str) -> bool,
) -> bool {
    let faulty = tokens(&correction.faulty);
    let mut cells = text.lines().flat_map(|line| line.split(" | ")).take(MOST_READINGS);
    cells.any(|cell| {
        let changes = strsim::generic_levenshtein::<Vec<_>, Vec<_>, _, _>(
            &faulty,
            &tokens(without_remark(cell)),
        );
        (1..=faulty.len() / 4).contains(&changes) && !corrects(correction, cell)
    })
}

/// The scraps of `text` that could be meant as the corrected line.
fn readings(text: &str, faulty: &str) -> Vec<String> {
    let mut readings = Vec::new();
    let cells = text.lines().flat_map(|line| line.split(" | "));
    for line in cells.map(|line| line.trim_start_matches([' ', '-', '*', '•', '+', '>'])) {
        readings.push(line.to_owned());
        readings.extend(
            line.split('`')
                .skip(1)
                .step_by(2)
                .last()
                .filter(|_| !line.contains(" or "))
                .map(str::to_owned),
        );
        for arrow in ARROWS.iter().chain(&[":", " - "]) {
            let at = line.to_ascii_lowercase().rfind(arrow);
            readings.extend(at.map(|at| trimmed(&line[at + arrow.len()..]).to_owned()));
        }
        readings.extend(substitution(line, faulty));
    }
    readings
}

/// The readings that are worth running.
fn code_in(text: &str, faulty: &str) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for reading in readings(text, faulty) {
        for code in [trimmed(&reading), without_remark(&reading)] {
            if !code.is_empty() && !all.iter().any(|own| own == code) {
                all.push(code.to_owned());
            }
        }
    }
    all.truncate(MOST_READINGS);
    all
}

/// The last reading that starts as the `old` line does, or else the first.
fn likeliest_code(text: &str, old: &str) -> Option<String> {
    let (all, first_word) = (code_in(text, old), |line: &str| tokens(line).into_iter().next());
    all.iter().rfind(|own| first_word(own) == first_word(old)).or(all.first()).cloned()
}

/// The faulty line after "change 60 to 49", "60 should be 49" or "49 not 60".
fn substitution(line: &str, faulty: &str) -> Vec<String> {
    let line = ["change ", "replace ", "should be ", "the "].iter().fold(
        without_remark(line),
        |line, verb| {
            let starts_so =
                line.get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb));
            if starts_so { &line[verb.len()..] } else { line }
        },
    );
    let lower = line.to_ascii_lowercase();
    let splits = |marks: &'static [&str]| {
        let all = marks.iter().flat_map(|mark| lower.match_indices(mark));
        all.map(|(at, mark)| (&line[..at], &line[at + mark.len()..]))
    };
    let forwards = splits(&ARROWS).chain(splits(&[" to ", " with "]));
    let backwards = splits(&[" not ", " instead of "]).map(|(new, old)| (old, new));
    let changed = forwards.chain(backwards).flat_map(|(old, new)| {
        let [old, new] = [old, new].map(|own| trimmed(own).trim_end_matches('.'));
        // As it is typed, it can be run. As tokens, its spacing and letter case do not matter.
        [replaced(faulty, old, new), replaced(&joined(faulty), &joined(old), &joined(new))]
    });
    changed.flatten().collect()
}

fn replaced(faulty: &str, old: &str, new: &str) -> Option<String> {
    let (old, new) = match old.ends_with("()") && new.ends_with("()") || !faulty.contains("()") {
        true => (old, new),
        false => (old.trim_end_matches("()"), new.trim_end_matches("()")),
    };
    (!old.is_empty() && faulty.contains(old)).then(|| faulty.replacen(old, new, 1))
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches([' ', ':', '*', '`']).trim_end_matches([' ', '*', '`'])
}

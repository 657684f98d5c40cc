//! `ignore = ["prompts"]`: the last line that a program prints before each read may be anything.
//!
//! In a program that reads and answers in turn, that line may be an answer. So a student's line is
//! dropped only where that fits what is expected, and the solution's only where it is a prompt.

use std::collections::{BTreeMap, HashSet};

use super::comparison::Comparison;

/// A line that is the same before a read in at least this many runs is taken for a prompt.
const ENOUGH_RUNS: usize = 6;
const REQUESTS: [&str; 10] =
    ["enter", "type", "input", "choose", "select", "give", "please", "what", "which", "how"];

/// A stretch of a program's output.
struct Piece<'a> {
    text: &'a str,
    /// If it is the last line before a read, the number of that read, from 0.
    read: Option<usize>,
}

/// A program's output, and how many bytes of it had been printed at each read.
pub type Run = (String, Vec<usize>);

/// What has been learnt of the solution's prompts.
#[derive(Default)]
pub struct Prompts(HashSet<String>);

impl Prompts {
    pub fn learn(runs: &[Run]) -> Self {
        let mut by_read: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for (output, reads) in runs {
            let pieces = pieces(output, reads);
            for read in 0..reads.len() {
                let line = pieces.iter().find(|piece| piece.read == Some(read));
                by_read.entry(read).or_default().push(line.map_or("", |line| line.text));
            }
        }
        let prompts_first = by_read.get(&0).is_some_and(|lines| !lines.contains(&""));
        let is_likely = |line: &str| {
            !line.ends_with('\n') || (prompts_first && !line.contains(|c: char| c.is_ascii_digit()))
        };
        let (mut prompts, mut answers) = (HashSet::new(), HashSet::new());
        for lines in by_read.values() {
            if lines.iter().any(|line| *line != lines[0]) {
                answers.extend(lines.iter().copied());
            } else if lines.len() >= ENOUGH_RUNS
                || (runs.len() < ENOUGH_RUNS && is_likely(lines[0]))
            {
                prompts.insert(lines[0]);
            }
        }
        Self(prompts.difference(&answers).map(|line| (*line).to_owned()).collect())
    }

    /// Removes the prompts of the solution's `run` from `expected`, which may already lack them.
    pub fn taken_from(&self, mut expected: &str, (output, reads): &Run) -> String {
        let mut kept = String::new();
        for Piece { text, read } in pieces(output, reads) {
            let is_prompt =
                read.is_some_and(|read| read == 0 || asks(text) || self.0.contains(text));
            match expected.strip_prefix(text) {
                Some(rest) => {
                    kept += if is_prompt { "" } else { text };
                    expected = rest;
                }
                None if is_prompt => {}
                None => break,
            }
        }
        kept + expected
    }
}

/// The output as a snapshot keeps it: without unfinished lines that ask for something.
pub fn without_questions(output: &str, reads: &[usize]) -> String {
    let is_question = |piece: &Piece| {
        piece.read.is_some() && piece.text.trim_end_matches(' ').ends_with([':', '?', '>'])
    };
    pieces(output, reads)
        .iter()
        .filter(|piece| !is_question(piece))
        .map(|piece| piece.text)
        .collect()
}

/// A student's output without its prompts. A line before a read is kept if `expected` needs it.
pub fn fitted(
    output: &str,
    reads: &[usize],
    expected: Option<&str>,
    comparison: &Comparison,
) -> String {
    let pieces = pieces(output, reads);
    let keeping = |is_kept: &dyn Fn(usize) -> bool| -> String {
        let kept =
            pieces.iter().enumerate().filter(|(at, piece)| piece.read.is_none() || is_kept(*at));
        kept.map(|(_, piece)| piece.text).collect()
    };
    let plausible = |at: usize| pieces[at].read != Some(0) && !asks(pieces[at].text);
    let Some(expected) = expected else { return keeping(&plausible) };
    let usual: [&dyn Fn(usize) -> bool; 4] =
        [&|_| false, &plausible, &|_| true, &|at| comparison.has_line(expected, pieces[at].text)];
    let mut readings = usual.into_iter().map(keeping);
    readings.find(|reading| comparison.is_same_output(expected, reading)).unwrap_or_else(|| {
        let (kept, agreeing) = best_fit(&pieces, expected, comparison);
        // From the first difference on, what looks like an answer is shown.
        keeping(&|at| if at < agreeing { kept.contains(&at) } else { plausible(at) })
    })
}

/// Chooses which possible prompts to keep, so that the output matches `expected` for as many words
/// as it can. Also returns how many pieces then match.
fn best_fit(pieces: &[Piece], expected: &str, comparison: &Comparison) -> (Vec<usize>, usize) {
    const MOST_FOLLOWED: usize = 16;
    let wanted: Vec<&str> = expected.split_whitespace().collect();
    // For each number of words that may have been matched so far, the pieces kept on the way.
    let mut ways = BTreeMap::from([(0, Vec::new())]);
    let mut agreeing = 0;
    for (at, piece) in pieces.iter().enumerate() {
        let words: Vec<&str> = piece.text.split_whitespace().collect();
        let mut next = if piece.read.is_some() { ways.clone() } else { BTreeMap::new() };
        for (matched, kept) in &ways {
            let ahead = wanted.get(*matched..matched + words.len());
            if ahead.is_some_and(|ahead| {
                ahead.iter().zip(&words).all(|(a, b)| comparison.is_same_line(a, b))
            }) {
                next.entry(matched + words.len()).or_insert_with(|| [&kept[..], &[at]].concat());
            }
        }
        if next.is_empty() {
            break;
        }
        while next.len() > MOST_FOLLOWED {
            next.pop_first();
        }
        (ways, agreeing) = (next, at + 1);
    }
    let (matched, kept) = ways.pop_last().unwrap_or_default();
    let is_whole = matched == wanted.len() && agreeing == pieces.len();
    let agreeing = if is_whole { agreeing } else { kept.last().map_or(0, |last| last + 1) };
    (kept, agreeing)
}

fn asks(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default().to_lowercase();
    line.trim_end().ends_with([':', '?', '>']) || REQUESTS.contains(&&*first)
}

fn pieces<'a>(output: &'a str, reads: &[usize]) -> Vec<Piece<'a>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (read, &end) in reads.iter().enumerate() {
        let Some(printed) = output.get(done..end).filter(|text| !text.is_empty()) else { continue };
        let (before, line) =
            printed.split_at(printed.trim_end().rfind('\n').map_or(0, |at| at + 1));
        pieces.extend([Piece { text: before, read: None }, Piece { text: line, read: Some(read) }]);
        done = end;
    }
    pieces.push(Piece { text: &output[done..], read: None });
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` stands for a read.
    fn run(text: &str) -> Run {
        let reads = text.match_indices('^').enumerate().map(|(count, (at, _))| at - count);
        (text.replace('^', ""), reads.collect())
    }

    fn passes(solution: &[&str], student: &str) -> bool {
        let runs: Vec<Run> = solution.iter().map(|text| run(text)).collect();
        let expected = Prompts::learn(&runs).taken_from(&runs[0].0, &runs[0]);
        let ((output, reads), comparison) = (run(student), Comparison::default());
        comparison.is_same_output(&expected, &fitted(&output, &reads, Some(&expected), &comparison))
    }

    #[test]
    fn prompts_are_free_in_any_form_on_either_side() {
        let forms =
            ["^^Sum: 3\n", "A: ^B: ^Sum: 3\n", "First\n^Second\n^Sum: 3\n", "x = ^y = ^Sum: 3\n"];
        for (solution, student) in forms.iter().flat_map(|one| forms.map(|other| (one, other))) {
            assert!(passes(&[solution], student), "{solution:?} {student:?}");
            assert!(!passes(&[solution], &student.replace('3', "4")), "{solution:?} {student:?}");
        }
        assert!(!passes(&[forms[0]], "Hello\nFirst\n^^Sum: 3\n"));
    }

    #[test]
    fn an_answer_before_the_next_read_still_counts() {
        let solution =
            ["Guess it!\n^Too low\n^Too high\n^Yes\n", "Guess it!\n^Too high\n^Too low\n^Yes\n"];
        for right in ["^Too low\n^Too high\n^Yes\n", "Go\n^Too low\nGo\n^Too high\n^Yes\n"] {
            assert!(passes(&solution, right), "{right:?}");
        }
        for wrong in ["^Too high\n^Too high\n^Yes\n", "^^^Yes\n"] {
            assert!(!passes(&solution, wrong), "{wrong:?}");
        }
        assert!(!passes(&["^1\n^3\n^"], "^1\n^4\n^"));
    }
}

//! Text that is added around parts of a file, and labels that say which addition an error is in.

use std::cmp::Reverse;
use std::ops::Range;

const OPEN: &str = "/*grader<";
const CLOSE: &str = "/*grader>*/";

pub struct Wrap {
    range: Range<usize>,
    around: [String; 2],
}

impl Wrap {
    pub fn new(range: Range<usize>, around: [impl Into<String>; 2]) -> Self {
        Self { range, around: around.map(Into::into) }
    }
}

/// Of two wraps with the same range, the earlier goes outside.
pub fn applied(text: &str, wraps: &[Wrap]) -> String {
    let mut pieces = Vec::new();
    for (index, Wrap { range, around: [before, after] }) in wraps.iter().enumerate() {
        let (index, length) = (index as isize, range.len() as isize);
        // At one byte, what ends there comes first, then what is empty, and then what starts there.
        if range.is_empty() {
            pieces.extend([
                ((range.start, 1, Reverse(0), index), before),
                ((range.start, 1, Reverse(0), index), after),
            ]);
        } else {
            pieces.push(((range.start, 2, Reverse(length), index), before));
            pieces.push(((range.end, 0, Reverse(-length), -index), after));
        }
    }
    pieces.sort_by_key(|(order, _)| *order);
    let (mut whole, mut done) = (String::new(), 0);
    for ((offset, ..), piece) in pieces {
        whole.extend([&text[done..offset], piece]);
        done = offset;
    }
    whole + &text[done..]
}

/// Puts `code` on lines of its own, so that [`labels`] finds `label` for an error in it.
pub fn labelled(label: [usize; 2], code: &str) -> String {
    format!("\n{OPEN}{} {}*/{code}\n{CLOSE}", label[0], label[1])
}

/// The label of the code on each line of `text`, counted from 1.
pub fn labels(text: &str) -> Vec<Option<[usize; 2]>> {
    let mut current = None;
    let each = text.lines().map(|line| {
        if let Some((label, _)) = line.strip_prefix(OPEN).and_then(|rest| rest.split_once("*/")) {
            current = label
                .split_once(' ')
                .and_then(|(one, other)| Some([one.parse().ok()?, other.parse().ok()?]));
        } else if line.starts_with(CLOSE) {
            current = None;
        }
        current
    });
    [None].into_iter().chain(each).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_nest_by_their_ranges_and_then_by_their_order() {
        let wraps = [
            Wrap::new(0..1, ["(", ")"]),
            Wrap::new(1..1, ["|", "!"]),
            Wrap::new(0..2, ["{", "}"]),
            Wrap::new(1..2, ["[", "]"]),
            Wrap::new(1..2, ["<", ">"]),
        ];
        assert_eq!(applied("ab", &wraps), "{(a)|![<b>]}");
    }

    #[test]
    fn only_the_lines_of_labelled_code_have_its_label() {
        let text = format!("a{}b\nc", labelled([3, 4], "x\ny"));
        assert_eq!(labels(&text), [None, None, Some([3, 4]), Some([3, 4]), None, None]);
    }
}

//! How alike two results must be, and showing where they are not.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::base::notation::Value;
use crate::base::terms::Terms;
use crate::base::text::{Tag, Text, diff, words};
use crate::model::exercise::{Calls, Ignored};

/// Relative error that is always allowed, since the order of a sum changes its last digits.
const ROUNDING: f64 = 1e-9;
const LONGEST_SHOWN: usize = 300;
/// The most items that `pair_off` searches among, since its time is quadratic.
const MOST_PAIRED: usize = 2_000;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?").expect("the pattern is valid")
});

#[derive(Clone, Default)]
pub struct Comparison {
    tolerance: Option<f64>,
    any_order: bool,
    ignored: Vec<Ignored>,
    /// Whether a call must leave its arguments as they were.
    pub keeps_arguments: bool,
}

impl Comparison {
    pub fn of(calls: &Calls) -> Self {
        Self {
            tolerance: calls.tolerance,
            any_order: calls.any_order,
            ignored: calls.ignore.clone(),
            keeps_arguments: calls.keeps_arguments,
        }
    }

    pub fn ignoring(ignored: &[Ignored]) -> Self {
        Self { ignored: ignored.to_vec(), ..Self::default() }
    }

    /// True if `actual` matches `expected`, allowing for the tolerance, order and `ignore` keys.
    pub fn holds(&self, expected: &Value, actual: &Value, is_output: bool) -> bool {
        match (expected, actual) {
            (Value::Text(one), Value::Text(other)) if is_output => self.is_same_output(one, other),
            (Value::List(one), Value::List(other)) if self.any_order => {
                self.are_alike(&Value::set(one.clone()), &Value::set(other.clone()))
            }
            _ => self.are_alike(expected, actual),
        }
    }

    pub fn is_same_output(&self, expected: &str, actual: &str) -> bool {
        let (one, other) = (self.lines(expected), self.lines(actual));
        match self.any_order {
            true => pair_off(&one, &other, |a, b| self.is_same_line(a, b)),
            false => are_equal(&one, &other, |a, b| self.is_same_line(a, b)),
        }
    }

    pub fn has_line(&self, output: &str, line: &str) -> bool {
        output.lines().any(|own| self.is_same_line(own.trim_end(), line.trim_end()))
    }

    /// With a tolerance, numbers are compared by their value, and the text between them as text.
    pub fn is_same_line(&self, expected: &str, actual: &str) -> bool {
        if expected == actual {
            return true;
        }
        let (one, other) = (self.folded(expected), self.folded(actual));
        let numbers = |line| {
            NUMBER
                .find_iter(line)
                .map(|own| own.as_str().parse().unwrap_or(f64::NAN))
                .collect::<Vec<f64>>()
        };
        one == other
            || (self.tolerance.is_some()
                && NUMBER.split(&one).eq(NUMBER.split(&other))
                && are_equal(&numbers(&one), &numbers(&other), |a, b| self.are_close(*a, *b)))
    }

    /// (expected, actual), with the first difference marked.
    pub fn difference(&self, expected: &Value, actual: &Value, terms: &Terms) -> (Text, Text) {
        let sides = [expected, actual].map(|value| value.written(terms));
        match (expected, actual) {
            (Value::List(one), Value::List(other)) if self.any_order => {
                let sorted = |items: &Vec<Value>| Value::set(items.clone());
                self.difference(&sorted(one), &sorted(other), terms)
            }
            (Value::List(one), Value::List(other)) | (Value::Set(one), Value::Set(other)) => {
                let place = one.iter().zip(other).take_while(|(a, b)| self.are_alike(a, b)).count();
                (marked(one, place, Tag::Good, terms), marked(other, place, Tag::Bad, terms))
            }
            _ if sides.iter().any(|side| side.len() > 40) || matches!(expected, Value::Text(_)) => {
                diff::lines(&sides[0], &sides[1])
            }
            _ => (Tag::Good.of(&sides[0]), Tag::Bad.of(&sides[1])),
        }
    }

    /// Like [`Self::difference`], for what a program prints.
    pub fn output_difference(&self, expected: &str, actual: &str) -> (Text, Text) {
        let (one, other) = (self.lines(expected), self.lines(actual));
        let place =
            one.iter().zip(&other).take_while(|(one, other)| self.is_same_line(one, other)).count();
        let before = place.checked_sub(1).map(|before| words::clipped(&one[before], 60));
        let before = before.map_or(Text::default(), |line| Tag::Faint.of(line) + "\n");
        let end =
            |tag: Tag| tag.of(if place == 0 { "(no output)" } else { "(the output ends here)" });
        let whole = |line: &String, tag: Tag| match line.is_empty() {
            true => tag.of("(an empty line)"),
            false => tag.of(clipped(line)),
        };
        let (expected, actual) = match (one.get(place), other.get(place)) {
            (Some(one), Some(other)) if !one.is_empty() && !other.is_empty() => {
                diff::lines(one, other)
            }
            (one, other) => (
                one.map_or(end(Tag::Good), |line| whole(line, Tag::Good)),
                other.map_or(end(Tag::Bad), |line| whole(line, Tag::Bad)),
            ),
        };
        (before.clone() + expected, before + actual)
    }

    fn are_alike(&self, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::Float(one), Value::Float(other)) => self.are_close(*one, *other),
            (Value::Text(one), Value::Text(other)) => self.folded(one) == self.folded(other),
            (Value::None | Value::Bool(_) | Value::Int(_), _) | (_, Value::None) => {
                expected == actual
            }
            (Value::Set(one), Value::Set(other)) => {
                pair_off(one, other, |a, b| self.are_alike(a, b))
            }
            (Value::Map(one), Value::Map(other)) => pair_off(one, other, |a, b| {
                self.are_alike(&a.0, &b.0) && self.are_alike(&a.1, &b.1)
            }),
            _ => are_equal(&expected.parts(), &actual.parts(), |a, b| self.are_alike(a, b)),
        }
    }

    fn are_close(&self, expected: f64, actual: f64) -> bool {
        let margin = self.tolerance.unwrap_or_default() + ROUNDING * expected.abs().max(1.0);
        let is_near = expected.is_finite() && (expected - actual).abs() <= margin;
        expected == actual || is_near || (expected.is_nan() && actual.is_nan())
    }

    /// The output's lines, normalised for comparing. Trailing whitespace never counts.
    fn lines(&self, output: &str) -> Vec<String> {
        let mut lines: Vec<String> =
            output.trim_end().lines().map(|line| self.folded(line.trim_end())).collect();
        if self.ignored.contains(&Ignored::Spaces) && !self.any_order {
            return vec![lines.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")];
        }
        if self.any_order {
            lines.sort();
        }
        lines
    }

    /// Normalises accents (NFC), and also case and spaces where the check ignores them.
    pub fn folded(&self, text: &str) -> String {
        let composed = if text.is_ascii() { text.to_owned() } else { text.nfc().collect() };
        self.ignored.iter().fold(composed, |text, ignored| match ignored {
            Ignored::Case => text.to_lowercase(),
            Ignored::Spaces => text.split_whitespace().collect::<Vec<_>>().join(" "),
            Ignored::Prompts => text,
        })
    }
}

fn are_equal<T>(one: &[T], other: &[T], are_alike: impl Fn(&T, &T) -> bool) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| are_alike(a, b))
}

/// True if the items can be matched one to one. Both lists are sorted, but differences that are
/// ignored, such as case, may have put them in different orders.
fn pair_off<T>(one: &[T], other: &[T], are_alike: impl Fn(&T, &T) -> bool) -> bool {
    let mut left: Vec<&T> = other.iter().collect();
    let mut takes =
        |item: &T| left.iter().position(|own| are_alike(item, own)).map(|at| left.remove(at));
    are_equal(one, other, &are_alike)
        || (one.len() == other.len()
            && one.len() <= MOST_PAIRED
            && one.iter().all(|item| takes(item).is_some()))
}

pub fn shown(value: &Value, terms: &Terms) -> String {
    clipped(&value.written(terms))
}

pub fn clipped(line: &str) -> String {
    words::clipped(line, LONGEST_SHOWN)
}

/// The items around `place`, with that one marked.
pub fn marked(items: &[Value], place: usize, tag: Tag, terms: &Terms) -> Text {
    diff::marked_list(&items.iter().map(|item| shown(item, terms)).collect::<Vec<_>>(), place, tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_may_differ_by_rounding_or_by_the_tolerance() {
        let holds = |tolerance, one, other| {
            Comparison { tolerance: Some(tolerance), ..Comparison::default() }.holds(
                &Value::Float(one),
                &Value::Float(other),
                false,
            )
        };
        assert!(
            holds(0.0, 0.3, 0.1 + 0.2) && holds(0.01, 1.0, 1.01) && holds(0.0, f64::NAN, f64::NAN)
        );
        assert!(
            !holds(0.0, 1.0, 1.000_001) && !holds(0.01, 1.0, 1.02) && !holds(9.0, 1.0, f64::NAN)
        );
        assert!(!holds(0.0, f64::INFINITY, 1e300));
    }

    #[test]
    fn a_tolerance_reaches_the_numbers_in_output() {
        let near = Comparison { tolerance: Some(0.01), ..Comparison::default() };
        for right in ["Mean: 0.0 of 3.333.", "Mean: -0.0 of 3.33.", "Mean: 1e-5 of 3.3333333."] {
            assert!(near.is_same_output("Mean: 0.0 of 3.33.", right), "{right}");
        }
        for wrong in
            ["Mean: 0.02 of 3.33.", "Mean: 0.0 of -3.33.", "Sum: 0.0 of 3.33.", "Mean: 0.0 of ."]
        {
            assert!(!near.is_same_output("Mean: 0.0 of 3.33.", wrong), "{wrong}");
        }
        assert!(!Comparison::default().is_same_output("1.0", "1.00"));
    }

    #[test]
    fn order_and_case_can_both_be_free_and_accents_always_are() {
        let list = |items: [&str; 2]| Value::List(items.map(|own| Value::Text(own.into())).into());
        let free =
            Comparison { any_order: true, ignored: vec![Ignored::Case], ..Comparison::default() };
        assert!(free.holds(&list(["ann", "Bo"]), &list(["Ann", "bo"]), false));
        assert!(!free.holds(&list(["ann", "Bo"]), &list(["Ann", "ann"]), false));
        assert!(Comparison::default().holds(&list(["é", "a"]), &list(["e\u{301}", "a"]), false));
        assert!(!Comparison::default().is_same_output("é", "e"));
    }

    #[test]
    fn ignored_spaces_still_part_two_numbers() {
        let spaces = Comparison { ignored: vec![Ignored::Spaces], ..Comparison::default() };
        let text = |text: &str| Value::Text(text.into());
        assert!(spaces.holds(&text("1 2\n3\n"), &text(" 1  2 3"), true));
        assert!(!spaces.holds(&text("1 23"), &text("12 3"), true));
        assert!(Comparison::default().holds(&text("a\nb\n"), &text("a \r\nb\n\n"), true));
        assert!(!Comparison::default().holds(&text("a\nb\n"), &text("a b\n"), true));
    }
}

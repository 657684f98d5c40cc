//! How alike two results must be, and showing where they are not.

use super::notation::Value;
use crate::exercise::{Check, Ignored};
use crate::text::{Tag, Text, diff, words};

/// Sums in another order differ in their last digits, by no more than this share.
const ROUNDING: f64 = 1e-9;
const LONGEST_SHOWN: usize = 300;

#[derive(Clone, Default)]
pub struct Likeness {
    tolerance: f64,
    any_order: bool,
    ignored: Vec<Ignored>,
}

impl Likeness {
    pub fn of(check: &Check) -> Self {
        Self {
            tolerance: check.tolerance.unwrap_or_default(),
            any_order: check.any_order,
            ignored: check.ignore.clone(),
        }
    }

    /// Text has its order, and its spaces, only as far as they count.
    pub fn holds(&self, expected: &Value, actual: &Value, is_output: bool) -> bool {
        match (expected, actual) {
            (Value::Text(one), Value::Text(other)) if is_output => {
                self.lines(one) == self.lines(other)
            }
            (Value::List(one), Value::List(other)) if self.any_order => {
                self.are_alike(&Value::set(one.clone()), &Value::set(other.clone()))
            }
            _ => self.are_alike(expected, actual),
        }
    }

    /// (expected, actual), with the first difference marked.
    pub fn difference(&self, expected: &Value, actual: &Value, is_output: bool) -> (Text, Text) {
        let is_long = [expected, actual].iter().any(|value| value.to_string().len() > 40);
        match (expected, actual) {
            (Value::Text(one), Value::Text(other)) if is_output => {
                self.output_difference(one, other)
            }
            (Value::List(one), Value::List(other)) if self.any_order => {
                let sorted = |items: &Vec<Value>| Value::set(items.clone());
                self.difference(&sorted(one), &sorted(other), false)
            }
            (Value::List(one), Value::List(other)) | (Value::Set(one), Value::Set(other)) => {
                let place = one.iter().zip(other).take_while(|(a, b)| self.are_alike(a, b)).count();
                let near = |items: &[Value], tag| {
                    diff::marked_list(&items.iter().map(shown).collect::<Vec<_>>(), place, tag)
                };
                (near(one, Tag::Good), near(other, Tag::Bad))
            }
            _ if is_long || matches!(expected, Value::Text(_)) => {
                diff::lines(&expected.to_string(), &actual.to_string())
            }
            _ => (Tag::Good.of(expected), Tag::Bad.of(actual)),
        }
    }

    fn output_difference(&self, expected: &str, actual: &str) -> (Text, Text) {
        let (one, other) = (self.lines(expected), self.lines(actual));
        let place = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
        let before = place.checked_sub(1).map(|before| words::clipped(&one[before], 60));
        let before = before.map_or(Text::default(), |line| Tag::Faint.of(line) + "\n");
        let end =
            |tag: Tag| tag.of(if place == 0 { "(no output)" } else { "(the output ends here)" });
        let whole = |line: &String, tag: Tag| match line.is_empty() {
            true => tag.of("(an empty line)"),
            false => tag.of(words::clipped(line, LONGEST_SHOWN)),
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
            _ => {
                let (one, other) = (expected.parts(), actual.parts());
                one.len() == other.len() && one.iter().zip(other).all(|(a, b)| self.are_alike(a, b))
            }
        }
    }

    fn are_close(&self, expected: f64, actual: f64) -> bool {
        let room = self.tolerance + ROUNDING * expected.abs().max(1.0);
        let is_near = expected.is_finite() && (expected - actual).abs() <= room;
        expected == actual || is_near || (expected.is_nan() && actual.is_nan())
    }

    /// Space at the end of a line or of the output cannot be seen, so it never counts.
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

    fn folded(&self, text: &str) -> String {
        self.ignored.iter().fold(text.to_owned(), |text, ignored| match ignored {
            Ignored::Case => text.to_lowercase(),
            Ignored::Spaces => text.split_whitespace().collect::<Vec<_>>().join(" "),
            Ignored::Prompts => text,
        })
    }
}

pub fn shown(value: &impl ToString) -> String {
    words::clipped(&value.to_string(), LONGEST_SHOWN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_may_differ_by_rounding_or_by_the_tolerance() {
        let holds = |tolerance, one, other| {
            Likeness { tolerance, ..Likeness::default() }.holds(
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
    fn ignored_spaces_still_part_two_numbers() {
        let spaces = Likeness { ignored: vec![Ignored::Spaces], ..Likeness::default() };
        let text = |text: &str| Value::Text(text.into());
        assert!(spaces.holds(&text("1 2\n3\n"), &text(" 1  2 3"), true));
        assert!(!spaces.holds(&text("1 23"), &text("12 3"), true));
        assert!(Likeness::default().holds(&text("a\nb\n"), &text("a \r\nb\n\n"), true));
        assert!(!Likeness::default().holds(&text("a\nb\n"), &text("a b\n"), true));
    }
}

//! Exact marks.

use std::fmt;
use std::iter::Sum;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A number of marks, held in hundredths so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marks(u64);

impl Marks {
    pub const ZERO: Self = Self(0);

    /// How many of `steps` these marks fill out of `all`, rounded down.
    pub fn share_of(self, all: Self, steps: usize) -> usize {
        (self.0.min(all.0) * steps as u64).checked_div(all.0).unwrap_or(0) as usize
    }

    pub fn is_zero(&self) -> bool {
        self.0 == 0
    }

    pub fn whole(marks: usize) -> Self {
        Self((marks as u64).saturating_mul(100))
    }

    pub fn from_hundredths(hundredths: u64) -> Self {
        Self(hundredths)
    }

    pub fn hundredths(self) -> u64 {
        self.0
    }

    /// Subtracts `other`, stopping at 0.
    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// Rescales a score out of `from` to one out of `to`. It never rounds up to full marks.
    pub fn scaled(self, from: Self, to: Self) -> Self {
        match (self.0 * to.0 + from.0 / 2).checked_div(from.0) {
            Some(scaled) if self < from => Self(scaled.min(to.0.saturating_sub(1))),
            scaled => scaled.map_or(to, Self),
        }
    }
}

impl FromStr for Marks {
    type Err = String;

    /// Parses a mark. A decimal comma is accepted too.
    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.trim();
        let (whole, decimals) = typed.split_once(['.', ',']).unwrap_or((typed, ""));
        let is_number = typed.contains(|c: char| c.is_ascii_digit())
            && whole.bytes().chain(decimals.bytes()).all(|digit| digit.is_ascii_digit());
        let hundredths = format!("{whole}{decimals:0<2}").parse().ok();
        let fits =
            |hundredths: &u64| is_number && decimals.len() <= 2 && *hundredths <= 100_000_000;
        hundredths.filter(fits).map(Self).ok_or_else(|| {
            let typed = crate::base::text::words::clipped(typed, 30);
            format!("`{typed}` is not a mark. Write a number with at most two decimals, such as 2 or 0.5.")
        })
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        Self(marks.map(|marks| marks.0).sum())
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 as f64 / 100.0).fmt(f)
    }
}

impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(100) {
            serializer.serialize_u64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.0 as f64 / 100.0)
        }
    }
}

impl<'de> Deserialize<'de> for Marks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hundredths = f64::deserialize(deserializer)? * 100.0;
        if (0.0..=1e8).contains(&hundredths) && (hundredths - hundredths.round()).abs() < 1e-6 {
            return Ok(Self(hundredths.round() as u64));
        }
        Err(de::Error::custom(
            "marks are a number from 0 to 1000000 with at most two decimals, such as 2 or 0.5",
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::Marks;

    #[test]
    fn sums_are_exact() {
        let marks: Vec<Marks> = serde_json::from_str("[0.1, 0.2, 3.7]").unwrap();
        let json = |marks: &[Marks]| serde_json::to_string(&marks.iter().copied().sum::<Marks>());
        assert_eq!(json(&marks[..2]).unwrap(), "0.3");
        assert_eq!(json(&marks).unwrap(), "4");
    }

    #[test]
    fn scaling_never_rounds_up_to_full_marks() {
        let marks = |typed: &str| typed.parse::<Marks>().unwrap();
        assert_eq!(marks("2").scaled(marks("3"), marks("100")), marks("66,67"));
        assert_eq!(marks("999.9").scaled(marks("1000"), marks("5")), marks("4.99"));
        assert_eq!(marks("3").scaled(marks("3"), marks("7.5")), marks("7.50"));
        assert_eq!(marks("11").scaled(marks("10"), marks("100")), marks("110"));
        for typed in ["", ".", "-1", "+1", "1.234", "1e2", "1,2,3"] {
            assert!(typed.parse::<Marks>().is_err(), "{typed}");
        }
    }

    #[test]
    fn marks_that_cannot_be_held_exactly_are_refused() {
        for marks in ["0.333", "-1", "1e30", "\"two\""] {
            assert!(serde_json::from_str::<Marks>(marks).is_err(), "{marks}");
        }
    }
}

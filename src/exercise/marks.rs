//! Exact marks.

use std::fmt;
use std::iter::Sum;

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
    fn marks_that_cannot_be_held_exactly_are_refused() {
        for marks in ["0.333", "-1", "1e30", "\"two\""] {
            assert!(serde_json::from_str::<Marks>(marks).is_err(), "{marks}");
        }
    }
}

//! A deadline, and what missing it costs.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::student::{Outcome, Student};
use super::time::{self, Written};
use crate::base::text::words;
use crate::model::exercise::Marks;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub deadline: Option<ZonedDateTime>,
    pub penalty: Option<Penalty>,
    /// By the student's key.
    pub extensions: BTreeMap<String, Extension>,
}

/// What each day, or part of one, costs.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Penalty {
    /// A percentage of the marks available.
    Percent(Marks),
    Marks(Marks),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extension {
    Days(u16),
    Hours(u16),
    Until(Timestamp),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lateness {
    /// It was in time, or there is no deadline.
    #[default]
    None,
    Late {
        days: u32,
        due: Timestamp,
    },
    /// The LMS says that it was late, and nothing says how late.
    Flagged,
    /// There is a deadline, and nothing says when it came.
    Untimed,
}

pub fn read_deadline(typed: &str) -> Result<ZonedDateTime, String> {
    Written::typed(typed).and_then(|time| time.exactly(None)).map_err(|why| {
        format!("the deadline `{typed}` {why}. Write it like \"2026-03-27 17:00 Europe/London\".")
    })
}

impl Policy {
    pub fn zone(&self) -> Option<&TimeZone> {
        self.deadline.as_ref().map(ZonedDateTime::time_zone)
    }

    /// The student's deadline, with any extension. One given by a command overrides the sheet's.
    pub fn due(&self, student: &Student) -> Option<ZonedDateTime> {
        let deadline = self.deadline.as_ref()?;
        let given = self.extensions.get(&student.key).map(std::slice::from_ref);
        let extended = given.unwrap_or(&student.extensions).iter().map(|own| own.after(deadline));
        extended.max().or(Some(deadline.clone()))
    }

    pub fn of(&self, student: &Student) -> Lateness {
        match (self.due(student), student.handed_in) {
            (Some(due), Some(handed_in)) => match days_late(&due, handed_in) {
                0 => Lateness::None,
                days => Lateness::Late { days, due: due.timestamp() },
            },
            _ if student.is_flagged_late => Lateness::Flagged,
            (Some(_), None) if student.outcome != Outcome::Missing => Lateness::Untimed,
            _ => Lateness::None,
        }
    }
}

/// Days are the calendar's, so one is 23 or 25 hours long when the clocks change.
pub fn days_late(due: &ZonedDateTime, handed_in: Timestamp) -> u32 {
    let about = (handed_in.as_second() - due.timestamp().as_second()) / (24 * 60 * 60);
    let is_enough = |days: &i64| {
        let end = Span::new().try_days(*days).and_then(|days| due.checked_add(days));
        end.ok().is_none_or(|end| handed_in.as_second() <= end.timestamp().as_second())
    };
    ((about - 1).max(0)..).find(is_enough).unwrap_or(0) as u32
}

impl Penalty {
    /// The penalty for being `days` late, rounded in the student's favour.
    pub fn after(self, days: u32, max: Marks) -> Marks {
        let days = u64::from(days);
        Marks::from_hundredths(match self {
            Self::Percent(percent) => {
                (max.hundredths() * (percent.hundredths() * days).min(10_000)) / 10_000
            }
            Self::Marks(marks) => marks.hundredths() * days,
        })
    }
}

impl FromStr for Penalty {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let penalty = match typed.trim().strip_suffix('%') {
            Some(percent) => percent
                .parse()
                .ok()
                .filter(|percent| *percent <= Marks::whole(100))
                .map(Self::Percent),
            None => typed.parse().ok().map(Self::Marks),
        };
        penalty.ok_or(
            "write what a day costs as a share, such as 10%, or in marks, such as 0.5".into(),
        )
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Marks(marks) => write!(f, "{marks}"),
        }
    }
}

impl Extension {
    pub fn until(time: &Written, zone: &TimeZone) -> Result<Self, String> {
        Ok(Self::Until(time.exactly(Some(zone))?.timestamp()))
    }

    /// `3d`, `1w` or `12 hours`. A number alone is days.
    pub fn length(typed: &str) -> Option<Self> {
        let lower = typed.trim().trim_start_matches('+').to_lowercase();
        let (count, unit) =
            lower.split_at(lower.find(|c: char| !c.is_ascii_digit()).unwrap_or(lower.len()));
        match (count.parse(), unit.trim()) {
            (Ok(days @ ..=999), "" | "d" | "day" | "days") => Some(Self::Days(days)),
            (Ok(weeks @ ..=99), "w" | "week" | "weeks") => Some(Self::Days(7 * weeks)),
            (Ok(hours), "h" | "hour" | "hours") => Some(Self::Hours(hours)),
            _ => None,
        }
    }

    /// The extended deadline. It is never before `deadline`, even if that has since been moved.
    fn after(self, deadline: &ZonedDateTime) -> ZonedDateTime {
        let extended = match self {
            Self::Days(days) => deadline.checked_add(Span::new().days(days)).ok(),
            Self::Hours(hours) => deadline.checked_add(Span::new().hours(hours)).ok(),
            Self::Until(time) => Some(ZonedDateTime::new(time, deadline.time_zone().clone())),
        };
        extended.filter(|extended| extended > deadline).unwrap_or(deadline.clone())
    }
}

impl Lateness {
    pub fn days(self) -> Option<u32> {
        match self {
            Self::None => Some(0),
            Self::Late { days, .. } => Some(days),
            Self::Flagged | Self::Untimed => None,
        }
    }

    /// A sentence, if it was late.
    pub fn described(self, handed_in: Option<Timestamp>, zone: &TimeZone) -> Option<String> {
        match (self, handed_in) {
            (Self::Late { days, due }, Some(at)) => Some(format!(
                "{} late: due {}, handed in {}.",
                words::count(days as usize, "day"),
                time::shown(due, zone),
                time::shown(at, zone)
            )),
            (Self::Flagged, _) => Some("Flagged as late by the LMS.".into()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_the_calendars_when_the_clocks_change() {
        let days =
            |due: &str, at: &str| days_late(&read_deadline(due).unwrap(), at.parse().unwrap());
        let spring = "2026-03-28 17:00 Europe/London";
        assert_eq!(days(spring, "2026-03-01T00:00:00Z"), 0);
        assert_eq!(days(spring, "2026-03-28T17:00:00.9Z"), 0);
        assert_eq!(days(spring, "2026-03-28T17:00:01Z"), 1);
        assert_eq!(days(spring, "2026-03-29T16:00:00Z"), 1);
        assert_eq!(days(spring, "2026-03-29T16:00:01Z"), 2);
        let autumn = "2026-10-24 17:00 Europe/London";
        assert_eq!(days(autumn, "2026-10-25T17:00:00Z"), 1);
        assert_eq!(days(autumn, "2026-10-25T17:00:01Z"), 2);
    }

    #[test]
    fn a_penalty_is_rounded_down_and_is_at_most_all() {
        let cost = |typed: &str, days, max: &str| {
            typed.parse::<Penalty>().unwrap().after(days, max.parse().unwrap()).to_string()
        };
        assert_eq!(cost("12.5%", 1, "0.5"), "0.06");
        assert_eq!(cost("30%", 4, "10"), "10");
        assert_eq!(cost("0,5", 3, "10"), "1.5");
    }
}

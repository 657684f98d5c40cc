//! Reading a time as a person, an LMS or a spreadsheet wrote it.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use regex::{Captures, Regex};

use super::clock_time::ClockTime;
use crate::base::text::words;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
const MONTHS: [&str; 12] = [
    "january januari janner janvier enero gennaio janeiro",
    "february februari fevrier febrero febbraio fevereiro",
    "march marz mars marzo marco maart mrt mrz",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "augustus aout agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
];

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// The other words that a typed date may have: `27th of March 2026 at 17:00`, `2026-03-27T17:00`.
const FILLERS: [&str; 8] = ["st", "nd", "rd", "th", "of", "de", "at", "t"];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(?<h>[0-9]{1,2}):(?<m>[0-9]{2})(:(?<s>[0-9]{2})([.,][0-9]+)?)?";
    let half = r"(\s*(?<half>[ap])\.?\s?m\b\.?)?";
    let offset = r"(\s*(UTC|GMT)?(?<sign>[+-])(?<oh>[0-9]{1,2}):?(?<om>[0-9]{2})?\b|\s*(?<utc>Z|UTC|GMT)\b)?";
    Regex::new(&format!("(?i){clock}{half}{offset}")).expect("the pattern is sound")
});
/// An hour with no minutes, such as `5pm`. It is not the minutes of `5:30 pm` or `5.30pm`.
static BARE_HOUR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(^|[\s,])([0-9]{1,2})(\s*[ap]\.?\s?m\b)").expect("the pattern is sound")
});
static ZONE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\s\[(]([A-Za-z]+/[A-Za-z][\w/+-]*|[A-Z]{3,5})[\])]?$")
        .expect("the pattern is sound")
});

/// How to read `03/04/2026`.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

pub struct Written {
    local: DateTime,
    zone: Option<TimeZone>,
    offset: Option<Offset>,
}

impl Written {
    /// A date alone means the end of that day. An error is a phrase to put after the quoted text.
    pub fn read(text: &str, order: Option<Order>) -> Result<Self, String> {
        let (text, zone) = without_zone(text.trim())?;
        let text = &*with_minutes(text);
        let clock = CLOCK.captures(text);
        let time = clock.as_ref().map_or(Time::new(23, 59, 59, 0).ok(), time_in);
        let date = date_in(&CLOCK.replace(text, " "), order)?;
        let time = time.ok_or("has no such time of day")?;
        Ok(Self { local: date.to_datetime(time), zone, offset: clock.as_ref().and_then(offset_in) })
    }

    /// Like [`Self::read`], for what a person typed: nothing in it may be passed over or assumed.
    pub fn typed(text: &str) -> Result<Self, String> {
        let date = CLOCK.replace(&with_minutes(without_zone(text.trim())?.0), " ").into_owned();
        let date = deunicode::deunicode(&date).to_lowercase();
        let has_year = date.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4);
        if !has_year {
            return Err("has no year of four digits".into());
        }
        let written = Self::read(text, None)?;
        let weekday = WEEKDAYS[written.local.weekday().to_monday_zero_offset() as usize];
        let month = MONTHS[written.local.month() as usize - 1];
        for word in date.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
            let is_short_for = |name: &str| word.len() >= 3 && name.starts_with(word);
            if FILLERS.contains(&word) || month.split(' ').chain([weekday]).any(is_short_for) {
                continue;
            }
            return Err(match WEEKDAYS.into_iter().any(is_short_for) {
                true => format!("has `{word}`, but that date is a {}", words::capitalised(weekday)),
                false => format!("has `{word}`, which is no part of a date"),
            });
        }
        Ok(written)
    }

    /// The time on the clock, with its offset if it was written.
    pub(super) fn on_clock(&self) -> ClockTime {
        ClockTime {
            local: self.local,
            offsets: self.offset.iter().map(|own| own.seconds()).collect(),
        }
    }

    /// Resolves a chosen time. Fails if no zone is known, or a clock change skips or repeats it.
    pub fn exactly(&self, usual: Option<&TimeZone>) -> Result<ZonedDateTime, String> {
        let zone = self.zone.clone().or(self.offset.map(TimeZone::fixed)).or(usual.cloned());
        let zone = zone.ok_or("has no time zone")?;
        let clock = self.offset.map_or(zone.clone(), TimeZone::fixed);
        let time = clock.to_ambiguous_zoned_datetime(self.local).unambiguous();
        let time =
            time.map_err(|_| "comes twice or not at all that night, as the clocks change")?;
        Ok(ZonedDateTime::new(time.timestamp(), zone))
    }

    /// Resolves a recorded time. If a clock change makes it ambiguous, takes the earlier.
    pub fn earliest(&self, usual: &TimeZone) -> Result<Timestamp, String> {
        let zone = self.offset.map(TimeZone::fixed).or(self.zone.clone()).unwrap_or(usual.clone());
        let time = zone.to_zoned_datetime(self.local).map_err(|_| "is out of range")?;
        Ok(time.timestamp())
    }
}

/// The only order in which all of `texts` are dates, if there is one.
pub fn order_of<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Option<Order> {
    let fits = |order| texts.clone().all(|text| Written::read(text, Some(order)).is_ok());
    match (fits(Order::DayFirst), fits(Order::MonthFirst)) {
        (true, false) => Some(Order::DayFirst),
        (false, true) => Some(Order::MonthFirst),
        _ => None,
    }
}

pub fn shown(time: Timestamp, zone: &TimeZone) -> String {
    ZonedDateTime::new(time, zone.clone()).strftime("%Y-%m-%d %H:%M:%S %Z").to_string()
}

/// With the day and the month in words, so that a slip is seen.
pub fn in_full(time: &ZonedDateTime) -> String {
    time.strftime("%A %-d %B %Y, %H:%M:%S %Z").to_string()
}

pub fn has_clock(text: &str) -> bool {
    CLOCK.is_match(text)
}

fn with_minutes(text: &str) -> Cow<'_, str> {
    BARE_HOUR.replace(text, "${1}${2}:00${3}")
}

fn without_zone(text: &str) -> Result<(&str, Option<TimeZone>), String> {
    let Some(found) = ZONE.captures(text) else {
        return Ok((text, None));
    };
    // Refuse abbreviations such as `EST`, whose meaning varies by country and season.
    let name = &found[1];
    let zone =
        TimeZone::get(name).ok().filter(|_| name.contains('/') || ["UTC", "GMT"].contains(&name));
    let zone =
        zone.ok_or(format!("has the time zone `{name}`, and not a name such as Europe/London"))?;
    Ok((&text[..text.len() - found[0].len()], Some(zone)))
}

fn number(clock: &Captures, name: &str) -> i8 {
    clock.name(name).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0)
}

fn time_in(clock: &Captures) -> Option<Time> {
    let hour = match (clock.name("half"), number(clock, "h")) {
        (Some(half), hour @ ..=12) => {
            hour % 12 + 12 * i8::from(half.as_str().eq_ignore_ascii_case("p"))
        }
        (_, hour) => hour,
    };
    Time::new(hour, number(clock, "m"), number(clock, "s"), 0).ok()
}

fn offset_in(clock: &Captures) -> Option<Offset> {
    let sign = clock.name("sign").or(clock.name("utc"))?;
    let minutes = 60 * i32::from(number(clock, "oh")) + i32::from(number(clock, "om"));
    Offset::from_seconds(minutes * if sign.as_str() == "-" { -60 } else { 60 }).ok()
}

fn date_in(text: &str, order: Option<Order>) -> Result<Date, &'static str> {
    let text = deunicode::deunicode(text).to_lowercase();
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Vec<i16> = numbers.map(|digits| digits.parse().unwrap_or(i16::MAX)).collect();
    // Search from the end: a weekday may look like a month, but comes before the real month.
    let named = text
        .rsplit(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| word.len() >= 3)
        .find_map(|word| {
            MONTHS.iter().position(|names| names.split(' ').any(|name| name.starts_with(word)))
        });
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => (year, month as i16 + 1, day),
        (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (None, &[first, second, year]) => match order {
            Some(Order::DayFirst) => (year, second, first),
            Some(Order::MonthFirst) => (year, first, second),
            None if text.contains('.') || first > 12 || first == second => (year, second, first),
            None if second > 12 => (year, first, second),
            None => return Err("could have the day or the month first"),
        },
        _ => return Err("is not a date"),
    };
    let year = if year < 100 { year + 2000 } else { year };
    let [month, day] = [month, day].map(|number| i8::try_from(number).unwrap_or(0));
    Date::new(year, month, day).ok().filter(|_| (1970..2100).contains(&year)).ok_or("is not a date")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        Ok(Written::read(text, None)?.exactly(Some(&zone))?.timestamp().to_string())
    }

    #[test]
    fn one_moment_is_read_however_it_is_written() {
        for text in [
            "2026-03-17 21:05",
            "2026-03-17T20:05:00Z",
            "2026-03-17 20:05:00.123456000 Z",
            "2026-03-17 13:05:00.000000000 -07:00",
            "2026-03-17T21:05+0100",
            "2026-03-17 16:05 America/New_York",
            "2026-03-17T16:05:00-04:00[America/New_York]",
            "2026-03-17 20:05 UTC",
            "Tuesday, 17 March 2026, 9:05 PM",
            "Tuesday, March 17, 2026, 9:05\u{202f}pm",
            "Dienstag, 17. März 2026, 21:05",
            "mardi 17 mars 2026, 21:05",
            "martes, 17 de marzo de 2026, 9:05 p. m.",
            "17-Mar-26 21:05",
            "17.03.2026 21:05",
            "3/17/26 21:05",
            "17/03/2026 21:05",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2026-03-17T20:05:00Z"), "{text}");
        }
        assert_eq!(read("1 July 2026, 12:10 AM").unwrap(), "2026-06-30T22:10:00Z");
        assert_eq!(read("2026-03-17").unwrap(), "2026-03-17T22:59:59Z");
    }

    #[test]
    fn a_typed_time_is_read_whole_or_refused() {
        let typed = |text: &str| Ok::<_, String>(in_full(&Written::typed(text)?.exactly(None)?));
        for text in [
            "2026-03-27 17:00 Europe/London",
            "2026-03-27T17:00[Europe/London]",
            "27 March 2026 5pm Europe/London",
            "Fri 27th Mar 2026 at 5 p.m. Europe/London",
            "March 27, 2026, 5:00 PM Europe/London",
        ] {
            assert_eq!(typed(text).as_deref(), Ok("Friday 27 March 2026, 17:00:00 GMT"), "{text}");
        }
        for (text, why) in [
            ("27 March 5pm Europe/London", "no year"),
            ("27 March 17 Europe/London", "no year"),
            ("27 March 1700 Europe/London", "not a date"),
            ("27 March 2026 noon Europe/London", "`noon`"),
            ("Thursday 27 March 2026 17:00 UTC", "is a Friday"),
            ("2026-03-27 17:00 bst", "`bst`"),
        ] {
            assert!(typed(text).unwrap_err().contains(why), "{text}");
        }
    }

    #[test]
    fn what_has_no_one_meaning_is_refused() {
        for (text, why) in [
            ("03/04/2026 10:00", "day or the month"),
            ("2026-03-29 02:30", "clocks change"),
            ("2026-10-25 02:30", "clocks change"),
            ("2026-03-17 21:05 EST", "time zone `EST`"),
            ("2026-03-17 21:05 Europe/Lundon", "time zone"),
            ("2026-02-30 10:00", "not a date"),
            ("17 March 5pm", "not a date"),
            ("2026-03-17 5.30pm", "not a date"),
            ("46098.87", "not a date"),
            ("2026-03-17 25:00", "no such time"),
        ] {
            assert!(read(text).unwrap_err().contains(why), "{text}");
        }
        assert!(order_of(["03/04/2026", "03/14/2026"].into_iter()) == Some(Order::MonthFirst));
    }
}

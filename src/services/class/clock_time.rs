//! A hand-in's time as an LMS's clock showed it, where the download names no exact time zone.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{self, Offset, TimeZone};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ClockTime {
    pub local: DateTime,
    /// The offsets from UTC that the clock may have, in seconds. Empty if nothing says.
    pub offsets: BTreeSet<i32>,
}

impl ClockTime {
    pub fn unzoned(local: DateTime) -> Self {
        Self { local, offsets: BTreeSet::new() }
    }

    /// The moment meant. Unless only one offset is possible, the clock is taken to be the
    /// deadline's. It is an error if it cannot be.
    pub fn resolve(&self, deadline_zone: Option<&TimeZone>) -> Result<Option<Timestamp>, String> {
        let only = self.offsets.first().filter(|_| self.offsets.len() == 1);
        let fixed = only.and_then(|own| Offset::from_seconds(*own).ok()).map(TimeZone::fixed);
        let Some(zone) = fixed.as_ref().or(deadline_zone) else { return Ok(None) };
        match zone.to_zoned_datetime(self.local) {
            Ok(time) if self.offsets.is_empty() || self.offsets.contains(&time.offset().seconds()) => {
                Ok(Some(time.timestamp()))
            }
            _ => Err("the download's times are not in the deadline's time zone, and the short name of \
                      theirs has several meanings. Give `--deadline` in the zone that the LMS shows."
                .into()),
        }
    }
}

/// Each offset that some place calls `abbreviation` around that date. `EDT` has one, and `CST`
/// several.
pub fn offsets_called(abbreviation: &str, around: DateTime) -> BTreeSet<i32> {
    let zones = tz::db().available().filter_map(|name| TimeZone::get(&name.to_string()).ok());
    let times = zones.filter_map(|zone| zone.to_zoned_datetime(around).ok());
    let named = times.filter(|time| time.strftime("%Z").to_string() == abbreviation);
    named.map(|time| time.offset().seconds()).collect()
}

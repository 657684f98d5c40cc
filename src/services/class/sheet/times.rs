//! Each student's submission time and extensions, as the sheet gives them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Row, Sheet};
use crate::base::error::Result;
use crate::base::text::words;
use crate::services::class::lateness::Extension;
use crate::services::class::time::{self, Written};

#[derive(Default)]
pub struct Times {
    pub handed_in: Option<Timestamp>,
    /// Moodle can give both an extension and a due date of a student's own.
    pub extensions: Vec<Extension>,
}

impl Sheet {
    /// The times on each row. A time with no zone of its own is read in `zone`.
    pub fn times(&self, zone: &TimeZone) -> Result<Vec<Times>> {
        let dates = self.rows.iter().flat_map(|row| {
            self.filled_cell(row, self.columns.handed_in).into_iter().chain(self.extensions(row))
        });
        let dates: Vec<&str> = dates.filter(|date| date.contains(['/', '-'])).collect();
        let order = time::order_of(dates.into_iter());
        let times = self.rows.iter().map(|row| {
            let refusal = |cell: &str, why: String| {
                let cell = words::clipped(cell, 60);
                self.error_at(
                    &self.table.lines[row.line],
                    &format!("`{cell}` {why}. Write it like 2026-03-27 17:00."),
                )
            };
            let handed_in = self.filled_cell(row, self.columns.handed_in).map(|cell| {
                Written::read(cell, order)
                    .and_then(|time| time.earliest(zone))
                    .map_err(|why| refusal(cell, why))
            });
            let extensions = self.extensions(row).map(|cell| {
                let until =
                    || Written::read(cell, order).and_then(|time| Extension::until(&time, zone));
                Extension::length(cell).map_or_else(until, Ok).map_err(|why| refusal(cell, why))
            });
            Ok(Times {
                handed_in: handed_in.transpose()?,
                extensions: extensions.collect::<Result<_>>()?,
            })
        });
        times.collect()
    }

    fn filled_cell(&self, row: &Row, column: Option<usize>) -> Option<&str> {
        Some(self.table.lines[row.line].cell(column?)).filter(|cell| !["", "-"].contains(cell))
    }

    /// In any language, Moodle adds an extension to the status as ` - WORDS: DATE`.
    fn extensions(&self, row: &Row) -> impl Iterator<Item = &str> {
        let (status, due) =
            self.columns.moodle.map(|own| (own.status, own.due)).unwrap_or_default();
        let pieces = self.filled_cell(row, status).unwrap_or_default().split(" - ");
        let granted = pieces.filter(|piece| time::has_clock(piece)).map(|piece| {
            let before_date = &piece[..piece.find(|c: char| c.is_ascii_digit()).unwrap_or(0)];
            piece[before_date.rfind(':').map_or(0, |colon| colon + 1)..].trim()
        });
        let columns = [self.columns.extension, due].into_iter();
        columns.filter_map(|column| self.filled_cell(row, column)).chain(granted)
    }
}

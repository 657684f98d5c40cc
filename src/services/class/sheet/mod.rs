//! The instructor's list of students: an LMS's grade sheet, or any roster.

mod clues;
mod columns;
mod fill;
mod heading;
mod link;
mod names;
mod row;
pub mod table;
mod times;
mod workbook;

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use super::download::Kind;
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::model::exercise::Marks;
use columns::Columns;
pub use fill::{Column, Entries};
pub use link::{ChosenLinks, Links};
pub use row::Row;
use table::{Line, Table};
pub use times::Times;

const LARGEST_MIB: u64 = 32;

pub struct Sheet {
    /// The file's name, and its bytes as they were.
    pub name: String,
    pub bytes: Vec<u8>,
    pub rows: Vec<Row>,
    /// Its first line is the header.
    table: Table,
    columns: Columns,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take((LARGEST_MIB << 20) + 1).read_to_end(&mut bytes));
        read.map_err(|cause| Error::cannot_read(path, &cause))?;
        Self::read(path.display().to_string(), bytes)
    }

    pub fn read(name: String, bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() as u64 > LARGEST_MIB << 20 {
            return Err(Error::input(format!(
                "{name} is larger than {LARGEST_MIB} MiB. Name the class's CSV file."
            )));
        }
        let mut table = match &bytes[..] {
            [b'P', b'K', 3, 4, ..] => workbook::read(&bytes),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Err("is an old or password-protected workbook".into()),
            _ => Ok(Table::read(&bytes)),
        }
        .map_err(|why| Error::input(format!("{name} {why}. Save it as CSV UTF-8.")))?;
        let columns =
            columns::find(&mut table).map_err(|why| Error::input(format!("{name} {why}.")))?;
        let mut sheet = Self { name, bytes, rows: Vec::new(), table, columns };
        let mut seen: HashMap<String, usize> = HashMap::new();
        for line in 1..sheet.table.lines.len() {
            let Some(mut row) = sheet.row(line)? else { continue };
            let earlier = seen.get(&row.key).map(|index| &sheet.rows[*index]);
            match earlier {
                // Where the key is only a name, two lines with that name are different students.
                Some(_) if row.is_keyed_by_name => {
                    row.key = words::unused(&row.key, |key| !seen.contains_key(key));
                }
                Some(earlier) if earlier.name != row.name => {
                    let other = sheet.table.lines[earlier.line].number;
                    let why = format!(
                        "{} has the id of {} on line {other}. Correct one of them.",
                        row.name, earlier.name
                    );
                    return Err(sheet.error_at(&sheet.table.lines[line], &why));
                }
                _ => {}
            }
            seen.insert(row.key.clone(), sheet.rows.len());
            sheet.rows.push(row);
        }
        if sheet.rows.is_empty() {
            return Err(Error::input(format!(
                "{} lists no students. Download it again.",
                sheet.name
            )));
        }
        Ok(sheet)
    }

    pub fn lms(&self) -> Option<Kind> {
        self.columns.lms
    }

    pub fn has_times(&self) -> bool {
        self.columns.handed_in.is_some()
    }

    /// Whether this is a Moodle worksheet with a status or a submission time column.
    fn shows_who_handed_in(&self) -> bool {
        self.columns.moodle.is_some_and(|moodle| moodle.status.is_some() || self.has_times())
    }

    /// Every number and id on it.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let ids = self
            .rows
            .iter()
            .flat_map(|row| row.ids.iter().filter(|_| row.number.is_empty()).chain([&row.number]));
        ids.map(String::as_str)
    }

    fn error_at(&self, line: &Line, problem: &str) -> Error {
        Error::input(format!("{}:{}: {problem}", self.name, line.number))
    }
}

/// Parses a number in any locale. `1,000` is ambiguous, so it gives `None`.
fn number(cell: &str) -> Option<Marks> {
    let cell = cell.replace([' ', '\u{a0}', '\u{202f}', '\''], "");
    let (whole, decimals) = cell.rsplit_once(['.', ',']).unwrap_or((&cell, ""));
    let decimals = if decimals.len() > 3 { decimals.trim_end_matches('0') } else { decimals };
    format!("{}.{decimals}", whole.replace(['.', ','], "")).parse().ok()
}

//! Marking a class: from an LMS's download, through a gradebook, to the file that the LMS takes back.

pub mod decision;
pub mod download;
pub mod export;
pub mod gradebook;
pub mod grading;
pub mod lateness;
mod likeness;
pub mod marking;
pub mod scheme;
pub mod sheet;
pub mod standing;
pub mod student;
pub mod time;

use jiff::tz::TimeZone;

use crate::error::{Error, Result};
use crate::text::words;
use gradebook::{Gradebook, Settings};
use scheme::Scheme;
use sheet::{Row, Sheet};
use standing::Standing;
use student::{Outcome, Student};

/// A gradebook as it stands. Final marks are worked out here each time, and are never stored.
pub struct Class {
    pub settings: Settings,
    /// As it was at the last marking.
    pub scheme: Scheme,
    pub sheet: Option<Sheet>,
    pub standings: Vec<Standing>,
}

impl Class {
    pub fn load(book: &Gradebook) -> Result<Self> {
        let _steady = book.transaction_for_reading()?;
        let settings = book.settings()?.ok_or_else(|| book.absent())?;
        let scheme = book.scheme()?;
        let (sheet, mut students) = (book.sheet()?, book.students()?);
        students.retain(|student| !student.is_dropped);
        student::tell_apart(&mut students);

        let mut rows: Vec<Option<&Row>> = vec![None; students.len()];
        let zone = settings.lateness.zone();
        let times =
            sheet.iter().zip(zone).map(|(sheet, zone)| sheet.times(zone)).next().transpose()?;
        if let Some(sheet) = &sheet {
            for (row, student) in
                sheet.rows.iter().zip(sheet.link(&students.iter().collect::<Vec<_>>()))
            {
                student.into_iter().for_each(|student| rows[student] = rows[student].or(Some(row)));
            }
        }
        let mut standings = Vec::new();
        for (mut student, row) in students.into_iter().zip(rows) {
            let times =
                row.zip(times.as_ref()).map(|(row, times)| times[&row.line]).unwrap_or_default();
            if let Some(row) = row {
                student.complete_from(row, times);
            }
            let marking = match student.outcome {
                Outcome::Marked { marking } => Some(book.marking(marking)?),
                _ => None,
            };
            let lateness = settings.lateness.of(&student);
            let decisions = book.decisions(&student.key)?;
            let mut standing = Standing::new(student, marking, decisions, &scheme);
            standing.is_listed = sheet.is_none() || row.is_some();
            standing.set_lateness(lateness, &settings.lateness);
            standings.push(standing);
        }
        standings.sort_by_cached_key(|standing| standing.student.handle.to_lowercase());
        Ok(Self { settings, scheme, sheet, standings })
    }

    /// The student whom `typed` names, by what `grades.csv` calls them or by a name, id or address.
    pub fn find(&self, typed: &str) -> Result<&Standing> {
        let students: Vec<&Student> = self.standings.iter().map(|own| &own.student).collect();
        let index = student::find(&students, typed).map_err(Error::Input)?;
        Ok(&self.standings[index])
    }

    /// Times are shown as on the deadline's clock.
    pub fn zone(&self) -> TimeZone {
        self.settings.lateness.zone().cloned().unwrap_or(TimeZone::UTC)
    }

    /// Why the marks are not ready for students to see, if they are not.
    pub fn unconfirmed(&self) -> Option<String> {
        let open = self.standings.iter().filter(|standing| !standing.is_confirmed());
        match open.count() {
            0 => None,
            1 => Some("1 student has marks that are not confirmed".into()),
            count => Some(format!(
                "{} have marks that are not confirmed",
                words::count(count, "student")
            )),
        }
    }
}

#[cfg(test)]
mod tests;

//! Marking a class: from an LMS's download, through a gradebook, to the file that the LMS takes back.

mod clock_time;
mod copying;
pub mod decision;
pub mod decision_input;
pub mod download;
pub mod export;
pub mod final_mark;
pub mod gradebook;
pub mod grading;
pub mod lateness;
pub mod marking;
pub mod review;
pub mod scheme;
pub mod sheet;
pub mod student;
pub mod time;

use jiff::tz::TimeZone;

use crate::base::error::{Error, Result};
use crate::base::text::words;
use final_mark::StudentGrade;
use gradebook::{Gradebook, Settings};
use scheme::Scheme;
use sheet::Sheet;
use student::Student;

/// A gradebook as it stands. Final marks are worked out here each time, and are never stored.
pub struct Class {
    pub settings: Settings,
    /// As it was at the last marking, with the markers' changes to its rubrics.
    pub scheme: Scheme,
    pub sheet: Option<Sheet>,
    pub grades: Vec<StudentGrade>,
}

impl Class {
    pub fn load(book: &Gradebook) -> Result<Self> {
        let _steady = book.transaction_for_reading()?;
        let settings = book.settings()?.ok_or_else(|| book.absent())?;
        let scheme = book.scheme_as_changed()?;
        let (sheet, mut students) = (book.sheet()?, book.students()?);
        students.retain(|student| !student.is_dropped);
        student::tell_apart(&mut students);

        let zone = settings.lateness.zone();
        let times =
            sheet.iter().zip(zone).map(|(sheet, zone)| sheet.times(zone)).next().transpose()?;
        let links = (sheet.as_ref())
            .map(|sheet| sheet.link(&students.iter().collect::<Vec<_>>(), &settings.links))
            .unwrap_or_default();
        let rows = links.rows_by_student(students.len());
        let mut grades = Vec::new();
        for (index, (mut student, rows)) in students.into_iter().zip(rows).enumerate() {
            if let Some(clock_time) = &student.clock_time {
                student.handed_in = clock_time.resolve(zone).map_err(Error::Input)?;
            }
            for (sheet, row) in
                sheet.iter().flat_map(|sheet| rows.iter().map(move |row| (sheet, *row)))
            {
                let times = times.as_ref().map(|times| &times[row]);
                student.complete_from(&sheet.rows[row], times, links.teams.contains(&index));
            }
            let lateness = settings.lateness.of(&student);
            let (marking, decisions) = (book.marking_of(&student)?, book.decisions(&student.key)?);
            let mut grade = StudentGrade::new(student, marking, decisions, &scheme);
            grade.is_listed = sheet.is_none() || !rows.is_empty();
            grade.unsettled = rows.first().and_then(|row| links.unsettled[*row].clone());
            grade.set_lateness(lateness, &settings.lateness);
            grades.push(grade);
        }
        grades.sort_by_cached_key(|grade| grade.student.handle.to_lowercase());
        Ok(Self { settings, scheme, sheet, grades })
    }

    /// The student whom `typed` names, by what `grades.csv` calls them or by a name, id or address.
    pub fn find(&self, typed: &str) -> Result<&StudentGrade> {
        Ok(&self.grades[self.position(typed)?])
    }

    pub fn position(&self, typed: &str) -> Result<usize> {
        let students: Vec<&Student> = self.grades.iter().map(|own| &own.student).collect();
        student::find(&students, typed).map_err(Error::Input)
    }

    /// The time zone for showing times: the deadline's, or else UTC.
    pub fn zone(&self) -> TimeZone {
        self.settings.lateness.zone().cloned().unwrap_or(TimeZone::UTC)
    }

    /// Why the marks are not ready for students to see, if they are not.
    pub fn unconfirmed(&self) -> Option<String> {
        let open = self.grades.iter().filter(|grade| !grade.is_confirmed());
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

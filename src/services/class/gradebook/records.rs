//! Reading and writing each kind of record.

use rusqlite::types::{FromSql, Type};
use rusqlite::{OptionalExtension, Params, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Gradebook, Settings};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::language::Sources;
use crate::model::exercise::Marks;
use crate::model::report::Report;
use crate::services::class::decision::Decision;
use crate::services::class::marking::{Inputs, MarkedAnswers, Marking};
use crate::services::class::scheme::Scheme;
use crate::services::class::sheet::Sheet;
use crate::services::class::student::{Outcome, Student};

const MARKINGS: &str = "SELECT id, at, exercise, work, seed, grader, summary FROM markings";

impl Gradebook {
    pub fn settings(&self) -> Result<Option<Settings>> {
        Ok(self
            .all("SELECT value FROM settings WHERE name = 'class'", [], |row| json(row, 0))?
            .pop())
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        self.run("REPLACE INTO settings VALUES ('class', ?)", [to_json(settings)])?;
        self.raise_revision()
    }

    pub fn scheme(&self) -> Result<Scheme> {
        let query = "SELECT value FROM settings WHERE name = 'scheme'";
        self.tried(self.connection.query_row(query, [], |row| json(row, 0)))
    }

    pub fn save_scheme(&self, scheme: &Scheme) -> Result<()> {
        self.run("REPLACE INTO settings VALUES ('scheme', ?)", [to_json(scheme)])
    }

    pub fn sheet(&self) -> Result<Option<Sheet>> {
        let sheet = self.setting("sheet-name")?.zip(self.setting("sheet")?);
        sheet.map(|(name, bytes)| Sheet::read(name, bytes)).transpose()
    }

    pub fn save_sheet(&self, sheet: &Sheet) -> Result<()> {
        self.run(
            "REPLACE INTO settings VALUES ('sheet-name', ?), ('sheet', ?)",
            params![sheet.name, sheet.bytes],
        )
    }

    pub fn exercise_files(&self, hash: &str) -> Result<Files> {
        self.content(hash)
    }

    pub fn work(&self, hash: &str) -> Result<Sources> {
        self.content(hash)
    }

    /// An exercise's files, or a student's sources.
    pub fn save_content(&self, hash: &str, content: &impl Serialize) -> Result<()> {
        self.run("INSERT OR IGNORE INTO contents VALUES (?, ?)", [hash, &to_json(content)])
    }

    /// In the order in which they were first seen.
    pub fn students(&self) -> Result<Vec<Student>> {
        self.all("SELECT json FROM students ORDER BY rowid", [], |row| json(row, 0))
    }

    pub fn save_student(&self, student: &Student) -> Result<()> {
        let query =
            "INSERT INTO students VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json";
        self.run(query, [&student.key, &to_json(student)])?;
        self.raise_revision()
    }

    /// Moves the decisions and markings of student `key` to `other`, and deletes `key`.
    pub fn merge_student(&self, key: &str, other: &str) -> Result<()> {
        self.run("UPDATE decisions SET student = ? WHERE student = ?", [other, key])?;
        self.run("UPDATE markings SET student = ? WHERE student = ?", [other, key])?;
        self.run("DELETE FROM students WHERE key = ?", [key])
    }

    fn marking(&self, id: i64) -> Result<Marking> {
        self.tried(self.connection.query_row(&format!("{MARKINGS} WHERE id = ?"), [id], marking))
    }

    /// The student's current marking, if their work was marked.
    pub fn marking_of(&self, student: &Student) -> Result<Option<Marking>> {
        match student.outcome {
            Outcome::Marked { marking } => self.marking(marking).map(Some),
            _ => Ok(None),
        }
    }

    /// The oldest first.
    pub fn markings(&self, student: &str) -> Result<Vec<Marking>> {
        self.all(&format!("{MARKINGS} WHERE student = ? ORDER BY id"), [student], marking)
    }

    pub fn report(&self, marking: &Marking) -> Result<Report> {
        let query = "SELECT report FROM markings WHERE id = ?";
        self.tried(self.connection.query_row(query, [marking.id], |row| json(row, 0)))
    }

    /// Returns its id.
    pub fn add_marking(&self, student: &str, marking: &Marking, report: &Report) -> Result<i64> {
        let Marking { at, inputs, summary, .. } = marking;
        let (at, seed) = (at.to_string(), inputs.seed.to_string());
        self.run(
            "INSERT INTO markings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                student,
                at,
                inputs.exercise,
                inputs.work,
                seed,
                inputs.grader,
                to_json(summary),
                to_json(report)
            ],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    pub fn answers(&self, marking: &Marking) -> Result<Option<MarkedAnswers>> {
        let query = "SELECT json FROM answers WHERE marking = ?";
        Ok(self.all(query, [marking.id], |row| json(row, 0))?.pop())
    }

    pub fn save_answers(&self, marking: i64, answers: &MarkedAnswers) -> Result<()> {
        self.run("INSERT INTO answers VALUES (?, ?)", params![marking, to_json(answers)])
    }

    /// The oldest first.
    pub fn decisions(&self, student: &str) -> Result<Vec<Decision>> {
        self.all("SELECT json FROM decisions WHERE student = ? ORDER BY id", [student], |row| {
            json(row, 0)
        })
    }

    pub fn add_decision(&self, student: &str, decision: &Decision) -> Result<()> {
        self.run("INSERT INTO decisions VALUES (NULL, ?, ?)", [student, &to_json(decision)])
    }

    /// `cell` names a row and a column of an LMS's sheet.
    pub fn has_sent(&self, cell: &str, mark: Marks) -> Result<bool> {
        let query = "SELECT 1 FROM sent_marks WHERE cell = ? AND mark = ?";
        Ok(!self.all(query, [cell, &mark.to_string()], |_| Ok(()))?.is_empty())
    }

    pub fn remember_sent(&self, cell: &str, mark: Marks) -> Result<()> {
        self.run("REPLACE INTO sent_marks VALUES (?, ?)", [cell, &mark.to_string()])
    }

    pub(super) fn setting<T: FromSql>(&self, name: &str) -> Result<Option<T>> {
        let query = "SELECT value FROM settings WHERE name = ?";
        self.tried(self.connection.query_row(query, [name], |row| row.get(0)).optional())
    }

    fn content<T: DeserializeOwned>(&self, hash: &str) -> Result<T> {
        self.tried(self.connection.query_row(
            "SELECT json FROM contents WHERE hash = ?",
            [hash],
            |row| json(row, 0),
        ))
    }

    pub(super) fn all<T>(
        &self,
        query: &str,
        values: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.tried(self.connection.prepare(query))?;
        self.tried(statement.query_map(values, read).and_then(Iterator::collect))
    }

    pub(super) fn run(&self, query: &str, values: impl Params) -> Result<()> {
        self.tried(self.connection.execute(query, values).map(drop))
    }
}

fn marking(row: &Row) -> rusqlite::Result<Marking> {
    let at = row.get_ref(1)?.as_str()?.parse().map_err(|cause| garbled(1, cause))?;
    let inputs = Inputs {
        exercise: row.get(2)?,
        work: row.get(3)?,
        seed: json(row, 4)?,
        grader: row.get(5)?,
    };
    Ok(Marking { id: row.get(0)?, at, inputs, summary: json(row, 6)? })
}

pub(super) fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|cause| garbled(column, cause))
}

fn garbled(
    column: usize,
    cause: impl std::error::Error + Send + Sync + 'static,
) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(cause))
}

pub(super) fn to_json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records are plain data")
}

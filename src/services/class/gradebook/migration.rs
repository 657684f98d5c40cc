//! Bringing a format 1 gradebook up to format 2. Format 3 only adds empty tables.
//!
//! Format 1 has only the exercise's files. Format 2 adds the mark scheme, the written answers that
//! each marking judged, the automatic mark behind each decision, and a record of what was exported.
//! The manifest is read here with types of its own, which validate
//! nothing and need no module, so that no change to exercises can lock a teacher out.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rusqlite::params;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::outputs::Output;
use super::records::{json, to_json};
use super::{FILE, Gradebook};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::language::Sources;
use crate::marking::written::{self, Answers, Heading};
use crate::model::exercise::Marks;
use crate::services::class::decision::Decision;
use crate::services::class::marking::{MarkedAnswers, Marking};
use crate::services::class::scheme::{self, Point, Scheme};

const NEW_TABLES: &str = "
CREATE TABLE answers (marking INTEGER PRIMARY KEY REFERENCES markings, json TEXT NOT NULL);
CREATE TABLE outputs (
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    is_sure INTEGER NOT NULL,
    PRIMARY KEY (name, hash)
);
CREATE TABLE sent_marks (cell TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (cell, mark));";
/// What format 1 wrote beside a gradebook, unless it was told another place.
const OUTPUTS: [&str; 6] =
    ["grades.csv", "report.html", "files.csv", "grades.json", "canvas.csv", "moodle.csv"];

struct Exercise {
    manifest: Manifest,
    files: Files,
}

#[derive(Deserialize)]
struct Manifest {
    name: String,
    #[serde(default)]
    title: String,
    version: Option<String>,
    #[serde(default)]
    output: BTreeMap<String, String>,
    #[serde(rename = "part")]
    parts: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    id: String,
    #[serde(default)]
    title: String,
    #[serde(default, rename = "check")]
    checks: Vec<Check>,
}

#[derive(Deserialize)]
struct Check {
    id: String,
    claim: String,
    marks: Marks,
    enabled: Option<bool>,
    #[serde(default)]
    hidden: bool,
    #[serde(default, rename = "point")]
    points: Vec<Point>,
    #[serde(default)]
    pseudocode: Vec<String>,
    band: Option<IgnoredAny>,
    gap: Option<IgnoredAny>,
    correction: Option<IgnoredAny>,
}

/// The caller holds the transaction.
pub fn from_format_1(book: &Gradebook) -> Result<()> {
    book.tried(book.connection.execute_batch(NEW_TABLES))?;
    let Some(settings) = book.settings()? else { return Ok(()) };
    book.save_scheme(&Exercise::read(book, &settings.exercise)?.into_scheme())?;

    let markings: Vec<(i64, String, String)> =
        book.all("SELECT id, exercise, work FROM markings", [], |row| row.try_into())?;
    let mut exercises = BTreeMap::new();
    for (id, exercise, work) in markings {
        let exercise = match exercises.entry(exercise) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let exercise = Exercise::read(book, new.key())?;
                new.insert(exercise)
            }
        };
        if let Some(answers) = exercise.answers_in(&book.work(&work)?) {
            book.save_answers(id, &answers)?;
        }
    }
    for output in OUTPUTS.map(|name| Output::at(book.folder.join(name))) {
        if let Some(hash) = output.hash() {
            book.run("INSERT INTO outputs VALUES (?, ?, 0)", [&output.name, &hash])?;
        }
    }
    add_automatic_marks(book)
}

/// Each decision is taken to have been made on the automatic mark as it is now.
fn add_automatic_marks(book: &Gradebook) -> Result<()> {
    for student in book.students()? {
        let Some(Marking { summary, .. }) = book.marking_of(&student)? else { continue };
        let query = "SELECT id, json FROM decisions WHERE student = ?";
        let decisions: Vec<(i64, Decision)> =
            book.all(query, [&student.key], |row| Ok((row.get(0)?, json(row, 1)?)))?;
        for (id, mut decision) in decisions {
            decision.automatic = summary.score_of(&decision.target);
            book.run(
                "UPDATE decisions SET json = ? WHERE id = ?",
                params![to_json(&decision), id],
            )?;
        }
    }
    Ok(())
}

impl Exercise {
    fn read(book: &Gradebook, hash: &str) -> Result<Self> {
        let files = book.exercise_files(hash)?;
        let manifest = toml::from_str(files.get("exercise.toml").unwrap_or_default());
        let mut manifest: Manifest = manifest.map_err(|cause| {
            Error::input(format!(
                "the exercise in {} is damaged ({}). Restore it from a backup.",
                book.folder.join(FILE).display(),
                cause.message()
            ))
        })?;
        for part in &mut manifest.parts {
            part.checks.retain(|check| check.enabled != Some(false));
        }
        manifest.parts.retain(|part| !part.checks.is_empty());
        Ok(Self { manifest, files })
    }

    fn headings(&self) -> Vec<Heading<'_>> {
        self.manifest.parts.iter().map(Part::heading).collect()
    }

    fn answers_in(&self, work: &Sources) -> Option<MarkedAnswers> {
        let headings = self.headings();
        let (file, text) = work.answers_beside(&self.files).ok()??;
        (headings.iter().any(|heading| heading.takes_writing))
            .then(|| MarkedAnswers::new(file, &Answers::under(text, &headings)))
    }

    fn into_scheme(self) -> Scheme {
        let (headings, brief) = (self.headings(), self.files.get("README.md").unwrap_or_default());
        let questions = headings.iter().map(|heading| {
            written::section(brief, &headings, heading.id).filter(|_| heading.takes_writing)
        });
        let (questions, starters) = (questions.collect::<Vec<_>>(), self.starters());
        let Manifest { name, title, version, output, parts } = self.manifest;
        let parts = parts.into_iter().zip(questions).map(|(part, question)| scheme::Part {
            id: part.id,
            title: part.title,
            question,
            checks: part.checks.into_iter().map(|check| check.into_scheme(&output)).collect(),
        });
        Scheme {
            title: if title.is_empty() { name.clone() } else { title },
            name,
            version: version.unwrap_or("1".into()),
            parts: parts.collect(),
            starters,
        }
    }

    fn starters(&self) -> BTreeMap<String, Files> {
        let mut starters = BTreeMap::new();
        for (language, ending) in [("rust", ".rs"), ("java", ".java"), ("python", ".py")] {
            let mut stub = self.files.under(&format!("{language}/stub"));
            if stub == Files::default() {
                continue;
            }
            for name in ["api.rs", "main.rs"] {
                let supplied = self.files.get(&format!("{language}/{name}"));
                stub.extend(supplied.map(|text| (format!("src/{name}"), text)));
            }
            let code = stub.iter().filter(|(path, _)| path.ends_with(ending));
            starters.insert(language.to_owned(), code.collect());
        }
        starters
    }
}

impl Part {
    fn heading(&self) -> Heading<'_> {
        let is_written = |check: &Check| {
            check.gap.is_some()
                || check.correction.is_some()
                || !check.points.is_empty()
                || !check.pseudocode.is_empty()
        };
        let takes_writing = self.checks.iter().any(is_written);
        Heading { id: &self.id, title: &self.title, takes_writing, takes_code: false }
    }
}

impl Check {
    /// A claim quotes a line of `[output]` as `{name}`.
    fn into_scheme(self, output: &BTreeMap<String, String>) -> scheme::Check {
        let quote = |claim: String, (name, line): (&String, &String)| {
            claim.replace(&format!("{{{name}}}"), line)
        };
        scheme::Check {
            id: self.id,
            claim: output.iter().fold(self.claim, quote),
            marks: self.marks,
            hidden: self.hidden,
            by_hand: false,
            rubric: scheme::rubric_of(&self.points, self.band.is_some()),
            points: self.points,
        }
    }
}

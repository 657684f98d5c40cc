//! Writing the result of each job to the gradebook.

use std::collections::HashMap;

use super::workers::Job;
use crate::base::error::{Error, Result};
use crate::language::Sources;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::marking::{Marked, Marking};
use crate::services::class::student::{Document, FileStatus, Outcome};

/// What a worker made of one job.
pub struct Done<'a> {
    pub job: &'a Job<'a>,
    /// `None` for stored work, whose files and documents stay as they are.
    pub files: Option<Vec<FileStatus>>,
    pub documents: Vec<(Document, Vec<u8>)>,
    /// The hash of the work, if it needed marking.
    pub work: Option<String>,
    pub verdict: Result<Verdict>,
}

pub enum Verdict {
    /// Nothing has changed, so the current marks stand.
    Unchanged,
    /// Another job of this run has the same files, and marks them.
    Duplicate,
    Marked(Box<Marked>),
}

/// Writes results to the gradebook. A duplicate waits until its original has been written.
pub struct Recorder<'a> {
    book: &'a Gradebook,
    /// What came of each piece of work that this run has marked, by its hash.
    originals: HashMap<String, Result<Marking>>,
    duplicates: HashMap<String, Vec<Done<'a>>>,
    /// How many students did not need marking again.
    pub unchanged: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(book: &'a Gradebook) -> Self {
        Self { book, originals: HashMap::new(), duplicates: HashMap::new(), unchanged: 0 }
    }

    /// `sources` is the work, if this job marked it.
    pub fn add(&mut self, done: Done<'a>, sources: Option<Sources>) -> Result<()> {
        let Some(work) = done.work.clone() else {
            self.unchanged += done.verdict.as_ref().map_or(0, |_| done.job.students.len());
            return record(self.book, &done).map(drop);
        };
        if matches!(done.verdict, Ok(Verdict::Duplicate)) {
            self.duplicates.entry(work.clone()).or_default().push(done);
        } else {
            sources.iter().try_for_each(|sources| self.book.save_content(&work, sources))?;
            let marking = record(self.book, &done)?;
            let original = done.verdict.map(|_| marking).transpose();
            self.originals.extend(original.map(|own| (work.clone(), own)));
        }
        let Some(original) = self.originals.get(&work) else { return Ok(()) };
        for duplicate in self.duplicates.remove(&work).unwrap_or_default() {
            let verdict = match original.clone() {
                Ok(marking) => Ok(Verdict::Marked(Box::new(Marked {
                    report: self.book.report(&marking)?,
                    answers: self.book.answers(&marking)?,
                    marking,
                }))),
                Err(error) => Err(error),
            };
            record(self.book, &Done { verdict, ..duplicate })?;
        }
        Ok(())
    }
}

/// Returns the marking as it was stored, if there is a new one.
fn record(book: &Gradebook, done: &Done) -> Result<Option<Marking>> {
    let mut stored = None;
    done.documents.iter().try_for_each(|(own, bytes)| book.save_document(&own.hash, bytes))?;
    for (old, before) in &done.job.students {
        let mut student = before.clone();
        if let Some(files) = &done.files {
            student.files = files.iter().cloned().chain(gone(&before.files, files)).collect();
            student.documents = done.documents.iter().map(|(own, _)| own.clone()).collect();
        }
        match &done.verdict {
            Ok(Verdict::Unchanged | Verdict::Duplicate) => {}
            Ok(Verdict::Marked(marked)) => {
                let Marked { marking, report, answers } = &**marked;
                let id = book.add_marking(&student.key, marking, report)?;
                stored = Some(Marking { id, ..marking.clone() });
                answers.iter().try_for_each(|answers| book.save_answers(id, answers))?;
                student.outcome = Outcome::Marked { marking: id };
            }
            Err(error) => {
                // Stop on a fault while marking stored work: recording the fault would replace the
                // marking, which is the only way to find that work.
                if old.is_some() && done.files.is_none() && !matches!(error, Error::Submission(_)) {
                    return Err(error.clone());
                }
                let reason = error.to_string();
                student
                    .files
                    .iter_mut()
                    .filter(|file| file.reason.is_none())
                    .for_each(|file| file.reason = Some(reason.clone()));
                student.outcome = match error {
                    Error::Submission(_) => Outcome::Unusable { reason },
                    _ => Outcome::Fault { reason },
                };
            }
        }
        if student != *before {
            book.save_student(&student)?;
        }
    }
    Ok(stored)
}

/// Lists each file marked last time whose extension the new hand-in lacks. A new hand-in replaces
/// the old one entirely, so the instructor should know.
fn gone<'a>(old: &'a [FileStatus], new: &'a [FileStatus]) -> impl Iterator<Item = FileStatus> {
    let ending = |file: &FileStatus| file.path.rsplit('.').next().map(str::to_owned);
    let lacking = old.iter().filter(move |old| {
        old.reason.is_none() && new.iter().all(|new| ending(new) != ending(old))
    });
    lacking.map(|file| {
        FileStatus::skipped(
            format!("{} (handed in before)", file.path),
            "the new hand-in has nothing like it",
        )
    })
}

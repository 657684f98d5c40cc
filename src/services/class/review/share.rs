//! A share of the marking, as one file for an assistant. It is a gradebook with only their students.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Review;
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::services::class::decision::Target;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::{Gradebook, Settings};
use crate::services::class::student::{Outcome, Student};

#[derive(Clone, Serialize, Deserialize)]
pub struct Share {
    pub id: String,
    /// The assistant.
    pub to: String,
    /// Each answer's question, and the keys of the students who gave it.
    pub answers: Vec<(Target, Vec<String>)>,
    /// Whether it has been merged or cancelled. Until then its answers are given to nobody else.
    pub is_back: bool,
    pub at: Timestamp,
}

impl Share {
    /// Each question with each of its students' keys.
    pub fn pairs(&self) -> impl Iterator<Item = (String, String)> {
        let answers = self.answers.iter();
        answers.flat_map(|(target, keys)| {
            keys.iter().map(move |key| (target.to_string(), key.clone()))
        })
    }
}

/// Writes the open answers to `path`, or the last `count` of each question's. Markers here start
/// from the first. Lateness and drafts are left to the instructor.
pub fn give(review: &mut Review, to: &str, count: Option<usize>, path: &Path) -> Result<Share> {
    if path.exists() {
        return Err(Error::input(format!(
            "{} already exists, and may have marks in it. Name another file after `--out`.",
            path.display()
        )));
    }
    let book = review.book;
    book.write(|| {
        review.catch_up()?;
        let questions = review
            .queue
            .questions
            .iter()
            .filter(|own| review.class.scheme.part_of(&own.target).is_some());
        let answers = questions.flat_map(|question| {
            let free = question
                .answers
                .iter()
                .rev()
                .filter(|own| own.is_open && review.claim(own.id).is_some());
            free.take(count.unwrap_or(usize::MAX))
                .map(|own| (question.target.clone(), own.students.clone()))
        });
        let (id, answers) = (format!("{:032x}", rand::random::<u128>()), answers.collect());
        let share = Share { id, to: to.to_owned(), answers, is_back: false, at: Timestamp::now() };
        if share.answers.is_empty() {
            return Err(Error::input(
                "no answer is waiting for a marker, so there is nothing to share.",
            ));
        }
        book.save_share(&share)?;
        write(review, &share, path).map(|()| share)
    })
}

/// Puts the answers in an assistant's shares back in the queue. Their files can still be merged.
pub fn cancel(book: &Gradebook, to: &str) -> Result<usize> {
    book.write(|| {
        let mut shares = book.shares()?;
        shares.retain(|own| !own.is_back && own.to.eq_ignore_ascii_case(to));
        if shares.is_empty() {
            return Err(Error::input(format!(
                "{to} has no share that is still out. Check the name."
            )));
        }
        shares
            .iter()
            .try_for_each(|own| book.save_share(&Share { is_back: true, ..own.clone() }))?;
        Ok(shares.iter().map(|own| own.answers.len()).sum())
    })
}

fn write(review: &Review, share: &Share, path: &Path) -> Result<()> {
    let unwritable = |cause| Error::cannot_write(path, &cause);
    let folder = std::path::absolute(path).map_err(unwritable)?.with_file_name("");
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
    let draft = draft.map_err(unwritable)?.into_temp_path();
    let (book, copy) = (review.book, Gradebook::create(&draft)?);
    copy.write(|| {
        copy.save_own_share(share)?;
        copy.save_settings(&Settings::default())?;
        copy.save_scheme(&book.scheme()?)?;
        book.rubric_changes()?.iter().try_for_each(|own| copy.add_rubric_change(own))?;
        let keys: BTreeSet<&String> = share.answers.iter().flat_map(|(_, keys)| keys).collect();
        keys.into_iter()
            .try_for_each(|key| copy_student(book, &copy, review.queue.grade(&review.class, key)))
    })?;
    drop(copy);
    draft.persist_noclobber(path).map_err(|cause| unwritable(cause.error))
}

/// Their address, their times and the exercise's own files stay behind.
fn copy_student(book: &Gradebook, copy: &Gradebook, grade: &StudentGrade) -> Result<()> {
    let Student { key, handle, name, mut outcome, files, documents, .. } = grade.student.clone();
    if let Some(marking) = &grade.marking {
        copy.save_content(&marking.inputs.exercise, &Files::default())?;
        copy.save_content(&marking.inputs.work, &book.work(&marking.inputs.work)?)?;
        let id = copy.add_marking(&key, marking, &book.report(marking)?)?;
        book.answers(marking)?.iter().try_for_each(|answers| copy.save_answers(id, answers))?;
        outcome = Outcome::Marked { marking: id };
    }
    for document in &documents {
        copy.save_document(&document.hash, &book.document(&document.hash)?.unwrap_or_default())?;
    }
    book.decisions(&key)?.iter().try_for_each(|own| copy.add_decision(&key, own))?;
    copy.save_student(&Student {
        key,
        handle,
        name,
        outcome,
        files,
        documents,
        ..Student::default()
    })
}

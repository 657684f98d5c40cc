//! Recording who is in the class, before anyone is marked.

use std::collections::{HashMap, HashSet};

use super::Options;
use super::workers::{Job, Origin};
use crate::class::download::Download;
use crate::class::gradebook::Gradebook;
use crate::class::lateness::Policy;
use crate::class::marking::Inputs;
use crate::class::student::{Outcome, Student};
use crate::error::Result;

/// Returns what is to be marked: every hand-in, and the kept work of those who are no longer in
/// the download, which a new exercise or seed must reach too.
pub fn enrol<'a>(
    book: &Gradebook,
    download: &'a Download,
    policy: &mut Policy,
    options: &Options,
) -> Result<Vec<Job<'a>>> {
    let mut earlier: HashMap<String, Student> =
        book.students()?.into_iter().map(|own| (own.key.clone(), own)).collect();
    let mut jobs = Vec::new();
    for hand_in in &download.hand_ins {
        let students = hand_in.students.iter().map(|student| {
            let old = earlier.remove(&student.key).unwrap_or_default();
            let student = Student { outcome: old.outcome, files: old.files, ..student.clone() };
            book.save_student(&student)?;
            Ok((inputs_of(book, &student)?, student))
        });
        jobs.push(Job {
            origin: Origin::Download(hand_in),
            students: students.collect::<Result<_>>()?,
        });
    }
    for mut student in earlier.into_values().filter(|student| student.source.is_some()) {
        student.is_absent = true;
        student.is_dropped |= options.prunes || student.outcome == Outcome::Waiting;
        book.save_student(&student)?;
        if let Some(inputs) = inputs_of(book, &student)?.filter(|_| !student.is_dropped) {
            jobs.push(Job {
                origin: Origin::Kept(book.work(&inputs.work)?),
                students: vec![(Some(inputs), student)],
            });
        }
    }
    add_missing(book, policy)?;
    Ok(jobs)
}

fn inputs_of(book: &Gradebook, student: &Student) -> Result<Option<Inputs>> {
    match student.outcome {
        Outcome::Marked { marking } => Ok(Some(book.marking(marking)?.inputs)),
        _ => Ok(None),
    }
}

/// Each row of the sheet that has no hand-in is a student too, who can be given a mark by hand.
fn add_missing(book: &Gradebook, policy: &mut Policy) -> Result<()> {
    let Some(sheet) = book.sheet()? else { return Ok(()) };
    let all = book.students()?;
    let (with_work, without): (Vec<&Student>, Vec<&Student>) = all
        .iter()
        .filter(|student| student.source.is_none() || !student.is_dropped)
        .partition(|student| student.source.is_some());
    let mut still_missing = HashSet::new();
    for ((row, own), before) in
        sheet.rows.iter().zip(sheet.link(&with_work)).zip(sheet.link(&without))
    {
        let missing = row.as_missing();
        let key = own.map_or(&missing.key, |index| &with_work[index].key);
        if own.is_none() && row.is_real() {
            book.save_student(&missing)?;
        }
        if let Some(before) = before.map(|index| &without[index].key) {
            still_missing.insert(before);
            if before != key {
                book.merge_student(before, key)?;
                policy
                    .extensions
                    .remove(before)
                    .map(|given| *policy.extensions.entry(key.clone()).or_insert(given));
            }
        }
    }
    for student in without.into_iter().filter(|student| !still_missing.contains(&student.key)) {
        let is_dropped = book.decisions(&student.key)?.is_empty();
        book.save_student(&Student { is_dropped, ..student.clone() })?;
    }
    Ok(())
}

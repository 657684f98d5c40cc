//! Recording who is in the class, before anyone is marked.

use std::collections::{HashMap, HashSet};

use super::workers::{Context, Job, Origin};
use super::{Options, manual_links};
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::services::class::download::{Download, Kind};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::{Gradebook, Settings};
use crate::services::class::marking::Inputs;
use crate::services::class::sheet::Sheet;
use crate::services::class::student::{Outcome, Student};

/// Records the students, and returns what to mark: the hand-ins, and the stored work of students
/// who are no longer in the download, since a new exercise or seed applies to them too.
pub fn enrol<'a>(
    book: &Gradebook,
    context: &Context<'a>,
    (old, settings): (&[StudentGrade], &mut Settings),
    options: &Options,
) -> Result<Vec<Job<'a>>> {
    let download = context.download;
    // The students in `old` carry details from the earlier sheet, which a new sheet may lack.
    let earlier = old.iter().map(|grade| grade.student.clone());
    let mut earlier: HashMap<String, Student> = earlier.map(|own| (own.key.clone(), own)).collect();
    unmask(book, download, &mut earlier, settings)?;
    let superseded = superseded(download, &earlier);
    let mut jobs = Vec::new();
    for hand_in in &download.hand_ins {
        let mut students = Vec::new();
        for student in &hand_in.students {
            if !options.prunes
                && !options.is_forced
                && superseded.is_none()
                && earlier
                    .get(&student.key)
                    .is_some_and(|old| old.is_marked() && student.is_older_than(old))
            {
                continue;
            }
            let old = earlier.remove(&student.key).unwrap_or_default();
            let student = Student {
                outcome: old.outcome,
                files: old.files,
                documents: old.documents,
                ..student.clone()
            };
            book.save_student(&student)?;
            students.push((inputs_of(book, &student)?, student));
        }
        if !students.is_empty() {
            jobs.push(Job { origin: Origin::Download(hand_in), students });
        }
    }
    for mut student in earlier.into_values().filter(|student| student.source.is_some()) {
        student.is_absent = true;
        let is_superseded = superseded.as_ref().is_some_and(|own| own.contains(&student.download));
        student.is_dropped = options.prunes || is_superseded || student.outcome == Outcome::Waiting;
        book.save_student(&student)?;
    }
    match book.sheet()? {
        Some(sheet) => {
            manual_links::update(book, &sheet, context, options.links, &mut settings.links)?;
            match_with(&sheet, book, settings)?;
        }
        None if options.links.is_empty() => {}
        None => return Err(Error::input("there is no sheet to link to. Add `--sheet`.")),
    }
    for student in
        book.students()?.into_iter().filter(|student| student.is_absent && !student.is_dropped)
    {
        if let Some(inputs) = inputs_of(book, &student)? {
            jobs.push(Job {
                origin: Origin::Kept(book.work(&inputs.work)?),
                students: vec![(Some(inputs), student)],
            });
        }
    }
    Ok(jobs)
}

/// Once Canvas stops hiding names, the same upload comes under its owner's name. The history of
/// the anonymous student then moves to the named one.
fn unmask(
    book: &Gradebook,
    download: &Download,
    earlier: &mut HashMap<String, Student>,
    settings: &mut Settings,
) -> Result<()> {
    let anonymous = earlier.values().filter(|own| own.is_anonymous());
    let by_upload: HashMap<u64, String> =
        anonymous.filter_map(|own| Some((own.upload?, own.key.clone()))).collect();
    let named = download.hand_ins.iter().flat_map(|hand_in| &hand_in.students);
    for student in named.filter(|own| own.source == Some(Kind::Canvas) && !own.is_anonymous()) {
        let Some(old) = student.upload.and_then(|own| earlier.remove(by_upload.get(&own)?)) else {
            continue;
        };
        move_history(book, settings, &old.key, &student.key)?;
        earlier.insert(student.key.clone(), old);
    }
    Ok(())
}

fn move_history(book: &Gradebook, settings: &mut Settings, from: &str, to: &str) -> Result<()> {
    let (extensions, before) =
        (&mut settings.lateness.extensions, settings.unfinished.get_or_insert_default());
    extensions.remove(from).map(|given| *extensions.entry(to.to_owned()).or_insert(given));
    before.remove(from).map(|marks| *before.entry(to.to_owned()).or_insert(marks));
    book.merge_student(from, to)
}

fn inputs_of(book: &Gradebook, student: &Student) -> Result<Option<Inputs>> {
    Ok(book.marking_of(student)?.map(|marking| marking.inputs))
}

/// The earlier downloads that this one replaces. If most hand-ins are older than those stored, the
/// stored ones are taken to be from a later assignment, since only a few students resubmit.
fn superseded(download: &Download, earlier: &HashMap<String, Student>) -> Option<HashSet<String>> {
    let students = || download.hand_ins.iter().flat_map(|hand_in| &hand_in.students);
    let known = || students().filter_map(|new| Some((new, earlier.get(&new.key)?)));
    let newer: Vec<&Student> =
        known().filter(|(new, old)| new.is_older_than(old)).map(|(_, old)| old).collect();
    let downloads = newer.iter().map(|old| old.download.clone()).filter(|own| !own.is_empty());
    (newer.len() > 1 && newer.len() * 2 > known().count()).then(|| downloads.collect())
}

/// Makes each row of the sheet one student. A row with no hand-in is saved too, so it can be marked
/// by hand. If a row has new and old work under two keys, the old history moves to the new key.
fn match_with(sheet: &Sheet, book: &Gradebook, settings: &mut Settings) -> Result<()> {
    let all = book.students()?;
    let those =
        |is_one: fn(&Student) -> bool| all.iter().filter(|own| is_one(own)).collect::<Vec<_>>();
    let groups = [
        those(|own| own.source.is_some() && !own.is_absent),
        those(|own| own.is_absent && !own.is_dropped),
        those(|own| own.source.is_none()),
    ];
    let links = groups.each_ref().map(|group| sheet.link(group, &settings.links));
    for (student, rows) in links[0].rows_by_student(groups[0].len()).iter().enumerate() {
        let (handle, reason) = (&groups[0][student].handle, links[0].reasons.get(&student));
        let rows = rows.iter().map(|row| sheet.rows[*row].as_missing().label());
        match reason.filter(|_| rows.len() > 0) {
            Some(reason) => {
                log::debug!("{handle} is linked to {}, by {reason}", words::list(rows, "and"))
            }
            None => log::debug!("{handle} is linked to no row of the sheet"),
        }
    }
    let mut still_listed = HashSet::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let [new, old, listed] =
            [0, 1, 2].map(|group| links[group].students[index].map(|own| &groups[group][own].key));
        let missing = row.as_missing();
        let key = new.or(old).unwrap_or(&missing.key);
        if new.or(old).is_none() && row.is_real() {
            book.save_student(&missing)?;
        }
        still_listed.extend(listed);
        for other in [old, listed].into_iter().flatten().filter(|other| *other != key) {
            move_history(book, settings, other, key)?;
        }
    }
    for student in groups[2].iter().filter(|student| !still_listed.contains(&student.key)) {
        let is_dropped = book.decisions(&student.key)?.is_empty();
        book.save_student(&Student { is_dropped, ..(*student).clone() })?;
    }
    Ok(())
}

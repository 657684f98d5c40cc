//! Recording who is in the class, before anyone is marked.

use std::collections::{HashMap, HashSet};

use super::Options;
use super::workers::{Job, Origin};
use crate::class::download::Download;
use crate::class::gradebook::{Gradebook, Settings};
use crate::class::marking::Inputs;
use crate::class::sheet::{Choices, Row, Sheet};
use crate::class::standing::Standing;
use crate::class::student::{self, Outcome, Student};
use crate::error::{Error, Result};

/// Returns what is to be marked: every hand-in, and the kept work of those who are no longer in
/// the download, which a new exercise or seed must reach too.
pub fn enrol<'a>(
    book: &Gradebook,
    download: &'a Download,
    (old, settings): (&[Standing], &mut Settings),
    options: &Options,
) -> Result<Vec<Job<'a>>> {
    // These have what the earlier sheet said of them, which a new one may not say.
    let earlier = old.iter().map(|standing| standing.student.clone());
    let mut earlier: HashMap<String, Student> = earlier.map(|own| (own.key.clone(), own)).collect();
    let superseded = superseded(download, &earlier);
    let mut jobs = Vec::new();
    for hand_in in &download.hand_ins {
        let mut students = Vec::new();
        for student in &hand_in.students {
            if !options.prunes
                && superseded.is_none()
                && earlier
                    .get(&student.key)
                    .is_some_and(|old| old.is_marked() && student.is_older_than(old))
            {
                continue;
            }
            let old = earlier.remove(&student.key).unwrap_or_default();
            let student = Student { outcome: old.outcome, files: old.files, ..student.clone() };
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
    choose_links(book, options.links, &mut settings.links)?;
    if let Some(sheet) = book.sheet()? {
        match_with(&sheet, book, settings)?;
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

fn inputs_of(book: &Gradebook, student: &Student) -> Result<Option<Inputs>> {
    Ok(book.marking_of(student)?.map(|marking| marking.inputs))
}

/// A few students hand in again. If most of a download is older than what the gradebook has, the
/// gradebook's came from a later assignment, and this one replaces it. Returns those downloads.
fn superseded(download: &Download, earlier: &HashMap<String, Student>) -> Option<HashSet<String>> {
    let students = || download.hand_ins.iter().flat_map(|hand_in| &hand_in.students);
    let known = || students().filter_map(|new| Some((new, earlier.get(&new.key)?)));
    let newer: Vec<&Student> =
        known().filter(|(new, old)| new.is_older_than(old)).map(|(_, old)| old).collect();
    let downloads = newer.iter().map(|old| old.download.clone()).filter(|own| !own.is_empty());
    (newer.len() > 1 && newer.len() * 2 > known().count()).then(|| downloads.collect())
}

/// Each of `typed` is `HANDIN=STUDENT`. Together they replace what was said of that hand-in before.
fn choose_links(book: &Gradebook, typed: &[String], choices: &mut Choices) -> Result<()> {
    if typed.is_empty() {
        return Ok(());
    }
    let sheet =
        book.sheet()?.ok_or(Error::input("there is no sheet to link to. Add `--sheet`."))?;
    let mut hand_ins = book.students()?;
    hand_ins.retain(|own| !own.is_dropped);
    student::tell_apart(&mut hand_ins);
    let hand_ins: Vec<&Student> = hand_ins.iter().filter(|own| own.source.is_some()).collect();
    let mut rows: Vec<Student> = sheet.rows.iter().map(Row::as_missing).collect();
    student::tell_apart(&mut rows);
    let mut chosen = Choices::new();
    for link in typed {
        let refusal = |why: String| Error::input(format!("in `--link {link}`, {why}"));
        let (hand_in, row) = link.rsplit_once('=').ok_or_else(|| {
            refusal("there is no `=`. Write HANDIN=STUDENT, or HANDIN=none.".into())
        })?;
        let key = &hand_ins[student::find(&hand_ins, hand_in).map_err(refusal)?].key;
        let own = chosen.entry(key.clone()).or_default();
        if !super::is_none(row) {
            let row = student::find(&rows.iter().collect::<Vec<_>>(), row).map_err(refusal)?;
            own.insert(sheet.rows[row].key.clone());
        }
    }
    // A row has one hand-in.
    for row in chosen.values().flatten() {
        if chosen.values().filter(|rows| rows.contains(row)).count() > 1 {
            return Err(Error::input(
                "`--link` gives one student two hand-ins. Link the other to `none`.",
            ));
        }
        choices.retain(|_, rows| !rows.remove(row) || !rows.is_empty());
    }
    choices.extend(chosen);
    Ok(())
}

/// Each row of the sheet is one student. Where it has no hand-in, they can still be given a mark by
/// hand. Where it has new work and old under two names, the new takes over the old one's history.
fn match_with(sheet: &Sheet, book: &Gradebook, settings: &mut Settings) -> Result<()> {
    let all = book.students()?;
    let those =
        |is_one: fn(&Student) -> bool| all.iter().filter(|own| is_one(own)).collect::<Vec<_>>();
    let groups = [
        those(|own| own.source.is_some() && !own.is_absent),
        those(|own| own.is_absent && !own.is_dropped),
        those(|own| own.source.is_none()),
    ];
    let links = groups.each_ref().map(|group| sheet.link(group, &settings.links).students);
    let mut still_listed = HashSet::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let [new, old, listed] =
            [0, 1, 2].map(|group| links[group][index].map(|own| &groups[group][own].key));
        let missing = row.as_missing();
        let key = new.or(old).unwrap_or(&missing.key);
        if new.or(old).is_none() && row.is_real() {
            book.save_student(&missing)?;
        }
        still_listed.extend(listed);
        for other in [old, listed].into_iter().flatten().filter(|other| *other != key) {
            book.merge_student(other, key)?;
            let (extensions, before) =
                (&mut settings.lateness.extensions, settings.unfinished.get_or_insert_default());
            extensions.remove(other).map(|given| *extensions.entry(key.clone()).or_insert(given));
            before.remove(other).map(|marks| *before.entry(key.clone()).or_insert(marks));
        }
    }
    for student in groups[2].iter().filter(|student| !still_listed.contains(&student.key)) {
        let is_dropped = book.decisions(&student.key)?.is_empty();
        book.save_student(&Student { is_dropped, ..(*student).clone() })?;
    }
    Ok(())
}

//! Keeping the instructor's `--link` choices up to date from one download to the next.

use std::collections::BTreeSet;

use super::workers::Context;
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::services::class::download::Kind;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::sheet::{ChosenLinks, Links, Row, Sheet};
use crate::services::class::student::{self, Student};

/// Each of `typed` is `HANDIN=STUDENT`.
pub fn update(
    book: &Gradebook,
    sheet: &Sheet,
    context: &Context,
    typed: &[String],
    chosen_links: &mut ChosenLinks,
) -> Result<()> {
    let mut all = book.students()?;
    all.retain(|own| !own.is_dropped);
    student::tell_apart(&mut all);
    let hand_ins: Vec<&Student> = all.iter().filter(|own| own.source.is_some()).collect();
    let unaided = sheet.link(&hand_ins, &ChosenLinks::new());
    follow_teams(&hand_ins, &unaided, chosen_links);
    for student in unaided.namesakes.iter().map(|at| hand_ins[*at]) {
        // If a folder's name fits several students, new work in it may be another's: unlink it.
        if student.source == Some(Kind::Folders)
            && chosen_links.contains_key(&student.key)
            && has_changed(student, book, context)?
        {
            chosen_links.remove(&student.key);
        }
    }
    choose(sheet, &hand_ins, &unaided, typed, chosen_links)
}

/// Moves a Canvas group's links to its new hand-in. When another member resubmits, the work comes
/// under that member's number.
fn follow_teams(hand_ins: &[&Student], unaided: &Links, chosen_links: &mut ChosenLinks) {
    let teams = unaided.teams.iter().map(|at| hand_ins[*at]);
    let (absent, present): (Vec<_>, Vec<_>) =
        teams.filter(|own| own.source == Some(Kind::Canvas)).partition(|own| own.is_absent);
    for old in absent {
        let Some(new) = present.iter().find(|new| new.name == old.name && old.is_older_than(new))
        else {
            continue;
        };
        let mut members = chosen_links.remove(&old.key).unwrap_or_default();
        // Add the earlier submitter as a member: a Canvas student's key is also their row's key.
        // See `Linker::follow` for when a list of members is complete.
        if members.insert(old.key.clone()) {
            members.remove(&new.key);
        }
        chosen_links.insert(new.key.clone(), members);
    }
}

fn has_changed(student: &Student, book: &Gradebook, context: &Context) -> Result<bool> {
    let hand_in = context.download.hand_ins.iter().find(|own| own.students[0].key == student.key);
    let new = hand_in.and_then(|own| own.read(context.download, context.exercise).sources.ok());
    Ok(new
        .zip(book.marking_of(student)?)
        .is_some_and(|(new, old)| new.fingerprint() != old.inputs.work))
}

/// Applies each `--link` in `typed`. A team gains members. Any other hand-in's earlier link must be
/// repeated, or first removed with `none`.
fn choose(
    sheet: &Sheet,
    hand_ins: &[&Student],
    unaided: &Links,
    typed: &[String],
    chosen_links: &mut ChosenLinks,
) -> Result<()> {
    let mut listed: Vec<Student> = sheet.rows.iter().map(Row::as_missing).collect();
    student::tell_apart(&mut listed);
    let listed: Vec<&Student> = listed.iter().collect();
    let (mut named, mut given) = (BTreeSet::new(), BTreeSet::new());
    for link in typed {
        let refusal = |why: String| Error::input(format!("in `--link {link}`, {why}"));
        let (hand_in, row) = link.rsplit_once('=').ok_or_else(|| {
            refusal("there is no `=`. Write HANDIN=STUDENT, or HANDIN=none.".into())
        })?;
        let at = student::find(hand_ins, hand_in).map_err(refusal)?;
        let key = &hand_ins[at].key;
        named.insert(at);
        if super::is_none(row) {
            chosen_links.insert(key.clone(), BTreeSet::new());
            continue;
        }
        let row = &sheet.rows[student::find(&listed, row).map_err(refusal)?].key;
        if given.iter().any(|(other, own)| *other != at && *own == row) {
            return Err(refusal("that student is given two hand-ins. Link one to `none`.".into()));
        }
        given.insert((at, row));
        chosen_links.retain(|_, rows| !rows.remove(row) || !rows.is_empty());
        chosen_links.entry(key.clone()).or_default().insert(row.clone());
    }
    for at in named.into_iter().filter(|at| !unaided.teams.contains(at)) {
        let is_kept = |row: &&Row| {
            chosen_links.get(&hand_ins[at].key).is_some_and(|rows| rows.contains(&row.key))
                && !given.contains(&(at, &row.key))
        };
        if let Some(row) = sheet.rows.iter().find(is_kept) {
            let handle = &hand_ins[at].handle;
            return Err(Error::input(format!(
                "{handle} is linked to {} already. Name both if they share it, or put `--link {}` first to move it.",
                row.as_missing().label(),
                words::shell_word(&format!("{handle}=none"))
            )));
        }
    }
    Ok(())
}

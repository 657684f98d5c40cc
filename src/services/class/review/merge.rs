//! Taking an assistant's decisions into the gradebook. Merging the same file again changes nothing.

use super::rubric::RubricChange;
use super::share::Share;
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::services::class::Class;
use crate::services::class::decision::{Decision, Target};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;

#[derive(Default)]
pub struct Merged {
    pub decisions: usize,
    pub rubric_changes: Vec<RubricChange>,
    /// Each student or rubric on which the two disagree, and how. The gradebook's mark stands.
    pub conflicts: Vec<(String, String)>,
    /// Those whose decisions have no student to go to. They stay in the file.
    pub unplaced: Vec<(String, String)>,
}

/// The caller holds the transaction.
pub fn merge(book: &Gradebook, file: &Gradebook, share: &Share) -> Result<Merged> {
    if book.shares()?.iter().all(|own| own.id != share.id) {
        return Err(Error::input(format!(
            "{} was not shared from {}. Name the gradebook that it came from.",
            file.path.display(),
            book.folder.display()
        )));
    }
    let mut merged = Merged::default();
    merge_rubrics(book, file, &mut merged)?;
    let (class, shared) = (Class::load(book)?, Class::load(file)?);
    let grades: std::collections::HashMap<&str, &StudentGrade> =
        class.grades.iter().map(|own| (&*own.student.key, own)).collect();
    for theirs in &shared.grades {
        let key = &theirs.student.key;
        let (stored, known) = (file.decisions(key)?, book.decisions(key)?);
        let new: Vec<&Decision> =
            stored.iter().filter(|own| !known.iter().any(|old| is_same(own, old))).collect();
        let Some(ours) = grades.get(&**key) else {
            let what = format!(
                "{}, but they are no longer in the class",
                words::count(new.len(), "decision")
            );
            merged.unplaced.extend((!new.is_empty()).then(|| (theirs.student.label(), what)));
            continue;
        };
        for decision in &new {
            let question = ours.whole(&decision.target);
            let rivals = rivals(ours, theirs, &question);
            let is_disputed = decision.is_on_the_mark() && !rivals.is_empty();
            // Only the assistant's last word is in conflict. Their earlier ones stay in the file.
            let is_last =
                theirs.last_word(&decision.target).is_some_and(|own| is_same(own, decision));
            if is_disputed && !(is_last && decision.mark().is_some()) {
                continue;
            }
            if is_disputed {
                let rivals = words::list(rivals.iter().map(|own| own.signed()), "and");
                merged.conflicts.push((
                    ours.student.label(),
                    format!("{rivals} stands against {}", decision.signed()),
                ));
            }
            book.add_decision(key, &Decision { is_disputed, ..(*decision).clone() })?;
            merged.decisions += 1;
        }
    }
    book.save_share(&Share { is_back: true, ..share.clone() })?;
    Ok(merged)
}

/// A decision is known by who made it and when. Its mark may have followed the rubric since.
fn is_same(one: &Decision, other: &Decision) -> bool {
    (one.at, &one.by, &one.target, &one.comment)
        == (other.at, &other.by, &other.target, &other.comment)
}

/// The gradebook's marks on `question` that the assistant has not seen, unless the two agree.
fn rivals<'a>(
    ours: &'a StudentGrade,
    theirs: &StudentGrade,
    question: &Target,
) -> Vec<&'a Decision> {
    let on_it = |grade: &'_ StudentGrade, own: &Decision| grade.whole(&own.target) == *question;
    let unseen = ours
        .in_force()
        .filter(|own| on_it(ours, own) && !theirs.decisions.iter().any(|old| is_same(own, old)));
    let agrees = |own: &&Decision| {
        theirs.in_force().any(|other| {
            let is_same_mark = if own.is_ticked() {
                other.is_ticked() && other.items == own.items
            } else {
                other.mark() == own.mark()
            };
            (&other.target, &other.basis) == (&own.target, &own.basis)
                && is_same_mark
                && (own.comment.is_empty() || own.comment == other.comment)
        })
    };
    unseen.filter(|own| !agrees(own)).collect()
}

fn merge_rubrics(book: &Gradebook, file: &Gradebook, merged: &mut Merged) -> Result<()> {
    let (ours, theirs) = (book.rubric_changes()?, file.rubric_changes()?);
    let is_among = |all: &[RubricChange], one: &RubricChange| {
        all.iter().any(|own| (own.at, &own.by) == (one.at, &one.by))
    };
    let written = book.scheme()?;
    for change in theirs.iter().filter(|own| !is_among(&ours, own)) {
        let is_on_it =
            |own: &&RubricChange| (&own.check, &own.item.id) == (&change.check, &change.item.id);
        let unseen = ours
            .iter()
            .rfind(|own| is_on_it(own) && !own.is_disputed)
            .filter(|own| !is_among(&theirs, own));
        let in_manifest = written.rubric(&change.check).and_then(|own| own.item(&change.item.id));
        let edited = in_manifest.filter(|own| Some(*own) != change.original.as_ref());
        let rival = unseen.map(|own| &own.item).or(edited).filter(|own| **own != change.item);
        book.add_rubric_change(&RubricChange { is_disputed: rival.is_some(), ..change.clone() })?;
        match rival {
            Some(rival) => merged.conflicts.push((
                format!("the rubric of {}", change.check),
                format!("{rival} stands against {} (by {})", change.item, change.by),
            )),
            None => merged.rubric_changes.push(change.clone()),
        }
    }
    Ok(())
}

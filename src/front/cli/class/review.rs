//! `grader review`.

use super::arguments::{self, Order};
use super::{note, shown, walk};
use crate::base::error::{Error, Result};
use crate::base::text::{Text, words};
use crate::front::{terminal, web};
use crate::services::class::decision::{Decision, Target};
use crate::services::class::decision_input::Deciding;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::review::Review;
use crate::services::class::review::rubric::{self, TypedItem};
use crate::services::class::{Class, export};

pub fn run(arguments: &arguments::Review) -> Result<()> {
    let (book, assistant) = match arguments.dir.is_file() {
        true => {
            Gradebook::open_share(&arguments.dir).map(|(book, share)| (book, Some(share.to)))?
        }
        false => {
            let book = Gradebook::open(&arguments.dir)?;
            Gradebook::refuse_others_files(&arguments.dir).map(|()| (book, None))?
        }
    };
    let marker = arguments.marker.clone().or(assistant.clone()).or_else(|| whoami::username().ok());
    let outcome = obey(&book, arguments, &marker.unwrap_or_default());
    if assistant.is_some() { outcome } else { outcome.and(export::refresh(&book)) }
}

fn obey(book: &Gradebook, arguments: &arguments::Review, marker: &str) -> Result<()> {
    if arguments.reason.is_some() || !arguments.item.is_empty() {
        return terminal::print(&book.change(|| {
            let items = change_items(book, &arguments.item, marker)?;
            let marks =
                arguments.reason.as_ref().map(|reason| set(book, &arguments.set, reason, marker));
            Ok(items + marks.transpose()?.unwrap_or_default())
        })?);
    }
    let has_decided = arguments.all || arguments.browser;
    let review = Review::open(book, marker.to_owned(), arguments.only.as_deref(), has_decided)?;
    let (hides_names, is_by_mark) = (arguments.hide_names, arguments.order == Order::Mark);
    match arguments.browser {
        true => {
            web::review::run(review, arguments.port, web::review::View { hides_names, is_by_mark })
        }
        false => walk::through(review, hides_names, is_by_mark),
    }
}

fn change_items(book: &Gradebook, words: &[String], marker: &str) -> Result<Text> {
    let mut said = Text::default();
    for [check, item] in words.as_chunks().0 {
        let before = Class::load(book)?;
        let any = before.grades.first().ok_or(Error::input("the class has no students."))?;
        let change = rubric::change(book, &any.target(check)?, &TypedItem::read(item)?, marker)?;
        let (after, target) = (Class::load(book)?, Target::Check(change.check.clone()));
        let both = before.grades.iter().zip(&after.grades);
        let moved = both.filter(|(old, new)| old.current(&target) != new.current(&target)).count();
        said += Text::from(format!("Now {change}. That moves {}.", words::count(moved, "mark")))
            .wrapped();
    }
    Ok(said)
}

/// Either every mark is set, or none is.
fn set(book: &Gradebook, words: &[String], reason: &str, marker: &str) -> Result<Text> {
    if reason.trim().is_empty() {
        return Err(Error::input(
            "the reason is empty. Say why the mark changes; the student will read it.",
        ));
    }
    let mut said = Text::default();
    let mut class = Class::load(book)?;
    for [student, assignment] in words.as_chunks().0 {
        let index = class.position(student)?;
        let grade = &mut class.grades[index];
        let (name, value) = assignment.rsplit_once('=').ok_or_else(|| {
            Error::input(format!(
                "`{assignment}` does not say which mark. Write PART=MARK, or total=MARK."
            ))
        })?;
        for decision in (Deciding { grade, scheme: &class.scheme, marker }).set(
            name.trim(),
            value.trim(),
            reason,
        )? {
            book.add_decision(&grade.student.key, &decision)?;
            let before = shown(grade.score());
            let others = grade.in_force().filter(|old| ![marker, ""].contains(&&*old.by));
            let replaced = others.filter(|old| old.target == decision.target);
            let replaced: Vec<Text> = replaced
                .map(|old| note(&format!("That replaces {}'s decision. {old}", old.by)))
                .collect();
            grade.decisions.push(decision.clone());
            let what = Decision { comment: String::new(), ..decision };
            said.line(format!(
                "{}: {what}. In all: {before} → {}.",
                grade.student.label(),
                shown(grade.score())
            ));
            said += Text::join(replaced, "");
            if grade.is_overruled(&what.target) {
                said += note(
                    "A manual mark on its part or on the total overrules it. Set that to `auto`.",
                );
            }
        }
    }
    Ok(said)
}

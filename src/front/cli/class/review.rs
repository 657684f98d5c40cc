//! `grader review`.

use super::arguments::Review;
use super::{note, shown, walk};
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::front::terminal;
use crate::services::class::decision::Decision;
use crate::services::class::decision_input::Deciding;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::{Class, export};

pub fn run(arguments: &Review) -> Result<()> {
    let book = Gradebook::open(&arguments.dir)?;
    Gradebook::refuse_others_files(&arguments.dir)?;
    let marker = arguments.marker.clone().or_else(|| whoami::username().ok()).unwrap_or_default();
    let outcome = match &arguments.reason {
        Some(reason) => book
            .change(|| set(&book, &arguments.set, reason, &marker))
            .and_then(|said| terminal::print(&said)),
        None => walk::through(&book, arguments, &marker),
    };
    outcome.and(export::refresh(&book))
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
        for decision in (Deciding { grade, marker }).set(name.trim(), value.trim(), reason)? {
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

//! `grader review`.

use super::arguments::Review;
use super::{note, shown, walk};
use crate::class::decision::{Decision, Verdict};
use crate::class::gradebook::Gradebook;
use crate::class::{Class, export};
use crate::error::{Error, Result};
use crate::terminal;
use crate::text::Text;

pub fn run(arguments: &Review) -> Result<()> {
    let book = Gradebook::open(&arguments.dir)?;
    let outcome = match &arguments.reason {
        Some(reason) => book
            .write(|| set(&book, &arguments.set, reason))
            .and_then(|said| terminal::print(&said)),
        None => walk::through(&book, arguments.only.as_deref()),
    };
    outcome.and(export::refresh(&book, &Class::load(&book)?))
}

/// Either every mark is set, or none is.
fn set(book: &Gradebook, words: &[String], reason: &str) -> Result<Text> {
    if reason.trim().is_empty() {
        return Err(Error::input(
            "the reason is empty. Say why the mark changes; the student will read it.",
        ));
    }
    let mut said = Text::default();
    let mut class = Class::load(book)?;
    for [student, assignment] in words.as_chunks().0 {
        let key = class.find(student)?.student.key.clone();
        let standing = class
            .standings
            .iter_mut()
            .find(|own| own.student.key == key)
            .expect("it was just found");
        let (target, mark) = assignment.rsplit_once('=').ok_or_else(|| {
            Error::input(format!(
                "`{assignment}` does not say which mark. Write PART=MARK, or total=MARK."
            ))
        })?;
        let verdict = match mark.trim() {
            "auto" => Verdict::Automatic,
            mark => Verdict::Set(mark.parse().map_err(Error::Input)?),
        };
        let decision = standing.decide(standing.target(target.trim())?, verdict, reason)?;
        book.add_decision(&key, &decision)?;
        let before = shown(standing.score());
        standing.decisions.push(decision.clone());
        let what = Decision { comment: String::new(), ..decision };
        said.line(format!(
            "{}: {what}. In all: {before} → {}.",
            standing.student.label(),
            shown(standing.score())
        ));
        if standing.is_overruled(&what.target) {
            said +=
                note("A manual mark on its part or on the total overrules it. Set that to `auto`.");
        }
    }
    Ok(said)
}

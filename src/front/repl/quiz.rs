//! `quiz`: ask a question, take the answer, save it and mark it.

use super::hints::Hints;
use super::opened::OpenExercise;
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, markdown};
use crate::front::terminal;
use crate::marking::written::{self, label};
use crate::model::exercise::Part;
use crate::render::text;
use crate::services::progress;
use crate::services::student::{Assignment, Saved};

/// An answer that is being typed.
pub struct Draft {
    /// The index of its part.
    question: usize,
    text: String,
    /// An essay has paragraphs, so one empty line does not end it.
    is_essay: bool,
    /// The saved answer that the student was shown.
    shown: String,
}

/// Asks the question named, or else the next one.
pub fn ask(opened: &mut OpenExercise, arguments: &[&str]) -> Result<(Reply, Draft)> {
    let exercise = opened.assignment.exercise.clone();
    let parts = &exercise.manifest.parts;
    let by_count =
        arguments.concat().parse::<usize>().ok().filter(|n| (1..=parts.len()).contains(n));
    let named = match by_count {
        Some(count) => Some(count - 1),
        None => opened
            .assignment
            .part(arguments)?
            .and_then(|named| parts.iter().position(|part| part.id() == named.id())),
    };
    let question = named.unwrap_or(opened.last_question.map_or(0, |last| (last + 1) % parts.len()));
    let part = &parts[question];
    opened.assignment.answers_path()?;
    let current =
        opened.assignment.current(&opened.assignment.sources()?.unwrap_or_default(), part)?;
    opened.last_question = Some(question);
    opened.hints =
        part.checks.first().map(|check| Hints::for_check(check, &opened.assignment.wording()));

    let heading = format!(
        "Question {} of {}: {} {}",
        question + 1,
        parts.len(),
        label(part.id()),
        part.title
    );
    let mut text = Tag::Strong.of(heading)
        + "\n"
        + markdown::render(&opened.assignment.brief(Some(part))?.unwrap_or_default());
    let so_far = Tag::Faint.of(&current.text);
    match (&current.place, current.text.is_empty()) {
        (_, true) => {}
        (Some(_), _) => text += so_far.beside(Tag::Faint.of("so far: ")),
        (None, _) => text += so_far.wrapped_beside(Tag::Faint.of("so far: ")),
    }
    let is_essay = part.checks.iter().any(|check| check.is_essay());
    let ending = if is_essay { "two empty lines" } else { "an empty line" };
    let is_written = part.has_written_question() || part.functions.is_empty();
    let how = match (
        opened.assignment.takes_answer(part),
        is_written && !part.pseudocode,
        current.is_attempted,
    ) {
        (false, ..) => {
            "Write this in your code and save it. Then press Enter to have it marked.".into()
        }
        (true, false, _) => {
            let what = if part.pseudocode { "code or pseudocode" } else { "code" };
            format!(
                "Type your {what}, and then {ending}. Or press Enter to have what is saved marked."
            )
        }
        (true, true, false) => {
            format!("Type your answer, and then {ending}. Or type `skip` or `hint`.")
        }
        (true, true, true) => {
            format!("Type a new answer, and then {ending}. Or press Enter to keep this one.")
        }
    };
    let draft = Draft { question, text: String::new(), is_essay, shown: current.text };
    Ok((Reply::new(text + Text::with_commands(&how).wrapped()), draft))
}

impl Draft {
    pub fn label(&self, opened: &OpenExercise) -> String {
        label(opened.assignment.exercise.manifest.parts[self.question].id())
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether an empty line would end the answer now.
    pub fn may_end(&self) -> bool {
        !self.is_essay || self.is_at_a_pause()
    }

    /// Whether a command could be meant now: before the first line, or after a paragraph.
    pub fn is_at_a_pause(&self) -> bool {
        self.is_empty() || self.text.ends_with("\n\n")
    }

    pub fn add(&mut self, line: &str) -> Result<()> {
        if self.text.len() + line.len() > Assignment::LONGEST_ANSWER {
            return Err(Error::input(
                "an answer may be at most 64 KiB. Finish this one with an empty line.",
            ));
        }
        self.text += &format!("{}\n", line.trim_end());
        Ok(())
    }

    /// Saves the answer, if one was typed, and marks the question.
    pub fn hand_in(&self, opened: &mut OpenExercise) -> Result<Reply> {
        let exercise = opened.assignment.exercise.clone();
        let part = &exercise.manifest.parts[self.question];
        let notice = match (self.is_empty(), opened.assignment.takes_answer(part)) {
            (true, _) => Text::default(),
            (false, false) => {
                Tag::Caution.of("This question is marked from your code, so that was not saved.\n")
            }
            (false, true) => self.save(opened, part)?,
        };
        let mut next = vec!["quiz".to_owned(), format!("quiz {}", part.id())];
        next.extend(super::scheme::answer_command(opened, part.id()));
        next.push("hint".into());
        let Some(report) = opened.assignment.mark(Some(part.id()))? else {
            return Ok(Reply::saying("There is nothing to mark yet.")
                .offering(["quiz", "begin"])
                .after(notice));
        };
        opened.hints = report.first_to_mend().map(|check| Hints::after_report(opened, check));
        Ok(Reply::new(notice + text::body(&report)).offering(next))
    }

    fn save(&self, opened: &OpenExercise, part: &Part) -> Result<Text> {
        let assignment = &opened.assignment;
        let old = assignment.current(&assignment.sources()?.unwrap_or_default(), part)?;
        if old.text != self.shown {
            let kept =
                progress::keep_replaced(assignment.exercise.name(), &label(part.id()), &self.text);
            let kept = kept.map_or(String::new(), |path| {
                format!(" What you typed is kept in {}.", terminal::nearby(&path))
            });
            return Err(Error::input(format!(
                "this answer has been edited in its file meanwhile, so yours was not saved.{kept} Type `quiz {}` to see the new one.",
                part.id()
            )));
        }
        let answer = written::amended(&assignment.exercise, part, &old.text, &self.text);
        let Saved { path, kept } = assignment.save_answer(part, &answer)?;
        let kept = kept.map_or(String::new(), |kept| {
            format!(" The old answer is kept in {}.", terminal::nearby(&kept))
        });
        Ok(Tag::Faint.of(format!("Saved in {}.{kept}", terminal::nearby(&path))).wrapped())
    }
}

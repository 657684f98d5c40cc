//! What a game can use during one move: the program, random choices and output.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Happened, OnFrame};
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::text::{Tag, Text};
use crate::marking::runner::{Case, Cause, Conversation, Violation, explain};
use crate::model::exercise::Exercise;
use crate::model::report::Explanation;

pub struct MoveContext<'a, 'p> {
    /// Random choices for this move alone, derived from the session's seed.
    pub choices: Choices,
    pub program: &'a mut Conversation<'p>,
    /// The move as it was typed, with its spaces.
    pub line: &'a str,
    pub exercise: &'a Exercise,
    pub(super) happened: Happened,
    /// What [`Self::once`] recorded when this move was first made.
    pub(super) memory: Option<Value>,
    /// Whether that was recorded with another program, or with an earlier version of this one.
    pub is_outdated: bool,
    pub(super) is_move: bool,
    pub(super) on_frame: OnFrame<'a>,
}

/// Why a move was not made.
pub enum MoveError {
    /// The move is not legal. The text says why, and what to type.
    Refused(String),
    /// The command does not take these arguments.
    Misused,
    /// The program halted. The halt is already recorded as a breach.
    Halted,
    Interrupted,
    Machine(String),
}

/// The id of the check that judges a call, and the student's method that is called.
pub type Subject<'a> = (&'a str, &'a str);

impl MoveContext<'_, '_> {
    pub fn say(&mut self, line: impl Into<Text>) {
        self.happened.said.line(self.program.wording().text(&line.into()));
    }

    /// Like [`Self::say`], without putting names into the program's language.
    pub fn say_as_it_is(&mut self, text: Text) {
        self.happened.said += text;
    }

    /// Runs a case just as the checks do.
    pub fn run<C: Case>(&mut self, subject: Subject, case: &C) -> Result<C::Seen, MoveError> {
        let result = case.run(self.program);
        self.answer(subject, result)
    }

    /// Like [`Self::run`], for a game that can go on without a method that is not written yet.
    pub fn run_if_written<C: Case>(
        &mut self,
        subject: Subject,
        case: &C,
    ) -> Result<Option<C::Seen>, MoveError> {
        match case.run(self.program) {
            Err(halt) if halt.is_unwritten() => {
                self.program.take_transcript();
                if let Some(result) = self.run_answer(subject, case) {
                    return result.map(Some);
                }
                let method = subject.1;
                let note =
                    format!("`{method}` is not written yet, so a correct program stands in.");
                let note = Tag::Caution.of(self.program.wording().sentence(&note));
                if !self.happened.said.to_string().contains(&note.to_string()) {
                    self.say(note);
                }
                Ok(None)
            }
            result => self.answer(subject, result).map(Some),
        }
    }

    /// Runs the case on the answer under the heading of the check's part. `None` if none is written.
    fn run_answer<C: Case>(
        &mut self,
        subject: Subject,
        case: &C,
    ) -> Option<Result<C::Seen, MoveError>> {
        let (part, _) =
            self.exercise.manifest.checks().find(|(_, check)| check.id() == subject.0)?;
        let (id, program) =
            self.program.program().answers.iter().find(|(id, _)| id == part.id())?;
        let mut answer = self.program.with_program(program);
        let result = Some(case.run(&mut answer))
            .filter(|own| !own.as_ref().is_err_and(Halt::is_unwritten))?;
        self.happened.printed += answer.printed();
        // A move is traced in one program, so keep only the calls to this one.
        if self.happened.answered_part.replace(id.clone()).as_ref() != Some(id) {
            self.happened.calls.clear();
        }
        self.happened.calls.extend(answer.take_transcript());
        Some(self.halted_by(subject, result))
    }

    /// Does something that cannot be repeated, such as timing. A replay gets the same result.
    pub fn once<T: Serialize + DeserializeOwned>(
        &mut self,
        act: impl FnOnce(&mut Self) -> Result<T, MoveError>,
    ) -> Result<T, MoveError> {
        if let Some(result) = self.memory.as_ref().and_then(|memory| T::deserialize(memory).ok()) {
            return Ok(result);
        }
        let result = act(self)?;
        self.memory = serde_json::to_value(&result).ok();
        Ok(result)
    }

    /// Shows a board while the move is still going on.
    pub fn show(&mut self, frame: &Text) {
        (self.on_frame)(frame);
    }

    /// Marks this command as read-only, so there is nothing to undo or to draw again.
    pub fn only_look(&mut self) {
        self.is_move = false;
    }

    /// Keeps what a call printed and passes on its result. If the program halted, records a breach.
    pub fn answer<T>(&mut self, subject: Subject, result: Result<T, Halt>) -> Result<T, MoveError> {
        self.happened.printed += self.program.printed();
        if self.happened.answered_part.take().is_some() {
            self.happened.calls.clear();
        }
        self.happened.calls.extend(self.program.take_transcript());
        self.halted_by(subject, result)
    }

    fn halted_by<T>(&mut self, subject: Subject, result: Result<T, Halt>) -> Result<T, MoveError> {
        result.map_err(|halt| match halt {
            Halt::Interrupted => MoveError::Interrupted,
            Halt::Machine { cause } => MoveError::Machine(cause),
            halt => {
                self.record(subject, &Cause::Halt(halt));
                MoveError::Halted
            }
        })
    }

    /// Points out a broken rule. The game goes on.
    pub fn breach(&mut self, subject: Subject, violation: Violation) {
        self.record(subject, &Cause::Violation(violation));
    }

    /// Points out the fault in `verdict`, if it has one.
    pub fn judge(&mut self, subject: Subject, verdict: Result<(), Violation>) {
        if let Err(violation) = verdict {
            self.breach(subject, violation);
        }
    }

    /// Like [`Self::judge`], where the game then goes on from the right result and not the program's.
    pub fn correct(&mut self, subject: Subject, verdict: Result<(), Violation>) {
        self.happened.is_corrected |= verdict.is_err();
        self.judge(subject, verdict);
    }

    /// Records a breach, unless this move already has one with the same hints and mistake.
    fn record(&mut self, (check, method): Subject, cause: &Cause) {
        let declared = self.exercise.manifest.checks().find(|(_, declared)| declared.id() == check);
        let answered = self
            .happened
            .answered_part
            .as_deref()
            .filter(|id| declared.is_some_and(|(part, _)| part.id() == *id));
        let answer = self.program.program().answers.iter().find(|(id, _)| Some(&**id) == answered);
        let breach = explain(
            declared,
            method,
            cause,
            answer.map_or(self.program.wording(), |(_, own)| &own.wording),
        );
        let is_same = |earlier: &Explanation| {
            earlier.hints == breach.hints && earlier.mistake == breach.mistake
        };
        if !self.happened.breaches.iter().any(is_same) {
            self.happened.breaches.push(breach);
        }
    }
}

/// Parses a whole number in `range`. `what` names it in the error, as in "a hole".
pub fn number(word: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize, MoveError> {
    word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        MoveError::Refused(format!(
            "`{word}` is not {what}. Give a whole number from {least} to {most}."
        ))
    })
}

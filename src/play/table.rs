//! What a game has to hand during one move.

use std::ops::RangeInclusive;

use super::Happened;
use crate::exercise::Manifest;
use crate::runner::{Case, Choices, Conversation, Fault, Halt, Trouble, explain};
use crate::text::Text;

pub struct Table<'a, 'p> {
    /// A stream of its own for this move, from the session's seed.
    pub choices: Choices,
    pub program: &'a mut Conversation<'p>,
    pub(super) manifest: &'a Manifest,
    pub(super) happened: Happened,
}

/// Why a move was not made.
pub enum Stop {
    /// It is no legal move. The text says why, and what to type.
    Refused(String),
    /// The command does not take these arguments.
    Misused,
    /// The program halted, which the table has recorded.
    Halted,
    Interrupted,
    Machine(String),
}

/// The check whose rule a call is held to, and the student's method that it reaches.
pub type Subject<'a> = (&'a str, &'a str);

impl Table<'_, '_> {
    pub fn say(&mut self, line: impl Into<Text>) {
        self.happened.said.line(line);
    }

    /// Runs a case just as the checks do.
    pub fn run<C: Case>(&mut self, subject: Subject, case: &C) -> Result<C::Seen, Stop> {
        let result = case.run(self.program);
        self.answer(subject, result)
    }

    /// Takes the result of a call to the program.
    pub fn answer<T>(&mut self, subject: Subject, result: Result<T, Halt>) -> Result<T, Stop> {
        self.happened.printed += self.program.printed();
        self.program.take_transcript();
        result.map_err(|halt| match halt {
            Halt::Interrupted => Stop::Interrupted,
            Halt::Machine { cause } => Stop::Machine(cause),
            halt => {
                self.record(subject, &Trouble::Halt(halt));
                Stop::Halted
            }
        })
    }

    /// Points out a broken rule. The game goes on.
    pub fn breach(&mut self, subject: Subject, fault: Fault) {
        self.record(subject, &Trouble::Fault(fault));
    }

    fn record(&mut self, (check, method): Subject, trouble: &Trouble) {
        let declared = self
            .manifest
            .checks()
            .find(|(_, declared)| declared.id() == check);
        self.happened
            .breaches
            .push(explain(declared, method, trouble));
    }
}

/// Reads an argument, where `what` is its name in a sentence.
pub fn number(word: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize, Stop> {
    word.parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            let (least, most) = range.into_inner();
            Stop::Refused(format!(
                "`{word}` is not {what}. Give a whole number from {least} to {most}."
            ))
        })
}

//! `trace`, and moving through the steps that it has recorded.

use super::commands::{self, command};
use super::opened::OpenExercise;
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::marking::play::Command;
use crate::model::trace::{EventKind, Trace};
use crate::render::trace as shown;

pub const COMMANDS: &[Command] = &[
    command("step", "[TIMES]", "go on, and into any call; Enter does the same"),
    command("over", "[TIMES]", "go on, without going into calls"),
    command("back", "[TIMES]", "go back one step"),
    command("previous", "[TIMES]", "go back, without going into calls"),
    command("out", "", "go to where this call ends"),
    command("line", "[FILE:]NUMBER", "go to the next time that a line is reached"),
    command("changed", "VARIABLE", "go back to where a variable last changed"),
    command("first", "", "go to the start"),
    command("last", "", "go to the end"),
    command("done", "", "leave the trace, as any other command does too"),
];

/// A trace that has at least one step, and the step that is being looked at.
pub struct Stepper {
    trace: Trace,
    at: usize,
}

/// Records the last move, a failing case, or the move or call in `typed`.
pub fn begin(opened: &mut OpenExercise, typed: &str) -> Result<(Reply, Option<Stepper>)> {
    let words: Vec<&str> = typed.split_whitespace().collect();
    let is_a_move =
        |word: &&str| opened.player.session.commands().iter().any(|own| own.name == *word);
    let trace = match opened.assignment.id(&words) {
        Ok(None) if opened.has_just_moved && opened.player.can_trace_move() => {
            Some(opened.player.trace_move()?)
        }
        Ok(only) if words.len() < 2 || !is_a_move(&words[0]) => {
            opened.assignment.trace(only.as_deref())?
        }
        Err(error) if !words.first().is_some_and(is_a_move) && !typed.contains('(') => {
            return Err(error);
        }
        _ => Some(opened.player.trace_typed(typed)?),
    };
    let Some(trace) = trace else {
        return Ok((
            Reply::saying(
                "No public check on your code fails. Make a move, and then type `trace`.",
            ),
            None,
        ));
    };
    let heading = shown::heading(&trace);
    if trace.steps.is_empty() {
        return Ok((Reply::new(heading + shown::ending(&trace)), None));
    }
    let stepper = Stepper { trace, at: 0 };
    Ok((stepper.view().after(heading), Some(stepper)))
}

impl Stepper {
    pub fn prompt(&self) -> Text {
        Tag::Strong.of("trace")
            + Tag::Faint.of(format!(" {}/{}", self.at + 1, self.trace.steps.len()))
            + "> "
    }

    /// `None` if `line` is none of [`COMMANDS`], and so ends the trace.
    pub fn obey(&mut self, line: &str) -> Option<Result<Reply>> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let (typed, arguments) = words.split_first().unwrap_or((&"step", &[]));
        let name = match &*typed.to_lowercase() {
            "help" | "h" | "?" => {
                return Some(Ok(
                    self.offering(Text::join(COMMANDS.iter().map(commands::explained), ""))
                ));
            }
            "s" | "into" => "step".to_owned(),
            "n" | "next" | "o" => "over".to_owned(),
            "b" | "undo" => "back".to_owned(),
            "p" => "previous".to_owned(),
            name => name.to_owned(),
        };
        let command = COMMANDS.iter().find(|own| own.name == name && own.name != "done")?;
        Some(self.destination(command, arguments).map(|at| {
            self.at = at;
            self.view()
        }))
    }

    fn destination(&self, command: &Command, arguments: &[&str]) -> Result<usize> {
        let (trace, at, misuse) = (&self.trace, self.at, || Error::Input(command.misuse()));
        let repeated = |once: &dyn Fn(usize) -> Option<usize>, end: &str| {
            let times =
                arguments.first().map_or(Some(1), |own| own.parse().ok()).filter(|own| *own > 0);
            let all = std::iter::successors(once(at), |own| once(*own));
            all.take(times.ok_or_else(misuse)?).last().ok_or_else(|| Error::input(end))
        };
        let (at_the_end, at_the_start) = (
            "this is the last step. Type `back`, or `done`.",
            "this is the first step. Type `step`.",
        );
        match (command.name, arguments) {
            ("step", [] | [_]) => {
                repeated(&|own| Some(own + 1).filter(|next| *next < trace.steps.len()), at_the_end)
            }
            ("over", [] | [_]) => repeated(&|own| trace.over(own), at_the_end),
            ("back", [] | [_]) => repeated(&|own| own.checked_sub(1), at_the_start),
            ("previous", [] | [_]) => repeated(&|own| trace.back_over(own), at_the_start),
            ("out", []) => Ok(trace.end_of_call(at)),
            ("first", []) => Ok(0),
            ("last", []) => Ok(trace.steps.len() - 1),
            ("line", [place]) => {
                let (file, line) = place
                    .rsplit_once(':')
                    .map_or((None, *place), |(file, line)| (Some(file), line));
                let found = trace.at_line(at, file, line.parse().map_err(|_| misuse())?);
                found.ok_or_else(|| {
                    Error::input(format!(
                        "no recorded step is at line {}. Choose one that runs.",
                        words::clipped(place, 40)
                    ))
                })
            }
            ("changed", [name]) => trace.last_change(at, name).ok_or_else(|| {
                let names: Vec<&str> = trace.values(at).map(|own| own.name).collect();
                Error::Input(match names.contains(name) {
                    true => format!("`{name}` has not changed before this step, in this call."),
                    false if names.is_empty() => "there are no variables here yet.".into(),
                    false => format!(
                        "there is no variable `{}` here. {}",
                        words::clipped(name, 40),
                        words::suggestion(name, &names)
                    ),
                })
            }),
            _ => Err(misuse()),
        }
    }

    fn view(&self) -> Reply {
        let is_last = self.at + 1 == self.trace.steps.len();
        self.offering(
            shown::step(&self.trace, self.at)
                + if is_last { shown::ending(&self.trace) } else { Text::default() },
        )
    }

    pub fn offering(&self, text: Text) -> Reply {
        let next = self.trace.steps.get(self.at + 1);
        let forwards: &[&str] = match next.map(|own| own.event) {
            None => &[],
            Some(EventKind::Call) => &["step", "over", "last"],
            Some(_) => &["step", "last"],
        };
        let back = (self.at > 0).then_some("back");
        Reply::new(text).offering(forwards.iter().copied()).offering(back).offering([
            "line N",
            "changed NAME",
            "done",
        ])
    }
}

//! Carrying out one line. Nothing here prints, and a line that is refused changes nothing.

use std::path::PathBuf;

use super::opened::OpenExercise;
use super::quiz::{self, Draft};
use super::reply::{Reply, next_line};
use super::stepping::{self, Stepper};
use super::{commands, hints, marks, navigation, playing, scheme, why};
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::language;
use crate::marking::play::{Command, OnFrame};
use crate::model::exercise::Exercise;
use crate::services::catalog;
use crate::services::student::Assignment;

pub struct Shell {
    pub opened: Option<OpenExercise>,
    /// The quiz answer being typed. While it is `Some`, input lines go to it and are not commands.
    draft: Option<Draft>,
    /// The trace being stepped through. Its own commands come before the usual ones.
    stepper: Option<Stepper>,
    seed: Option<u64>,
    finished: bool,
}

impl Shell {
    pub fn new(opening: Option<(Exercise, Option<PathBuf>)>, seed: Option<u64>) -> Result<Self> {
        let opened = opening
            .map(|(exercise, work)| OpenExercise::new(Assignment::new(exercise, work), seed))
            .transpose()?;
        Ok(Self { opened, draft: None, stepper: None, seed, finished: false })
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn is_taking_an_answer(&self) -> bool {
        self.draft.is_some()
    }

    pub fn is_stepping(&self) -> bool {
        self.stepper.is_some()
    }

    pub fn welcome(&mut self) -> Result<Text> {
        let reply = match &mut self.opened {
            Some(opened) => navigation::greeting(opened),
            None => navigation::status(None)?
                .after(Tag::Strong.of("Welcome to grader. Which exercise shall we open?\n")),
        };
        Ok(self.finish(reply))
    }

    pub fn prompt(&self) -> Text {
        if let Some(stepper) = &self.stepper {
            return stepper.prompt();
        }
        match (&self.opened, &self.draft) {
            (Some(opened), Some(draft)) => {
                Tag::Strong.of(draft.label(opened))
                    + if draft.is_empty() { " answer> " } else { "    ...> " }
            }
            (Some(opened), None) if opened.player.plays_own_code() => {
                Tag::Strong.of(opened.assignment.exercise.name())
                    + Tag::Caution.of(" (your code)")
                    + "> "
            }
            (Some(opened), None) => {
                Tag::Strong.of(opened.assignment.exercise.name()) + " (reference)> "
            }
            (None, _) => Tag::Strong.of("grader") + "> ",
        }
    }

    /// Ctrl-C at the prompt.
    pub fn interrupt(&mut self) -> Text {
        let words = match self.draft.take() {
            Some(_) => "Left the question. Nothing was saved.",
            None if self.stepper.take().is_some() => "Left the trace.",
            None => "Type `quit` to leave.",
        };
        self.finish(Reply::saying(words))
    }

    pub fn execute(&mut self, line: &str, on_frame: OnFrame) -> Text {
        let outcome = match self.draft.take() {
            Some(draft) => self.take_answer(draft, line, on_frame),
            None if line.trim_start().starts_with('#') => return Text::default(),
            None if self.stepper.is_some() => self.step(line, on_frame),
            None if line.trim().is_empty() => return Text::default(),
            None => self.command(line, on_frame),
        };
        self.finish(outcome.unwrap_or_else(|error| Reply::refusing(&error)))
    }

    /// Hands in the answer being typed, if any. Called at the end of input.
    pub fn end_answer(&mut self) -> Text {
        let outcome = self.draft.take().map(|draft| draft.hand_in(self.opened()?));
        self.finish(
            outcome.unwrap_or(Ok(Reply::default())).unwrap_or_else(|error| Reply::refusing(&error)),
        )
    }

    /// Adds the commands that are most useful now.
    fn finish(&self, mut reply: Reply) -> Text {
        if self.finished || self.draft.is_some() {
            return reply.text;
        }
        if let Some(stepper) = self.stepper.as_ref().filter(|_| reply.next.is_empty()) {
            reply = stepper.offering(reply.text);
        } else if reply.next.is_empty() {
            reply = match &self.opened {
                Some(opened) => {
                    let view = opened.player.session.view();
                    let quiz =
                        opened.assignment.exercise.manifest.takes_writing().then_some("quiz");
                    let step = (!view.queued.is_empty()).then_some("step");
                    let marks = if opened.assignment.work.is_some() { "check" } else { "brief" };
                    reply.offering(step).offering(view.next).offering(quiz).offering([marks])
                }
                None => reply.offering(catalog::names().iter().map(|name| format!("open {name}"))),
            };
        }
        reply.text + next_line(&reply.next)
    }

    /// Handles a line typed during a trace. A usual command ends the trace, unless it is refused.
    fn step(&mut self, line: &str, on_frame: OnFrame) -> Result<Reply> {
        if let Some(outcome) = self.stepper.as_mut().and_then(|own| own.obey(line)) {
            return outcome;
        }
        let stepper = self.stepper.take();
        match line.trim().eq_ignore_ascii_case("done") {
            true => Ok(Reply::default()),
            false => self.command(line, on_frame).inspect_err(|_| self.stepper = stepper),
        }
    }

    /// Handles a line typed during a quiz answer. An empty line ends the answer (two for an essay).
    /// An obvious command is run if it comes first or after an empty line.
    fn take_answer(&mut self, mut draft: Draft, line: &str, on_frame: OnFrame) -> Result<Reply> {
        let word = line.trim().to_lowercase();
        let outcome = match &*word {
            "" if draft.may_end() => return draft.hand_in(self.opened()?),
            "skip" | "next" if draft.is_empty() => return self.command("quiz", on_frame),
            "stop" | "cancel" if draft.is_empty() => return Ok(Reply::default()),
            "hint" if draft.is_empty() => hints::hint(self.opened()?, &[]),
            _ if draft.is_at_a_pause() && self.is_plainly_a_command(&word) => {
                let marked = if draft.is_empty() {
                    Text::default()
                } else {
                    draft.hand_in(self.opened()?)?.text
                };
                let reply = self.command(line, on_frame);
                return Ok(reply.unwrap_or_else(|error| Reply::refusing(&error)).after(marked));
            }
            _ => draft.add(line).map(|()| Reply::default()),
        };
        self.draft = Some(draft);
        outcome
    }

    /// Tells a command from an answer's text: `check 1a` is a command, `check the space` is not.
    fn is_plainly_a_command(&self, line: &str) -> bool {
        let words: Vec<&str> = line.split_whitespace().collect();
        words.split_first().is_some_and(|(name, arguments)| {
            let is_known = |word: &&str| {
                ["mine", "reference"].contains(word)
                    || word.parse::<u64>().is_ok()
                    || catalog::module_named(word).is_some()
            };
            let names_a_part =
                self.opened.as_ref().is_some_and(|opened| opened.assignment.id(arguments).is_ok());
            self.named(commands::usual_name(name)).is_ok()
                && (names_a_part || arguments.iter().all(is_known))
        })
    }

    fn command(&mut self, line: &str, on_frame: OnFrame) -> Result<Reply> {
        if let Some((call, command)) = as_a_call(line).zip(self.named("call").ok()) {
            return playing::run(self.opened()?, command, &[call], on_frame);
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        // The brief says `grader check`, so people type that here too.
        let words =
            words.strip_prefix(&["grader"]).filter(|rest| !rest.is_empty()).unwrap_or(&words);
        let (typed, arguments) = (words[0].to_lowercase(), &words[1..]);
        if catalog::module_named(&typed).is_some() && self.named(&typed).is_err() {
            return self.sit_at(navigation::open(&typed, arguments, self.seed)?);
        }
        let command = self.named(commands::usual_name(&typed));
        let command = command.map_err(|unknown| self.refusal_of_code(line).unwrap_or(unknown))?;
        match (command.name, arguments) {
            ("help", []) => Ok(Reply::new(commands::help(self.opened.as_ref()))),
            ("help", [name]) => Ok(Reply::new(commands::explained(
                self.named(commands::usual_name(&name.to_lowercase()))?,
            ))),
            ("quit", []) => {
                self.finished = true;
                Ok(Reply::default())
            }
            ("status", []) => navigation::status(self.opened.as_ref()),
            ("open", [name, path @ ..]) => self.sit_at(navigation::open(name, path, self.seed)?),
            ("begin", [] | [_] | [_, _]) => {
                let is_language = |word: &str| language::by_id(&word.to_lowercase()).is_some();
                let (exercise, language) = match arguments {
                    [name, rest @ ..] if !is_language(name) => (catalog::open(name)?, rest),
                    _ => (Exercise::clone(&self.opened()?.assignment.exercise), arguments),
                };
                self.sit_at(navigation::begin(exercise, language.first().copied(), self.seed)?)
            }
            ("help" | "quit" | "status" | "open" | "begin", _) => {
                Err(Error::Input(command.misuse()))
            }
            ("trace", _) => {
                // A call is not split into words, because spaces inside its strings matter.
                let typed = line.split_once(words[0]).map_or("", |(_, rest)| rest.trim());
                let (reply, stepper) = stepping::begin(self.opened()?, typed)?;
                self.stepper = stepper;
                Ok(reply)
            }
            ("quiz", _) => {
                let (reply, draft) = quiz::ask(self.opened()?, arguments)?;
                self.draft = Some(draft);
                Ok(reply)
            }
            _ => in_exercise(self.opened()?, command, arguments, on_frame),
        }
    }

    fn named(&self, name: &str) -> Result<&'static Command> {
        let available = commands::all(self.opened.as_ref());
        if let Some(command) = available.iter().find(|command| command.name == name) {
            return Ok(command);
        }
        if self.opened.is_none() && commands::needs_an_exercise(name) {
            return Err(no_exercise());
        }
        let names: Vec<&str> = available
            .iter()
            .map(|command| command.name)
            .chain(catalog::names().into_iter().filter(|_| self.opened.is_none()))
            .collect();
        let fix = match words::nearest(name, &names) {
            _ if name.parse::<u32>().is_ok()
                && self.opened.is_some()
                && !available[0].arguments.is_empty() =>
            {
                format!("Did you mean `{} {name}`?", available[0].name)
            }
            _ if name == "start" => "Did you mean `begin`?".to_owned(),
            Some(name) => format!("Did you mean `{name}`?"),
            None => "Type `help` to see them all.".to_owned(),
        };
        Err(Error::input(format!("there is no command `{}` here. {fix}", words::clipped(name, 40))))
    }

    /// The error for a line that looks like a statement of code.
    fn refusal_of_code(&self, line: &str) -> Option<Error> {
        let assigned = line.split_once('=').and_then(|(_, value)| as_a_call(value));
        match assigned.filter(|_| self.named("call").is_ok()) {
            Some(call) => Some(Error::input(format!(
                "this prompt has no variables. Type just `{}`. A method is called on the last object made.",
                words::clipped(call.trim_end_matches(';'), 60)
            ))),
            None => line.contains(['(', '=']).then(|| {
                Error::input("this prompt takes commands, not code. Type `help` to see them.")
            }),
        }
    }

    fn opened(&mut self) -> Result<&mut OpenExercise> {
        self.opened.as_mut().ok_or_else(no_exercise)
    }

    fn sit_at(&mut self, opened: OpenExercise) -> Result<Reply> {
        Ok(navigation::greeting(self.opened.insert(opened)))
    }
}

fn in_exercise(
    opened: &mut OpenExercise,
    command: &Command,
    arguments: &[&str],
    on_frame: OnFrame,
) -> Result<Reply> {
    // A bare `hint` goes to the game's own command, if any, unless a mistake has hints to give.
    let is_games = opened.player.session.commands().iter().any(|own| own.name == command.name);
    match command.name {
        "hint" if !is_games || !arguments.is_empty() || opened.hints.is_some() => {
            hints::hint(opened, arguments)
        }
        "brief" => marks::brief(opened, arguments),
        "check" => marks::check(opened, arguments),
        "replay" => playing::replay(opened, arguments),
        "why" => why::why(opened, arguments),
        "scheme" => scheme::scheme(opened, arguments),
        "answer" => scheme::answer(opened, arguments),
        _ => playing::run(opened, command, arguments, on_frame),
    }
}

/// Extracts `f(1)` from the line `f(1)` or `call f(1)`. The call is not split into words, because
/// spaces inside its strings matter.
fn as_a_call(line: &str) -> Option<&str> {
    let line = line.trim();
    let name = line.split_once('(').map(|(name, _)| name.trim_start_matches("new ").trim_end());
    line.strip_prefix("call ").or(name.filter(|name| !name.contains([' ', '='])).map(|_| line))
}

fn no_exercise() -> Error {
    Error::input(format!("open an exercise first, as in `open {}`.", catalog::names()[0]))
}

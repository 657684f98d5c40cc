//! Carrying out one line. Nothing here prints, and a line that is refused changes nothing.

use std::path::PathBuf;

use super::desk::Desk;
use super::quiz::{self, Draft};
use super::reply::{Reply, next_line};
use super::{commands, hints, lobby, marks, playing, scheme};
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::language;
use crate::marking::play::{Audience, Command};
use crate::model::exercise::Exercise;
use crate::services::catalog;
use crate::services::study::Homework;

pub struct Shell {
    pub desk: Option<Desk>,
    /// While there is one, lines are its text and not commands.
    draft: Option<Draft>,
    seed: Option<u64>,
    finished: bool,
}

impl Shell {
    pub fn new(opening: Option<(Exercise, Option<PathBuf>)>, seed: Option<u64>) -> Result<Self> {
        let desk = opening
            .map(|(exercise, work)| Desk::new(Homework::new(exercise, work), seed))
            .transpose()?;
        Ok(Self { desk, draft: None, seed, finished: false })
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn is_taking_an_answer(&self) -> bool {
        self.draft.is_some()
    }

    pub fn welcome(&mut self) -> Result<Text> {
        let reply = match &mut self.desk {
            Some(desk) => lobby::greeting(desk),
            None => lobby::status(None)?
                .after(Tag::Strong.of("Welcome to grader. Which exercise shall we open?\n")),
        };
        Ok(self.finish(reply))
    }

    pub fn prompt(&self) -> Text {
        match (&self.desk, &self.draft) {
            (Some(desk), Some(draft)) => {
                Tag::Strong.of(draft.label(desk))
                    + if draft.is_empty() { " answer> " } else { "    ...> " }
            }
            (Some(desk), None) if desk.plays_own_code() => {
                Tag::Strong.of(desk.exercise.name()) + Tag::Caution.of(" (your code)") + "> "
            }
            (Some(desk), None) => Tag::Strong.of(desk.exercise.name()) + " (reference)> ",
            (None, _) => Tag::Strong.of("grader") + "> ",
        }
    }

    /// Ctrl-C at the prompt.
    pub fn interrupt(&mut self) -> Text {
        let words = match self.draft.take() {
            Some(_) => "Left the question. Nothing was saved.",
            None => "Type `quit` to leave.",
        };
        self.finish(Reply::saying(words))
    }

    pub fn execute(&mut self, line: &str, audience: Audience) -> Text {
        let outcome = match self.draft.take() {
            Some(draft) => self.take_answer(draft, line, audience),
            None if line.trim().is_empty() || line.trim_start().starts_with('#') => {
                return Text::default();
            }
            None => self.command(line, audience),
        };
        self.finish(outcome.unwrap_or_else(|error| Reply::refusing(&error)))
    }

    /// The end of input hands in an answer that is being typed.
    pub fn end_answer(&mut self) -> Text {
        let outcome = self.draft.take().map(|draft| draft.hand_in(self.desk()?));
        self.finish(
            outcome.unwrap_or(Ok(Reply::default())).unwrap_or_else(|error| Reply::refusing(&error)),
        )
    }

    /// Adds the commands that are most useful now.
    fn finish(&self, mut reply: Reply) -> Text {
        if self.finished || self.draft.is_some() {
            return reply.text;
        }
        if reply.next.is_empty() {
            reply = match &self.desk {
                Some(desk) => {
                    let view = desk.session.view();
                    let quiz = desk.exercise.manifest.takes_writing().then_some("quiz");
                    let step = (!view.queued.is_empty()).then_some("step");
                    let marks = if desk.work.is_some() { "check" } else { "brief" };
                    reply.offering(step).offering(view.next).offering(quiz).offering([marks])
                }
                None => reply.offering(catalog::names().iter().map(|name| format!("open {name}"))),
            };
        }
        reply.text + next_line(&reply.next)
    }

    /// An empty line ends the answer. A line that is plainly a command is never taken for one.
    fn take_answer(&mut self, mut draft: Draft, line: &str, audience: Audience) -> Result<Reply> {
        let word = line.trim().to_lowercase();
        let outcome = match &*word {
            "" if draft.may_end() => return draft.hand_in(self.desk()?),
            "skip" | "next" if draft.is_empty() => return self.command("quiz", audience),
            "stop" | "cancel" if draft.is_empty() => return Ok(Reply::default()),
            "hint" if draft.is_empty() => hints::hint(self.desk()?, &[]),
            _ if draft.is_at_a_pause() && self.is_plainly_a_command(&word) => {
                let marked = if draft.is_empty() {
                    Text::default()
                } else {
                    draft.hand_in(self.desk()?)?.text
                };
                let reply = self.command(line, audience);
                return Ok(reply.unwrap_or_else(|error| Reply::refusing(&error)).after(marked));
            }
            _ => draft.add(line).map(|()| Reply::default()),
        };
        self.draft = Some(draft);
        outcome
    }

    /// `check 1a` is, and `check the space` is not.
    fn is_plainly_a_command(&self, line: &str) -> bool {
        let words: Vec<&str> = line.split_whitespace().collect();
        words.split_first().is_some_and(|(name, arguments)| {
            let is_known = |word: &&str| {
                ["mine", "reference"].contains(word)
                    || word.parse::<u64>().is_ok()
                    || catalog::module_named(word).is_some()
            };
            let names_a_part = self.desk.as_ref().is_some_and(|desk| desk.id(arguments).is_ok());
            self.named(commands::usual_name(name)).is_ok()
                && (names_a_part || arguments.iter().all(is_known))
        })
    }

    fn command(&mut self, line: &str, audience: Audience) -> Result<Reply> {
        if let Some((call, command)) = as_a_call(line).zip(self.named("call").ok()) {
            return playing::run(self.desk()?, command, &[call], audience);
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        // The brief says `grader check`, so people type that here too.
        let words =
            words.strip_prefix(&["grader"]).filter(|rest| !rest.is_empty()).unwrap_or(&words);
        let (typed, arguments) = (words[0].to_lowercase(), &words[1..]);
        if catalog::module_named(&typed).is_some() && self.named(&typed).is_err() {
            return self.sit_at(lobby::open(&typed, arguments, self.seed)?);
        }
        let command = self.named(commands::usual_name(&typed))?;
        match (command.name, arguments) {
            ("help", []) => Ok(Reply::new(commands::help(self.desk.as_ref()))),
            ("help", [name]) => Ok(Reply::new(commands::explained(
                self.named(commands::usual_name(&name.to_lowercase()))?,
            ))),
            ("quit", []) => {
                self.finished = true;
                Ok(Reply::default())
            }
            ("status", []) => lobby::status(self.desk.as_ref()),
            ("open", [name, path @ ..]) => self.sit_at(lobby::open(name, path, self.seed)?),
            ("begin", [] | [_] | [_, _]) => {
                let is_language = |word: &str| language::by_id(&word.to_lowercase()).is_some();
                let (exercise, language) = match arguments {
                    [name, rest @ ..] if !is_language(name) => (catalog::open(name)?, rest),
                    _ => (Exercise::clone(&self.desk()?.exercise), arguments),
                };
                self.sit_at(lobby::begin(exercise, language.first().copied(), self.seed)?)
            }
            ("help" | "quit" | "status" | "open" | "begin", _) => {
                Err(Error::Input(command.misuse()))
            }
            ("quiz", _) => {
                let (reply, draft) = quiz::ask(self.desk()?, arguments)?;
                self.draft = Some(draft);
                Ok(reply)
            }
            _ => in_exercise(self.desk()?, command, arguments, audience),
        }
    }

    fn named(&self, name: &str) -> Result<&'static Command> {
        let available = commands::all(self.desk.as_ref());
        if let Some(command) = available.iter().find(|command| command.name == name) {
            return Ok(command);
        }
        if self.desk.is_none() && commands::needs_an_exercise(name) {
            return Err(no_exercise());
        }
        let names: Vec<&str> = available
            .iter()
            .map(|command| command.name)
            .chain(catalog::names().into_iter().filter(|_| self.desk.is_none()))
            .collect();
        let fix = match words::nearest(name, &names) {
            _ if name.parse::<u32>().is_ok()
                && self.desk.is_some()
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

    fn desk(&mut self) -> Result<&mut Desk> {
        self.desk.as_mut().ok_or_else(no_exercise)
    }

    fn sit_at(&mut self, desk: Desk) -> Result<Reply> {
        Ok(lobby::greeting(self.desk.insert(desk)))
    }
}

fn in_exercise(
    desk: &mut Desk,
    command: &Command,
    arguments: &[&str],
    audience: Audience,
) -> Result<Reply> {
    // A game's own `hint` gives way while there is a mistake to be helped with.
    let is_games = desk.session.commands().iter().any(|own| own.name == command.name);
    match command.name {
        "hint" if !is_games || !arguments.is_empty() || desk.hints.is_some() => {
            hints::hint(desk, arguments)
        }
        "brief" => marks::brief(desk, arguments),
        "check" => marks::check(desk, arguments),
        "replay" => playing::replay(desk, arguments),
        "scheme" => scheme::scheme(desk, arguments),
        "answer" => scheme::answer(desk, arguments),
        _ => playing::run(desk, command, arguments, audience),
    }
}

/// `f(1)` for itself and for `call f(1)`. Spaces inside its strings count, so it stays in one piece.
fn as_a_call(line: &str) -> Option<&str> {
    let line = line.trim();
    let name = line.split_once('(').map(|(name, _)| name.trim_start_matches("new ").trim_end());
    line.strip_prefix("call ").or(name.filter(|name| !name.contains(' ')).map(|_| line))
}

fn no_exercise() -> Error {
    Error::input(format!("open an exercise first, as in `open {}`.", catalog::names()[0]))
}

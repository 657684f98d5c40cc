//! Carrying out one line.

use std::path::PathBuf;

use super::desk::Desk;
use super::{commands, marks, screen};
use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::play::{Command, View};
use crate::text::{Tag, Text, words};

pub struct Shell {
    desk: Option<Desk>,
    seed: Option<u64>,
    finished: bool,
}

impl Shell {
    pub fn new(opening: Option<(Exercise, Option<PathBuf>)>, seed: Option<u64>) -> Result<Self> {
        let desk = opening
            .map(|(exercise, code)| Desk::new(exercise, code, seed))
            .transpose()?;
        Ok(Self {
            desk,
            seed,
            finished: false,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn welcome(&self) -> Text {
        match &self.desk {
            Some(desk) => {
                let title = Tag::Strong.of(&desk.exercise.manifest.title);
                title + "\n" + screen::game(&desk.session.view()) + self.next()
            }
            None => self.next(),
        }
    }

    pub fn prompt(&self) -> Text {
        match &self.desk {
            Some(desk) => {
                let code = if desk.plays_own_code() {
                    "your code"
                } else {
                    "reference"
                };
                Tag::Strong.of(desk.exercise.name()) + format!(" ({code})> ")
            }
            None => Tag::Strong.of("grader") + "> ",
        }
    }

    pub fn execute(&mut self, line: &str) -> Text {
        let words: Vec<&str> = line.split_whitespace().collect();
        let Some((name, arguments)) = words.split_first() else {
            return Text::default();
        };
        match self.dispatch(&name.to_lowercase(), arguments) {
            Ok(reply) if self.finished => reply,
            Ok(reply) => reply + self.next(),
            Err(error) => {
                Text::with_commands(&error.to_string()).wrapped_beside(Tag::Bad.of("error: "))
            }
        }
    }

    fn commands(&self) -> impl Iterator<Item = &'static Command> + use<> {
        commands::all(
            self.desk
                .as_ref()
                .map_or(&[], |desk| desk.session.commands()),
        )
    }

    fn next(&self) -> Text {
        match &self.desk {
            Some(desk) => screen::next(&[desk.session.view().next, vec!["check", "help"]].concat()),
            None => screen::next(&["open wheel", "help"]),
        }
    }

    fn dispatch(&mut self, name: &str, arguments: &[&str]) -> Result<Text> {
        let names: Vec<&str> = self.commands().map(|command| command.name).collect();
        let command = self
            .commands()
            .find(|command| command.name == name)
            .ok_or_else(|| {
                Error::input(format!(
                    "there is no command `{name}`. {}",
                    words::suggestion(name, &names)
                ))
            })?;
        match (name, arguments) {
            ("help", _) => return Ok(commands::help(self.commands())),
            ("quit", _) => {
                self.finished = true;
                return Ok(Text::default());
            }
            ("open", [exercise, code @ ..]) => {
                let code = code.first().map(PathBuf::from);
                self.desk = Some(Desk::new(Exercise::open(exercise)?, code, self.seed)?);
                return Ok(Text::default());
            }
            _ => {}
        }
        let desk = self
            .desk
            .as_mut()
            .ok_or(Error::input("open an exercise first: `open wheel`."))?;
        let seed = desk.session.view().seed;
        let view: View = match (name, arguments) {
            ("brief", []) => return Ok(desk.exercise.file("README.md")?.into()),
            ("check", [] | [_]) => return marks::check(desk, arguments.first().copied()),
            ("seed", []) => return Ok(format!("The seed is {seed}.\n").into()),
            ("seed", [seed]) => desk.session.reset(
                seed.parse().map_err(|_| Error::Input(command.misuse()))?,
                &[],
            ),
            ("reset", []) => desk.session.reset(seed, &[]),
            ("use", ["mine"]) => desk.use_own_code()?,
            ("use", ["reference"]) => desk.use_reference()?,
            _ => {
                desk.pick_up_edits()?;
                match (name, arguments) {
                    ("show", []) => desk.session.view(),
                    ("step", []) => desk.session.step(&mut |_| ())?,
                    ("undo", []) => desk.session.undo()?,
                    _ if desk.session.commands().iter().any(|own| own.name == name) => desk
                        .session
                        .play(&[&[name], arguments].concat().join(" "), &mut |_| ())?,
                    _ => return Err(Error::Input(command.misuse())),
                }
            }
        };
        Ok(screen::game(&view))
    }
}

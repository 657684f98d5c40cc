//! What a command answers.

use crate::base::error::Error;
use crate::base::text::{Tag, Text};

#[derive(Default)]
pub struct Reply {
    pub text: Text,
    /// The commands to suggest next. If empty, the shell suggests its defaults.
    pub next: Vec<String>,
}

impl Reply {
    pub fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), next: Vec::new() }
    }

    /// A sentence or two, in which commands stand between backticks.
    pub fn saying(words: &str) -> Self {
        Self::new(Text::with_commands(words).wrapped())
    }

    pub fn refusing(error: &Error) -> Self {
        let label = if *error == Error::Interrupted { "" } else { "error: " };
        Self::new(Text::with_commands(&error.to_string()).wrapped_beside(Tag::Bad.of(label)))
    }

    pub fn offering(mut self, commands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.next.extend(commands.into_iter().map(Into::into));
        self
    }

    /// Puts `text` before the reply.
    pub fn after(self, text: Text) -> Self {
        Self { text: text + self.text, ..self }
    }
}

/// The line that ends every reply.
pub fn next_line(commands: &[String]) -> Text {
    let is_new = |(index, command): &(usize, &String)| !commands[..*index].contains(command);
    let commands = commands.iter().enumerate().filter(is_new).map(|(_, command)| command.as_str());
    let commands = commands.chain(["help"]).map(|command| Tag::Command.of(command));
    Text::join(commands, " · ").wrapped_beside(Tag::Faint.of("next: "))
}

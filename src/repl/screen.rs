//! A game's view as text.

use crate::play::View;
use crate::report::text::{explained, printed_block};
use crate::text::{Tag, Text};

pub fn game(view: &View) -> Text {
    let happened = &view.happened;
    let mut text = if happened.unmoved {
        Text::default()
    } else {
        view.board.clone()
    };
    text += happened.said.wrapped() + printed_block(&happened.printed);
    for breach in &happened.breaches {
        text.line(Tag::Bad.of("✗ Your code goes wrong here."));
        text += explained(breach, &Text::default(), "");
    }
    text
}

/// The line that ends every reply.
pub fn next(commands: &[impl AsRef<str>]) -> Text {
    let commands = commands
        .iter()
        .map(|command| Tag::Command.of(command.as_ref()));
    Tag::Faint.of("next: ") + Text::join(commands, " · ") + "\n"
}

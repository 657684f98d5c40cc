//! The commands that every exercise has, and `help`.

use crate::play::Command;
use crate::text::{Tag, Text};

const fn command(name: &'static str, arguments: &'static str, help: &'static str) -> Command {
    Command {
        name,
        arguments,
        help,
    }
}

pub const PLAYING: &[Command] = &[
    command("step", "[TIMES]", "make the next move for you"),
    command("undo", "", "take back the last move"),
    command("reset", "", "start the game again"),
    command(
        "seed",
        "[NUMBER]",
        "show the seed, or start again with another",
    ),
    command("show", "", "draw the game again"),
    command(
        "use",
        "mine|reference",
        "play on your own code, or on a correct program",
    ),
];

pub const MARKS: &[Command] = &[
    command("brief", "", "read the task"),
    command("check", "[PART]", "mark your work"),
];

pub const GENERAL: &[Command] = &[
    command("open", "EXERCISE [CODE]", "go to another exercise"),
    command("help", "[COMMAND]", "list the commands, or explain one"),
    command("quit", "", "leave"),
];

pub fn all(game: &'static [Command]) -> impl Iterator<Item = &'static Command> {
    [game, PLAYING, MARKS, GENERAL].into_iter().flatten()
}

pub fn help(commands: impl Iterator<Item = &'static Command>) -> Text {
    let lines =
        commands.map(|command| Tag::Command.of(command.usage()).padded(24) + command.help + "\n");
    Text::join(lines, "")
}

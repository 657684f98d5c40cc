//! The commands that every exercise has, and `help`.

use super::opened::OpenExercise;
use crate::base::text::{Tag, Text};
use crate::marking::play::Command;

pub const fn command(name: &'static str, arguments: &'static str, help: &'static str) -> Command {
    Command { name, arguments, help }
}

const PLAYING: &[Command] = &[
    command("step", "[TIMES|all]", "make the next move, or the next of a replay"),
    command("undo", "", "take back the last move"),
    command("reset", "", "start the game again"),
    command("seed", "[NUMBER]", "show the seed, or start again with another"),
    command("show", "", "draw the game again"),
    command("use", "mine|reference", "play on your own code, or on a correct program"),
];

const MARKS: &[Command] = &[
    command("brief", "[PART]", "read the task"),
    command("check", "[PART|CHECK]", "mark your work"),
    command("replay", "[CHECK]", "load a failing case, to step through on your code"),
    command("hint", "[CHECK]", "get a nudge; ask again for more"),
    command("why", "[CHECK]", "find the line that is wrong; ask again for more"),
    command("trace", "[CHECK|MOVE]", "go through the last move, or a failing case, line by line"),
    command("scheme", "[PART]", "see the points that you have earned and missed"),
    command("answer", "PART", "see the model answer"),
];

const QUIZ: &[Command] =
    &[command("quiz", "[QUESTION]", "answer a question, and have it marked and saved")];

const GENERAL: &[Command] = &[
    command("open", "EXERCISE [PATH]", "go to an exercise, and to your work on it"),
    command("begin", "[NAME] [LANG]", "write a folder to work in, as in `begin java`"),
    command("status", "", "see your marks for every exercise"),
    command("help", "[COMMAND]", "list the commands, or explain one"),
    command("quit", "", "leave"),
];

/// The commands that can be used now, the game's own first.
pub fn all(opened: Option<&OpenExercise>) -> Vec<&'static Command> {
    for_exercise(opened).into_iter().chain(GENERAL).collect()
}

fn for_exercise(opened: Option<&OpenExercise>) -> Vec<&'static Command> {
    let Some(opened) = opened else {
        return Vec::new();
    };
    let quiz = if opened.assignment.exercise.manifest.takes_writing() { QUIZ } else { &[] };
    [opened.player.session.commands(), PLAYING, MARKS, quiz].into_iter().flatten().collect()
}

/// Whether it is a command that needs an open exercise.
pub fn needs_an_exercise(name: &str) -> bool {
    [PLAYING, MARKS, QUIZ].into_iter().flatten().any(|command| command.name == name)
}

/// Turns an alias, such as `exit`, into the name of its command.
pub fn usual_name(name: &str) -> &str {
    match name {
        "exit" | "q" => "quit",
        "?" | "h" => "help",
        "list" | "ls" => "status",
        "next" | "s" => "step",
        "back" => "undo",
        "avatar" => "pick",
        "restart" => "reset",
        "displayroad" => "display",
        _ => name,
    }
}

/// In an exercise the general commands get one line, so that it all fits on one screen.
pub fn help(opened: Option<&OpenExercise>) -> Text {
    if opened.is_none() {
        return Text::join(GENERAL.iter().map(explained), "");
    }
    let general = GENERAL.iter().map(|command| Tag::Command.of(command.usage()));
    Text::join(for_exercise(opened).into_iter().map(explained), "")
        + Text::join(general, " · ").wrapped()
}

pub fn explained(command: &Command) -> Text {
    Text::from(command.help).wrapped_beside(Tag::Command.of(command.usage()).padded(24))
}

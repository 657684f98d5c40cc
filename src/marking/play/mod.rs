//! Playing an exercise's game on a program. Nothing here prints: front ends show a `View`.

mod context;
mod session;

use maud::{Markup, html};

pub use context::{MoveContext, MoveError, number};
pub use session::{NewGame, Session};

use crate::base::protocol::Transcript;
use crate::base::text::{Text, words};
use crate::model::exercise::Wording;
use crate::model::report::Explanation;
use crate::render::html::tagged;

/// A callback that is given each board drawn during a move, such as the frames of a race.
pub type OnFrame<'a> = &'a mut dyn FnMut(&Text);

/// A button that makes a move.
pub fn button(label: &str, line: &str, is_main: bool) -> Markup {
    html! { button.main[is_main] type=(if is_main { "submit" } else { "button" }) data-move=(line) { (label) } }
}

pub struct Command {
    pub name: &'static str,
    /// As `help` shows them, such as "[HOLE]".
    pub arguments: &'static str,
    pub help: &'static str,
}

impl Command {
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    /// The message for when the command is given the wrong arguments.
    pub fn misuse(&self) -> String {
        format!("type it as `{}`, to {}.", self.usage(), self.help)
    }
}

/// The state of a game. No call that it makes to the program may depend on an earlier one, so that
/// any move can be played again on a fresh process.
pub trait Game {
    fn commands(&self) -> &'static [Command];

    /// Plays one of [`Self::commands`]. After an `Err` this copy of the game is thrown away.
    fn play(
        &mut self,
        command: &str,
        arguments: &[&str],
        context: &mut MoveContext,
    ) -> Result<(), MoveError>;

    /// Called before the first move, for a game that shows names in the program's language.
    fn set_wording(&mut self, _: &Wording) {}

    /// The names that `command` takes, for completion.
    fn arguments(&self, _command: &str) -> Vec<&'static str> {
        Vec::new()
    }

    /// The move that `step` makes.
    fn step(&self) -> String;

    /// The commands that are most useful now.
    fn next(&self) -> Vec<&'static str>;

    fn board(&self) -> Text;

    /// The board and its controls, for a browser. `docs/architecture.md` says how they make moves.
    fn page(&self) -> Markup {
        html! {
            pre.board { (tagged(&self.board())) }
            p.buttons {
                @for command in self.commands().iter().filter(|command| command.arguments.is_empty()) {
                    (button(&words::capitalised(command.help), command.name, false))
                }
            }
        }
    }

    fn copy(&self) -> Box<dyn Game>;
}

pub struct View {
    pub seed: u64,
    pub moves: Vec<String>,
    /// The moves that are waiting for `step`.
    pub queued: Vec<String>,
    /// The first of the moves so far at which the program went wrong, and how.
    pub first_breach: Option<String>,
    pub board: Text,
    pub happened: Happened,
    pub next: Vec<&'static str>,
}

/// What one move led to.
#[derive(Clone, Default)]
pub struct Happened {
    pub said: Text,
    /// What the program printed.
    pub printed: String,
    /// The move, and the calls that it made to the program.
    pub line: String,
    pub calls: Transcript,
    /// The part whose answer under a heading was called last, if one was. `calls` are then to that.
    pub answered_part: Option<String>,
    /// Where the program did something that a correct one would not.
    pub breaches: Vec<Explanation>,
    /// The board shows what a correct program did, in place of what this one did.
    pub is_corrected: bool,
    /// True if the game did not change: the command was read-only, or the program halted.
    pub unmoved: bool,
}

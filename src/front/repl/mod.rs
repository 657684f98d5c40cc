//! The REPL: a thin loop that reads lines, from a terminal or a pipe, and prints the replies.

mod commands;
mod completion;
mod editor;
mod hints;
mod marks;
mod navigation;
mod opened;
mod playing;
mod quiz;
mod reply;
mod scheme;
mod shell;
mod stepping;
mod why;

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::base::{files, sandbox};
use crate::front::terminal::{self, Animation};
use crate::model::exercise::Exercise;
use editor::{Editor, Input};
use shell::Shell;

const MOST_BYTES_IN_A_LINE: u64 = 64 << 10;

/// Opens on an exercise, and on a student's work for it, if they are given.
pub fn run(opening: Option<(Exercise, Option<PathBuf>)>, seed: Option<u64>) -> Result<()> {
    let mut shell = Shell::new(opening, seed)?;
    terminal::print(&shell.welcome()?)?;
    if io::stdin().is_terminal() {
        return converse(&mut shell);
    }
    follow_script(&mut shell)?;
    if shell.is_taking_an_answer() {
        print_reply(&shell.end_answer())?;
    }
    Ok(())
}

fn converse(shell: &mut Shell) -> Result<()> {
    let mut editor = Editor::new()?;
    // Without the handler, Ctrl-C still works: it ends the REPL.
    let _ = ctrlc::set_handler(|| sandbox::set_interrupted(true));
    while !shell.is_finished() {
        let input = editor.read(shell)?;
        sandbox::set_interrupted(false);
        terminal::follow_width();
        match input {
            Input::Lines(lines) => lines.split('\n').try_for_each(|line| answer(shell, line))?,
            Input::Interrupted => terminal::print(&shell.interrupt())?,
            Input::End if shell.is_taking_an_answer() => print_reply(&shell.end_answer())?,
            Input::End => break,
        }
    }
    Ok(())
}

/// Runs piped commands, echoing each after its prompt so that the output reads like a session.
fn follow_script(shell: &mut Shell) -> Result<()> {
    let mut script = io::stdin().lock();
    while !shell.is_finished() {
        let mut bytes = Vec::new();
        let read = (&mut script).take(MOST_BYTES_IN_A_LINE).read_until(b'\n', &mut bytes);
        match read.map_err(|cause| Error::cannot_read("standard input".as_ref(), &cause))? as u64 {
            0 => break,
            MOST_BYTES_IN_A_LINE => {
                return Err(Error::input("a line of the script is over 64 KiB. Break it up."));
            }
            _ => {}
        }
        for line in files::decode(&bytes).lines() {
            terminal::print(&(shell.prompt() + line + "\n"))?;
            answer(shell, line)?;
        }
    }
    Ok(())
}

fn answer(shell: &mut Shell, line: &str) -> Result<()> {
    let mut animation = Animation::default();
    let reply: Text = shell.execute(line, &mut |frame| animation.show(frame));
    drop(animation);
    print_reply(&reply)
}

fn print_reply(reply: &Text) -> Result<()> {
    terminal::end_progress();
    terminal::print(reply)
}

//! Line editing, with history that is kept between runs.

use std::borrow::Cow;
use std::path::PathBuf;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{ColorMode, CompletionType, Config, Context, Helper};

use super::completion::Completions;
use super::shell::Shell;
use crate::base::error::{Error, Result};
use crate::base::text::Tag;
use crate::front::terminal;
use crate::services::progress;

pub struct Editor {
    editor: rustyline::Editor<Completions, FileHistory>,
    history: Option<PathBuf>,
}

pub enum Input {
    /// One line, or several that were pasted.
    Lines(String),
    Interrupted,
    End,
}

impl Editor {
    pub fn new() -> Result<Self> {
        let colour = if terminal::has_colour() { ColorMode::Enabled } else { ColorMode::Disabled };
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .color_mode(colour)
            .max_history_size(1_000);
        let mut editor =
            rustyline::Editor::with_config(config.map_err(unusable)?.build()).map_err(unusable)?;
        let folder = progress::folder().filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let history = folder.map(|folder| folder.join("history.txt"));
        // Ignore errors: there is no history file on the first run.
        let _ = history.as_ref().map(|history| editor.load_history(history));
        Ok(Self { editor, history })
    }

    pub fn read(&mut self, shell: &Shell) -> Result<Input> {
        self.editor.set_helper(Some(Completions::new(shell)));
        let prompt = shell.prompt();
        match self.editor.readline(&(prompt.to_string(), terminal::coloured(&prompt))) {
            Ok(lines) => {
                if self.editor.add_history_entry(&lines).is_ok() {
                    let _ =
                        self.history.as_ref().map(|history| self.editor.append_history(history));
                }
                // Drop the empty lines of a pasted answer, since one would end the answer early.
                let is_pasted_answer = shell.is_taking_an_answer() && lines.contains('\n');
                let kept =
                    lines.split('\n').filter(|line| !is_pasted_answer || !line.trim().is_empty());
                Ok(Input::Lines(kept.collect::<Vec<_>>().join("\n")))
            }
            Err(ReadlineError::Interrupted) => Ok(Input::Interrupted),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(cause) => Err(unusable(cause)),
        }
    }
}

fn unusable(cause: ReadlineError) -> Error {
    Error::Machine(format!(
        "cannot read from this terminal: {cause}. Pipe the commands in instead."
    ))
}

/// The right arrow accepts the rest of the word, and not the usage that is shown after it.
pub struct Suggestion {
    shown: String,
    accepted: String,
}

impl Hint for Suggestion {
    fn display(&self) -> &str {
        &self.shown
    }

    fn completion(&self) -> Option<&str> {
        Some(&self.accepted)
    }
}

impl Hinter for Completions {
    type Hint = Suggestion;

    fn hint(&self, line: &str, cursor: usize, _: &Context<'_>) -> Option<Suggestion> {
        let (rest, usage) = Completions::hint(self, line).filter(|_| cursor == line.len())?;
        // Without colour, the hint must not look as if it had been typed.
        let shown = match terminal::has_colour() {
            true => format!("{rest}{usage}"),
            false => format!("   ({line}{rest}{usage})"),
        };
        Some(Suggestion { shown, accepted: rest })
    }
}

impl Completer for Completions {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(Completions::complete(self, &line[..cursor]))
    }
}

impl Highlighter for Completions {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        terminal::coloured(&Tag::Faint.of(hint)).into()
    }
}

impl Validator for Completions {}

impl Helper for Completions {}

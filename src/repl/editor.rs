//! Line editing.

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::shell::Shell;
use crate::error::{Error, Result};

pub struct Editor(DefaultEditor);

impl Editor {
    pub fn new() -> Result<Self> {
        DefaultEditor::new().map(Self).map_err(unusable)
    }

    /// The next line, or `None` at the end of input. Ctrl-C gives an empty line.
    pub fn read(&mut self, shell: &Shell) -> Result<Option<String>> {
        match self.0.readline(&shell.prompt().to_string()) {
            Ok(line) => {
                let _ = self.0.add_history_entry(&line);
                Ok(Some(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(cause) => Err(unusable(cause)),
        }
    }
}

fn unusable(cause: ReadlineError) -> Error {
    Error::Machine(format!(
        "cannot read from this terminal: {cause}. Pipe the commands in instead."
    ))
}

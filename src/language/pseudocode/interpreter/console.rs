//! What the code reads and prints.

use std::io::Write;

use super::{Cause, Interpreter, Outcome};
use crate::language::pseudocode::value::Value;

#[derive(Default)]
pub struct Console {
    /// What has been printed, if that is the result. Otherwise it goes to the grader's scratch file.
    pub captured: Option<String>,
    pub most_bytes: usize,
    /// The lines that are still to be read, the next one last.
    pub input: Vec<String>,
    pub ignores_prompts: bool,
    /// How many bytes had been printed at each read, unless its prompt was left out.
    pub reads: Vec<usize>,
    /// The program is ended at this read.
    pub last_read: Option<usize>,
}

impl Console {
    pub fn silent() -> Self {
        Self { captured: Some(String::new()), most_bytes: 1 << 20, ..Self::default() }
    }
}

impl Interpreter {
    pub(super) fn print(&mut self, text: &str) -> Outcome<()> {
        if let Some(recorder) = &self.recorder {
            recorder.note_print(text);
        }
        let fits = match &mut self.console.captured {
            Some(captured) => {
                captured.push_str(text);
                captured.len() <= self.console.most_bytes
            }
            None => std::io::stderr().write_all(text.as_bytes()).is_ok(),
        };
        if fits { Ok(()) } else { Err(self.stop(Cause::TooMuchOutput)) }
    }

    pub(super) fn input(&mut self, prompt: &str) -> Outcome<Value> {
        if prompt.is_empty() || !self.console.ignores_prompts {
            self.print(prompt)?;
            let console = &mut self.console;
            console.reads.push(console.captured.as_ref().map_or(0, String::len));
            if console.last_read == Some(console.reads.len()) {
                return Err(self.stop(Cause::Exit(0)));
            }
        }
        let line = self.console.input.pop().map(|line| Value::from(&*line));
        line.ok_or_else(|| self.error("InputError", "it asked for more input than there is".into()))
    }
}

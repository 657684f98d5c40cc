//! A grader that keeps running while a test talks to it and edits its files.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// The output up to and including the next line that starts with `start`.
    pub fn until(&mut self, start: &str) -> String {
        let mut output = String::new();
        loop {
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no {start:?} after: {output}"));
            output += &format!("{}\n", line.trim_end());
            if line.starts_with(start) {
                return crate::support::on_any_machine(&output);
            }
        }
    }

    /// Types a command into the REPL, and returns the reply.
    pub fn say(&mut self, line: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.until("next:")
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! Why a command could not do its job. A student's wrong answer is never an `Error`.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One line that names the cause and the fix.
#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// A wrong call, or a mistake in an exercise, a sheet or another input. It never costs a mark.
    Input(String),
    /// A student's files cannot be marked as they are.
    Submission(String),
    /// A fault of the grader or its machine.
    Machine(String),
    /// Ctrl-C in the REPL.
    Interrupted,
}

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub fn rivals(one: &str, other: &str) -> Self {
        Self::Submission(format!(
            "{one} and {other} are two rival solutions. Remove one, or name the one to mark."
        ))
    }

    /// The same error, where the input that could not be read was a student's work.
    pub fn in_submission(self) -> Self {
        if let Self::Input(message) = self { Self::Submission(message) } else { self }
    }

    pub fn cannot_read(path: &Path, cause: &io::Error) -> Self {
        let path = path.display();
        Self::Input(match cause.kind() {
            io::ErrorKind::NotFound => format!("{path} does not exist. Check the path."),
            _ => format!("cannot read {path}: {cause}. Check the path and its permissions."),
        })
    }

    pub fn cannot_write(path: &Path, cause: &io::Error) -> Self {
        let path = path.display();
        match cause.kind() {
            io::ErrorKind::StorageFull => {
                Self::Machine(format!("cannot write {path}: the disk is full. Free some space."))
            }
            _ => Self::Input(format!(
                "cannot write {path}: {cause}. Choose a place that you can write to."
            )),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input(message) | Self::Submission(message) | Self::Machine(message) => message,
            Self::Interrupted => "Stopped. Nothing has changed.",
        })
    }
}

//! The ways in which a call can end without a value, and how each is explained.

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "kind")]
pub enum Halt {
    /// The call reached the starter's placeholder.
    Unwritten {
        at: Option<String>,
    },
    /// A class or a method is not there at all.
    Missing {
        what: String,
    },
    /// The code under test was not reached, because of a fault that another check reports.
    Unreached {
        why: String,
    },
    NotBuilt {
        error: String,
    },
    /// The code needs a package or a newer language version that is not here, so was not judged.
    Unsupported {
        why: String,
    },
    Panicked {
        message: String,
        at: Option<String>,
        /// The exception's name; `None` for a Rust panic. Empty if the adapter stopped the code.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        exception: Option<String>,
        /// The student's own lines that led there, innermost first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        trace: Vec<String>,
    },
    Exited {
        code: i32,
    },
    Crashed {
        signal: i32,
    },
    StackOverflow,
    OutOfMemory,
    TooSlow(Stall),
    Stuck(Stall),
    TooMuchOutput,
    ReplyTooLong,
    TooManyThreads,
    ScratchFull,
    Garbled,
    /// Ctrl-C.
    Interrupted,
    /// The exercise's own code is at fault.
    Unsound {
        why: String,
        /// What the exercise's author can do about it, if `why` does not say.
        fix: Option<String>,
    },
    /// The grader or its machine is at fault.
    Machine {
        cause: String,
    },
}

/// Where code was when it ran out of time, if that is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stall {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// That place again, with its line of code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<String>,
}

impl Halt {
    /// The halt for an error in building the instructor's own code, which `what` names.
    pub fn in_building(what: &str, error: Error) -> Self {
        match error {
            Error::Machine(cause) => Self::Machine { cause },
            Error::Interrupted => Self::Interrupted,
            why => Self::unsound(format!("{what} cannot be built: {why}")),
        }
    }

    /// The error for a caller that cannot go on after this halt of the instructor's own code.
    pub fn into_error(self) -> Error {
        match self {
            Self::Machine { cause } => Error::Machine(cause),
            Self::Interrupted => Error::Interrupted,
            halt => Error::Input(halt.summary("")),
        }
    }

    pub fn unsound(why: String) -> Self {
        Self::Unsound { why, fix: None }
    }

    /// A sentence about what happened to `method`, or to the code as a whole if that is empty.
    pub fn summary(&self, method: &str) -> String {
        self.summary_in(method, &Terms::NOTATION)
    }

    pub fn summary_in(&self, method: &str, terms: &Terms) -> String {
        let place =
            |at: &Option<String>| at.as_ref().map_or(String::new(), |at| format!(" at {at}"));
        let happened = match self {
            Self::Unwritten { at: Some(at) } => match terms.placeholder {
                Some(placeholder) => {
                    format!("is not written yet: there is a {placeholder} at {at}.")
                }
                None => format!("is not written yet: the placeholder is still there, at {at}."),
            },
            Self::Unwritten { at: None } => "is not written yet.".into(),
            Self::NotBuilt { error } => format!("cannot run, because of a compile error: {error}"),
            Self::Panicked { message, at, exception, .. } => {
                let verb = match exception.as_deref() {
                    None => "panicked".to_owned(),
                    Some("") => "was stopped".to_owned(),
                    Some(exception) => format!("{} {exception}", terms.threw),
                };
                format!(
                    "{verb}{}{}{message}",
                    place(at),
                    if message.is_empty() { "." } else { ": " }
                )
            }
            Self::Exited { code } => format!("ended the whole program with exit({code})."),
            Self::Crashed { signal } => format!("crashed the program (signal {signal})."),
            Self::StackOverflow => "caused a stack overflow.".into(),
            Self::OutOfMemory => "ran out of memory.".into(),
            Self::TooSlow(stall) => format!("was too slow, and was stopped{}.", place(&stall.at)),
            Self::Stuck(stall) => {
                format!("was stuck waiting{}, and was stopped.", place(&stall.at))
            }
            Self::TooMuchOutput => "printed too much output, and was stopped.".into(),
            Self::ReplyTooLong => "gave a result that is too large or too deeply nested.".into(),
            Self::TooManyThreads => "started too many threads, and was stopped.".into(),
            Self::ScratchFull => "wrote too much to files, and was stopped.".into(),
            Self::Garbled => "gave a result that cannot be read.".into(),
            Self::Interrupted => "was interrupted.".into(),
            Self::Unsound { why, fix: Some(fix) } => return format!("{why} {fix}"),
            Self::Machine { cause: said }
            | Self::Unsound { why: said, fix: None }
            | Self::Unsupported { why: said }
            | Self::Missing { what: said }
            | Self::Unreached { why: said } => return said.clone(),
        };
        if method.is_empty() {
            format!("The code {happened}")
        } else {
            format!("`{method}` {happened}")
        }
    }

    /// Advice that holds for this kind of halt in any exercise.
    pub fn advice(&self) -> Option<&'static str> {
        Some(match self {
            Self::Panicked { message, .. } if message.contains("System.console()") => {
                "Input that is piped in has no console. Read `System.in`, as with a `Scanner`."
            }
            Self::Panicked { at: Some(_), .. } => {
                "Follow that line by hand, using the input shown."
            }
            Self::Exited { .. } => "Use `return` to finish early. `exit` ends the whole program.",
            Self::Crashed { .. } => "Look at any unsafe or native code, and at calls to `abort`.",
            Self::StackOverflow => "The calls go too deep. Does every input reach a base case?",
            Self::OutOfMemory | Self::ReplyTooLong => {
                "Look for a loop that adds to a list or a string and never ends."
            }
            Self::TooSlow(_) => {
                "Look for a loop that never ends, or work that is done over and over."
            }
            Self::Stuck(_) => "Take out any sleeping, and any waiting for a lock or a thread.",
            Self::TooMuchOutput => "Look for a print inside a loop that never ends.",
            Self::Garbled => {
                "Return the type that the brief asks for, and print only in the usual way."
            }
            _ => return None,
        })
    }

    /// True if a resource limit was hit. That is slow to repeat, so it is not shrunk or rerun.
    pub fn is_costly(&self) -> bool {
        matches!(
            self,
            Self::TooSlow(_)
                | Self::Stuck(_)
                | Self::TooMuchOutput
                | Self::OutOfMemory
                | Self::ReplyTooLong
                | Self::TooManyThreads
                | Self::ScratchFull
        )
    }

    /// True if the program caused the halt, and not Ctrl-C, the exercise or the machine.
    pub fn is_the_programs(&self) -> bool {
        !matches!(self, Self::Interrupted | Self::Unsound { .. } | Self::Machine { .. })
    }

    /// False if the code is unwritten, unbuilt, unreached or unsupported, whatever the input.
    pub fn depends_on_input(&self) -> bool {
        !self.is_unwritten()
            && !matches!(
                self,
                Self::NotBuilt { .. } | Self::Unreached { .. } | Self::Unsupported { .. }
            )
    }

    pub fn is_unwritten(&self) -> bool {
        matches!(self, Self::Unwritten { .. } | Self::Missing { .. })
    }
}

//! Making sense of what a program replied, or of how it ended without a reply.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::base::protocol::{Halt, Stall};
use crate::base::sandbox::Termination;
use crate::base::text::words;
use crate::language::{Program, stall};

const MOST_MESSAGE_KEPT: usize = 400;
const MOST_FRAMES_KEPT: usize = 5;

/// A file and a line.
pub type Frame = (String, usize);

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Reply {
    Value(Box<RawValue>),
    Doubtful { value: Box<RawValue>, why: String, frames: Vec<Frame> },
    Panic { message: String, file: Option<String>, line: Option<u32> },
    Threw { exception: Option<String>, message: String, frames: Vec<Frame> },
    Trap(usize),
    Unwritten(Vec<Frame>),
    Needs { what: String, frames: Vec<Frame> },
    Missing(String),
    Unreached(String),
    Exit(i32),
    Limit(Limit),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Limit {
    Stack,
    Memory,
    Output,
    Pauses,
}

/// A place where a driver read the code more generously than a person might.
pub struct Doubt {
    pub why: String,
    pub at: Option<String>,
}

pub fn read(line: &[u8], program: &Program) -> Result<(Box<RawValue>, Option<Doubt>), Halt> {
    let clipped = |text: &str| words::clipped(text, MOST_MESSAGE_KEPT);
    Err(match serde_json::from_slice(line).map_err(|_| Halt::Garbled)? {
        Reply::Value(value) => return Ok((value, None)),
        Reply::Doubtful { value, why, frames } => {
            let why =
                format!("{}, so a person must confirm this.", words::capitalised(&clipped(&why)));
            return Ok((value, Some(Doubt { why, at: own_lines(&frames, program).0 })));
        }
        Reply::Trap(diagnostic) => not_built(diagnostic, program),
        Reply::Panic { message, file, line } => {
            let at = file.filter(|file| is_students(file)).zip(line);
            let at =
                at.map(|(file, line)| program.place(&words::clipped(&file, 200), line as usize));
            match message.starts_with("not yet implemented") {
                true => Halt::Unwritten { at },
                false => Halt::Panicked {
                    message: clipped(&message),
                    at,
                    exception: None,
                    trace: Vec::new(),
                },
            }
        }
        Reply::Threw { exception, message, frames } => {
            let (at, trace) = own_lines(&frames, program);
            Halt::Panicked {
                message: clipped(&message),
                at,
                exception: exception.as_deref().map(clipped),
                trace,
            }
        }
        Reply::Unwritten(frames) => Halt::Unwritten { at: own_lines(&frames, program).0 },
        Reply::Needs { what, frames } => {
            let place = own_lines(&frames, program).0.unwrap_or("The code".into());
            Halt::Unsupported { why: format!("{place} needs {}.", clipped(&what)) }
        }
        Reply::Missing(what) => Halt::Missing { what: clipped(&what) },
        Reply::Unreached(why) => Halt::Unreached { why: clipped(&why) },
        Reply::Exit(code) => Halt::Exited { code },
        Reply::Limit(Limit::Stack) => Halt::StackOverflow,
        Reply::Limit(Limit::Memory) => Halt::OutOfMemory,
        Reply::Limit(Limit::Pauses) => Halt::Stuck(Stall::default()),
        Reply::Limit(Limit::Output) => Halt::TooMuchOutput,
    })
}

/// Whether the lists and records of a line of JSON are nested more than `most` deep.
pub fn is_deeper_than(line: &[u8], most: u32) -> bool {
    // Counting brackets is far quicker than following strings, and settles most replies.
    let openings = line.iter().filter(|byte| matches!(byte, b'[' | b'{')).count();
    openings > most as usize && depth(line) > most
}

fn depth(line: &[u8]) -> u32 {
    let (mut depth, mut deepest, mut in_string) = (0_u32, 0, false);
    let mut bytes = line.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => drop(bytes.next()),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

pub fn not_built(diagnostic: usize, program: &Program) -> Halt {
    match program.diagnostics.get(diagnostic) {
        Some(diagnostic) => match diagnostic.unmet_need() {
            Some(why) => Halt::Unsupported { why },
            None => Halt::NotBuilt { error: diagnostic.headline() },
        },
        None => Halt::Garbled,
    }
}

/// Finds the student's line at which the program stalled, from the `stack` that it printed.
pub fn stall(stack: &str, is_waiting: bool, program: &Program) -> Stall {
    let frame = stall::place(program, stack, is_waiting);
    let (at, trace) =
        own_lines(frame.map(|(file, line)| (file.to_owned(), line)).as_slice(), program);
    Stall { at, trace }
}

/// The innermost place in the student's own files, and each such place with its line of code.
pub fn own_lines(frames: &[Frame], program: &Program) -> (Option<String>, Vec<String>) {
    let mut own: Vec<_> =
        frames.iter().filter_map(|(file, line)| program.own_line(file, *line)).collect();
    own.dedup();
    let trace = own.iter().take(MOST_FRAMES_KEPT);
    let trace = trace.map(|(place, code)| format!("{place}  {}", words::clipped(code, 100)));
    (own.first().map(|(place, _)| place.clone()), trace.collect())
}

/// True for a student's file. Libraries have absolute or `library/` paths, and the grader's own
/// files have `grader_` in their names.
fn is_students(file: &str) -> bool {
    let path = std::path::Path::new(file);
    !path.has_root() && !file.starts_with("library/") && !file.contains("grader_")
}

/// Turns the way a process ended into a halt. If the runtime printed why it aborted, that message
/// picks the halt and is removed from the student's output.
pub fn explain(termination: Termination, printed: String) -> (Result<Box<RawValue>, Halt>, String) {
    let last_words = [
        ("has overflowed its stack", Halt::StackOverflow),
        ("memory allocation of", Halt::OutOfMemory),
    ];
    if matches!(termination, Termination::Signalled(_) | Termination::Exited(..0)) {
        for (words, halt) in last_words {
            if let Some(said) = printed.rfind(words) {
                let own = &printed[..printed[..said].rfind('\n').unwrap_or(0)];
                return (Err(halt), own.to_owned());
            }
        }
    }
    let halt = match termination {
        Termination::Exited(code) => Halt::Exited { code },
        // The signal for a file that has grown too large.
        Termination::Signalled(25) => Halt::ScratchFull,
        Termination::Signalled(signal) => Halt::Crashed { signal },
        Termination::TooSlow => Halt::TooSlow(Stall::default()),
        Termination::Stuck => Halt::Stuck(Stall::default()),
        Termination::TooMuchOutput => Halt::TooMuchOutput,
        Termination::ReplyTooLong => Halt::ReplyTooLong,
        Termination::OutOfMemory => Halt::OutOfMemory,
        Termination::TooManyThreads => Halt::TooManyThreads,
        Termination::ScratchFull => Halt::ScratchFull,
        Termination::Interrupted => Halt::Interrupted,
        Termination::Starved => Halt::Machine {
            cause: "the machine is too busy to run the program. Mark it again later.".into(),
        },
    };
    (Err(halt), printed)
}

//! Running pseudocode. It runs only in a confined child process, which has the exercise's limits.

mod calls;
mod console;
mod expressions;
mod library;
mod operators;
mod recorder;
mod reflection;
mod statements;
mod variables;

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use console::Console;
pub use recorder::Recorder;

use super::linker::{Linked, Routine};
use super::syntax::Name;
use super::value::{Object, Value, Variables};
use crate::base::random::Choices;

/// Set when the grader asks the process to end, so that it can first say where the code was.
pub static IS_TERMINATED: AtomicBool = AtomicBool::new(false);
/// While the code is loaded, a statement at the top level is given up after this many steps.
const MOST_STEPS_TO_LOAD: u64 = 200_000;

/// A file and a line.
pub type Place = (String, usize);
pub type Outcome<T> = Result<T, Box<Stop>>;

/// Why a call ended without a result.
pub struct Stop {
    pub cause: Cause,
    /// Where each call had got to, the innermost first.
    pub places: Vec<Place>,
}

pub enum Cause {
    /// The code is wrong. The kind is a name such as `TypeError`, or empty if the grader stopped it.
    Error(&'static str, String),
    /// The code's own `throw`.
    Thrown(String),
    /// It uses something that has no meaning here, though a person may know what is meant.
    NotUnderstood(String),
    /// It reached the syntax error with this index.
    Unreadable(usize),
    Unwritten,
    /// A check's function or class is not there.
    Missing(String),
    TooDeep,
    TooMuchOutput,
    Exit(i64),
    Terminated,
}

pub struct Interpreter {
    linked: Rc<Linked>,
    /// The top level comes first, and its variables are the program's.
    frames: Vec<Frame>,
    steps_left: u64,
    pub console: Console,
    pub choices: Choices,
    pub recorder: Option<Recorder>,
    /// The first place where a person might not read the code as generously as it has been read.
    pub doubt: Option<(String, Vec<Place>)>,
}

#[derive(Default)]
struct Frame {
    routine: Option<Rc<Routine>>,
    this: Option<Rc<Object>>,
    file: usize,
    line: usize,
    variables: Variables,
    /// The names that it has declared global.
    globals: Vec<Name>,
}

impl Interpreter {
    /// The top level is not run until [`Self::load`] or [`Self::run_program`] is called.
    pub fn new(linked: Rc<Linked>, console: Console) -> Self {
        Self {
            linked,
            frames: vec![Frame::default()],
            steps_left: u64::MAX,
            console,
            choices: Choices::seeded(0, ""),
            recorder: None,
            doubt: None,
        }
    }

    /// Sets the global variables afresh, for functions to use. The top level may also try those
    /// functions out, so what it prints is dropped, and a statement that fails is passed over.
    pub fn load(&mut self) {
        self.frames = vec![Frame::default()];
        let console = std::mem::replace(&mut self.console, Console::silent());
        let (linked, recorder) = (self.linked.clone(), self.recorder.take());
        for (index, file) in linked.files.iter().enumerate().rev() {
            for statement in &file.statements {
                (self.frames[0].file, self.steps_left) = (index, MOST_STEPS_TO_LOAD);
                let _ = self.run(std::slice::from_ref(statement));
            }
        }
        (self.console, self.recorder, self.doubt, self.steps_left) =
            (console, recorder, None, u64::MAX);
    }

    /// Runs the top level of every file, the main one last. If that is empty, it calls `main`.
    pub fn run_program(&mut self) -> Outcome<()> {
        self.frames = vec![Frame::default()];
        let linked = self.linked.clone();
        (0..linked.files.len()).rev().try_for_each(|file| self.run_top_level(file))?;
        let main = linked.function(&Name::new("main"), 0, false);
        match main.filter(|_| !self.has_actions()) {
            Some(main) => self.invoke(&main, None, Vec::new()).map(drop),
            None => Ok(()),
        }
    }

    /// Whether the top level of the main file does more than declare variables.
    fn has_actions(&self) -> bool {
        let mut statements = self.linked.files.iter().take(1).flat_map(|own| &own.statements);
        statements.any(|own| !matches!(own.action, super::syntax::Action::Declare(..)))
    }

    fn run_top_level(&mut self, file: usize) -> Outcome<()> {
        let (linked, callers) = (self.linked.clone(), self.frames.split_off(1));
        let statements = &linked.files[file].statements;
        (self.frames[0].file, self.frames[0].line) =
            (file, statements.first().map_or(1, |own| own.line));
        let outcome = match statements.is_empty() {
            true => Ok(None),
            false => self.recorded(|own| own.run(statements).map(|_| None)),
        };
        self.frames.extend(callers);
        outcome.map(drop)
    }

    pub fn global(&self, name: &Name) -> Option<Value> {
        self.frames[0].variables.get(name)
    }

    fn frame(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    fn frame_mut(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    /// Whether the code that is running is the adapter's, or else the driver is calling.
    fn is_checking(&self) -> bool {
        self.frame().line == 0 || self.linked.files[self.frame().file].is_adapter
    }

    /// Notes that `line` is about to run.
    fn reach(&mut self, line: usize) -> Outcome<()> {
        self.frame_mut().line = line;
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 || IS_TERMINATED.load(Ordering::Relaxed) {
            return Err(self.stop(Cause::Terminated));
        }
        if self.recorder.is_some() { self.record_line() } else { Ok(()) }
    }

    /// Makes the next call count as the driver's, and not as one from the top level.
    pub fn begin_call(&mut self) {
        self.frames[0].line = 0;
    }

    pub fn stop(&self, cause: Cause) -> Box<Stop> {
        let frames = self.frames.iter().rev().filter(|frame| frame.line > 0).take(20);
        let places = frames.map(|frame| (self.linked.files[frame.file].path.clone(), frame.line));
        Box::new(Stop { cause, places: places.collect() })
    }

    fn error(&self, kind: &'static str, message: String) -> Box<Stop> {
        self.stop(Cause::Error(kind, message))
    }

    fn doubt(&mut self, (file, line): (usize, usize), why: &str) {
        let path = &self.linked.files[file].path;
        self.doubt.get_or_insert_with(|| (why.to_owned(), vec![(path.clone(), line)]));
    }

    fn doubt_here(&mut self, why: &str) {
        self.doubt((self.frame().file, self.frame().line), why);
    }
}

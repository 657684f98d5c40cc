//! Every child process that handles a student's code is started, confined and ended here.
//!
//! A child answers lines on its standard input and output. What it prints goes to a scratch
//! file on its standard error, so that printing can neither block it nor reach the protocol.

mod data;
mod guards;
mod platform;
mod watchdog;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, Output, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::TempDir;

use crate::base::text::words;
pub use data::DataFiles;
pub use guards::{Guards, Promise};
use platform::Plan;
use watchdog::Watchdog;

const MOST_SCRATCH_FILES: u64 = 1_000;
const FLOOD_BYTES: u64 = 64 << 10;
/// How many bytes are kept from the end of the output, where a runtime says why it died.
const END_KEPT: u64 = 4 << 10;
const MOST_STACK_BYTES: u64 = 256 << 10;

/// A request up to this size goes in one write. A larger one goes without being copied.
const MOST_BYTES_COPIED: usize = 16 << 10;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// While this is set, every child is stopped. It is for Ctrl-C.
pub fn set_interrupted(interrupted: bool) {
    INTERRUPTED.store(interrupted, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The limit for one exchange. It applies separately to processor time and to time blocked.
    pub time: Duration,
    /// For one exchange.
    pub output_bytes: u64,
    pub reply_bytes: u64,
    pub memory_bytes: u64,
    pub scratch_bytes: u64,
    pub threads: u64,
}

/// What a child may touch, beyond its own program and the system's libraries.
#[derive(Clone, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux can enforce it"))]
pub struct Access {
    /// Files and folders to read or run.
    pub reads: Vec<PathBuf>,
    /// A folder to work in and leave results in. With `None`, the child gets a temporary one.
    pub folder: Option<PathBuf>,
    /// Only a compiler may start other programs.
    pub may_fork: bool,
}

impl Limits {
    pub const COMPILER: Self = Self {
        time: Duration::from_secs(30),
        output_bytes: 256 << 20,
        reply_bytes: 8 << 20,
        memory_bytes: 4 << 30,
        scratch_bytes: 512 << 20,
        threads: 1_000,
    };
}

/// Why a child stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Termination {
    Exited(i32),
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has signals"))]
    Signalled(i32),
    TooSlow,
    Stuck,
    TooMuchOutput,
    ReplyTooLong,
    OutOfMemory,
    TooManyThreads,
    ScratchFull,
    /// The child was ready to run, but the machine gave it almost no processor time.
    Starved,
    Interrupted,
}

/// Runs a tool unconfined. It must not be given anything of a student's.
pub fn run_trusted(command: &mut Command) -> io::Result<Output> {
    log::debug!("running: {}", as_typed(command));
    command.output()
}

fn as_typed(command: &Command) -> String {
    let all = [command.get_program()].into_iter().chain(command.get_args());
    words::spaced(all.map(|word| words::shell_word(&word.to_string_lossy())))
}

/// A running child process, which is killed when this is dropped.
pub struct Process {
    /// The child's standard input, which is closed to say that no more requests will come.
    requests: Option<ChildStdin>,
    replies: BufReader<ChildStdout>,
    printed: File,
    limits: Limits,
    watchdog: Watchdog,
    /// Declared last, so that the folder is removed only after the child has ended.
    _scratch: Option<TempDir>,
}

impl Process {
    pub fn start(mut command: Command, access: &Access, limits: Limits) -> io::Result<Self> {
        let guards = Guards::here().map_err(|error| io::Error::other(error.to_string()))?;
        let thrown_away = access.folder.is_none().then(tempfile::tempdir).transpose()?;
        let scratch = thrown_away.as_ref().map(|folder| folder.path().to_owned());
        let scratch = scratch.or(access.folder.clone()).unwrap_or_default();
        let printed = tempfile::tempfile()?;
        let watched = printed.try_clone()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(printed.try_clone()?);
        command.current_dir(&scratch);
        log::debug!("running, confined: {}", as_typed(&command));
        let mut held =
            platform::spawn(command, &Plan { limits, access, scratch: &scratch, guards })?;
        Ok(Self {
            requests: held.child().stdin.take(),
            replies: BufReader::new(held.child().stdout.take().expect("stdout is piped")),
            printed,
            limits,
            watchdog: Watchdog::start(held, watched, scratch, limits)?,
            _scratch: thrown_away,
        })
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn limit_replies(&mut self, bytes: u64) {
        self.limits.reply_bytes = bytes;
    }

    /// Call this before any of the student's code has run, which could have put links in the way.
    pub fn add_files(&self, files: &DataFiles) -> io::Result<()> {
        files.write_into(&self.watchdog.working_folder())
    }

    /// The stack trace that the runtime printed when it was stopped for taking too long.
    pub fn take_stack(&mut self) -> String {
        let (mut stack, start) = (Vec::new(), self.watchdog.printed_when_stopped());
        if let Some(start) = start {
            let _ = (self.printed.seek(SeekFrom::Start(start)))
                .and_then(|_| (&self.printed).take(MOST_STACK_BYTES).read_to_end(&mut stack))
                .and_then(|_| self.printed.set_len(start));
        }
        String::from_utf8_lossy(&stack).into_owned()
    }

    /// Leaves the last exchange's processor time out of the total for all exchanges.
    pub fn discount_last_exchange(&self) {
        self.watchdog.discount();
    }

    /// An exchange that sets the driver up. It is allowed time for a slow start, and the total for
    /// all exchanges restarts after it.
    pub fn greet(&mut self, request: &str) -> Result<Vec<u8>, Termination> {
        self.watchdog.renew(true);
        let reply = self.exchange(request);
        self.watchdog.renew(false);
        reply
    }

    /// Sends one line and waits for one. After a `Termination` the process is of no more use.
    pub fn exchange(&mut self, request: &str) -> Result<Vec<u8>, Termination> {
        self.send(request);
        self.receive()
    }

    pub fn send(&mut self, lines: &str) {
        self.watchdog.begin_exchange();
        // A broken pipe means that the child has ended, and `receive` will say why.
        let _ = self.requests.as_mut().map(|pipe| {
            let mut pipe = BufWriter::with_capacity(MOST_BYTES_COPIED, pipe);
            writeln!(pipe, "{lines}").and_then(|()| pipe.flush())
        });
    }

    /// Waits for one line of reply. The limits for one exchange restart for each line.
    pub fn receive(&mut self) -> Result<Vec<u8>, Termination> {
        self.watchdog.begin_exchange();
        let mut reply = Vec::new();
        let _ = (&mut self.replies).take(self.limits.reply_bytes).read_until(b'\n', &mut reply);
        if reply.len() as u64 == self.limits.reply_bytes {
            return Err(Termination::ReplyTooLong);
        }
        if !reply.ends_with(b"\n") {
            return Err(self.wait());
        }
        self.watchdog.end_exchange();
        // A runtime may turn the refusal of a write into an exception, or swallow it.
        match size(&self.printed) >= self.limits.output_bytes {
            true => Err(Termination::TooMuchOutput),
            false => Ok(reply),
        }
    }

    /// Restarts the total time for all exchanges.
    pub fn renew_time(&self) {
        self.watchdog.renew(false);
    }

    /// Explains an unexpected exit: the runtime's last message, or else the kind of termination.
    pub fn last_words(&mut self, termination: Termination) -> String {
        let printed = self.take_printed(0).unwrap_or_default();
        let mut said = printed.lines().rev().filter(|line| line.starts_with(char::is_alphanumeric));
        said.next().map_or(format!("{termination:?}"), |line| words::clipped(line, 200))
    }

    pub fn is_running(&self) -> bool {
        self.watchdog.is_running()
    }

    /// Lets a child that has had all its requests, or takes none, run to its end.
    pub fn finish(&mut self) -> Termination {
        self.requests = None;
        self.watchdog.begin_exchange();
        let _ = io::copy(&mut self.replies, &mut io::sink());
        self.wait()
    }

    /// Runs a child that takes no requests to its end, and gives its standard output.
    pub fn output(&mut self) -> (String, Termination) {
        self.requests = None;
        self.watchdog.begin_exchange();
        let mut bytes = Vec::new();
        let _ = (&mut self.replies).take(self.limits.output_bytes).read_to_end(&mut bytes);
        let is_flood = bytes.len() as u64 == self.limits.output_bytes;
        let termination = if is_flood { Termination::TooMuchOutput } else { self.wait() };
        (String::from_utf8_lossy(&bytes).into_owned(), termination)
    }

    /// What the child has printed since this was last called: the first `most` bytes, and the end.
    pub fn take_printed(&mut self, most: u64) -> io::Result<String> {
        let (mut bytes, length) = (Vec::new(), size(&self.printed));
        // The child shares this file's position, and is idle or has ended.
        if length > 0 {
            self.printed.rewind()?;
            (&self.printed).take(most).read_to_end(&mut bytes)?;
            self.printed.seek(SeekFrom::Start(most.max(length.saturating_sub(END_KEPT))))?;
            (&self.printed).take(END_KEPT).read_to_end(&mut bytes)?;
            self.printed.set_len(0)?;
            self.printed.rewind()?;
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn wait(&mut self) -> Termination {
        let termination = self.watchdog.wait();
        // A loop of tiny prints runs out of time before it fills the file.
        let printed = self.watchdog.printed_when_stopped().unwrap_or(size(&self.printed));
        let is_flood = termination == Termination::TooSlow && printed > FLOOD_BYTES;
        if is_flood || printed >= self.limits.output_bytes {
            Termination::TooMuchOutput
        } else {
            termination
        }
    }
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |file| file.len())
}

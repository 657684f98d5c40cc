//! Every child process that handles a student's code is started, limited and ended here.
//!
//! A child answers lines on its standard input and output. What it prints goes to a scratch
//! file on its standard error, so that printing can neither block it nor reach the protocol.

mod platform;
mod watchdog;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use watchdog::Watchdog;

const MOST_REPLY_BYTES: u64 = 4 << 20;
const MOST_PRINTED_BYTES_READ: u64 = 4 << 20;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// While this is set, every child is stopped. It is for Ctrl-C.
pub fn set_interrupted(interrupted: bool) {
    INTERRUPTED.store(interrupted, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For one exchange, both of processor time and of time spent blocked.
    pub time: Duration,
    /// For one exchange.
    pub output_bytes: u64,
    pub memory_bytes: u64,
}

impl From<crate::exercise::Limits> for Limits {
    fn from(declared: crate::exercise::Limits) -> Self {
        Self {
            time: Duration::from_millis(declared.call_ms.get().into()),
            output_bytes: u64::from(declared.output_kib.get()) << 10,
            memory_bytes: u64::from(declared.memory_mib.get()) << 20,
        }
    }
}

/// Why a child stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TooSlow,
    Stuck,
    TooMuchOutput,
    ReplyTooLong,
    /// It was ready to run, but the machine gave it almost no time.
    Starved,
    Interrupted,
}

/// Dropping it ends the child.
pub struct Process {
    /// It is closed to tell the child that no more will come.
    requests: Option<ChildStdin>,
    replies: BufReader<ChildStdout>,
    printed: File,
    limits: Limits,
    watchdog: Watchdog,
}

impl Process {
    pub fn start(mut command: Command, limits: Limits) -> io::Result<Self> {
        let printed = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(printed.try_clone()?);
        platform::limit(&mut command, limits);
        let watched = printed.try_clone()?;
        let mut child = command.spawn()?;
        Ok(Self {
            requests: child.stdin.take(),
            replies: BufReader::new(child.stdout.take().expect("stdout is piped")),
            printed,
            limits,
            watchdog: Watchdog::start(child, watched, limits)?,
        })
    }

    /// Sends one line and waits for one. After an `Ending` the process is of no more use.
    pub fn exchange(&mut self, request: &str) -> Result<Vec<u8>, Ending> {
        self.watchdog.begin_exchange();
        let mut reply = Vec::new();
        // A broken pipe means that the child has ended, and `wait` will say why.
        let _ =
            self.requests.as_mut().map(|pipe| pipe.write_all(format!("{request}\n").as_bytes()));
        let _ = (&mut self.replies).take(MOST_REPLY_BYTES).read_until(b'\n', &mut reply);
        if reply.len() as u64 == MOST_REPLY_BYTES {
            return Err(Ending::ReplyTooLong);
        }
        if !reply.ends_with(b"\n") {
            return Err(self.wait());
        }
        self.watchdog.end_exchange();
        // A runtime may turn the refusal of a write into an exception, or swallow it.
        match size(&self.printed) >= self.limits.output_bytes {
            true => Err(Ending::TooMuchOutput),
            false => Ok(reply),
        }
    }

    /// Its earlier exchanges no longer count towards the limit for all of them together.
    pub fn renew_time(&self) {
        self.watchdog.renew();
    }

    pub fn is_running(&self) -> bool {
        self.watchdog.is_running()
    }

    /// Lets a child that has had all its requests, or takes none, run to its end.
    pub fn finish(&mut self) -> Ending {
        self.requests = None;
        self.watchdog.begin_exchange();
        let _ = io::copy(&mut self.replies, &mut io::sink());
        self.wait()
    }

    /// What the child has printed since this was last called.
    pub fn take_printed(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        // The child shares this file's position, and is idle or has ended.
        if self.printed.stream_position()? > 0 {
            self.printed.rewind()?;
            (&self.printed).take(MOST_PRINTED_BYTES_READ).read_to_end(&mut bytes)?;
            self.printed.set_len(0)?;
            self.printed.rewind()?;
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn wait(&mut self) -> Ending {
        let ending = self.watchdog.wait();
        // A loop of tiny prints runs out of time before it fills the file.
        let is_flood =
            ending == Ending::TooSlow && size(&self.printed) > self.limits.output_bytes / 64;
        if is_flood || size(&self.printed) >= self.limits.output_bytes {
            Ending::TooMuchOutput
        } else {
            ending
        }
    }
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |file| file.len())
}

//! The program's end of the protocol: it reads calls and writes replies, a JSON line each.
//!
//! This file is built into the library that students' code links with, and into the grader
//! for the linked references. Nothing here is generic, and adapters never hold a JSON value,
//! which keeps the work of compiling a submission small.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, OnceLock};

use serde_json::{Value, json};

static REPLIES: OnceLock<File> = OnceLock::new();
static FIRST_PANIC: Mutex<Option<Value>> = Mutex::new(None);

/// One call from the grader, and the reply so far.
pub struct Call {
    name: String,
    pub(super) input: Value,
    /// The JSON of each field.
    reply: Vec<(String, Vec<u8>)>,
}

/// Something that can go in a reply.
pub trait Data {
    fn write(&self, json: &mut Vec<u8>);
}

macro_rules! data {
    ($($kind:ty),*) => {$(
        impl Data for $kind {
            fn write(&self, json: &mut Vec<u8>) {
                let _ = serde_json::to_writer(json, self);
            }
        }
    )*};
}
data!(bool, i32, u32, u64, i64, usize, &str, String, Option<usize>, Option<String>);
data!(Vec<u32>, Vec<i64>, Vec<usize>, Value);

impl Call {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn number(&self, key: &str) -> i64 {
        self.input[key].as_i64().unwrap_or_default()
    }

    pub fn numbers(&self, key: &str) -> Vec<i64> {
        let items = self.input[key].as_array().into_iter().flatten();
        items.filter_map(Value::as_i64).collect()
    }

    pub fn text(&self, key: &str) -> String {
        self.input[key].as_str().unwrap_or_default().to_owned()
    }

    pub fn texts(&self, key: &str) -> Vec<String> {
        let items = self.input[key].as_array().into_iter().flatten();
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    /// Sets one field of the reply.
    pub fn reply(&mut self, key: &str, value: &dyn Data) {
        let json = self.field(key);
        json.clear();
        value.write(json);
    }

    /// Adds a row to one field of the reply.
    pub fn reply_row(&mut self, key: &str, row: &[&dyn Data]) {
        let json = self.field(key);
        let opening = if json.pop().is_some() { b",[" } else { b"[[" };
        json.extend(opening);
        for (index, cell) in row.iter().enumerate() {
            json.extend((index > 0).then_some(b','));
            cell.write(json);
        }
        json.extend(b"]]");
    }

    fn field(&mut self, key: &str) -> &mut Vec<u8> {
        let index = self.reply.iter().position(|(own, _)| own == key).unwrap_or_else(|| {
            self.reply.push((key.to_owned(), Vec::new()));
            self.reply.len() - 1
        });
        &mut self.reply[index].1
    }

    fn send_reply(mut self) {
        self.reply.sort();
        let fields = self
            .reply
            .iter()
            .map(|(key, json)| format!("\"{key}\":{}", String::from_utf8_lossy(json)));
        send("value", &format_args!("{{{}}}", fields.collect::<Vec<_>>().join(",")));
    }
}

/// Answers calls until the grader hangs up.
pub fn serve(answer: &mut dyn FnMut(&mut Call)) {
    let (requests, replies) = take_standard_streams().expect("the standard streams are open");
    REPLIES.get_or_init(|| replies);
    panic::set_hook(Box::new(remember_panic));
    for line in BufReader::new(requests).lines().map_while(Result::ok) {
        let (name, input) = serde_json::from_str(&line).expect("a call is [name, input]");
        let mut call = Call { name, input, reply: Vec::new() };
        // It is asked only of code that can keep nothing.
        if call.name == "reset" {
            send("value", &json!({"is_fresh": true}));
            continue;
        }
        if call.name == "probe" {
            super::begin_probe(&call.input);
            continue;
        }
        super::reseed(call.number("seed").cast_unsigned());
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| answer(&mut call)));
        let first_panic = FIRST_PANIC.lock().ok().and_then(|mut first| first.take());
        match outcome {
            Ok(()) => call.send_reply(),
            Err(_) => send("panic", &first_panic.unwrap_or(json!({"message": ""}))),
        }
    }
}

pub(super) fn send(kind: &str, content: &dyn Display) {
    let _ = io::stdout().flush();
    if let Some(mut replies) = REPLIES.get() {
        let _ = replies.write_all(format!("{{\"{kind}\":{content}}}\n").as_bytes());
    }
}

/// Sends an event of a probe. Under the test harness, it is printed.
#[allow(dead_code, reason = "only the library that students' code links with has probes")]
pub(super) fn report(event: &Value) {
    let line = format!("\u{1e}{event}\n");
    let _ = match REPLIES.get() {
        Some(mut replies) => replies.write_all(line.as_bytes()),
        None => io::stdout().write_all(line.as_bytes()),
    };
}

/// A panic in a worker thread causes a second, duller one where the thread is joined.
fn remember_panic(panic: &panic::PanicHookInfo) {
    if let Ok(mut first) = FIRST_PANIC.lock() {
        first.get_or_insert(json!({
            "message": panic.payload_as_str().unwrap_or_default(),
            "file": panic.location().map(|place| place.file()),
            "line": panic.location().map(|place| place.line()),
        }));
    }
}

/// Keeps the real input and output for the protocol. From here on the student's code reads
/// end of input, and prints to standard error.
fn take_standard_streams() -> io::Result<(File, File)> {
    let (requests, replies) = (duplicate(io::stdin())?, duplicate(io::stdout())?);
    redirect(Stream::Input, File::open(if cfg!(windows) { "NUL" } else { "/dev/null" })?);
    print_to_standard_error().map(|()| (requests, replies))
}

pub(super) fn print_to_standard_error() -> io::Result<()> {
    duplicate(io::stderr()).map(|errors| redirect(Stream::Output, errors))
}

pub(super) enum Stream {
    Input = 0,
    Output = 1,
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(unix)]
pub(super) fn redirect(stream: Stream, file: File) {
    unsafe extern "C" {
        safe fn dup2(from: i32, to: i32) -> i32;
    }
    dup2(std::os::fd::AsRawFd::as_raw_fd(&file), stream as i32);
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub(super) fn redirect(stream: Stream, file: File) {
    use std::os::windows::io::{IntoRawHandle, RawHandle};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetStdHandle(stream: i32, handle: RawHandle) -> i32;
    }
    SetStdHandle(-10 - stream as i32, file.into_raw_handle());
}

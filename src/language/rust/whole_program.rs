//! Running a student's code for what it prints. It is part of the library that their code links with.
//!
//! The standard library keeps what it has read ahead, so each run of `main` has a process of its own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::driver::{self, Call, Stream};

const INPUT: &str = ".grader-input";
const OUTPUT: &str = ".grader-output";
/// The exit status of a program that has panicked.
const PANICKED: u8 = 101;

/// The program is stopped at the read with this number, counted from 1.
static LAST_READ: AtomicU64 = AtomicU64::new(0);
/// Where prompts matter: how many bytes had been printed at each read of the input.
static READS: Mutex<Option<Vec<u64>>> = Mutex::new(None);

unsafe extern "C" {
    safe fn atexit(last: extern "C" fn()) -> i32;
}

/// The output is the result, whether `main` returns or calls `exit`.
pub fn run(call: &mut Call, main: &mut dyn FnMut() -> ExitCode) {
    let input = call.input["arguments"][0].as_str().unwrap_or_default();
    redirect(input).expect("the scratch folder can be written to");
    if let Ok(mut reads) = READS.lock() {
        *reads = ["ignores_prompts", "notes_reads"].iter().any(|key| call.input[key] == true).then(Vec::new);
    }
    LAST_READ.store(call.input["last_read"].as_u64().unwrap_or_default(), Ordering::Relaxed);
    atexit(reply_at_exit);
    let status = match panic::catch_unwind(AssertUnwindSafe(main)) {
        Ok(code) => (0..=u8::MAX).find(|number| ExitCode::from(*number) == code),
        Err(cause) => {
            eprintln!("{}", super::plain::expected_panic(call, cause));
            Some(PANICKED)
        }
    };
    reply(status);
    // The grader ends the process. Until then it must not reply again.
    loop {
        std::thread::park();
    }
}

/// What `work` prints, unless it returns an error.
pub fn printed(work: impl FnOnce() -> Value) -> Value {
    struct Restore;
    impl Drop for Restore {
        fn drop(&mut self) {
            let _ = io::stdout().flush().and_then(|()| driver::print_to_standard_error());
        }
    }

    let file = File::create(OUTPUT).expect("the scratch folder can be written to");
    driver::redirect(Stream::Output, file);
    let _restore = Restore;
    Some(work()).filter(|returned| returned.get("error").is_some()).unwrap_or_else(output)
}

fn output() -> Value {
    let _ = io::stdout().flush();
    String::from_utf8_lossy(&fs::read(OUTPUT).unwrap_or_default()).into()
}

fn redirect(input: &str) -> io::Result<()> {
    fs::write(INPUT, input)?;
    driver::redirect(Stream::Input, File::open(INPUT)?);
    driver::redirect(Stream::Output, File::create(OUTPUT)?);
    Ok(())
}

extern "C" fn reply_at_exit() {
    reply(None);
}

fn reply(status: Option<u8>) {
    let reads = READS.lock().ok().and_then(|mut reads| reads.take()).unwrap_or_default();
    driver::send("value", &json!({"result": output(), "reads": reads, "exit": status, "is_spent": true}));
}

/// Stands in for the C library's `read`. Where prompts are ignored, it notes each read of the input,
/// and gives a line at a time as a terminal does.
///
/// # Safety
/// `buffer` points to `length` writable bytes.
#[cfg(unix)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn read(file: i32, buffer: *mut u8, length: usize) -> isize {
    const FROM_HERE: i32 = 1;
    unsafe extern "C" {
        fn readv(file: i32, buffers: *const [usize; 2], count: i32) -> isize;
        safe fn lseek(file: i32, offset: isize, from: i32) -> isize;
    }
    // SAFETY: an address and a length are the layout that this call takes.
    let count = unsafe { readv(file, &[buffer as usize, length], 1) };
    if file == 0
        && count >= 0
        && let Ok(Some(reads)) = READS.lock().as_deref_mut()
    {
        let _ = io::stdout().flush();
        reads.push(lseek(1, 0, FROM_HERE) as u64);
        if reads.len() as u64 == LAST_READ.load(Ordering::Relaxed) {
            driver::send("value", &json!({"result": output(), "reads": reads}));
            loop {
                std::thread::park();
            }
        }
        // SAFETY: so many bytes have just been read into it.
        let bytes = unsafe { std::slice::from_raw_parts(buffer, count as usize) };
        let line = bytes.iter().position(|byte| *byte == b'\n').map_or(count, |end| end as isize + 1);
        lseek(0, line - count, FROM_HERE);
        return line;
    }
    count
}

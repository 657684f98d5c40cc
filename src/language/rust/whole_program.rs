//! Running a student's `main` on some input. It is part of the library that their code links with.
//!
//! The standard library keeps what it has read ahead, so each run has a process of its own.

use std::fs::{self, File};
use std::io::{self, Write};

use serde_json::json;

use super::driver::{self, Call, Stream};

const INPUT: &str = ".grader-input";
const OUTPUT: &str = ".grader-output";

unsafe extern "C" {
    safe fn atexit(last: extern "C" fn()) -> i32;
}

/// The output is the result, whether `main` returns or calls `exit`.
pub fn run(call: &mut Call, main: &mut dyn FnMut()) {
    let input = call.input["arguments"][0].as_str().unwrap_or_default();
    redirect(input).expect("the scratch folder can be written to");
    atexit(reply);
    main();
    reply();
    // The grader ends the process. Until then it must not reply again.
    loop {
        std::thread::park();
    }
}

fn redirect(input: &str) -> io::Result<()> {
    fs::write(INPUT, input)?;
    driver::redirect(Stream::Input, File::open(INPUT)?);
    driver::redirect(Stream::Output, File::create(OUTPUT)?);
    Ok(())
}

extern "C" fn reply() {
    let _ = io::stdout().flush();
    let output = fs::read(OUTPUT).unwrap_or_default();
    driver::send("value", &json!({"result": String::from_utf8_lossy(&output), "is_spent": true}));
}

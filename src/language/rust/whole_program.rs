//! Running a student's code for what it prints. It is part of the library that their code links with.
//!
//! The standard library keeps what it has read ahead, so each run of `main` has a process of its own.

use std::fs::{self, File};
use std::io::{self, Write};

use serde_json::{Value, json};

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

extern "C" fn reply() {
    driver::send("value", &json!({"result": output(), "is_spent": true}));
}

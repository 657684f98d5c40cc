//! The child process that answers the grader's calls, with an exercise's adapter or the general one.

mod general;
mod wire;

use std::io::{self, BufRead, Write};
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::interpreter::{Cause, Console, Interpreter, Outcome, Recorder, Stop};
use super::linker::{self, Code};
use super::syntax::Name;
use super::value::Value;
use crate::base::protocol::Probe;
use crate::base::random::Choices;

/// Enough for the deepest calls that the interpreter allows.
const STACK_BYTES: usize = 64 << 20;

struct Driver {
    code: Code,
    interpreter: Interpreter,
    /// Whether the top level has been run. That waits for a call, so that it has a call's limits.
    is_loaded: bool,
    /// The object that was made last, and the one before it.
    objects: [Value; 2],
}

pub fn serve() -> io::Result<()> {
    report_place_when_terminated();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(answer_requests)?;
    thread.join().unwrap_or_else(|bug| std::panic::resume_unwind(bug))
}

#[cfg(unix)]
fn report_place_when_terminated() {
    extern "C" fn note(_: libc::c_int) {
        super::interpreter::IS_TERMINATED.store(true, std::sync::atomic::Ordering::Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, which a signal handler may do.
    unsafe {
        libc::signal(libc::SIGTERM, note as extern "C" fn(libc::c_int) as libc::sighandler_t)
    };
}

#[cfg(not(unix))]
fn report_place_when_terminated() {}

fn answer_requests() -> io::Result<()> {
    let mut driver: Option<Driver> = None;
    for line in io::stdin().lock().lines() {
        let (name, fields): (String, Json) = serde_json::from_str(&line?)?;
        let reply = match (&*name, &mut driver) {
            ("probe", Some(driver)) => {
                driver.probe(serde_json::from_value(fields)?);
                continue;
            }
            ("load", _) | (_, None) => {
                driver = Some(Driver::new(serde_json::from_value(fields)?));
                json!({"value": {}})
            }
            (_, Some(driver)) => match driver.answer(&name, &fields) {
                Some(reply) => reply,
                None => return Ok(()),
            },
        };
        writeln!(io::stdout(), "{reply}")?;
    }
    Ok(())
}

impl Driver {
    fn new(code: Code) -> Self {
        let interpreter = Interpreter::new(Rc::new(linker::link(&code)), Console::default());
        Self { code, interpreter, is_loaded: false, objects: [Value::Null, Value::Null] }
    }

    fn probe(&mut self, probe: Probe) {
        let mut edited = self.code.clone();
        for file in &mut edited.files {
            file.text = probe.edited.get(&file.path).unwrap_or(&file.text).to_owned();
        }
        (self.interpreter, self.is_loaded) = (Self::new(edited).interpreter, false);
        self.interpreter.recorder = Some(Recorder::new(probe));
    }

    /// `None` if the process is to end.
    fn answer(&mut self, name: &str, fields: &Json) -> Option<Json> {
        let interpreter = &mut self.interpreter;
        if name == "reset" || name == "begin" {
            self.is_loaded = false;
            return Some(json!({"value": {"is_fresh": true}}));
        }
        if fields["kind"] != "program" && !std::mem::replace(&mut self.is_loaded, true) {
            interpreter.load();
        }
        interpreter.choices = Choices::seeded(fields["seed"].as_u64().unwrap_or(0), "pseudocode");
        interpreter.console =
            Console { most_bytes: self.code.most_output_bytes, ..Console::default() };
        interpreter.recorder.iter_mut().for_each(Recorder::restart_clock);
        interpreter.begin_call();
        let outcome =
            if name == "call" { self.call(fields) } else { self.call_adapter(name, fields) };
        match (outcome, self.interpreter.doubt.take()) {
            (Ok(value), None) => Some(json!({"value": value})),
            (Ok(value), Some((why, places))) => {
                Some(json!({"doubtful": {"value": value, "why": why, "frames": places}}))
            }
            (Err(stop), _) => self.explained(*stop),
        }
    }

    fn call_adapter(&mut self, name: &str, fields: &Json) -> Outcome<Json> {
        let function = self.interpreter.function(&Name::new(name), 1, true)?;
        let returned = self.interpreter.invoke(&function, None, vec![wire::from_plain(fields)])?;
        Ok(wire::to_plain(&returned.result))
    }

    fn explained(&mut self, Stop { cause, places }: Stop) -> Option<Json> {
        // What the code printed before it failed is shown with the failure.
        let printed = self.interpreter.console.captured.take().unwrap_or_default();
        let _ = io::stderr().write_all(&printed.as_bytes()[..printed.floor_char_boundary(2_000)]);
        let threw = |kind, message| json!({"threw": {"exception": kind, "message": message, "frames": places}});
        Some(match cause {
            Cause::Error(kind, message) => threw(kind, message),
            Cause::Thrown(message) => threw("an error", message),
            Cause::NotUnderstood(why) => {
                json!({"needs": {"what": super::for_a_person(&why), "frames": places}})
            }
            Cause::Unreadable(index) => json!({"trap": index}),
            Cause::Unwritten => json!({"unwritten": places}),
            Cause::Missing(what) => json!({"missing": what}),
            Cause::TooDeep => json!({"limit": "stack"}),
            Cause::TooMuchOutput => json!({"limit": "output"}),
            Cause::Exit(status) => json!({"exit": status & 0xFF}),
            Cause::Terminated => {
                let frames = places
                    .iter()
                    .map(|(file, line)| format!("\n{}{line}", super::frame_prefix(file)));
                let _ = writeln!(io::stderr(), "{}", frames.collect::<String>());
                return None;
            }
        })
    }
}

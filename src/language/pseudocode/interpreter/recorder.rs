//! Obeying a `probe` request: telling the grader what the student's code does.

use std::collections::HashSet;
use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::{Cause, Interpreter, Outcome};
use crate::base::protocol::{EVENT_MARK, EventKind, OUT_OF_TIME, Probe, Record};
use crate::base::text::words;
use crate::language::pseudocode::value::Value;

/// Endless code is taken to be in its loop by the first of these steps, and is stopped at the last.
const LATE_STEPS: std::ops::Range<usize> = 20_000..21_000;
const LONGEST_VALUE: usize = 200;

pub struct Recorder {
    probe: Probe,
    steps: usize,
    covered: HashSet<(usize, usize)>,
    began: Instant,
}

impl Recorder {
    pub fn new(probe: Probe) -> Self {
        Self { probe, steps: 0, covered: HashSet::new(), began: Instant::now() }
    }

    /// Each call has the whole of the probe's time.
    pub fn restart_clock(&mut self) {
        self.began = Instant::now();
    }

    fn is_recording(&self) -> bool {
        matches!(self.probe.record, Record::Steps) && self.steps <= self.probe.most_steps
    }

    pub(super) fn note_print(&self, text: &str) {
        if self.is_recording() {
            report(&json!({"kind": EventKind::Print, "value": words::clipped(text, 2_000)}));
        }
    }
}

fn report(event: &Json) {
    // If the grader has gone, the process is about to be ended.
    let _ = writeln!(std::io::stdout(), "{EVENT_MARK}{event}");
}

impl Interpreter {
    /// The probe's index for the file that is running, if it watches that file.
    fn watched_file(&self) -> Option<usize> {
        let path = &self.linked.files[self.frame().file].path;
        self.recorder.as_ref()?.probe.files.iter().position(|own| own == path)
    }

    pub(super) fn record_line(&mut self) -> Outcome<()> {
        self.record(EventKind::Line, None);
        let (file, line) = (self.watched_file(), self.frame().line);
        let Some((recorder, file)) = self.recorder.as_mut().zip(file) else { return Ok(()) };
        let Probe { record, millis, is_endless, .. } = recorder.probe;
        if matches!(record, Record::Coverage) && recorder.covered.insert((file, line)) {
            report(&json!({"kind": EventKind::Line, "file": file, "line": line}));
        } else if is_endless && LATE_STEPS.contains(&recorder.steps) {
            report(&json!({"kind": EventKind::Repeat, "file": file, "line": line}));
        }
        let is_late = millis > 0 && recorder.began.elapsed() > Duration::from_millis(millis);
        if is_late || (is_endless && recorder.steps >= LATE_STEPS.end) {
            return Err(self.stop(Cause::Error("", OUT_OF_TIME.into())));
        }
        Ok(())
    }

    /// Runs the body of the innermost frame, and records how it starts and ends.
    pub(super) fn recorded(
        &mut self,
        body: impl FnOnce(&mut Self) -> Outcome<Option<Value>>,
    ) -> Outcome<Option<Value>> {
        if self.recorder.is_none() {
            return body(self);
        }
        self.record(EventKind::Call, None);
        let outcome = body(self);
        match outcome.as_ref().map_err(|stop| &stop.cause) {
            Ok(result) => self.record(EventKind::Return, result.as_ref().map(Value::code)),
            Err(Cause::Error(kind, _)) => self.record(EventKind::Raise, Some(kind.to_string())),
            Err(_) => self.record(EventKind::Raise, Some("an error".into())),
        }
        if self.watched_file().is_some()
            && self.recorder.as_ref().is_some_and(Recorder::is_recording)
        {
            report(&json!({"kind": EventKind::Leave}));
        }
        outcome
    }

    fn record(&mut self, kind: EventKind, value: Option<String>) {
        let file = self.watched_file();
        let Some((recorder, file)) = self.recorder.as_mut().zip(file) else { return };
        recorder.steps += 1;
        if !recorder.is_recording() {
            return;
        }
        let frame = self.frame();
        let shown = |value: &Value| words::clipped(&value.code(), LONGEST_VALUE);
        let mut variables: Vec<(String, String)> =
            frame.variables.0.iter().map(|(name, own)| (name.to_string(), shown(own))).collect();
        for (name, own) in frame.this.iter().flat_map(|this| this.attributes.borrow().0.clone()) {
            let prefix = if frame.variables.exact(&name).is_some() { "this." } else { "" };
            variables.push((format!("{prefix}{name}"), shown(&own)));
        }
        let function = frame.routine.as_ref().map_or("main program", |own| &own.function.name.text);
        let (line, value) = (frame.line, value.map(|own| words::clipped(&own, LONGEST_VALUE)));
        report(&json!({
            "kind": kind, "file": file, "line": line, "function": function, "variables": variables,
            "value": value,
        }));
    }
}

//! A conversation's probe: sending it to each process, and collecting the events that come back.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::protocol::{EVENT_MARK, Event, Probe};
use crate::base::sandbox::{Process, Termination};

/// Far more than a driver sends. Code that forges events cannot fill the grader's memory.
const MOST_EVENT_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Probing {
    request: Option<Arc<str>>,
    is_sent: bool,
    /// A line for each. The conversations of one case share them.
    events: Arc<Mutex<String>>,
}

impl Probing {
    pub fn set(&mut self, probe: &Probe) {
        let request = serde_json::to_string(&("probe", probe)).expect("a probe is plain data");
        (self.request, self.is_sent) = (Some(request.into()), false);
    }

    pub fn request(&self) -> Option<&str> {
        self.request.as_deref()
    }

    pub fn for_another_process(&self) -> Self {
        Self { request: self.request.clone(), is_sent: false, events: self.events.clone() }
    }

    pub fn send_again(&mut self) {
        self.is_sent = false;
    }

    /// Makes a call, and keeps the events that come before its reply.
    pub fn exchange(&mut self, process: &mut Process, call: &str) -> Result<Vec<u8>, Termination> {
        let Some(probe) = &self.request else { return process.exchange(call) };
        let mut line = match std::mem::replace(&mut self.is_sent, true) {
            true => process.exchange(call)?,
            false => process.exchange(&format!("{probe}\n{call}"))?,
        };
        while let Some(event) = line.strip_prefix(&[EVENT_MARK as u8]) {
            if !self.keep(&String::from_utf8_lossy(event)) {
                return Err(Termination::TooMuchOutput);
            }
            line = process.receive()?;
        }
        Ok(line)
    }

    /// For a process that has no protocol, and so prints its events: keeps those, and gives the rest.
    pub fn without_events(&self, printed: String) -> String {
        if self.request.is_none() {
            return printed;
        }
        let rest = printed.split_inclusive('\n').map(|line| match line.split_once(EVENT_MARK) {
            Some((before, event)) if self.keep(event) => before,
            _ => line,
        });
        rest.collect()
    }

    pub fn take_events(&self) -> Vec<Event> {
        let lines =
            std::mem::take(&mut *self.events.lock().unwrap_or_else(PoisonError::into_inner));
        lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn keep(&self, event: &str) -> bool {
        let mut events = self.events.lock().unwrap_or_else(PoisonError::into_inner);
        *events += event;
        events.len() <= MOST_EVENT_BYTES
    }
}

//! A child that is measured by asking the system about it at each tick, as on Windows and macOS.

use std::process::Child;

use super::portable::Plain;
use super::{RunningChild, Usage};

/// What the system says of a process at one moment.
pub struct Sample {
    pub usage: Usage,
    /// Whether any of its threads is running, or is waiting only for a processor.
    pub is_runnable: bool,
}

/// It takes a process's id, and gives `None` once that process has ended.
pub type Sampler = Box<dyn FnMut(u32) -> Option<Sample> + Send>;

pub struct Sampled {
    plain: Plain,
    sampler: Sampler,
    usage: Usage,
    is_blocked: bool,
}

impl Sampled {
    pub fn new(plain: Plain, sampler: Sampler) -> Self {
        Self { plain, sampler, usage: Usage::default(), is_blocked: false }
    }
}

impl RunningChild for Sampled {
    fn child(&mut self) -> &mut Child {
        self.plain.child()
    }

    fn kill(&mut self) {
        self.plain.kill();
    }

    fn usage(&mut self) -> Usage {
        let before = self.usage.processor;
        let sample = (self.sampler)(self.plain.child().id());
        self.is_blocked =
            sample.as_ref().is_some_and(|own| !own.is_runnable && own.usage.processor == before);
        self.usage = sample.map_or(self.usage, |own| own.usage);
        self.usage
    }

    fn is_blocked(&self) -> bool {
        self.is_blocked
    }
}

//! What any system can do: start a child, read the clock, and end that one process.

use std::io;
use std::process::{Child, Command};
use std::time::Instant;

use super::{RunningChild, Usage};

/// Processor time cannot be measured here, so it is estimated as elapsed time divided by this.
const SHARE: u32 = 5;

pub struct Plain {
    child: Child,
    started: Instant,
    /// Ends what the child started, where the system has a way.
    pub end_the_rest: Box<dyn FnMut() + Send>,
}

impl Plain {
    pub fn spawn(command: Command) -> io::Result<Self> {
        Ok(Self {
            child: super::spawner::spawn(command)?,
            started: Instant::now(),
            end_the_rest: Box::new(|| ()),
        })
    }
}

impl RunningChild for Plain {
    fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    fn kill(&mut self) {
        (self.end_the_rest)();
        let _ = self.child.kill();
    }

    fn usage(&mut self) -> Usage {
        Usage { processor: self.started.elapsed() / SHARE, ..Usage::default() }
    }

    fn is_blocked(&self) -> bool {
        false
    }
}

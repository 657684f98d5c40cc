//! The one thread that starts confined children.
//!
//! Linux kills such a child when the thread that started it ends. This thread lasts as long as the
//! grader, so a warm compiler outlives whichever thread first asked for it.

use std::io;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::thread;

type Request = (Command, Sender<io::Result<Child>>);

static REQUESTS: LazyLock<Sender<Request>> = LazyLock::new(|| {
    let (sender, requests) = mpsc::channel::<Request>();
    thread::spawn(move || {
        for (mut command, reply) in requests {
            let child = command.spawn();
            // The command holds the child's ends of its pipes, which must close first.
            drop(command);
            let _ = reply.send(child);
        }
    });
    sender
});

pub fn spawn(command: Command) -> io::Result<Child> {
    let (reply, child) = mpsc::channel();
    REQUESTS.send((command, reply)).map_err(|_| io::ErrorKind::BrokenPipe)?;
    child.recv().map_err(io::Error::other)?
}

//! `grader watch`.

mod screen;

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};

use super::Target;
use super::arguments::WorkToMark;
use crate::base::error::Result;
use crate::base::{files, sandbox};
use crate::front::terminal;
use crate::language::Sources;
use crate::marking::runner::{Marker, Request};
use crate::model::exercise::Exercise;
use crate::model::report::Report;
use crate::services::catalog;
use crate::services::progress::Progress;
use crate::services::student::Assignment;
use screen::Screen;

/// Some drives report no changes, so the files are also read this often.
const POLL: Duration = Duration::from_secs(1);
/// An editor saves in several steps, so wait until there have been no events for this long.
const QUIET: Duration = Duration::from_millis(40);

enum Input {
    Saved,
    Key(char),
}

/// Runs until `q` or Ctrl-C is pressed.
pub fn run(arguments: &WorkToMark) -> Result<()> {
    let (exercise, path) = Target::with_work(arguments)?;
    let assignment = Assignment {
        progress: terminal::progress,
        ..Assignment::new(exercise, Some(path.clone()))
    };
    let exercise = &*assignment.exercise;
    let marker = catalog::marker_for(exercise)?;
    let (sender, inputs) = mpsc::channel();
    // Watch the folder, not the file: an editor that saves by renaming replaces the file.
    let absolute = path.canonicalize().unwrap_or(path.clone());
    let folder = if absolute.is_dir() { absolute } else { absolute.with_file_name("") };
    let (root, depth) = (
        folder.clone(),
        if path.is_dir() { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive },
    );
    let notice = sender.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| matters(&event, &root)) {
            let _ = notice.send(Input::Saved);
        }
    });
    let _ = watcher.as_mut().map(|watcher| watcher.watch(&folder, depth));

    let mut marked = Ok(Sources::read(&path, exercise)?);
    let mut previous = None;
    read_keys(sender.clone());
    loop {
        let report = marked.clone().and_then(|sources| mark(exercise, &marker, &sources));
        if sandbox::is_interrupted() {
            return Ok(());
        }
        let mut screen = Screen::new(&assignment, &report, previous.as_ref());
        if let Ok(report) = report {
            Progress::record(&path, &report);
            previous = Some(report);
        }
        screen.draw()?;
        marked = loop {
            match next_input(&inputs) {
                Input::Key('q') => return Ok(()),
                Input::Key(key) => screen.press(key)?,
                Input::Saved => match Sources::read(&path, exercise) {
                    now if now == marked => {}
                    now => break now,
                },
            }
        };
    }
}

/// Passes on each key, up to the one that quits. That also stops any work that is under way.
fn read_keys(inputs: Sender<Input>) {
    thread::spawn(move || {
        while let Some(key) = terminal::key() {
            sandbox::set_interrupted(key == 'q');
            if inputs.send(Input::Key(key)).is_err() || key == 'q' {
                break;
            }
        }
    });
}

fn matters(event: &Event, root: &Path) -> bool {
    let is_work = |path: &Path| {
        !files::is_clutter(
            &path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/"),
        )
    };
    !event.kind.is_access() && event.paths.iter().any(|path| is_work(path))
}

fn next_input(inputs: &Receiver<Input>) -> Input {
    let mut input = inputs.recv_timeout(POLL).unwrap_or(Input::Saved);
    // Wait for events to stop, but not for ever, since a file may never stop changing.
    for _ in 0..25 {
        match matches!(input, Input::Saved).then(|| inputs.recv_timeout(QUIET)) {
            Some(Ok(next)) => input = next,
            _ => break,
        }
    }
    input
}

fn mark(exercise: &Exercise, marker: &Marker, sources: &Sources) -> Result<Report> {
    terminal::progress("Marking…");
    let replay = &|id: &str| format!("run `grader`, and type `replay {id}`");
    let request = Request { seed: exercise.manifest.seed, only: None, replay };
    let report = marker.build_and_mark(sources, &request);
    terminal::end_progress();
    report
}

//! `grader watch`.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};

use super::Target;
use super::arguments::WorkToMark;
use crate::base::error::Result;
use crate::base::files;
use crate::base::text::Tag;
use crate::front::terminal;
use crate::language::Sources;
use crate::marking::runner::{Marker, Request};
use crate::model::exercise::Exercise;
use crate::model::report::Report;
use crate::render::{summary, text};
use crate::services::catalog;
use crate::services::progress::Progress;

/// Some drives report no changes, so the files are also read this often.
const POLL: Duration = Duration::from_secs(1);
/// An editor saves in several steps, so wait until there have been no events for this long.
const QUIET: Duration = Duration::from_millis(40);

/// Runs until it is interrupted.
pub fn run(arguments: &WorkToMark) -> Result<()> {
    let (exercise, path) = Target::with_work(arguments)?;
    let marker = catalog::marker_for(&exercise)?;
    let (sender, changes) = mpsc::sync_channel(1);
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
            let _ = notice.try_send(());
        }
    });
    let _ = watcher.as_mut().map(|watcher| watcher.watch(&folder, depth));

    let mut marked = Ok(Sources::read(&path, &exercise)?);
    let mut previous = None;
    loop {
        let screen = match marked.clone().and_then(|sources| mark(&exercise, &marker, &sources)) {
            Ok(report) => {
                Progress::record(&path, &report);
                let screen =
                    text::heading(&report) + "\n" + summary::render(&report, previous.as_ref());
                previous = Some(report);
                screen
            }
            Err(error) => terminal::error_text(&error),
        };
        terminal::clear_screen();
        terminal::print(
            &(screen
                + Tag::Faint.of("\nWatching: save a file to be marked again. Ctrl-C stops.\n")),
        )?;
        marked = next_change(&changes, &marked, || Sources::read(&path, &exercise));
    }
}

fn matters(event: &Event, root: &Path) -> bool {
    let is_work = |path: &Path| {
        !files::is_clutter(
            &path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/"),
        )
    };
    !event.kind.is_access() && event.paths.iter().any(|path| is_work(path))
}

fn next_change(
    changes: &Receiver<()>,
    last: &Result<Sources>,
    read: impl Fn() -> Result<Sources>,
) -> Result<Sources> {
    loop {
        let _ = changes.recv_timeout(POLL);
        // Wait for events to stop, but not for ever, since a file may never stop changing.
        (0..25).take_while(|_| changes.recv_timeout(QUIET).is_ok()).for_each(drop);
        let now = read();
        if now != *last {
            return now;
        }
    }
}

fn mark(exercise: &Exercise, marker: &Marker, sources: &Sources) -> Result<Report> {
    terminal::progress("Marking…");
    let replay = &|id: &str| format!("run `grader`, and type `replay {id}`");
    let request = Request { seed: exercise.manifest.seed, only: None, replay };
    let report = marker.build_and_mark(sources, &request);
    terminal::end_progress();
    report
}

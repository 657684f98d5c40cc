//! Marking on all cores, while one thread records each result as it comes.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Options;
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::language::Sources;
use crate::model::exercise::Exercise;
use crate::services::class::download::{Download, HandIn};
use crate::services::class::gradebook::Gradebook;
use crate::services::class::marking::{ClassMarker, Inputs, Marked};
use crate::services::class::student::{Document, FileStatus, Outcome, Student};

/// How many results may wait to be recorded.
const WAITING: usize = 64;

pub struct Job<'a> {
    pub origin: Origin<'a>,
    /// Each student, with the inputs of their current marking, if any.
    pub students: Vec<(Option<Inputs>, Student)>,
}

pub enum Origin<'a> {
    Download(&'a HandIn),
    Kept(Sources),
}

pub struct Context<'a> {
    pub class_marker: ClassMarker<'a>,
    pub exercise: &'a Exercise,
    pub download: &'a Download,
}

struct Done<'a> {
    job: &'a Job<'a>,
    /// `None` for stored work, whose files and documents stay as they are.
    files: Option<Vec<FileStatus>>,
    documents: Vec<(Document, Vec<u8>)>,
    /// `Ok(None)` if nothing has changed, so the current marks stand.
    marked: Result<Option<(Sources, Marked)>>,
}

/// Marks and records every job. Returns how many students did not need marking again.
pub fn mark_all(
    book: &Gradebook,
    jobs: &[Job],
    context: &Context,
    options: &Options,
) -> Result<usize> {
    let pool = ThreadPoolBuilder::new().num_threads(options.jobs.min(jobs.len()).max(1)).build();
    let pool = pool.map_err(|cause| {
        Error::Machine(format!("cannot start the threads that mark ({cause}). Lower `--jobs`."))
    })?;
    let regrades = options.regrades;
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(WAITING);
        // Sending fails once recording has stopped, and that ends the marking.
        let mark = move |job| sender.send(context.mark(job, regrades)).ok();
        scope.spawn(move || pool.install(|| jobs.iter().par_bridge().try_for_each(mark)));
        let (mut count, mut unchanged) = (0, 0);
        (options.progress)(count, jobs.len());
        while let Ok(first) = results.recv() {
            let batch: Vec<Done> =
                [first].into_iter().chain(results.try_iter().take(WAITING)).collect();
            book.change(|| batch.iter().try_for_each(|done| record(book, done)))?;
            count += batch.len();
            unchanged += batch
                .iter()
                .filter(|done| matches!(done.marked, Ok(None)))
                .map(|done| done.job.students.len())
                .sum::<usize>();
            (options.progress)(count, jobs.len());
        }
        Ok(unchanged)
    })
}

impl Context<'_> {
    /// Marks one job. A panic is caught, so that a bug on one hand-in cannot stop the whole class.
    fn mark<'a>(&self, job: &'a Job, regrades: bool) -> Done<'a> {
        let (mut files, mut documents) = (None, Vec::new());
        let marked = panic::catch_unwind(AssertUnwindSafe(|| {
            let sources = match &job.origin {
                Origin::Kept(sources) => sources.clone(),
                Origin::Download(hand_in) => {
                    let contents = hand_in.read(self.download, self.exercise);
                    files = Some(contents.statuses);
                    documents.extend(contents.documents.into_iter().map(|(name, bytes)| {
                        (Document { name, hash: fingerprint([&bytes]) }, bytes)
                    }));
                    contents.sources?
                }
            };
            let inputs = self.class_marker.inputs_for(sources.fingerprint());
            if !regrades && job.students.iter().all(|(old, _)| old.as_ref() == Some(&inputs)) {
                return Ok(None);
            }
            let marked = self.class_marker.mark(&sources)?;
            Ok(Some((sources, marked)))
        }));
        let bug = |_| {
            Err(Error::Machine("the grader has a bug. Please report it, with this hand-in.".into()))
        };
        Done { job, files, documents, marked: marked.unwrap_or_else(bug) }
    }
}

fn record(book: &Gradebook, done: &Done) -> Result<()> {
    done.documents.iter().try_for_each(|(own, bytes)| book.save_document(&own.hash, bytes))?;
    for (old, before) in &done.job.students {
        let mut student = before.clone();
        if let Some(files) = &done.files {
            student.files = files.iter().cloned().chain(gone(&before.files, files)).collect();
            student.documents = done.documents.iter().map(|(own, _)| own.clone()).collect();
        }
        match &done.marked {
            Ok(None) => {}
            Ok(Some((sources, Marked { marking, report, answers }))) => {
                book.save_content(&marking.inputs.work, sources)?;
                let id = book.add_marking(&student.key, marking, report)?;
                answers.iter().try_for_each(|answers| book.save_answers(id, answers))?;
                student.outcome = Outcome::Marked { marking: id };
            }
            Err(error) => {
                // Stop on a fault while marking stored work: recording the fault would replace the
                // marking, which is the only way to find that work.
                if old.is_some() && done.files.is_none() && !matches!(error, Error::Submission(_)) {
                    return Err(error.clone());
                }
                let reason = error.to_string();
                student
                    .files
                    .iter_mut()
                    .filter(|file| file.reason.is_none())
                    .for_each(|file| file.reason = Some(reason.clone()));
                student.outcome = match error {
                    Error::Submission(_) => Outcome::Unusable { reason },
                    _ => Outcome::Fault { reason },
                };
            }
        }
        if student != *before {
            book.save_student(&student)?;
        }
    }
    Ok(())
}

/// Lists each file marked last time whose extension the new hand-in lacks. A new hand-in replaces
/// the old one entirely, so the instructor should know.
fn gone<'a>(old: &'a [FileStatus], new: &'a [FileStatus]) -> impl Iterator<Item = FileStatus> {
    let ending = |file: &FileStatus| file.path.rsplit('.').next().map(str::to_owned);
    let lacking = old.iter().filter(move |old| {
        old.reason.is_none() && new.iter().all(|new| ending(new) != ending(old))
    });
    lacking.map(|file| {
        FileStatus::skipped(
            format!("{} (handed in before)", file.path),
            "the new hand-in has nothing like it",
        )
    })
}

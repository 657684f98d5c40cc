//! Marking on all cores, while one thread records each result as it comes.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Options;
use super::recorder::{Done, Recorder, Verdict};
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::language::Sources;
use crate::model::exercise::Exercise;
use crate::services::class::download::{Download, HandIn};
use crate::services::class::gradebook::Gradebook;
use crate::services::class::marking::{ClassMarker, Inputs};
use crate::services::class::student::{Document, Student};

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
    let (regrades, taken) = (options.regrades, &Mutex::default());
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(WAITING);
        // Sending fails once recording has stopped, and that ends the marking.
        let mark = move |job| sender.send(context.mark(job, regrades, taken)).ok();
        scope.spawn(move || pool.install(|| jobs.iter().par_bridge().try_for_each(mark)));
        let (mut count, mut recorder) = (0, Recorder::new(book));
        (options.progress)(count, jobs.len());
        while let Ok(first) = results.recv() {
            let batch: Vec<_> =
                [first].into_iter().chain(results.try_iter().take(WAITING)).collect();
            count += batch.len();
            book.change(|| {
                batch.into_iter().try_for_each(|(done, sources)| recorder.add(done, sources))
            })?;
            (options.progress)(count, jobs.len());
        }
        Ok(recorder.unchanged)
    })
}

impl Context<'_> {
    /// Marks one job, and gives its work if that is to be stored. `taken` has the hash of each piece
    /// of work that some job marks. A panic is caught, so that one hand-in cannot stop the class.
    fn mark<'a>(
        &self,
        job: &'a Job,
        regrades: bool,
        taken: &Mutex<HashSet<String>>,
    ) -> (Done<'a>, Option<Sources>) {
        let (mut files, mut documents, mut work, mut stored) = (None, Vec::new(), None, None);
        let verdict = panic::catch_unwind(AssertUnwindSafe(|| {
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
                return Ok(Verdict::Unchanged);
            }
            work = Some(inputs.work.clone());
            if !taken.lock().unwrap_or_else(PoisonError::into_inner).insert(inputs.work) {
                return Ok(Verdict::Duplicate);
            }
            let marked = self.class_marker.mark(&sources)?;
            stored = Some(sources);
            Ok(Verdict::Marked(Box::new(marked)))
        }));
        let bug = |_| {
            Err(Error::Machine("the grader has a bug. Please report it, with this hand-in.".into()))
        };
        (Done { job, files, documents, work, verdict: verdict.unwrap_or_else(bug) }, stored)
    }
}

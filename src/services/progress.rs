//! What is kept between runs for the person at the keyboard: last marks, history, old answers.
//!
//! Marks and history are not essential, so a failure to read or write them is ignored.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::files;
use crate::model::report::Report;

const FORMAT: u64 = 1;

/// The last full marking of a student's own work on one exercise.
#[derive(Serialize, Deserialize)]
pub struct Progress {
    format: u64,
    pub work: PathBuf,
    pub report: Report,
}

impl Progress {
    pub fn load(exercise: &str) -> Option<Self> {
        let progress: Self = serde_json::from_slice(&std::fs::read(path(exercise)?).ok()?).ok()?;
        (progress.format == FORMAT).then_some(progress)
    }

    /// Keeps `report`, and returns the one before it if that was for the same work.
    pub fn record(work: &Path, report: &Report) -> Option<Report> {
        let (path, work) = (path(&report.exercise)?, work.canonicalize().ok()?);
        let previous = Self::load(&report.exercise).filter(|previous| previous.work == work);
        if report.fault().is_none() && !is_newer(&path) {
            let progress = Self { format: FORMAT, work, report: report.clone() };
            let _ = std::fs::create_dir_all(path.parent()?);
            let _ = files::replace(&path, &serde_json::to_vec(&progress).ok()?);
        }
        previous.map(|previous| previous.report)
    }
}

/// Adds an answer that the quiz is about to replace to a file of such answers, and returns its path.
pub fn keep_replaced(exercise: &str, heading: &str, answer: &str) -> io::Result<PathBuf> {
    let folder = folder().ok_or(io::ErrorKind::NotFound)?;
    std::fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{exercise}-replaced.md"));
    let mut file = std::fs::File::options().create(true).append(true).open(&path)?;
    writeln!(file, "## {heading}\n\n{answer}\n")?;
    Ok(path)
}

pub fn folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("GRADER_DATA").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("grader")))
}

fn path(exercise: &str) -> Option<PathBuf> {
    Some(folder()?.join("progress").join(format!("{exercise}.json")))
}

/// Whether a newer grader wrote the file, in which case it must not be overwritten.
fn is_newer(path: &Path) -> bool {
    let stored = std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    stored.is_some_and(|stored: serde_json::Value| stored["format"].as_u64() > Some(FORMAT))
}

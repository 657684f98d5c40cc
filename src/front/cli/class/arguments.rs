//! The commands and flags for a class.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::services::class::download::Kind;
use crate::services::class::lateness::Penalty;

#[derive(Args)]
pub struct Grade {
    /// A bundled name or an exercise folder
    pub exercise: String,
    /// An LMS's download, zipped or not, or a folder of submissions
    pub source: PathBuf,
    /// The folder for the gradebook. Name it again to carry on, or to mark what has changed
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// A roster, or the LMS's grade sheet, as CSV or .xlsx
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
    /// How many to mark at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// What SOURCE is [default: it is recognised]
    #[arg(long, value_enum, value_name = "KIND")]
    pub from: Option<Source>,
    /// The seed for the random trials [default: a private one, kept in the gradebook]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Mark even what has not changed
    #[arg(long)]
    pub regrade: bool,
    /// Leave out students whose work is no longer in SOURCE
    #[arg(long)]
    pub prune: bool,
    /// Say whose row a hand-in belongs to, or none. It may be repeated, and is kept
    #[arg(long, value_name = "HANDIN=STUDENT")]
    pub link: Vec<String>,
    /// Mark SOURCE even if it looks like another assignment's work, or is older than what is marked
    #[arg(long)]
    pub force: bool,
    /// Run the students' code even where it cannot be confined
    #[arg(long)]
    pub allow_unconfined: bool,
    /// Such as "2026-03-27 17:00 Europe/London", or none
    #[arg(long, value_name = "TIME", help_heading = "Lateness (kept in the gradebook)")]
    pub deadline: Option<String>,
    /// What each day or part of one costs: 10% of the maximum, or 0.5 marks
    #[arg(long, value_name = "COST", help_heading = "Lateness (kept in the gradebook)")]
    pub late_penalty: Option<Penalty>,
    /// WHEN is 3d, 12h, a time or none. It may be repeated
    #[arg(long, value_name = "STUDENT=WHEN", help_heading = "Lateness (kept in the gradebook)")]
    pub extension: Vec<String>,
}

#[derive(Args)]
pub struct Review {
    /// The gradebook's folder, or a file that `share` wrote
    pub dir: PathBuf,
    /// Mark in a browser, on this machine
    #[arg(long, conflicts_with_all = ["set", "item"])]
    pub browser: bool,
    /// The port for `--browser` [default: 7878, or any that is free]
    #[arg(long, value_name = "N", requires = "browser")]
    pub port: Option<u16>,
    /// Give a mark by hand. PART may be a check, total, penalty, bonus, late or draft; MARK may be auto, accept, or rubric items such as a+b or none
    #[arg(long, num_args = 2, value_names = ["STUDENT", "PART=MARK"], requires = "reason")]
    pub set: Vec<String>,
    /// Why. The student's feedback shows it
    #[arg(long, value_name = "TEXT", requires = "set")]
    pub reason: Option<String>,
    /// Add an item to a check's rubric, or change its marks, such as "Magic numbers=-1"
    #[arg(long, num_args = 2, value_names = ["CHECK", "WORDING=MARKS"])]
    pub item: Vec<String>,
    /// Walk through the answers that are decided too
    #[arg(long, conflicts_with = "set")]
    pub all: bool,
    /// Walk through one part
    #[arg(long, value_name = "PART", conflicts_with = "set")]
    pub only: Option<String>,
    /// The order of the answers to each question
    #[arg(long, value_enum, default_value = "name", conflicts_with = "set")]
    pub order: Order,
    /// Do not show whose each answer is
    #[arg(long, conflicts_with = "set")]
    pub hide_names: bool,
    /// Who is marking, for the history [default: the system's user]
    #[arg(long = "as", value_name = "NAME")]
    pub marker: Option<String>,
}

#[derive(Args)]
pub struct Share {
    /// The gradebook's folder
    pub dir: PathBuf,
    /// The assistant who will mark it
    #[arg(long, value_name = "NAME")]
    pub to: String,
    /// Share the answers to one part
    #[arg(long, value_name = "PART")]
    pub only: Option<String>,
    /// Share at most this many answers to each question [default: all that are open]
    #[arg(long, value_name = "N")]
    pub count: Option<NonZeroUsize>,
    /// The file to write [default: NAME.share]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Take back what NAME has, so that others can mark it
    #[arg(long, conflicts_with_all = ["only", "count", "out"])]
    pub cancel: bool,
}

#[derive(Args)]
pub struct Merge {
    /// The gradebook's folder
    pub dir: PathBuf,
    /// A file that `share` wrote, and an assistant has marked
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Show {
    /// The gradebook's folder
    pub dir: PathBuf,
    /// As in grades.csv, or a name, an id or an email address
    pub student: String,
    /// Mark the kept files again, on the same exercise and seed, and compare. Nothing is recorded
    #[arg(long)]
    pub rerun: bool,
    /// Run the student's code even where it cannot be confined
    #[arg(long, requires = "rerun")]
    pub allow_unconfined: bool,
    /// Write the files that were marked into this new folder, in place of showing them
    #[arg(long, value_name = "PATH")]
    pub files: Option<PathBuf>,
}

#[derive(Args)]
pub struct Export {
    /// The gradebook's folder
    pub dir: PathBuf,
    /// More gradebooks, whose marks go in the same sheet for Canvas, Blackboard or Brightspace
    #[arg(value_name = "DIR")]
    pub others: Vec<PathBuf>,
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub to: Destination,
    /// With `--to feedback`, write one zip for this LMS to hand out
    #[arg(long = "for", value_enum, value_name = "LMS")]
    pub zip_for: Option<ZipFor>,
    /// With `--to moodle`, fill in the feedback comments too
    #[arg(long)]
    pub comments: bool,
    /// The LMS's own sheet, to fill in [default: the one given to `grade`]
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
    /// The assignment in the LMS's sheet, once for each gradebook [default: the one with the exercise's title]
    #[arg(long, value_name = "TITLE")]
    pub column: Vec<String>,
    /// Where to write it; - is standard output [default: in DIR]
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Export marks that no one has confirmed
    #[arg(long)]
    pub accept_provisional: bool,
    /// In the LMS's sheet, give 0 to those who handed in nothing
    #[arg(long)]
    pub zero_missing: bool,
    /// In the LMS's sheet, replace marks that did not come from this gradebook
    #[arg(long)]
    pub replace_marks: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Destination {
    Csv,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Json,
    /// A page for each student
    Feedback,
    /// Everyone's code and the starter, for Dolos and JPlag
    Sources,
    /// The class report
    #[value(alias = "html")]
    Report,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ZipFor {
    Canvas,
    Moodle,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Order {
    Name,
    /// The lowest provisional mark first
    Mark,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Source {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Schoology,
    Gradescope,
    /// Clones, named CLASSROOM-ASSIGNMENT-USERNAME
    Repositories,
    /// A file or a folder for each student
    Folders,
}

impl From<Source> for Kind {
    fn from(source: Source) -> Self {
        match source {
            Source::Canvas => Self::Canvas,
            Source::Moodle => Self::Moodle,
            Source::Blackboard => Self::Blackboard,
            Source::Brightspace => Self::Brightspace,
            Source::Schoology => Self::Schoology,
            Source::Gradescope => Self::Gradescope,
            Source::Repositories => Self::Repositories,
            Source::Folders => Self::Folders,
        }
    }
}

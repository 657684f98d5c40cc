//! Every command and flag.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::class::arguments::{Export, Grade, Merge, Review, Share, Show};
use crate::marking::runner::reference::SERVE_REFERENCE;
use crate::services::class::lateness::Penalty;

/// An autograder and REPL for programming courses. With no command, it opens the REPL.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    after_help = "Examples:
  grader start wheel --lang java                    begin an exercise
  grader check                                      mark your work
  grader grade wheel submissions.zip --out marks    mark a class"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Log which files are chosen, how students are linked, and each command that is run
    #[arg(long, global = true, display_order = 1000)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the exercises, their marks and their languages
    #[command(after_help = "Example:\n  grader list --format json")]
    List {
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Write a workspace with the brief and a starter
    #[command(after_help = "Example:\n  grader start wheel --lang java")]
    Start(Start),
    /// Mark a submission, or audit an exercise
    #[command(after_help = "Examples:
  grader check                   mark the workspace that you are in
  grader check wheel work.zip    mark one submission
  grader check exercises/wheel   audit an exercise folder")]
    Check(Check),
    /// Find the lines that hold the mistake; ask again to be told more
    #[command(after_help = "Examples:
  grader why
  grader why median work.py --format json")]
    Why(Diagnose),
    /// Run the smallest failing case line by line
    #[command(after_help = "Examples:
  grader trace
  grader trace --call \"median([3, 1, 2])\"")]
    Trace {
        #[command(flatten)]
        subject: Diagnose,
        /// A call of your own to trace, or a move of the game
        #[arg(long, conflicts_with = "only")]
        call: Option<String>,
    },
    /// Mark the workspace again at each save
    #[command(after_help = "Example:\n  grader watch")]
    Watch(WorkToMark),
    /// Zip the workspace for handing in, and mark that zip
    #[command(after_help = "Example:\n  grader pack --out jo-wheel.zip")]
    Pack(Pack),
    /// Take a corrected exercise into the workspace, and keep the work
    #[command(after_help = "Example:\n  grader update ~/Downloads/queue.zip")]
    Update {
        /// The new handout: a zip or a folder
        package: String,
    },
    /// Make an exercise from your tests, from a template, or from another exercise
    #[command(after_help = "Examples:
  grader new median --stub median.py --solution answer.py --tests test_median.py
  grader new median --lang python
  grader new my-wheel --from wheel")]
    New(New),
    /// Write a handout for students, or an autograder for a platform
    #[command(after_help = "Examples:
  grader package median --for students --out median.zip
  grader package median --for gradescope --out autograder.zip")]
    Package(Package),
    /// Mark a class into a gradebook
    #[command(
        after_help = "Example:\n  grader grade wheel submissions.zip --out marks --sheet gradebook.csv"
    )]
    Grade(Grade),
    /// Mark against a rubric, confirm provisional marks, or give a mark by hand
    #[command(after_help = "Examples:
  grader review marks
  grader review marks --set jo game=4 --reason \"The tie was handled.\"")]
    Review(Review),
    /// Give an assistant some of the hand marking, as one file
    #[command(after_help = "Example:\n  grader share marks --to Kit --count 40")]
    Share(Share),
    /// Take an assistant's marks back into the gradebook
    #[command(after_help = "Example:\n  grader merge marks Kit.share")]
    Merge(Merge),
    /// Show one student's files, report, penalties and history
    #[command(after_help = "Example:\n  grader show marks jo --rerun")]
    Show(Show),
    /// Write marks or feedback for an LMS
    #[command(after_help = "Examples:
  grader export marks --to canvas --sheet gradebook.csv
  grader export marks --to feedback")]
    Export(Export),
    /// Play the games and step through your own code
    #[command(after_help = "Example:\n  grader repl wheel")]
    Repl(Repl),
    /// Play the games and see your marks in a browser
    #[command(after_help = "Example:\n  grader serve --port 8000")]
    Serve {
        #[command(flatten)]
        opening: Repl,
        /// The port on this machine; 0 is any free one [default: 7878, if that is free]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Show the compilers and the confinement that this machine has
    #[command(after_help = "Example:\n  grader doctor")]
    Doctor {
        /// An exercise whose libraries to install and show [default: that of the workspace you are in]
        exercise: Option<String>,
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Print the script that completes these commands in a shell
    #[command(after_help = "Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions fish > ~/.config/fish/completions/grader.fish")]
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Autograde(Autograde),
    #[command(name = SERVE_REFERENCE, hide = true)]
    ServeReference { module: String },
    #[command(name = crate::language::SERVE_LANGUAGE, hide = true)]
    ServeLanguage { id: String },
}

#[derive(Args)]
pub struct Start {
    /// A bundled name, a handout or an exercise folder
    pub exercise: String,
    /// Where to write it [default: the exercise's name]
    pub dir: Option<PathBuf>,
    /// The language to work in: rust, java or python [default: the exercise's first]
    #[arg(long)]
    pub lang: Option<String>,
}

#[derive(Args)]
pub struct New {
    /// The folder to make, whose name the exercise takes
    pub dir: PathBuf,
    /// rust, java or python [default: rust; with --from, all that it has]
    #[arg(long)]
    pub lang: Option<String>,
    /// A bundled name or an exercise folder to copy, or an Exercism exercise to import
    #[arg(long, value_name = "EXERCISE", group = "source")]
    pub from: Option<String>,
    /// What students start from: a file or a folder
    #[arg(long, value_name = "PATH", group = "source", requires_all = ["solution", "tests"])]
    pub stub: Option<PathBuf>,
    /// Your own answer: a file or a folder
    #[arg(long, value_name = "PATH", requires = "stub")]
    pub solution: Option<PathBuf>,
    /// Your tests: files or folders. Each test becomes a check
    #[arg(long, value_name = "PATH", num_args = 1.., requires = "stub")]
    pub tests: Vec<PathBuf>,
    /// Libraries that the tests or the code need: jars, Python packages or crates
    #[arg(long, value_name = "JAR", num_args = 1.., requires = "source")]
    pub lib: Vec<String>,
    /// Make checks of tests that are marked to be skipped, too
    #[arg(long, requires = "source")]
    pub include_skipped: bool,
}

#[derive(Args)]
pub struct Package {
    /// A bundled name or an exercise folder
    pub exercise: String,
    #[arg(long = "for", value_enum, value_name = "WHOM")]
    pub audience: Audience,
    /// A zip, or a new folder
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// For Gradescope: what each day after its due date costs, as 10% or in marks
    #[arg(long, value_name = "COST")]
    pub late_penalty: Option<Penalty>,
    /// Whose calendar days those are, such as Europe/London [default: each is 24 hours]
    #[arg(long, value_name = "ZONE", requires = "late_penalty", value_parser = time_zone)]
    pub time_zone: Option<String>,
    /// For an autograder: count the provisional marks for prose, which nobody there reviews
    #[arg(long)]
    pub accept_provisional: bool,
    /// For Classroom 50: put in the hidden checks, though anyone can then read them
    #[arg(long)]
    pub include_hidden: bool,
}

fn time_zone(name: &str) -> Result<String, &'static str> {
    jiff::tz::TimeZone::get(name)
        .map(|_| name.to_owned())
        .map_err(|_| "write a name such as Europe/London")
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Audience {
    Students,
    Gradescope,
    Classroom50,
}

#[derive(Args)]
pub struct Autograde {
    #[arg(long = "for", value_enum)]
    pub platform: Platform,
    pub exercise: PathBuf,
    #[arg(long)]
    pub late_penalty: Option<Penalty>,
    #[arg(long)]
    pub time_zone: Option<String>,
    #[arg(long)]
    pub accept_provisional: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Platform {
    Setup,
    Gradescope,
    Classroom50,
}

#[derive(Args)]
pub struct Check {
    /// A bundled name, an exercise folder or a workspace
    pub exercise: Option<String>,
    /// A file, a folder or a zip
    pub submission: Option<PathBuf>,
    /// The seed for the random trials [default: the exercise's own]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Report on one part or one check
    #[arg(long, value_name = "PART_OR_CHECK")]
    pub only: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// With `--format gradescope`: count the provisional marks for prose
    #[arg(long)]
    pub accept_provisional: bool,
    /// Audit the exercise itself
    #[arg(long, conflicts_with = "submission", help_heading = "Audit")]
    pub audit: bool,
    /// Audit on this many seeds in a row
    #[arg(long, value_name = "N", conflicts_with = "submission", help_heading = "Audit")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pub seeds: Option<u64>,
    /// Mark small faulty versions of the solution, and show those that keep full marks
    #[arg(long, conflicts_with_all = ["submission", "only"], help_heading = "Audit")]
    pub mutants: bool,
    /// Audit one language, in place of all that are installed
    #[arg(long, conflicts_with = "submission", help_heading = "Audit")]
    pub lang: Option<String>,
    /// Rewrite the snapshots from the solution's output
    #[arg(long, conflicts_with = "submission", help_heading = "Audit")]
    pub update_snapshots: bool,
}

#[derive(Args)]
pub struct WorkToMark {
    /// A workspace, a bundled name or an exercise folder [default: the workspace that you are in]
    pub exercise: Option<String>,
    /// A file or a folder
    pub submission: Option<PathBuf>,
}

#[derive(Args)]
pub struct Diagnose {
    #[command(flatten)]
    pub work: WorkToMark,
    /// Look into one part or one check
    #[arg(long, value_name = "CHECK")]
    pub only: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
}

#[derive(Args)]
pub struct Pack {
    #[command(flatten)]
    pub work: WorkToMark,
    /// Where to write the zip [default: EXERCISE-handin.zip in the workspace]
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
}

#[derive(Args, Default)]
pub struct Repl {
    /// A bundled name, an exercise folder or a workspace
    pub exercise: Option<String>,
    /// Your code: a file, a folder or a zip
    pub submission: Option<PathBuf>,
    /// The seed for the games [default: the exercise's own]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Gradescope,
    Html,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
}

//! `grader grade`.

use super::arguments::Grade;
use super::{as_word, confinement, findings, note};
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::front::cli::Exit;
use crate::front::terminal;
use crate::model::exercise::Exercise;
use crate::services::catalog;
use crate::services::class::Class;
use crate::services::class::download::{Download, Hints};
use crate::services::class::export::tables;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::gradebook::outputs::{BESIDE, FILES, Output};
use crate::services::class::grading::{self, Options};
use crate::services::class::sheet::Sheet;
use crate::services::class::student::Outcome;

pub fn run(arguments: &Grade) -> Result<Exit> {
    let exercise = catalog::open_whole(&arguments.exercise)?;
    let sheet = arguments.sheet.as_deref().map(Sheet::open).transpose()?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let options = Options {
        sheet: sheet.as_ref(),
        seed: arguments.seed,
        deadline: arguments.deadline.as_deref(),
        penalty: arguments.late_penalty,
        extensions: &arguments.extension,
        regrades: arguments.regrade,
        prunes: arguments.prune,
        links: &arguments.link,
        is_forced: arguments.force,
        jobs: arguments.jobs.map_or(cores, usize::from),
        progress: &|done, all| terminal::progress_bar("Marking", done, all),
    };
    grading::validate(&options)?;
    confinement(arguments.allow_unconfined)?;
    refuse_to_overwrite(arguments)?;
    let download = open_download(arguments, &exercise, sheet.as_ref())?;
    let open = || {
        Gradebook::open_to_mark(&arguments.out, || {
            terminal::print_aside(&note(&format!(
                "Another grader is marking into {}. Waiting for it to end.",
                as_word(&arguments.out)
            )));
        })
    };
    let (book, run) = grading::grade(&arguments.out, open, (&exercise, &download), &options)?;
    terminal::end_progress();
    let files = tables::files(&run.class, &download.strays);
    book.save_output(&Output::at(book.folder.join(FILES)), &files)?;
    terminal::print(&findings::of(&run, &download, arguments))?;
    verdict(&run.class)
}

fn refuse_to_overwrite(arguments: &Grade) -> Result<()> {
    let sheet = arguments.sheet.as_ref().and_then(|sheet| sheet.canonicalize().ok());
    let is_sheet =
        |name: &&str| sheet.is_some() && arguments.out.join(name).canonicalize().ok() == sheet;
    match BESIDE.into_iter().find(is_sheet) {
        Some(name) => Err(Error::input(format!(
            "the sheet is where `grade` writes its own {name}. Rename the sheet, or name another folder after `--out`."
        ))),
        None => Gradebook::refuse_others_files(&arguments.out),
    }
}

fn open_download(
    arguments: &Grade,
    exercise: &Exercise,
    sheet: Option<&Sheet>,
) -> Result<Download> {
    if arguments
        .source
        .canonicalize()
        .is_ok_and(|source| arguments.out.canonicalize().is_ok_and(|out| out == source))
    {
        return Err(Error::input(
            "the gradebook would lie among the hand-ins. Name another folder after `--out`.",
        ));
    }
    let class = Gradebook::open(&arguments.out).and_then(|book| Class::load(&book)).ok();
    let sheet = sheet.or(class.as_ref().and_then(|class| class.sheet.as_ref()));
    let ids = sheet.iter().flat_map(|sheet| sheet.ids()).map(str::to_lowercase).collect();
    let linked = class.iter().flat_map(|class| &class.grades).filter(|own| own.is_listed);
    let earlier_starts = linked
        .filter_map(|own| {
            own.student.key.strip_prefix("folder:")?.strip_suffix(&own.student.handle)
        })
        .map(str::to_owned)
        .collect();
    let ignored: Vec<_> = arguments
        .sheet
        .iter()
        .chain([&arguments.out])
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    Download::open(
        &arguments.source,
        exercise,
        &Hints { kind: arguments.from.map(Into::into), ids, earlier_starts, ignored },
    )
}

fn verdict(class: &Class) -> Result<Exit> {
    let unmarked =
        || class.grades.iter().filter(|own| own.score().is_none()).map(|own| &own.student.outcome);
    match unmarked().filter(|outcome| matches!(outcome, Outcome::Fault { .. })).count() {
        0 => Ok(Exit::from_success(unmarked().all(|outcome| *outcome == Outcome::Missing))),
        faults => Err(Error::Machine(format!(
            "{} could not be marked, through a fault of this machine or the exercise. None has a mark. Mend that, and run the same command again.",
            words::count(faults, "hand-in")
        ))),
    }
}

//! `grader export`.

use std::path::{Path, PathBuf};

use super::arguments::{Destination, Export};
use super::{as_word, list, note};
use crate::class::Class;
use crate::class::download::Kind;
use crate::class::export::{self, feedback, lms, overview, sources, tables};
use crate::class::gradebook::Gradebook;
use crate::class::sheet::Sheet;
use crate::class::student::Outcome;
use crate::error::{Error, Result};
use crate::text::{Tag, Text, words};
use crate::{files, terminal};

pub fn run(arguments: &Export) -> Result<()> {
    let book = Gradebook::open(&arguments.dir)?;
    let class = Class::load(&book)?;
    let is_for_lms = matches!(arguments.to, Destination::Canvas | Destination::Moodle);
    if !is_for_lms
        && (arguments.sheet.is_some() || arguments.column.is_some() || arguments.zero_missing)
    {
        return Err(Error::input(
            "`--sheet`, `--column` and `--zero-missing` are for Canvas and Moodle. Leave them out.",
        ));
    }
    if is_for_lms || arguments.to == Destination::Feedback {
        refuse_unready(&class, arguments)?;
    } else if class.settings.unfinished.is_some() {
        terminal::print_aside(&note(
            "The last `grader grade` has not finished, so these marks may be incomplete.",
        ));
    }
    match arguments.to {
        Destination::Csv => {
            file(&class, arguments, export::GRADES, &tables::grades(&class), Text::default())
        }
        Destination::Json => {
            file(&class, arguments, "grades.json", &tables::json(&class), Text::default())
        }
        Destination::Report => file(
            &class,
            arguments,
            export::OVERVIEW,
            overview::page(&book, &class)?.as_bytes(),
            Text::default(),
        ),
        Destination::Canvas => for_lms(&class, arguments, Kind::Canvas, "canvas.csv"),
        Destination::Moodle => for_lms(&class, arguments, Kind::Moodle, "moodle.csv"),
        Destination::Feedback => {
            let (folder, count) =
                folder(arguments, "feedback", |draft| feedback::write(&book, &class, draft))?;
            let none = class.standings.iter().filter(|own| {
                own.score().is_none() && !matches!(own.student.outcome, Outcome::Unusable { .. })
            });
            let none =
                none.map(|own| (own.student.label(), own.why_unmarked().unwrap_or_default()));
            terminal::print(
                &(wrote(&folder)
                    + format!(" It has {}.\n", words::count(count, "page"))
                    + list("No page", none)),
            )
        }
        Destination::Sources => for_similarity(&book, &class, arguments),
    }
}

/// What students will see must be final.
fn refuse_unready(class: &Class, arguments: &Export) -> Result<()> {
    if class.settings.unfinished.is_some() {
        return Err(Error::input(
            "the last `grader grade` has not finished. Wait for it, or run it again.",
        ));
    }
    match class.unconfirmed().filter(|_| !arguments.accept_provisional) {
        Some(some) => Err(Error::input(format!(
            "{some}. Confirm them with `grader review {}`, or add `--accept-provisional`.",
            as_word(&arguments.dir)
        ))),
        None => Ok(()),
    }
}

fn for_lms(class: &Class, arguments: &Export, kind: Kind, name: &str) -> Result<()> {
    let sheet = arguments.sheet.as_deref().map(Sheet::open).transpose()?;
    let options = lms::Options {
        sheet: sheet.as_ref(),
        column: arguments.column.as_deref(),
        zeroes_missing: arguments.zero_missing,
    };
    let filled = lms::fill(class, kind, &options)?;
    let about = format!(
        "It has {} under {}, out of {}.",
        words::count(filled.count, "mark"),
        filled.column,
        filled.max
    );
    let notes = Text::join(filled.notes.iter().map(|own| note(own)), "");
    file(
        class,
        arguments,
        name,
        &filled.bytes,
        Text::from(about).wrapped() + notes + list("Left as they were", filled.left),
    )
}

fn for_similarity(book: &Gradebook, class: &Class, arguments: &Export) -> Result<()> {
    let (folder, languages) =
        folder(arguments, "sources", |draft| sources::write(book, class, draft))?;
    let mut text = wrote(&folder) + "\n";
    for (language, count) in languages {
        let (id, ending) = (language.id(), language.ending());
        let path = |name: &str| as_word(&folder.join(id).join(name));
        let (all, jplag) = (path("submissions"), if id == "python" { "python3" } else { id });
        text.line(format!("\n{} in {}:", words::count(count, "student"), language.name()));
        text.line(Tag::Command.of(format!(
            "  dolos run -l {id} --ignore {} {all}/*/*",
            path(&format!("starter{ending}"))
        )));
        text.line(
            Tag::Command
                .of(format!("  java -jar jplag.jar -l {jplag} -bc {} {all}", path("starter"))),
        );
    }
    terminal::print(&text)
}

fn file(
    class: &Class,
    arguments: &Export,
    name: &str,
    content: &[u8],
    remarks: Text,
) -> Result<()> {
    let path = arguments.out.clone().unwrap_or(arguments.dir.join(name));
    if path == Path::new("-") {
        terminal::print_aside(&remarks);
        return terminal::print_data(
            String::from_utf8_lossy(content).strip_suffix('\n').unwrap_or_default(),
        );
    }
    let is_it = |other: &PathBuf| {
        other.canonicalize().is_ok_and(|other| path.canonicalize().is_ok_and(|own| own == other))
    };
    let is_the_sheet = arguments.sheet.iter().any(is_it)
        || class
            .sheet
            .as_ref()
            .is_some_and(|sheet| std::fs::read(&path).is_ok_and(|held| held == sheet.bytes));
    if is_the_sheet || (path.exists() && path.extension() != Path::new(name).extension()) {
        return Err(Error::input(format!(
            "that would overwrite {}, which is no earlier export. Name another file after `--out`.",
            path.display()
        )));
    }
    files::save(&path, content)?;
    terminal::print(&(wrote(&path) + "\n" + remarks))
}

/// An earlier export is replaced whole, so that no old file is left. No other folder is touched.
fn folder<T>(
    arguments: &Export,
    name: &str,
    fill: impl FnOnce(&Path) -> Result<T>,
) -> Result<(PathBuf, T)> {
    let folder = arguments.out.clone().unwrap_or(arguments.dir.join(name));
    let stamp = ".exported";
    if folder == Path::new("-") {
        return Err(Error::input(format!(
            "`{name}` is a folder of files. Name a folder after `--out`."
        )));
    }
    if !folder.join(stamp).exists() {
        files::refuse_used(&folder)?;
    }
    let unwritable = |cause| Error::cannot_write(&folder, &cause);
    let beside = std::path::absolute(&folder).map_err(unwritable)?.with_file_name("");
    let draft = std::fs::create_dir_all(&beside)
        .and_then(|()| tempfile::tempdir_in(&beside))
        .map_err(unwritable)?;
    let new = draft.path().join(name);
    files::save(&new.join(stamp), "`grader export` replaces this folder whole.\n")?;
    let result = fill(&new)?;
    let _ = std::fs::rename(&folder, draft.path().join("old"));
    std::fs::rename(new, &folder).map_err(unwritable)?;
    Ok((folder.clone(), result))
}

fn wrote(path: &Path) -> Text {
    Tag::Strong.of(format!("Wrote {}.", path.display()))
}

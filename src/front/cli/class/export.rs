//! `grader export`.

use std::path::{Path, PathBuf};

use super::arguments::{Destination, Export};
use super::{as_word, list, note};
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::services::class::Class;
use crate::services::class::download::Kind;
use crate::services::class::export::{self, feedback, lms, overview, sources, tables};
use crate::services::class::gradebook::Gradebook;
use crate::services::class::gradebook::outputs::{BESIDE, GRADES, OVERVIEW, Output};
use crate::services::class::sheet::Sheet;
use crate::services::class::student::Outcome;

pub fn run(arguments: &Export) -> Result<()> {
    let book = Gradebook::open(&arguments.dir)?;
    let class = Class::load(&book)?;
    let is_for_lms = matches!(arguments.to, Destination::Canvas | Destination::Moodle);
    let has_flags_for_lms = arguments.sheet.is_some()
        || arguments.column.is_some()
        || arguments.zero_missing
        || arguments.replace_marks;
    if !is_for_lms && has_flags_for_lms {
        return Err(Error::input(
            "`--sheet`, `--column`, `--zero-missing` and `--replace-marks` are for Canvas and Moodle. Leave them out.",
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
            file(&book, arguments, GRADES, &tables::grades(&class), Text::default())
        }
        Destination::Json => {
            file(&book, arguments, "grades.json", &tables::json(&class), Text::default())
        }
        Destination::Report => file(
            &book,
            arguments,
            OVERVIEW,
            overview::page(&book, &class)?.as_bytes(),
            Text::default(),
        ),
        Destination::Canvas => for_lms(&book, &class, arguments, Kind::Canvas, "canvas.csv"),
        Destination::Moodle => for_lms(&book, &class, arguments, Kind::Moodle, "moodle.csv"),
        Destination::Feedback => {
            let (folder, count) = folder(&book, arguments, "feedback", |draft| {
                feedback::write(&book, &class, draft)
            })?;
            let none = class.grades.iter().filter(|own| {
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

fn for_lms(
    book: &Gradebook,
    class: &Class,
    arguments: &Export,
    kind: Kind,
    name: &str,
) -> Result<()> {
    let sheet = arguments.sheet.as_deref().map(Sheet::open).transpose()?;
    let options = lms::Options {
        sheet: sheet.as_ref(),
        column: arguments.column.as_deref(),
        zeroes_missing: arguments.zero_missing,
        replaces_marks: arguments.replace_marks,
    };
    let filled = lms::fill(book, class, kind, &options)?;
    let about = format!(
        "It has {} under {}, out of {}.",
        words::count(filled.count, "mark"),
        filled.column,
        filled.max
    );
    let notes = Text::join(filled.notes.iter().map(|own| note(own)), "");
    file(
        book,
        arguments,
        name,
        &filled.bytes,
        Text::from(about).wrapped() + notes + list("Left as they were", filled.left),
    )
}

fn for_similarity(book: &Gradebook, class: &Class, arguments: &Export) -> Result<()> {
    let (folder, languages) =
        folder(book, arguments, "sources", |draft| sources::write(book, class, draft))?;
    let mut text = wrote(&folder) + "\n";
    for (language, count) in languages {
        let (id, ending) = (language.id(), language.ending());
        let path = |name: &str| as_word(&folder.join(id).join(name));
        let (all, jplag) = (path("submissions"), language.descriptor().jplag_id);
        text.line(format!("\n{} in {}:", words::count(count, "student"), language.name()));
        text.line(Tag::Command.of(format!(
            "  dolos run -l {id} --ignore {} {all}/*/*",
            path(&format!("starter{ending}"))
        )));
        let base = match sources::is_base_code(&class.scheme, language) {
            true => format!(" -bc {}", path("starter")),
            false => String::new(),
        };
        text.line(Tag::Command.of(format!("  java -jar jplag.jar -l {jplag}{base} {all}")));
    }
    terminal::print(&text)
}

fn file(
    book: &Gradebook,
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
    let output = Output::at(path.clone());
    let is_here = |other: &Path| real(other) == real(&path);
    let is_reserved = BESIDE.iter().any(|own| *own != name && is_here(&book.folder.join(own)));
    if is_reserved || arguments.sheet.as_deref().is_some_and(is_here) {
        return Err(Error::input(format!(
            "that would overwrite {}, which is no earlier export. Name another file after `--out`.",
            path.display()
        )));
    }
    match name == GRADES && is_here(&book.folder.join(GRADES)) && !book.is_archived() {
        true => export::refresh_grades(book)?,
        false => book.save_output(&output, content)?,
    }
    terminal::print(&(wrote(&path) + "\n" + remarks))
}

/// One name for a file, which need not exist yet.
fn real(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    let by_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    path.canonicalize().ok().or_else(by_folder).or(Some(absolute.clone()))
}

fn folder<T>(
    book: &Gradebook,
    arguments: &Export,
    name: &str,
    fill: impl FnOnce(&Path) -> Result<T>,
) -> Result<(PathBuf, T)> {
    let folder = arguments.out.clone().unwrap_or(arguments.dir.join(name));
    if folder == Path::new("-") {
        return Err(Error::input(format!(
            "`{name}` is a folder of files. Name a folder after `--out`."
        )));
    }
    export::folder::write(book, &folder, fill).map(|result| (folder.clone(), result))
}

fn wrote(path: &Path) -> Text {
    Tag::Strong.of(format!("Wrote {}.", path.display()))
}

//! `grader export`.

use std::path::{Path, PathBuf};

use super::arguments::{Destination, Export, ZipFor};
use super::{as_word, list, note};
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::services::class::Class;
use crate::services::class::download::Kind;
use crate::services::class::export::{
    self, feedback, feedback_zip, lms, overview, sources, tables,
};
use crate::services::class::gradebook::Gradebook;
use crate::services::class::gradebook::outputs::{BESIDE, GRADES, OVERVIEW, Output};
use crate::services::class::sheet::Sheet;
use crate::services::class::student::Outcome;

pub fn run(arguments: &Export) -> Result<()> {
    let lms = match arguments.to {
        Destination::Canvas => Some((Kind::Canvas, "canvas.csv")),
        Destination::Moodle => Some((Kind::Moodle, "moodle.csv")),
        Destination::Blackboard => Some((Kind::Blackboard, "blackboard.csv")),
        Destination::Brightspace => Some((Kind::Brightspace, "brightspace.csv")),
        _ => None,
    };
    refuse_stray_flags(arguments, lms.map(|(kind, _)| kind))?;
    if let Some((kind, name)) = lms {
        return for_lms(arguments, kind, name);
    }
    let book = Gradebook::open(&arguments.dir)?;
    let class = Class::load(&book)?;
    if arguments.to == Destination::Feedback {
        refuse_unready(&book, &class, arguments)?;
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
        Destination::Sources => for_similarity(&book, &class, arguments),
        _ => match arguments.zip_for {
            Some(lms) => zipped_feedback(&book, &class, arguments, lms),
            None => pages(&book, &class, arguments),
        },
    }
}

fn refuse_stray_flags(arguments: &Export, lms: Option<Kind>) -> Result<()> {
    let has_flags_for_lms = arguments.sheet.is_some()
        || !arguments.column.is_empty()
        || arguments.zero_missing
        || arguments.replace_marks;
    let faults = [
        (
            lms.is_none() && has_flags_for_lms,
            "`--sheet`, `--column`, `--zero-missing` and `--replace-marks` are for an LMS's sheet. Leave them out.",
        ),
        (
            arguments.zip_for.is_some() && arguments.to != Destination::Feedback,
            "`--for` goes with `--to feedback`. Leave it out.",
        ),
        (
            arguments.comments && lms != Some(Kind::Moodle),
            "`--comments` goes with `--to moodle`. Leave it out.",
        ),
        (
            !arguments.others.is_empty() && matches!(lms, None | Some(Kind::Moodle)),
            "only a sheet for Canvas, Blackboard or Brightspace takes several gradebooks. Export each on its own.",
        ),
        (
            ![0, arguments.others.len() + 1].contains(&arguments.column.len()),
            "there must be one `--column` for each gradebook, in order, or none.",
        ),
    ];
    faults.iter().find(|(is_found, _)| *is_found).map_or(Ok(()), |(_, why)| Err(Error::input(*why)))
}

/// What students will see must be final.
fn refuse_unready(book: &Gradebook, class: &Class, arguments: &Export) -> Result<()> {
    let dir = as_word(&book.folder);
    if class.settings.unfinished.is_some() {
        return Err(Error::input(format!(
            "the last `grader grade` has not finished in {dir}. Wait for it, or run it again."
        )));
    }
    match class.unconfirmed().filter(|_| !arguments.accept_provisional) {
        Some(some) => Err(Error::input(format!(
            "{some}. Confirm them with `grader review {dir}`, or add `--accept-provisional`."
        ))),
        None => Ok(()),
    }
}

fn for_lms(arguments: &Export, kind: Kind, name: &str) -> Result<()> {
    let books = [&arguments.dir].into_iter().chain(&arguments.others).map(|dir| {
        let book = Gradebook::open(dir)?;
        let class = Class::load(&book)?;
        refuse_unready(&book, &class, arguments).map(|()| (book, class))
    });
    let books: Vec<(Gradebook, Class)> = books.collect::<Result<_>>()?;
    let sheet = arguments.sheet.as_deref().map(Sheet::open).transpose()?;
    let options = lms::Options {
        sheet: sheet.as_ref(),
        columns: &arguments.column,
        zeroes_missing: arguments.zero_missing,
        replaces_marks: arguments.replace_marks,
        has_comments: arguments.comments,
    };
    let export = lms::fill(&books, kind, &options)?;
    let (mut about, mut left) = (Text::default(), Text::default());
    for filled in export.columns {
        let (column, count) = (filled.entries.column, filled.entries.marks.len());
        let count = words::count(count, "mark");
        about +=
            Text::from(format!("It has {count} under {}, out of {}.", column.title, column.max))
                .wrapped();
        let place =
            if books.len() > 1 { format!(" under {}", column.title) } else { String::new() };
        left += list(&format!("Left as they were{place}"), filled.left);
    }
    let notes = Text::join(export.notes.iter().map(|own| note(own)), "");
    file(&books[0].0, arguments, name, &export.bytes, about + notes + left)
}

fn pages(book: &Gradebook, class: &Class, arguments: &Export) -> Result<()> {
    let (folder, count) =
        folder(book, arguments, "feedback", |draft| feedback::write(book, class, draft))?;
    let none = class.grades.iter().filter(|own| {
        own.score().is_none() && !matches!(own.student.outcome, Outcome::Unusable { .. })
    });
    let none = none.map(|own| (own.student.label(), own.why_unmarked().unwrap_or_default()));
    terminal::print(
        &(wrote(&folder)
            + format!(" It has {}.\n", words::count(count, "page"))
            + list("No page", none)),
    )
}

fn zipped_feedback(book: &Gradebook, class: &Class, arguments: &Export, lms: ZipFor) -> Result<()> {
    if arguments.out.as_deref() == Some(Path::new("-")) {
        return Err(Error::input("a zip is not text. Name a file after `--out`."));
    }
    let (kind, name, how) = match lms {
        ZipFor::Canvas => (Kind::Canvas, "canvas-feedback.zip", "Re-Upload Submissions"),
        ZipFor::Moodle => {
            (Kind::Moodle, "moodle-feedback.zip", "Upload multiple feedback files in a zip")
        }
    };
    let zip = feedback_zip::make(book, class, kind)?;
    let about = format!("It has {}. Give it to \"{how}\".", words::count(zip.count, "file"));
    let remarks = Text::from(about).wrapped() + list("Left out", zip.left_out);
    file(book, arguments, name, &zip.bytes, remarks)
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

//! The sheet of marks that an LMS takes back.

use jiff::Timestamp;
use maud::html;

use super::feedback::Feedback;
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::base::text::{harmless, words};
use crate::model::exercise::Marks;
use crate::services::class::Class;
use crate::services::class::download::Kind;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::sheet::table::{Table, as_text};
use crate::services::class::sheet::{Column, Entries, Row, Sheet};
use crate::services::class::student::{Outcome, Student};

pub struct Export {
    pub bytes: Vec<u8>,
    /// One for each gradebook.
    pub columns: Vec<Filled>,
    pub notes: Vec<String>,
}

/// One gradebook's column of the sheet.
pub struct Filled {
    pub entries: Entries,
    /// Each student whose cell was left as it was, and why.
    pub left: Vec<(String, String)>,
    /// How many different marks the sheet had in the cells that were filled.
    replaced: usize,
    /// How many marks are above the column's maximum.
    bonuses: usize,
    /// What the gradebook must remember, to know its own entries in a later sheet.
    sent: Vec<(String, Marks)>,
}

pub struct Options<'a> {
    pub sheet: Option<&'a Sheet>,
    /// Empty, or the assignment for each gradebook.
    pub columns: &'a [String],
    /// Whether those who handed in nothing get 0.
    pub zeroes_missing: bool,
    /// Whether a mark that did not come from this gradebook is replaced.
    pub replaces_marks: bool,
    /// Whether Moodle's column of comments is filled too.
    pub has_comments: bool,
}

/// `books` has at least one gradebook. Only a lone one can do without `options.sheet`.
pub fn fill(books: &[(Gradebook, Class)], lms: Kind, options: &Options) -> Result<Export> {
    let is_fit = |sheet: &&Sheet| sheet.lms() == Some(lms);
    let lone = books.first().filter(|_| books.len() == 1).map(|(_, class)| class);
    let has_canvas_ids = |class: &Class| {
        lms == Kind::Canvas && class.grades.iter().any(|own| own.student.source == Some(lms))
    };
    let sheet = options.sheet.or(lone.and_then(|class| class.sheet.as_ref()).filter(is_fit));
    match (sheet, lone) {
        (Some(sheet), _) if !is_fit(&sheet) => {
            Err(Error::input(format!("{} is not {}", sheet.name, wanted(lms))))
        }
        (Some(sheet), _) => fill_all(books, sheet, options),
        (None, Some(class)) if has_canvas_ids(class) => {
            let mut export = fill_all(books, &made_for_canvas(class)?, options)?;
            export.notes.push("Canvas will make a new assignment of this column, or ask which one it is. With `--sheet`, your own gradebook is filled in.".into());
            Ok(export)
        }
        (None, _) => Err(Error::input(format!("`--sheet` must name {}", wanted(lms)))),
    }
}

fn fill_all(books: &[(Gradebook, Class)], sheet: &Sheet, options: &Options) -> Result<Export> {
    if options.has_comments && !sheet.takes_comments() {
        return Err(Error::input(format!(
            "{} has no column of feedback comments. Turn on Feedback comments in the Moodle assignment's settings, and download the worksheet again.",
            sheet.name
        )));
    }
    let mut columns: Vec<Filled> = Vec::new();
    for (index, (book, class)) in books.iter().enumerate() {
        let column = sheet.column(&class.scheme, options.columns.get(index).map(String::as_str))?;
        if let Some(other) = columns.iter().position(|own| own.entries.column.title == column.title)
        {
            return Err(Error::input(format!(
                "{} and {} would both fill {}. Give a `--column` for each gradebook, in order.",
                books[other].0.folder.display(),
                book.folder.display(),
                column.title
            )));
        }
        columns.push(fill_column(book, class, sheet, column, options)?);
    }
    for ((book, _), filled) in books.iter().zip(&columns).filter(|(own, _)| !own.0.is_archived()) {
        book.write(|| {
            filled.sent.iter().try_for_each(|(cell, mark)| book.remember_sent(cell, *mark))
        })?;
    }
    let (bytes, separator) = sheet.filled(columns.iter().map(|own| &own.entries));
    let mut notes = Vec::new();
    if let replaced @ 1.. = columns.iter().map(|own| own.replaced).sum() {
        notes.push(format!(
            "It replaces {} that the sheet had.",
            words::count(replaced, "different mark")
        ));
    }
    if let bonuses @ 1.. = columns.iter().map(|own| own.bonuses).sum() {
        let effect = match sheet.lms() {
            Some(Kind::Moodle) => "Moodle takes no such grade, so the sheet has the maximum.",
            Some(Kind::Brightspace) => "Tick Can Exceed in the grade item's settings.",
            _ => "That goes up as extra credit.",
        };
        notes.push(format!(
            "Bonuses take {} above the maximum. {effect}",
            words::count(bonuses, "mark")
        ));
    }
    if separator == ';' && sheet.lms() == Some(Kind::Moodle) {
        notes.push("When you upload it, choose UTF-8 and the separator Semicolon.".into());
    }
    Ok(Export { bytes, columns, notes })
}

fn wanted(lms: Kind) -> &'static str {
    match lms {
        Kind::Canvas => "Canvas's gradebook. Download it with Grades, Export.",
        Kind::Blackboard => "Blackboard's Grade Center. Download it with Work Offline, Download.",
        Kind::Brightspace => {
            "Brightspace's grades. Download them with Grades, Export, with names and Points grade ticked."
        }
        _ => {
            "Moodle's grading worksheet. Turn on Offline grading worksheet in the assignment's settings, and download it."
        }
    }
}

fn fill_column(
    book: &Gradebook,
    class: &Class,
    sheet: &Sheet,
    column: Column,
    options: &Options,
) -> Result<Filled> {
    let students: Vec<&Student> = class.grades.iter().map(|grade| &grade.student).collect();
    let links = sheet.link(&students, &class.settings.links);
    let has_work = |index: &usize| students[*index].outcome != Outcome::Missing;
    if !links.students.iter().flatten().any(has_work) {
        return Err(Error::input(format!(
            "no student who handed in is on {}. Name the sheet of this class and this assignment, \
             or say whose work is whose with `grader grade --sheet FILE --link HANDIN=STUDENT`.",
            sheet.name
        )));
    }
    let (mut marks, mut left, mut replaced, mut bonuses) = (Vec::new(), Vec::new(), 0, 0);
    for ((row, index), doubt) in sheet.rows.iter().zip(&links.students).zip(&links.unsettled) {
        let grade = index.map(|index| &class.grades[index]);
        if !row.is_real() && grade.is_none() {
            continue;
        }
        let doubt = doubt.as_ref().or(grade.and_then(|own| own.unsettled.as_ref()));
        let due = grade.and_then(|own| class.settings.lateness.due(&own.student));
        let has_time = due.is_some_and(|due| due.timestamp() > Timestamp::now());
        let awaited = grade.filter(|own| own.score().is_some()).and_then(StudentGrade::awaited);
        let mark = match sheet.protection(row, &column) {
            Some(why) => Err(why.to_owned()),
            None if awaited.is_some() => Err(awaited.unwrap_or_default()),
            None if has_time && grade.is_some_and(|own| own.score().is_none()) => {
                Err("they have no mark, and their work is not due yet".into())
            }
            None => mark_for(grade, doubt, sheet.held(row, &column), &column, options),
        };
        // Moodle ignores a grade above its maximum. The other systems take it as extra credit.
        let most = if sheet.lms() == Some(Kind::Moodle) {
            column.max
        } else {
            Marks::from_hundredths(u64::MAX)
        };
        bonuses += usize::from(mark.as_ref().is_ok_and(|mark| *mark > column.max));
        let mark = mark.map(|mark| mark.min(most));
        let (held, old) = (sheet.held(row, &column), sheet.mark(row, &column));
        let is_own = old.map_or(Ok(false), |old| book.has_sent(&cell(row, &column), old))?;
        let name = grade.map_or(row.as_missing().label(), |own| own.student.label());
        match mark {
            Ok(mark) if held.is_empty() || old == Some(mark) => marks.push((row, mark, grade)),
            Ok(mark) if is_own || options.replaces_marks => {
                replaced += 1;
                marks.push((row, mark, grade));
            }
            Ok(mark) => left.push((
                name,
                format!("the sheet has {held} already. `--replace-marks` would make it {mark}"),
            )),
            Err(why) => left.push((name, why)),
        }
    }
    let rows = links.rows_by_student(students.len());
    for (grade, _) in class.grades.iter().zip(rows).filter(|(_, rows)| rows.is_empty()) {
        let unlisted =
            grade.score().map(|score| format!("not on the sheet, with {score}/{}", grade.max()));
        left.extend(unlisted.map(|why| (grade.student.label(), why)));
    }
    let (mut sent, mut comments) = (Vec::new(), Vec::new());
    for (row, mark, grade) in &marks {
        sent.push((cell(row, &column), *mark));
        let Some(grade) = grade.filter(|_| options.has_comments) else { continue };
        let Some(feedback) = Feedback::of(book, class, grade)? else { continue };
        let comment = moodle_comment(&feedback);
        let held = sheet.comment(row);
        if held.is_empty()
            || options.replaces_marks
            || book.has_sent(&comment_cell(row, held), Marks::ZERO)?
        {
            sent.push((comment_cell(row, &comment), Marks::ZERO));
            comments.push((row.line, comment));
        } else {
            let why = "the sheet has a comment already. `--replace-marks` would replace it";
            left.push((grade.student.label(), why.into()));
        }
    }
    let marks = marks.iter().map(|(row, mark, _)| (row.line, *mark)).collect();
    Ok(Filled { entries: Entries { column, marks, comments }, left, replaced, bonuses, sent })
}

/// A row's mark on the sheet's scale, or why it gets none. `held` is what its cell has now.
fn mark_for(
    grade: Option<&StudentGrade>,
    doubt: Option<&String>,
    held: &str,
    column: &Column,
    options: &Options,
) -> Result<Marks, String> {
    if let Some((grade, score)) = grade.and_then(|own| Some((own, own.score()?))) {
        return Ok(score.scaled(grade.max(), column.max));
    }
    let why = match doubt {
        _ if grade.is_some_and(|own| own.student.outcome != Outcome::Missing) => {
            "the work could not be marked"
        }
        Some(doubt) => &format!("unsettled. {doubt}"),
        None if !options.zeroes_missing => "nothing was handed in",
        None if held.is_empty() => return Ok(Marks::ZERO),
        None => "nothing was handed in, but the sheet has a mark",
    };
    Err(why.to_owned())
}

fn cell(row: &Row, column: &Column) -> String {
    format!("{} {}", row.key, column.title)
}

/// Moodle shows the cell as HTML. An empty element after a semicolon, as in `&lt;=`, keeps a
/// spreadsheet that splits the cell there from finding a formula.
fn moodle_comment(feedback: &Feedback) -> String {
    let comment = html! { @for line in feedback.outline() { p { (harmless(&line)) } } };
    let pieces = comment.0.split(';').map(|piece| {
        let is_formula = piece.trim_start().starts_with(['=', '+', '-', '@']);
        format!("{}{piece}", if is_formula { "<span></span>" } else { "" })
    });
    pieces.collect::<Vec<_>>().join(";")
}

/// A comment is remembered by its hash, so one that a teacher has edited is not taken for ours.
fn comment_cell(row: &Row, comment: &str) -> String {
    format!("{} comment {}", row.key, fingerprint([comment]))
}

/// The smallest sheet that Canvas will import, for when the instructor has given none.
fn made_for_canvas(class: &Class) -> Result<Sheet> {
    let head = [
        ["Student", "ID", "Section", &class.scheme.title],
        ["Points Possible", "", "", &class.scheme.max().to_string()],
    ];
    let students = class.grades.iter().map(|grade| &grade.student);
    let students = students.filter(|student| {
        student.source == Some(Kind::Canvas) && student.id.parse::<u64>().is_ok()
    });
    let rows =
        head.into_iter().chain(students.map(|student| [&*student.name, &student.id, "", ""]));
    Sheet::read(
        "a sheet of the students' Canvas ids".into(),
        Table::new(rows.map(|row| row.map(as_text).into())).written(),
    )
}

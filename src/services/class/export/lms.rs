//! The file that Canvas or Moodle takes back.

use jiff::Timestamp;

use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::model::exercise::Marks;
use crate::services::class::Class;
use crate::services::class::download::Kind;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::sheet::table::{Table, as_text};
use crate::services::class::sheet::{Column, Row, Sheet};
use crate::services::class::student::{Outcome, Student};

pub struct Filled {
    pub bytes: Vec<u8>,
    pub column: String,
    pub max: Marks,
    pub count: usize,
    /// Each student whose cell was left as it was, and why.
    pub left: Vec<(String, String)>,
    pub notes: Vec<String>,
}

pub struct Options<'a> {
    pub sheet: Option<&'a Sheet>,
    pub column: Option<&'a str>,
    /// Whether those who handed in nothing get 0.
    pub zeroes_missing: bool,
    /// Whether a mark that did not come from this gradebook is replaced.
    pub replaces_marks: bool,
}

pub fn fill(book: &Gradebook, class: &Class, lms: Kind, options: &Options) -> Result<Filled> {
    let is_fit = |sheet: &&Sheet| sheet.lms() == Some(lms);
    match (options.sheet, class.sheet.as_ref().filter(is_fit)) {
        (Some(sheet), _) if !is_fit(&sheet) => {
            Err(Error::input(format!("{} is not {}", sheet.name, wanted(lms))))
        }
        (Some(sheet), _) | (None, Some(sheet)) => fill_in(book, class, sheet, options),
        (None, None)
            if lms == Kind::Canvas
                && class.grades.iter().any(|own| own.student.source == Some(lms)) =>
        {
            let mut filled = fill_in(book, class, &made_for_canvas(class)?, options)?;
            filled.notes.push("Canvas will make a new assignment of this column, or ask which one it is. With `--sheet`, your own gradebook is filled in.".into());
            Ok(filled)
        }
        (None, None) => Err(Error::input(format!("`--sheet` must name {}", wanted(lms)))),
    }
}

fn wanted(lms: Kind) -> &'static str {
    match lms {
        Kind::Canvas => "Canvas's gradebook. Download it with Grades, Export.",
        _ => {
            "Moodle's grading worksheet. Turn on Offline grading worksheet in the assignment's settings, and download it."
        }
    }
}

fn fill_in(book: &Gradebook, class: &Class, sheet: &Sheet, options: &Options) -> Result<Filled> {
    let column = sheet.column(&class.scheme, options.column)?;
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
    let (mut marks, mut left, mut replaced) = (Vec::new(), Vec::new(), 0);
    for ((row, index), doubt) in sheet.rows.iter().zip(&links.students).zip(&links.unsettled) {
        let grade = index.map(|index| &class.grades[index]);
        if !row.is_real() && grade.is_none() {
            continue;
        }
        let doubt = doubt.as_ref().or(grade.and_then(|own| own.unsettled.as_ref()));
        let due = grade.and_then(|own| class.settings.lateness.due(&own.student));
        let has_time = due.is_some_and(|due| due.timestamp() > Timestamp::now());
        let mark = match sheet.protection(row, &column) {
            Some(why) => Err(why.to_owned()),
            None if has_time && grade.is_some_and(|own| own.score().is_none()) => {
                Err("they have no mark, and their work is not due yet".into())
            }
            None => mark_for(grade, doubt, sheet.held(row, &column), &column, options),
        };
        let (held, old) = (sheet.held(row, &column), sheet.mark(row, &column));
        let is_own = old.map_or(Ok(false), |old| book.has_sent(&cell(row, &column), old))?;
        let name = grade.map_or(row.as_missing().label(), |own| own.student.label());
        match mark {
            Ok(mark) if held.is_empty() || old == Some(mark) => marks.push((row, mark)),
            Ok(mark) if is_own || options.replaces_marks => {
                replaced += 1;
                marks.push((row, mark));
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
    if !book.is_archived() {
        let remember = |(row, mark): &(&Row, Marks)| book.remember_sent(&cell(row, &column), *mark);
        book.write(|| marks.iter().try_for_each(remember))?;
    }
    let (bytes, separator) = sheet.filled(&column, &marks);
    let mut notes = Vec::new();
    if replaced > 0 {
        notes.push(format!(
            "It replaces {} that the sheet had.",
            words::count(replaced, "different mark")
        ));
    }
    if separator == ';' && sheet.lms() == Some(Kind::Moodle) {
        notes.push("When you upload it, choose UTF-8 and the separator Semicolon.".into());
    }
    Ok(Filled { bytes, column: column.title, max: column.max, count: marks.len(), left, notes })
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

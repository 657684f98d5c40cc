//! The file that Canvas or Moodle takes back.

use std::collections::HashSet;

use crate::class::Class;
use crate::class::download::Kind;
use crate::class::sheet::Sheet;
use crate::class::sheet::table::{Table, as_text};
use crate::class::student::{Outcome, Student};
use crate::error::{Error, Result};
use crate::exercise::Marks;
use crate::text::words;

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
}

pub fn fill(class: &Class, lms: Kind, options: &Options) -> Result<Filled> {
    let is_fit = |sheet: &&Sheet| sheet.lms() == Some(lms);
    match (options.sheet, class.sheet.as_ref().filter(is_fit)) {
        (Some(sheet), _) if !is_fit(&sheet) => {
            Err(Error::input(format!("{} is not {}", sheet.name, wanted(lms))))
        }
        (Some(sheet), _) | (None, Some(sheet)) => fill_in(class, sheet, options),
        (None, None)
            if lms == Kind::Canvas
                && class.standings.iter().any(|own| own.student.source == Some(lms)) =>
        {
            let mut filled = fill_in(class, &made_for_canvas(class)?, options)?;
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

fn fill_in(class: &Class, sheet: &Sheet, options: &Options) -> Result<Filled> {
    let column = sheet.column(&class.scheme, options.column)?;
    let students: Vec<&Student> =
        class.standings.iter().map(|standing| &standing.student).collect();
    let linked = sheet.link(&students);
    if linked.iter().flatten().all(|index| students[*index].outcome == Outcome::Missing) {
        return Err(Error::input(format!(
            "no student who handed in is on {}. Name the sheet of this class and this assignment.",
            sheet.name
        )));
    }
    let (mut marks, mut left, mut replaced) = (Vec::new(), Vec::new(), 0);
    for (row, index) in
        sheet.rows.iter().zip(&linked).filter(|(row, index)| row.is_real() || index.is_some())
    {
        let standing = index.map(|index| &class.standings[index]);
        let is_missing =
            standing.is_none_or(|standing| standing.student.outcome == Outcome::Missing);
        let score = standing
            .and_then(|standing| Some(standing.score()?.scaled(standing.max(), column.max)));
        let gets_zero = is_missing && options.zeroes_missing && sheet.mark(row, &column).is_none();
        match (sheet.protection(row, &column), score.or(gets_zero.then_some(Marks::ZERO))) {
            (None, Some(mark)) => {
                replaced += usize::from(sheet.mark(row, &column).is_some_and(|old| old != mark));
                marks.push((row, mark));
            }
            (protection, _) => {
                let why = protection.unwrap_or(match is_missing {
                    true if options.zeroes_missing => {
                        "nothing was handed in, but the sheet has a mark"
                    }
                    true => "nothing was handed in",
                    false => "the work could not be marked",
                });
                left.push((
                    standing.map_or(row.name.clone(), |own| own.student.label()),
                    why.to_owned(),
                ));
            }
        }
    }
    let on_it: HashSet<usize> = linked.into_iter().flatten().collect();
    for (_, standing) in
        class.standings.iter().enumerate().filter(|(index, _)| !on_it.contains(index))
    {
        let unlisted = standing
            .score()
            .map(|score| format!("not on the sheet, with {score}/{}", standing.max()));
        left.extend(unlisted.map(|why| (standing.student.label(), why)));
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

/// The least that Canvas imports.
fn made_for_canvas(class: &Class) -> Result<Sheet> {
    let head = [
        ["Student", "ID", "Section", &class.scheme.title],
        ["Points Possible", "", "", &class.scheme.max().to_string()],
    ];
    let students = class.standings.iter().map(|standing| &standing.student);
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

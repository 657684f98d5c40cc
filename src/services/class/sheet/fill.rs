//! Putting marks into the LMS's own sheet.

use std::collections::BTreeSet;

use super::columns::plain;
use super::heading::{self, Assignment};
use super::table::{Line, as_text};
use super::{Row, Sheet, number};
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::model::exercise::Marks;
use crate::services::class::download::Kind;
use crate::services::class::scheme::Scheme;

/// Blackboard's other ways to show a mark. What it makes of a number in such a column is not known.
const NOT_SCORES: [&str; 4] = ["Percentage", "Letter", "Text", "Complete/Incomplete"];

/// The column that takes the marks.
pub struct Column {
    index: usize,
    pub title: String,
    /// What the LMS marks it out of.
    pub max: Marks,
    has_decimal_comma: bool,
}

/// What goes into the sheet for one assignment, each by the index of its line.
pub struct Entries {
    pub column: Column,
    pub marks: Vec<(usize, Marks)>,
    pub comments: Vec<(usize, String)>,
}

impl Sheet {
    /// In a sheet of several assignments, the one that is `chosen`, or else the one that has the exercise's title.
    pub fn column(&self, scheme: &Scheme, chosen: Option<&str>) -> Result<Column> {
        let header = &self.table.lines[0];
        let index = match self.columns.moodle {
            Some(moodle) => moodle.grade,
            None => self.assignment(scheme, chosen)?,
        };
        let title = header.cell(index).to_owned();
        let (line, cell) = match (self.columns.moodle, self.points_possible(), self.heading(index))
        {
            (Some(moodle), ..) => {
                let first = &self.table.lines[self.rows[0].line];
                (first, first.cell(moodle.max))
            }
            (_, Some(line), _) => (line, line.cell(index)),
            (.., Some(own)) if NOT_SCORES.contains(&own.shown_as) => {
                let why = format!(
                    "{} is shown as {}, and not in points. Set its primary display to Score, and download the sheet again.",
                    own.title, own.shown_as
                );
                return Err(self.error_at(header, &why));
            }
            (.., Some(own)) if self.lms() != Some(Kind::Canvas) => (header, own.max),
            _ => {
                return Err(Error::input(format!(
                    "{} has no `Points Possible` line to say what {title} is out of. Export the gradebook again.",
                    self.name
                )));
            }
        };
        let max = number(cell).filter(|max| !max.is_zero()).ok_or_else(|| {
            let cell = if cell.is_empty() { "nothing".into() } else { format!("`{}`", words::clipped(cell, 40)) };
            self.error_at(line, &format!("the maximum mark is given as {cell}. Grade the assignment in points, and write them like 100 or 12.5."))
        })?;
        let point = cell.chars().rfind(|c| ['.', ','].contains(c));
        let has_decimal_comma = point.map_or(self.table.delimiter == b';', |point| point == ',');
        Ok(Column { index, title, max, has_decimal_comma })
    }

    /// Why this row's mark must be left alone, such as the student being excused.
    pub fn protection(&self, row: &Row, column: &Column) -> Option<&'static str> {
        let line = &self.table.lines[row.line];
        match self.columns.moodle {
            Some(moodle) => ["no", "nein", "non", "nee", "nao", "nej", "nie"]
                .contains(&&*plain(line.cell(moodle.is_changeable)))
                .then_some("Moodle says that the grade cannot be changed"),
            None => match &*plain(line.cell(column.index)) {
                "ex" | "excused" | "exempt" => Some("they are excused"),
                "na" => Some("the sheet has N/A, so it is not assigned to them"),
                _ => None,
            },
        }
    }

    /// The mark that the row's cell has already, as written. Moodle shows none as a dash. Blackboard
    /// shows the state of the last attempt, with any earlier mark in brackets: `Needs Grading(8.00)`.
    pub fn held(&self, row: &Row, column: &Column) -> &str {
        let cell = self.table.lines[row.line].cell(column.index);
        let states = ["Needs Grading", "Needs Marking", "In Progress"];
        match states.iter().find_map(|state| cell.strip_prefix(state)) {
            Some(earlier) => earlier.trim_matches([' ', '(', ')']),
            None if cell == "-" => "",
            None => cell,
        }
    }

    /// The mark already in the row's cell, if the cell holds a number.
    pub fn mark(&self, row: &Row, column: &Column) -> Option<Marks> {
        number(self.held(row, column))
    }

    pub fn takes_comments(&self) -> bool {
        self.comments().is_some()
    }

    /// The feedback comment that the row has already.
    pub fn comment(&self, row: &Row) -> &str {
        self.comments().map_or("", |column| self.table.lines[row.line].cell(column))
    }

    /// The file, and its separator. Canvas and Moodle take semicolons as well as commas.
    pub fn filled<'a>(&self, all: impl Iterator<Item = &'a Entries>) -> (Vec<u8>, char) {
        let mut table = self.table.clone();
        // Drop the other assignments: the LMS would import any stale grade as a change.
        let mut kept: BTreeSet<usize> = self.columns.identity.iter().copied().collect();
        for Entries { column, marks, comments } in all {
            kept.insert(column.index);
            let point = if column.has_decimal_comma { "," } else { "." };
            for (line, mark) in marks {
                table.lines[*line].set(column.index, mark.to_string().replace('.', point));
            }
            for (line, comment) in comments {
                self.comments()
                    .into_iter()
                    .for_each(|at| table.lines[*line].set(at, comment.clone()));
            }
        }
        for line in &mut table.lines {
            if self.columns.moodle.is_none() {
                let cell = |at: &usize| line.cells.get(*at).cloned().unwrap_or_default();
                line.cells = kept.iter().map(cell).collect();
            }
            line.cells.iter_mut().for_each(|cell| *cell = defused(cell));
        }
        if table.delimiter != b';' || !matches!(self.lms(), Some(Kind::Canvas | Kind::Moodle)) {
            table.delimiter = b',';
        }
        (table.written(), table.delimiter.into())
    }

    fn comments(&self) -> Option<usize> {
        self.columns.moodle?.comments
    }

    fn heading(&self, column: usize) -> Option<Assignment<'_>> {
        heading::assignment(self.lms()?, self.table.lines[0].cell(column))
    }

    /// Canvas's line of maximum marks.
    fn points_possible(&self) -> Option<&Line> {
        self.lms().filter(|lms| *lms == Kind::Canvas)?;
        let others = (1..self.table.lines.len())
            .filter(|index| self.rows.binary_search_by_key(index, |row| row.line).is_err());
        let mut others = others.map(|index| &self.table.lines[index]);
        let is_named = |line: &&Line| line.cells.iter().any(|cell| plain(cell) == "pointspossible");
        others
            .clone()
            .find(is_named)
            .or_else(|| others.find(|line| line.cells.iter().any(|cell| number(cell).is_some())))
    }

    fn assignment(&self, scheme: &Scheme, chosen: Option<&str>) -> Result<usize> {
        let header = &self.table.lines[0];
        let title =
            |index: usize| plain(self.heading(index).map_or(header.cell(index), |own| own.title));
        let has_points = |index: usize| {
            self.points_possible().is_some_and(|line| number(line.cell(index)).is_some())
        };
        let all: Vec<usize> = (0..header.cells.len())
            .filter(|index| self.heading(*index).is_some() || has_points(*index))
            .collect();
        let only = |is_wanted: &dyn Fn(usize) -> bool| match all
            .iter()
            .filter(|index| is_wanted(**index))
            .collect::<Vec<_>>()[..]
        {
            [only] => Some(*only),
            _ => None,
        };
        let [name, own] = [plain(&scheme.name), plain(&scheme.title)];
        let has_word = |index: usize| {
            let title = self.heading(index).map_or(header.cell(index), |own| own.title);
            title.split(|c: char| !c.is_alphanumeric()).any(|word| plain(word) == name)
        };
        let is_blank = |index: usize| {
            self.rows.iter().all(|row| number(self.table.lines[row.line].cell(index)).is_none())
        };
        let found = match chosen {
            Some(chosen) => only(&|index| header.cell(index) == chosen.trim()).or_else(|| {
                only(&|index| {
                    title(index) == plain(chosen)
                        || header.cell(index).ends_with(&format!("({chosen})"))
                })
            }),
            None => only(&|index| title(index) == own || title(index) == name)
                .or_else(|| {
                    only(&|index| {
                        has_word(index) || (!own.is_empty() && title(index).contains(&own))
                    })
                })
                .or_else(|| only(&|index| all.len() == 1 && is_blank(index))),
        };
        found.ok_or_else(|| {
            let titles = words::list(
                all.iter().take(30).map(|index| format!("\"{}\"", header.cell(*index))),
                "or",
            );
            Error::input(match (all.is_empty(), chosen) {
                (true, _) => format!(
                    "{} has no assignment. Make one in the LMS, and export the gradebook again.",
                    self.name
                ),
                (_, Some(chosen)) => {
                    format!("{} has no one assignment `{chosen}`. Choose from {titles}.", self.name)
                }
                (_, None) => format!(
                    "which assignment in {} takes these marks? Add `--column` with {titles}.",
                    self.name
                ),
            })
        })
    }
}

/// A cell of the instructor's sheet, changed only if a spreadsheet would take it for a formula.
fn defused(cell: &str) -> String {
    let is_number = cell.trim().replace(',', ".").parse::<f64>().is_ok();
    let is_formula = |piece: &str| {
        let piece = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_dash =
            piece.trim() == "-" || (piece.starts_with("- ") && !piece.contains(['(', '|', '!']));
        piece.starts_with(['=', '+', '-', '@']) && !is_dash
    };
    match cell.strip_prefix("=\"").and_then(|id| id.strip_suffix('"')) {
        // Unwrap `="007"`, the formula that makes a spreadsheet keep an id's leading zeros.
        Some(id) if id.chars().all(char::is_alphanumeric) => id.to_owned(),
        _ if !is_number && cell.split(';').any(is_formula) => as_text(cell),
        _ => cell.to_owned(),
    }
}

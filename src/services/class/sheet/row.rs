//! Reading one student from a line of the sheet.

use super::Sheet;
use super::columns::plain;
use crate::base::error::Result;
use crate::services::class::download::Kind;
use crate::services::class::student::{Outcome, Student};
use crate::services::class::time;

/// The prefix that turns a row's key into the key of a student who is only on the sheet.
pub const LISTED: &str = "listed:";

/// How Moodle's status starts for work that was not submitted, in several languages.
const DRAFT: [&str; 9] = [
    "draft",
    "reopened",
    "entwurf",
    "brouillon",
    "borrador",
    "bozza",
    "rascunho",
    "concept",
    "utkast",
];

/// One student on the sheet.
pub struct Row {
    /// The index of its line in the table.
    pub line: usize,
    pub key: String,
    pub name: String,
    pub email: String,
    /// The LMS's own number for them.
    pub(super) number: String,
    pub(super) ids: Vec<String>,
    /// In Blackboard's sheet only, in lower case.
    pub(super) username: String,
    pub(super) is_keyed_by_name: bool,
    /// The word before that number, which is their name when Moodle marks blind.
    pub(super) alias: String,
    /// The cells that could name their team.
    pub(super) groups: Vec<String>,
    /// These three are what Moodle says.
    pub(super) has_handed_in: bool,
    pub is_flagged_late: bool,
    pub is_draft: bool,
}

impl Sheet {
    /// `None` for a line with no student, such as `Points Possible` or a repeated header.
    pub(super) fn row(&self, index: usize) -> Result<Option<Row>> {
        let (line, columns) = (&self.table.lines[index], &self.columns);
        let cells = |columns: &[usize]| -> Vec<String> {
            let cells =
                columns.iter().map(|column| line.cell(*column)).filter(|cell| !cell.is_empty());
            cells
                .map(|cell| {
                    cell.strip_prefix("=\"")
                        .and_then(|cell| cell.strip_suffix('"'))
                        .unwrap_or(cell)
                        .to_owned()
                })
                .collect()
        };
        let (name, key_ids) = (cells(&columns.name).join(" "), cells(&columns.ids));
        // Brightspace writes `#` before each id, so that a spreadsheet keeps it as text.
        let ids = key_ids.iter().cloned().chain(cells(&columns.other_ids));
        let ids = ids.map(|id| id.trim_start_matches('#').to_owned()).filter(|id| !id.is_empty());
        let ids: Vec<String> = ids.collect();
        let email = line
            .cells
            .iter()
            .map(|cell| cell.trim())
            .find(|cell| cell.contains('@') && !cell.contains(' ') && !cell.starts_with('@'));
        let email = email.unwrap_or_default().to_owned();
        let written = cells(columns.number.as_slice()).concat();
        if let Some(mangled) = ids
            .iter()
            .filter(|_| columns.number.is_none())
            .chain([&written])
            .find(|id| is_mangled(id))
        {
            let why = format!(
                "a spreadsheet has turned this id into {mangled}. Download the sheet again, and do not save it from there."
            );
            return Err(self.error_at(line, &why));
        }
        let number: String = written
            .strip_suffix(".0")
            .or(written.strip_suffix(".00"))
            .or(written.strip_suffix(",00"))
            .unwrap_or(&written)
            .matches(|c: char| c.is_ascii_digit())
            .collect();
        let number = number.trim_start_matches('0').to_owned();
        // Google Classroom has these two lines under its header.
        let is_detail = ["Date", "Points"].contains(&&*name) && ids.is_empty() && index <= 2;
        let first_id = key_ids.iter().chain([&name]).chain(&ids).find(|id| !id.is_empty());
        let key = match (columns.lms.filter(|_| columns.number.is_some()), first_id) {
            _ if line.cells == self.table.lines[0].cells || is_detail => return Ok(None),
            (Some(_), _) if number.is_empty() || line.filled() < 2 => return Ok(None),
            (Some(Kind::Canvas), _) => format!("canvas:{number}"),
            (Some(_), _) => format!("moodle:{number}"),
            (None, Some(_)) if key_ids.len() > 1 => format!("roster:{}", key_ids.join(" ")),
            (None, Some(id)) => format!("roster:{id}"),
            (None, None) => return Ok(None),
        };
        let is_keyed_by_name = number.is_empty() && key_ids.iter().all(|id| *id == name);
        let alias = written.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        let before_grade = columns.moodle.map_or(0..0, |moodle| 0..moodle.grade);
        let may_be_group: Vec<usize> =
            before_grade.filter(|column| !columns.name.contains(column)).collect();
        let groups = cells(columns.group.as_ref().map_or(&may_be_group, std::slice::from_ref));
        let status =
            columns.moodle.and_then(|moodle| moodle.status).map_or("", |status| line.cell(status));
        let is_flagged_late = status.split(|c: char| !c.is_alphabetic()).any(|word| word == "late");
        let is_draft = DRAFT.iter().any(|word| plain(status).starts_with(word));
        let is_dated = columns.handed_in.is_some_and(|own| time::has_clock(line.cell(own)));
        // Moodle records a date once the form is opened, so ignore the date of a "No submission".
        let has_handed_in = status.starts_with("Submitted")
            || (columns.moodle.is_some() && is_dated && !status.starts_with("No submission"));
        Ok(Some(Row {
            line: index,
            key,
            name,
            email,
            number,
            ids,
            username: cells(columns.username.as_slice()).concat().to_lowercase(),
            is_keyed_by_name,
            alias,
            groups,
            has_handed_in,
            is_flagged_late,
            is_draft,
        }))
    }
}

impl Row {
    /// False for Canvas's test student.
    pub fn is_real(&self) -> bool {
        !["Student, Test", "Test Student"].contains(&&*self.name)
    }

    /// Whether `name` is a real name. In a one-column list it may be a username.
    pub(super) fn has_name(&self) -> bool {
        !self.name.is_empty() && (self.name.contains(' ') || !self.ids.contains(&self.name))
    }

    pub fn as_missing(&self) -> Student {
        let own = self.ids.iter().find(|id| **id != self.email && **id != self.name);
        let id = [&self.number]
            .into_iter()
            .chain(own)
            .find(|id| !id.is_empty())
            .cloned()
            .unwrap_or_default();
        let handle = match self.number.is_empty() {
            true => self.ids.first().unwrap_or(&self.name).clone(),
            false => format!("{}_{}", self.name, self.number),
        };
        let (key, name, email) =
            (format!("{LISTED}{}", self.key), self.name.clone(), self.email.clone());
        Student { key, handle, name, id, email, outcome: Outcome::Missing, ..Student::default() }
    }
}

/// Whether a spreadsheet has turned the id into scientific notation, such as `1.23E+11`.
fn is_mangled(id: &str) -> bool {
    id.to_lowercase().split_once("e+").is_some_and(|(digits, power)| {
        digits.replace(',', ".").parse::<f64>().is_ok() && power.parse::<u8>().is_ok()
    })
}

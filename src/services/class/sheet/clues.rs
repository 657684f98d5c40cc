//! What a student and a row of the sheet can have in common, and when that is evidence.

use std::collections::{BTreeSet, HashMap};

use super::row::LISTED;
use super::{Row, Sheet, names};
use crate::services::class::download::Kind;
use crate::services::class::student::Student;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Clue {
    /// An LMS's number or username on that LMS's own sheet, or the very row that a student came from.
    Key,
    Email,
    Id,
    /// What comes before the `@`.
    Mailbox,
    /// The name, with its exact accents.
    Spelling,
    Name,
    /// The name without some of its words. It never makes a match, but can make one ambiguous.
    ShortName,
}

/// Every clue, the most reliable first.
pub const CLUES: [Clue; 7] =
    [Clue::Key, Clue::Email, Clue::Id, Clue::Mailbox, Clue::Spelling, Clue::Name, Clue::ShortName];

impl Clue {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Key => "the sheet's own number",
            Self::Email => "email address",
            Self::Id => "id",
            Self::Mailbox => "the start of the email address",
            Self::Spelling | Self::Name | Self::ShortName => "name",
        }
    }
}

/// The sheet's rows, by each thing that could identify them.
pub struct Index<'a> {
    sheet: &'a Sheet,
    rows: HashMap<(Clue, String), Vec<&'a Row>>,
    /// Whether the ids on some other list than Canvas's own may be Canvas's numbers.
    has_canvas_numbers: bool,
}

impl<'a> Index<'a> {
    pub fn new(sheet: &'a Sheet, students: &[&Student]) -> Self {
        let mut rows: HashMap<_, Vec<&Row>> = HashMap::new();
        for (row, clue) in sheet.rows.iter().flat_map(|row| CLUES.map(|clue| (row, clue))) {
            for sign in signs_of_row(row, clue) {
                rows.entry((clue, sign)).or_default().push(row);
            }
        }
        let index = Self { sheet, rows, has_canvas_numbers: true };
        // The ids are not Canvas's if a student is listed by name, but not with their number.
        let mut from_canvas = students.iter().filter(|own| numbered_by(own) == Some(Kind::Canvas));
        let has_canvas_numbers = from_canvas.all(|student| {
            let named = index.sharing(student, Clue::Name);
            named.is_empty() || !named.is_disjoint(&index.sharing(student, Clue::Id))
        });
        Self { has_canvas_numbers, ..index }
    }

    /// The keys of the rows that share the clue with the student, whatever else speaks against it.
    pub fn sharing(&self, student: &Student, clue: Clue) -> BTreeSet<&'a str> {
        self.rows_sharing(student, clue).map(|row| &*row.key).collect()
    }

    /// The keys of the rows that the student's name could stand for.
    pub fn namesakes(&self, student: &Student) -> BTreeSet<&'a str> {
        &self.sharing(student, Clue::Name) | &self.sharing(student, Clue::ShortName)
    }

    /// The keys of the rows for which the clue is evidence.
    pub fn fitting(&self, student: &Student, clue: Clue) -> BTreeSet<&'a str> {
        let fitting = self.rows_sharing(student, clue).filter(|row| self.fits(student, row, clue));
        fitting.map(|row| &*row.key).collect()
    }

    /// Whether the sheet would have the student's number, if they were on it.
    pub fn goes_by_number(&self, student: &Student) -> bool {
        self.sheet.lms().is_some() && numbered_by(student) == self.sheet.lms()
    }

    pub fn rows_sharing(&self, student: &Student, clue: Clue) -> impl Iterator<Item = &'a Row> {
        let signs = signs_of_student(student, clue).into_iter();
        signs.filter_map(move |sign| self.rows.get(&(clue, sign))).flatten().copied()
    }

    fn fits(&self, student: &Student, row: &Row, clue: Clue) -> bool {
        let agrees = || names::agree(&student.name, &row.name);
        // A folder's name may be anything, so only a name from an LMS or a sheet can disagree.
        let is_named = ![&student.id, &student.handle].contains(&&student.name);
        let disagrees = || is_named && !student.name.is_empty() && row.has_name() && !agrees();
        let has_other_address =
            id(&student.email).zip(id(&row.email)).is_some_and(|(own, other)| own != other);
        match (clue, numbered_by(student)) {
            // A team and a participant may share a number, so the names must agree too.
            (Clue::Key, Some(Kind::Moodle)) => {
                row.name.is_empty() || agrees() || names::agree(&student.name, &row.alias)
            }
            (Clue::Key, _) => true,
            _ if self.goes_by_number(student) => false,
            (Clue::Email, _) => true,
            (Clue::Id, Some(Kind::Canvas)) => self.has_canvas_numbers && agrees(),
            // Students type their own ids into Gradescope, so check the name and email too.
            (Clue::Id | Clue::Mailbox, _) => {
                let may_be_namesake =
                    has_other_address && self.sharing(student, Clue::Name).len() > 1;
                !disagrees() && !may_be_namesake
            }
            // A row with a different email address may be another student of the same name.
            (Clue::Spelling | Clue::Name, _) => !has_other_address,
            (Clue::ShortName, _) => false,
        }
    }
}

fn key_of(student: &Student) -> &str {
    student.key.strip_prefix(LISTED).unwrap_or(&student.key)
}

fn numbered_by(student: &Student) -> Option<Kind> {
    match key_of(student).split(':').next() {
        Some("canvas") => Some(Kind::Canvas),
        Some("moodle") => Some(Kind::Moodle),
        Some("blackboard") => Some(Kind::Blackboard),
        _ => None,
    }
}

/// The row's values for `clue`. Moodle's participant number is not used as an id, because it
/// changes with each assignment.
fn signs_of_row(row: &Row, clue: Clue) -> Vec<String> {
    let number = Some(&row.number).filter(|_| row.key.starts_with("canvas:"));
    match clue {
        Clue::Key if row.username.is_empty() => vec![row.key.clone()],
        Clue::Key => vec![row.key.clone(), format!("blackboard:{}", row.username)],
        Clue::Email => id(&row.email).into_iter().collect(),
        Clue::Id => {
            let ids = row.ids.iter().filter(|id| **id != row.name || !id.contains(' '));
            ids.chain(number).chain([&row.email]).filter_map(|own| id(own)).collect()
        }
        Clue::Mailbox => row.email.split('@').next().and_then(id).into_iter().collect(),
        Clue::Spelling => id(&row.name).into_iter().collect(),
        Clue::Name => names::rotations(&row.name),
        Clue::ShortName => names::pairs(&row.name),
    }
}

fn signs_of_student(student: &Student, clue: Clue) -> Vec<String> {
    let folder = student.key.strip_prefix("folder:").unwrap_or_default();
    match (clue, numbered_by(student)) {
        (Clue::Key, Some(Kind::Moodle)) => vec![format!("moodle:{}", student.id)],
        (Clue::Key, _) => vec![key_of(student).into()],
        (Clue::Email, _) => id(&student.email).into_iter().collect(),
        (Clue::Id, Some(Kind::Canvas)) => id(&student.id).into_iter().collect(),
        (Clue::Id | Clue::Mailbox, None | Some(Kind::Blackboard)) => {
            [&student.id, &student.handle, folder].into_iter().filter_map(id).collect()
        }
        (Clue::Id | Clue::Mailbox, _) => Vec::new(),
        (Clue::Spelling, _) => id(&student.name).into_iter().collect(),
        (Clue::Name | Clue::ShortName, _) => vec![names::folded(&student.name)],
    }
}

/// Normalises an id for comparison. A number loses its leading zeros, as it does in a spreadsheet.
fn id(written: &str) -> Option<String> {
    let id = names::spelling(written);
    let is_number = id.bytes().all(|digit| digit.is_ascii_digit());
    Some(if is_number { id.trim_start_matches('0').to_owned() } else { id })
        .filter(|id| !id.is_empty())
}

//! Finding the header of a sheet, and what each of its columns holds.

use super::heading;
use super::table::{Line, Table};
use crate::base::text::words;
use crate::services::class::download::Kind;
use crate::services::class::time;

// Column headings, in the form that `plain` returns.
const NAME: &[&str] = &[
    "fullname",
    "name",
    "studentname",
    "student",
    "displayname",
    "vollstandigername",
    "nomcomplet",
    "nombrecompleto",
    "nom",
    "nombre",
];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename", "first", "vorname", "prenom"];
const LAST_NAME: &[&str] =
    &["lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos"];
const ID: &[&str] = &[
    "student",
    "id",
    "studentid",
    "sid",
    "idnumber",
    "studentnumber",
    "number",
    "userid",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "username",
    "user",
    "login",
    "loginid",
    "netid",
    "github",
    "githubusername",
    "identifier",
    "folder",
    "matrikelnummer",
];
/// Ids that identify a student in a download, but are no part of their row's stored key.
const OTHER_ID: &[&str] = &["orgdefinedid", "uniqueuserid"];
const HANDED_IN: &[&str] = &[
    "lastmodifiedsubmission",
    "submitted",
    "submittedat",
    "submissiontime",
    "handedin",
    "handedinat",
    "timestamp",
];
const EXTENSION: &[&str] = &["extension", "extensionduedate", "extensiondays"];
const GROUP: &[&str] =
    &["group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo", "gruppo", "groep"];
const STATUS: &[&str] = &["status", "statut", "estado", "stato"];
/// The columns by which Canvas's import identifies a student.
const CANVAS_IDENTITY: &[&str] = &[
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
];
/// How far down the header may be, below a title.
const DEEPEST_HEADER: usize = 12;

#[derive(Clone, Default)]
pub struct Columns {
    /// The LMS whose grade sheet it is. A roster has none.
    pub lms: Option<Kind>,
    /// The LMS's own number for a student.
    pub number: Option<usize>,
    pub name: Vec<usize>,
    pub ids: Vec<usize>,
    pub other_ids: Vec<usize>,
    /// In Blackboard's sheet, the id that its downloads have too.
    pub username: Option<usize>,
    pub handed_in: Option<usize>,
    pub extension: Option<usize>,
    pub group: Option<usize>,
    /// The columns that are exported with the marks. A Moodle worksheet is exported whole.
    pub identity: Vec<usize>,
    pub moodle: Option<Moodle>,
}

#[derive(Clone, Copy)]
pub struct Moodle {
    pub grade: usize,
    pub max: usize,
    pub is_changeable: usize,
    pub status: Option<usize>,
    /// The due date column, which exists only if some student has an override.
    pub due: Option<usize>,
    pub comments: Option<usize>,
}

/// A heading in small letters, without accents, spaces or signs.
pub fn plain(heading: &str) -> String {
    deunicode::deunicode(heading).to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

/// Finds the header, and removes the lines above it. A bare list of students is given a header.
pub fn find(table: &mut Table) -> Result<Columns, String> {
    let widest = table.lines.iter().map(Line::filled).max().ok_or("is empty. Download it again")?;
    let found = (0..table.lines.len().min(DEEPEST_HEADER)).find_map(|at| {
        let (header, body) = (&table.lines[at], &table.lines[at + 1..]);
        let headings: Vec<String> = header.cells.iter().map(|cell| plain(cell)).collect();
        let columns = blackboard(header, &headings)
            .or_else(|| brightspace(&headings))
            .or_else(|| canvas(header, &headings))
            .or_else(|| moodle(&headings, body))
            .or_else(|| roster(&headings));
        Some((at, columns.filter(|_| header.filled() * 2 >= widest)?))
    });
    if let Some((at, columns)) = found {
        table.lines.drain(..at);
        return Ok(columns);
    }
    if widest > 1 {
        let found = words::clipped(&table.lines[0].cells.join(", "), 80);
        return Err(format!(
            "has no column of students: its first line is `{found}`. Head a column `name`, `id`, `email` or `username`"
        ));
    }
    table.lines.insert(0, Line { number: 0, cells: vec!["student".into()] });
    Ok(Columns { name: vec![0], ids: vec![0], ..Columns::default() })
}

fn position(headings: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| headings.iter().position(|heading| heading == name))
}

fn roster(headings: &[String]) -> Option<Columns> {
    let is_id =
        |heading: &str| ID.contains(&heading) || heading.contains("email") || heading == "mail";
    let ids: Vec<usize> = (0..headings.len()).filter(|at| is_id(&headings[*at])).collect();
    let name = match (
        position(headings, FIRST_NAME),
        position(headings, LAST_NAME).or(position(headings, NAME)),
    ) {
        (Some(first), Some(last)) if headings[last] != "fullname" => vec![first, last],
        _ => position(headings, NAME).or(position(headings, LAST_NAME)).into_iter().collect(),
    };
    let (handed_in, extension) = (position(headings, HANDED_IN), position(headings, EXTENSION));
    let other_ids: Vec<usize> = position(headings, OTHER_ID).into_iter().collect();
    (!ids.is_empty() || !name.is_empty() || !other_ids.is_empty()).then(|| Columns {
        name,
        ids,
        other_ids,
        handed_in,
        extension,
        group: position(headings, GROUP),
        ..Columns::default()
    })
}

fn blackboard(header: &Line, headings: &[String]) -> Option<Columns> {
    header.cells.iter().find_map(|cell| heading::assignment(Kind::Blackboard, cell))?;
    let username = Some(position(headings, &["username"])?);
    // Every column of marks has `|` before its number, and no other column has.
    let identity = (0..headings.len()).filter(|at| !header.cell(*at).contains('|')).collect();
    Some(Columns { lms: Some(Kind::Blackboard), username, identity, ..roster(headings)? })
}

fn brightspace(headings: &[String]) -> Option<Columns> {
    let end = position(headings, &["endoflineindicator"])?;
    let columns = roster(headings)?;
    let identity = [&columns.other_ids, &columns.ids, &columns.name].into_iter().flatten();
    let identity = identity.copied().chain([end]).collect();
    Some(Columns { lms: Some(Kind::Brightspace), identity, ..columns })
}

fn canvas(header: &Line, headings: &[String]) -> Option<Columns> {
    let assignment = |cell| heading::assignment(Kind::Canvas, cell);
    let number = position(headings, &["id"])?;
    let is_canvas = position(headings, &["sisuserid", "sisloginid"]).is_some()
        || position(headings, &["student", "lastname"]).is_some()
            && (header.cell(number) == "ID" && position(headings, &["section"]).is_some()
                || header.cells.iter().any(|cell| assignment(cell).is_some()));
    let mut columns = roster(headings).filter(|_| is_canvas)?;
    columns.ids.retain(|id| {
        *id != number && !columns.name.contains(id) && assignment(header.cell(*id)).is_none()
    });
    if columns.name.is_empty() {
        columns.name = vec![0];
    }
    let is_identity =
        |at: &usize| columns.name.contains(at) || CANVAS_IDENTITY.contains(&&*headings[*at]);
    columns.identity = (0..headings.len()).filter(is_identity).collect();
    Some(Columns { lms: Some(Kind::Canvas), number: Some(number), ..columns })
}

/// Recognises a Moodle worksheet. Other languages have other headings in the same order, so there
/// the maximum grade is taken to be the last column with the same number in every row.
fn moodle(headings: &[String], body: &[Line]) -> Option<Columns> {
    let body: Vec<&Line> = body.iter().filter(|line| line.filled() > 2).collect();
    let first = body.first()?;
    let mut columns = roster(headings).unwrap_or_default();
    let (number, grade, max) = match position(headings, &["identifier"])
        .zip(position(headings, &["maximumgrade", "scale"]))
    {
        Some((number, max)) => {
            let is_grade =
                |heading: &String| heading.starts_with("grade") && !heading.starts_with("gradecan");
            (number, position(headings, &["grade"]).or(headings.iter().position(is_grade))?, max)
        }
        None => {
            let word = |line: &Line| {
                line.cell(0).trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
            };
            let is_numbered =
                |line: &&Line| word(line) == word(first) && word(line) != line.cell(0);
            let is_max = |at: &usize| {
                super::number(first.cell(*at)).is_some()
                    && body.iter().all(|line| line.cell(*at) == first.cell(*at))
            };
            let is_moodle = word(first).len() >= 6
                && body.iter().all(is_numbered)
                && !headings[0].ends_with(char::is_numeric);
            let max = (3..headings.len().saturating_sub(2)).rfind(is_max).filter(|_| is_moodle)?;
            columns.handed_in = (headings.len() > max + 3).then_some(max + 2);
            (0, max - 1, max)
        }
    };
    // Under blind marking, only the status lies between the number and the grade.
    if columns.name.is_empty() && number + 2 < grade {
        columns.name = vec![number + 1];
    }
    columns.ids.retain(|id| *id != number);
    let is_changeable = position(headings, &["gradecanbechanged"]).unwrap_or(max + 1);
    let status = position(headings, STATUS);
    // The dates of an override are the three before the grade: opening, due and cut-off.
    let is_dates = |at: &usize| {
        !headings.iter().any(|heading| heading == "identifier")
            && Some(*at) != status
            && body.iter().any(|line| time::has_clock(line.cell(*at)))
    };
    let due = position(headings, &["duedate"]).or(grade.checked_sub(2).filter(is_dates));
    // In any language, comments come last, after the two dates of the last changes.
    let is_translated = position(headings, &["identifier"]).is_none();
    let last = Some(max + 4).filter(|at| is_translated && at + 1 == headings.len());
    let comments = position(headings, &["feedbackcomments"]).or(last);
    let moodle = Moodle { grade, max, is_changeable, status, due, comments };
    columns.group = position(headings, GROUP);
    Some(Columns { lms: Some(Kind::Moodle), number: Some(number), moodle: Some(moodle), ..columns })
}

//! Who a student is, and what came of their hand-in.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::clock_time::ClockTime;
use super::download::Kind;
use super::lateness::Extension;
use super::sheet::{Row, Times};
use crate::base::text::words;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    /// A unique id that stays the same from one download to the next.
    pub key: String,
    /// What commands and `grades.csv` call them.
    pub handle: String,
    pub name: String,
    pub id: String,
    pub email: String,
    /// The kind of download that their work came in. One who is only on the sheet has none.
    pub source: Option<Kind>,
    pub handed_in: Option<Timestamp>,
    /// What `handed_in` is worked out from, where that needs the deadline's time zone.
    pub clock_time: Option<ClockTime>,
    /// The extensions on the sheet. The longest counts.
    #[serde(skip)]
    pub extensions: Vec<Extension>,
    /// Whether the sheet says that the work was never submitted.
    #[serde(skip)]
    pub is_draft: bool,
    /// Their id on the sheet, by which commands can name them too.
    #[serde(skip)]
    pub listed_id: String,
    /// For a team: its members' names, ids and addresses.
    #[serde(skip)]
    pub members: Vec<String>,
    /// The hash of the names in the download that their work came in.
    pub download: String,
    /// Canvas's number for their newest file, or Schoology's revision. A later one is larger.
    pub upload: Option<u64>,
    /// Whether the LMS says that it was late.
    pub is_flagged_late: bool,
    /// Whether their work came in an earlier download, and is not in the last.
    pub is_absent: bool,
    /// Whether they have been removed from the class, as by `--prune`. Their records stay.
    pub is_dropped: bool,
    pub outcome: Outcome,
    pub files: Vec<FileStatus>,
    /// The PDFs, pictures and the like in their hand-in, which are kept for a person to read.
    pub documents: Vec<Document>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    pub hash: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "status")]
pub enum Outcome {
    /// Marking was stopped before it got to them.
    #[default]
    Waiting,
    Marked {
        marking: i64,
    },
    /// They handed in nothing.
    Missing,
    Unusable {
        reason: String,
    },
    /// Marking failed through a fault of the grader or its machine.
    Fault {
        reason: String,
    },
}

/// What became of one file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FileStatus {
    pub path: String,
    /// Why it was not marked, unless it was.
    pub reason: Option<String>,
}

impl FileStatus {
    /// The reason for a file that the student has handed in again.
    pub const SUPERSEDED: &str = "a later attempt counts";

    pub fn skipped(path: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { path: path.into(), reason: Some(reason.into()) }
    }

    /// Whether the file was not marked and might hold work, unlike a usual project or build file.
    pub fn may_hide_work(&self) -> bool {
        let path = self.path.to_lowercase();
        let is_usual = [
            ".class",
            ".lock",
            ".toml",
            ".iml",
            ".xml",
            ".ctxt",
            ".bluej",
            "readme.md",
            "readme.txt",
        ];
        self.reason.as_ref().is_some_and(|why| why != Self::SUPERSEDED)
            && !is_usual.iter().any(|ending| path.ends_with(ending))
    }
}

impl Student {
    /// Fills in details from the student's row of the sheet, preferring its spelling of the name.
    pub fn complete_from(&mut self, row: &Row, times: Option<&Times>, is_team: bool) {
        self.extensions.extend(times.iter().flat_map(|times| &times.extensions));
        if !is_team && !row.name.is_empty() {
            self.name = row.name.clone();
        }
        let listed = row.as_missing();
        if is_team {
            self.members.extend([listed.name, listed.id, listed.email, listed.handle]);
        } else {
            self.listed_id = listed.id;
        }
        if !is_team && self.email.is_empty() {
            self.email = row.email.clone();
        }
        if self.outcome != Outcome::Missing {
            self.handed_in = times.and_then(|times| times.handed_in).or(self.handed_in);
            self.is_flagged_late |= row.is_flagged_late;
            self.is_draft |= row.is_draft;
        }
    }

    /// Whether the LMS hid their name, as Canvas does while it marks anonymously.
    pub fn is_anonymous(&self) -> bool {
        self.source == Some(Kind::Canvas) && self.handle.starts_with("anon_")
    }

    pub fn is_marked(&self) -> bool {
        matches!(self.outcome, Outcome::Marked { .. })
    }

    /// Whether the LMS shows that this hand-in came before the one that `other` has.
    pub fn is_older_than(&self, other: &Self) -> bool {
        let is_timed = self.source == Some(Kind::Gradescope);
        let clock_times = self.clock_time.as_ref().zip(other.clock_time.as_ref());
        self.upload.zip(other.upload).is_some_and(|(own, other)| own < other)
            || clock_times.is_some_and(|(own, other)| own.local < other.local)
            || self
                .handed_in
                .zip(other.handed_in)
                .is_some_and(|(own, other)| is_timed && own < other)
    }

    /// Their handle, with their name where the handle does not show it.
    pub fn label(&self) -> String {
        match self.handle.contains(&self.name) {
            true => self.handle.replace('\n', " "),
            false => format!("{} ({})", self.handle, self.name).replace('\n', " "),
        }
    }
}

/// Makes the handles unique, by adding a number to any that an earlier student has.
pub fn tell_apart(students: &mut [Student]) {
    let mut taken = HashSet::new();
    for student in students {
        student.handle = words::unused(&student.handle, |handle| taken.insert(handle.to_owned()));
    }
}

/// The index of the one student whom `typed` names.
pub fn find(students: &[&Student], typed: &str) -> Result<usize, String> {
    // `grades.csv` puts a quote before what a spreadsheet would take for a formula.
    let exact = |typed: &str| students.iter().position(|student| student.handle == typed);
    if let Some(index) = exact(typed).or_else(|| exact(typed.strip_prefix('\'')?)) {
        return Ok(index);
    }
    let wanted = typed.trim().to_lowercase();
    let has_member = |team: &&&Student| {
        team.members.iter().any(|own| !own.is_empty() && own.to_lowercase() == wanted)
    };
    if let Some(team) = students.iter().find(has_member) {
        return Err(format!(
            "`{typed}` is in a team, which has one mark for all its members. Name `{}`.",
            team.handle
        ));
    }
    let is_named = |student: &Student| {
        let unnumbered =
            student.handle.strip_suffix(&format!("_{}", student.id)).unwrap_or_default();
        let reversed = student.name.split_once(", ").map(|(last, first)| format!("{first} {last}"));
        let folder = student.key.split_once(':').map_or("", |(_, folder)| folder);
        [
            &student.handle,
            &student.name,
            &student.id,
            &student.listed_id,
            &student.email,
            unnumbered,
            folder,
            &reversed.unwrap_or_default(),
        ]
        .iter()
        .any(|own| !own.is_empty() && own.to_lowercase() == wanted)
    };
    let named: Vec<usize> =
        (0..students.len()).filter(|index| is_named(students[*index])).collect();
    let handles: Vec<String> =
        students.iter().map(|student| student.handle.to_lowercase()).collect();
    match named[..] {
        [only] => Ok(only),
        [] => {
            let lower: Vec<&str> = handles.iter().map(String::as_str).collect();
            let nearest = words::nearest(typed, &lower)
                .and_then(|near| lower.iter().position(|own| *own == near));
            let fix = match nearest {
                Some(index) => format!("Did you mean `{}`?", students[index].handle),
                None => "grades.csv lists the students.".into(),
            };
            Err(format!("there is no student `{}`. {fix}", words::clipped(typed, 60)))
        }
        _ => {
            let each = named.iter().take(5).map(|index| format!("`{}`", students[*index].handle));
            Err(format!(
                "{} students are called `{typed}`. Name {}.",
                named.len(),
                words::list(each, "or")
            ))
        }
    }
}

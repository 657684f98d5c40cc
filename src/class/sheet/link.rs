//! Finding each student's row. A match counts only if it is the only one, both ways round.

use std::collections::{BTreeSet, HashMap};

use super::columns::plain;
use super::row::LISTED;
use super::{Row, Sheet};
use crate::class::download::Kind;
use crate::class::student::Student;

/// What a student and a row can have in common, from the surest.
#[derive(Clone, Copy, PartialEq)]
enum Clue {
    Key,
    Email,
    IdAndName,
    Id,
    /// What comes before the `@`.
    Mailbox,
    /// The name, with its very accents.
    Spelling,
    Name,
    /// The number that one LMS has for them, on some other list.
    Number,
}

const CLUES: [Clue; 8] = [
    Clue::Key,
    Clue::Email,
    Clue::IdAndName,
    Clue::Id,
    Clue::Mailbox,
    Clue::Spelling,
    Clue::Name,
    Clue::Number,
];

impl Sheet {
    /// For each row, the index of its student. The rows of a team have the same one.
    pub fn link(&self, students: &[&Student]) -> Vec<Option<usize>> {
        let mut linked = self.teams(students);
        // Work in the last download comes first, then earlier work, then those with none.
        for (has_work, is_absent) in [(true, false), (true, true), (false, false)] {
            for clue in CLUES {
                let taken: BTreeSet<usize> = linked.iter().flatten().copied().collect();
                let seekers = students.iter().enumerate().filter(|(index, student)| {
                    (student.source.is_some(), student.is_absent) == (has_work, is_absent)
                        && !taken.contains(index)
                });
                self.link_by(
                    clue,
                    seekers.map(|(index, student)| (index, *student)).collect(),
                    &mut linked,
                );
            }
        }
        linked
    }

    /// A team's number is no participant's, though it may equal one.
    fn teams(&self, students: &[&Student]) -> Vec<Option<usize>> {
        let from_moodle =
            students.iter().enumerate().filter(|(_, student)| student.source == Some(Kind::Moodle));
        let by_name: HashMap<String, usize> =
            from_moodle.map(|(index, student)| (plain(&student.name), index)).collect();
        let team = |row: &Row| {
            let mut groups = row
                .groups
                .iter()
                .map(|group| plain(group))
                .filter(|group| *group != plain(&row.name));
            groups.find_map(|group| by_name.get(&group).copied())
        };
        self.rows.iter().map(team).collect()
    }

    fn link_by(&self, clue: Clue, seekers: Vec<(usize, &Student)>, linked: &mut [Option<usize>]) {
        if seekers.is_empty() {
            return;
        }
        let free = || self.rows.iter().enumerate().filter(|(index, _)| linked[*index].is_none());
        let mut rows: HashMap<String, BTreeSet<&str>> = HashMap::new();
        for (_, row) in free() {
            for sign in signs_of_row(row, clue) {
                rows.entry(sign).or_default().insert(&row.key);
            }
        }
        let mut claims: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, student) in seekers {
            // An LMS's own number settles it: two students may have one name.
            let is_settled = self.lms().is_some_and(|lms| numbered_by(student) == Some(lms));
            let signs = signs_of_student(student, clue)
                .into_iter()
                .filter(|_| clue == Clue::Key || !is_settled);
            let keys: BTreeSet<&str> =
                signs.filter_map(|sign| rows.get(&sign)).flatten().copied().collect();
            if let Some(key) = keys.first().filter(|_| keys.len() == 1) {
                claims.entry(key).or_default().push(index);
            }
        }
        for (row, student) in self.rows.iter().zip(linked) {
            if let Some(&[only]) = claims.get(&*row.key).map(Vec::as_slice) {
                student.get_or_insert(only);
            }
        }
    }
}

/// A Moodle number counts only with a word of the name, since it may be a team's.
fn with_words(key: &str, name: &str) -> impl Iterator<Item = String> {
    let words = name.split([' ', ',', '_', '-', '/']).chain([name]).map(plain);
    words.filter(|word| !word.is_empty()).map(move |word| format!("{key} {word}"))
}

fn key_of(student: &Student) -> &str {
    student.key.strip_prefix(LISTED).unwrap_or(&student.key)
}

fn numbered_by(student: &Student) -> Option<Kind> {
    match key_of(student).split(':').next() {
        Some("canvas") => Some(Kind::Canvas),
        Some("moodle") => Some(Kind::Moodle),
        _ => None,
    }
}

fn signs_of_row(row: &Row, clue: Clue) -> Vec<String> {
    let ids =
        || row.ids.iter().map(String::as_str).chain([&*row.number, &row.email]).filter_map(id);
    match clue {
        Clue::Key if row.key.starts_with("moodle:") && !row.name.is_empty() => {
            with_words(&row.key, &row.name).chain(with_words(&row.key, &row.alias)).collect()
        }
        Clue::Key => vec![row.key.clone()],
        Clue::Email => id(&row.email).into_iter().collect(),
        Clue::IdAndName => ids()
            .flat_map(|id| names(&row.name).into_iter().map(move |name| format!("{id} {name}")))
            .collect(),
        Clue::Id | Clue::Number => ids().collect(),
        Clue::Mailbox => row.email.split('@').next().and_then(id).into_iter().collect(),
        Clue::Spelling => id(&row.name).into_iter().collect(),
        Clue::Name => names(&row.name),
    }
}

fn signs_of_student(student: &Student, clue: Clue) -> Vec<String> {
    let folder = student.key.strip_prefix("folder:").unwrap_or_default();
    let name = Some(plain(&student.name)).filter(|name| !name.is_empty());
    match (clue, numbered_by(student)) {
        (Clue::Key, _) => {
            with_words(key_of(student), &student.name).chain([key_of(student).into()]).collect()
        }
        (Clue::Email, _) => id(&student.email).into_iter().collect(),
        (Clue::IdAndName, _) => {
            id(&student.id).zip(name).map(|(id, name)| format!("{id} {name}")).into_iter().collect()
        }
        (Clue::Id | Clue::Mailbox, None) => {
            [&student.id, &student.handle, folder].into_iter().filter_map(id).collect()
        }
        (Clue::Spelling, _) => id(&student.name).into_iter().collect(),
        (Clue::Name, _) => name.into_iter().collect(),
        (Clue::Number, Some(_)) => id(&student.id).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// A spreadsheet drops the zeros before a number.
fn id(written: &str) -> Option<String> {
    let id = written.trim().to_lowercase();
    let is_number = id.bytes().all(|digit| digit.is_ascii_digit());
    Some(if is_number { id.trim_start_matches('0').to_owned() } else { id })
        .filter(|id| !id.is_empty())
}

/// The name run together, starting from each of its words: `annlee` and `leeann`.
fn names(name: &str) -> Vec<String> {
    let words: Vec<String> = name
        .split([' ', ',', '\u{a0}'])
        .map(plain)
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    (0..words.len()).map(|start| [&words[start..], &words[..start]].concat().concat()).collect()
}

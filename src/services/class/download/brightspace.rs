//! Brightspace's download: `<user>-<assignment> - <name> - <time> - <file>`, or a folder with that
//! name up to the time. Some sites put a username or a student number beside the name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::hand_in::Role;
use super::{HandIn, Item, Kind, Sorted, attempts, mostly};
use crate::services::class::clock_time::ClockTime;
use crate::services::class::student::{FileStatus, Student};
use crate::services::class::time::Written;

const SEPARATOR: &str = " - ";

/// A date, and then a time that has lost its colon: `Mar 27, 2026 400 PM` or `27 March 2026 1600`.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.*[0-9]{4}.*\s[0-9]{1,2})[_.:]?([0-9]{2}(\s*[AaPp]\.?\s?[Mm]\.?)?)$")
        .expect("the pattern is sound")
});

struct Reading {
    /// Brightspace's own number for the student. It is not on the grade sheet.
    user: String,
    name: String,
    id: String,
    time: ClockTime,
    /// Empty for a folder.
    file: String,
}

pub fn is_download(items: &[Item]) -> bool {
    mostly(items, |item| read(item.name()).is_some())
}

pub fn sort(items: Vec<Item>) -> Sorted {
    let (mut by_user, mut sorted) = (BTreeMap::<_, Vec<_>>::new(), Sorted::default());
    for item in items {
        match read(item.name()) {
            Some(own) => by_user.entry(own.user.clone()).or_default().push((item, own)),
            None if item.name() == "index.html" => {
                sorted.strays.push(FileStatus::skipped(item.path, "it is Brightspace's own list"));
            }
            None => sorted
                .strays
                .push(FileStatus::skipped(item.path, "Brightspace does not name a hand-in so")),
        }
    }
    for (user, files) in by_user {
        let (files, replaced) = attempts::latest(files, |own| own.time.local, |own| &own.file);
        let Reading { name, id, time, .. } = &files[0].1;
        let mut hand_in = HandIn::of(Student {
            key: format!("brightspace:{user}"),
            handle: format!("{name}_{user}"),
            name: name.clone(),
            id: id.clone(),
            source: Some(Kind::Brightspace),
            clock_time: Some(time.clone()),
            ..Student::default()
        });
        hand_in.replaced = replaced;
        hand_in.pieces.extend(files.into_iter().map(|(item, own)| (item, Role::Upload(own.file))));
        sorted.hand_ins.push(hand_in);
    }
    sorted
}

fn read(name: &str) -> Option<Reading> {
    let pieces: Vec<&str> = name.split(SEPARATOR).collect();
    let (user, assignment) = pieces[0].split_once('-')?;
    user.parse::<u64>().and(assignment.parse::<u64>()).ok()?;
    let (at, time) = (2..pieces.len()).find_map(|at| Some((at, time_in(pieces[at])?)))?;
    let (name, id) = name_and_id(&pieces[1..at]);
    Some(Reading { user: user.into(), name, id, time, file: pieces[at + 1..].join(SEPARATOR) })
}

fn time_in(piece: &str) -> Option<ClockTime> {
    let read = TIME.captures(piece)?;
    Some(Written::read(&format!("{}:{}", &read[1], &read[2]), None).ok()?.on_clock())
}

/// An id is a piece of one word beside a full name, or a word with a digit at either end of one.
fn name_and_id(pieces: &[&str]) -> (String, String) {
    let is_id = |word: &str| word.len() > 3 && word.contains(|own: char| own.is_ascii_digit());
    let words: Vec<&str> = pieces[0].split(' ').collect();
    match (pieces, &words[..]) {
        ([name, id] | [id, name], _) if name.contains(' ') && !id.contains(' ') => {
            (name.to_string(), id.to_string())
        }
        ([_], [id, name @ ..] | [name @ .., id]) if name.len() > 1 && is_id(id) => {
            (name.join(" "), id.trim_matches(['(', ')']).into())
        }
        _ => (pieces.join(SEPARATOR), String::new()),
    }
}

//! A file, a folder or a repository for each student, named for them.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;

use super::hand_in::Role;
use super::{Form, HandIn, Item, Kind, Listing, Sorted};
use crate::class::student::Student;
use crate::language;
use crate::sandbox::{Access, Limits, Process};

pub fn are_repositories(listing: &Listing, items: &[Item]) -> bool {
    let is_clone = |item: &&Item| {
        listing.children(item).is_ok_and(|own| own.iter().any(|own| own.name() == ".git"))
    };
    let folders = || items.iter().filter(|item| item.form == Form::Folder);
    folders().filter(is_clone).count() * 2 > items.len()
        || (folders().count() == items.len() && shared_start(items).matches('-').count() >= 2)
}

/// `jo.rs` and `jo.md` are one student's.
pub fn sort(items: Vec<Item>, kind: Kind, exercise: &str) -> Sorted {
    let (shared, marker) = (shared_start(&items).to_owned(), format!("-{exercise}-"));
    let mut by_name = BTreeMap::new();
    for item in items {
        let name = if item.form == Form::Folder { item.name() } else { stem(item.name()) };
        let start = name.find(&marker).map_or(0, |at| at + marker.len());
        let handle = match kind {
            Kind::Repositories if start > 0 => &name[start..],
            Kind::Repositories if shared.matches('-').count() >= 2 => {
                name.strip_prefix(&shared).unwrap_or(name)
            }
            _ => name,
        };
        let handle = if handle.is_empty() { name } else { handle };
        let hand_in = by_name.entry(name.to_owned()).or_insert_with(|| {
            HandIn::of(Student {
                key: format!("folder:{name}"),
                handle: handle.to_owned(),
                name: handle.to_owned(),
                source: Some(kind),
                handed_in: item.on_disk.as_deref().and_then(last_commit),
                ..Student::default()
            })
        });
        let role = Role::Upload(item.name().to_owned());
        hand_in.pieces.push((item, role));
    }
    Sorted { hand_ins: by_name.into_values().collect(), strays: Vec::new() }
}

/// What all of several names start with, up to a hyphen.
fn shared_start(items: &[Item]) -> &str {
    let [first, _, ..] = items else { return "" };
    let mut starts = first.name().rmatch_indices('-').map(|(at, _)| &first.name()[..=at]);
    starts.find(|start| items.iter().all(|item| item.name().starts_with(start))).unwrap_or_default()
}

/// `jo.lee` for `jo.lee.rs`, `jo.lee.java.txt` and `jo.lee.tar.gz`.
fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let endings = language::ALL.iter().map(|language| language.ending());
    let is_doubled = name.ends_with(".txt") || name.ends_with(".gz");
    endings
        .chain([".md", ".tar"])
        .find_map(|ending| stem.strip_suffix(ending))
        .filter(|_| is_doubled)
        .unwrap_or(stem)
}

/// The repository may be a student's own making, so git is confined as their code is.
fn last_commit(folder: &Path) -> Option<Timestamp> {
    let repository = folder.join(".git").canonicalize().ok().filter(|own| own.is_dir())?;
    let mut git = language::bare_command(language::on_path("git").first()?);
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_NO_LAZY_FETCH", "1").env("GIT_DIR", &repository);
    git.args(["-c", "protocol.allow=never", "rev-list", "--max-count=1", "--timestamp", "HEAD"]);
    let access = Access { reads: vec![repository], ..Access::default() };
    let line = Process::start(git, &access, Limits::COMPILER).ok()?.receive().ok()?;
    Timestamp::from_second(str::from_utf8(&line).ok()?.split(' ').next()?.parse().ok()?).ok()
}

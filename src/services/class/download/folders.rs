//! A file, a folder or a repository for each student, named for them.

use std::collections::BTreeMap;

use super::hand_in::Role;
use super::repository::Commit;
use super::{Form, HandIn, Hints, Item, Kind, Listing, Sorted, google, teams};
use crate::language;
use crate::model::exercise::Exercise;
use crate::services::class::student::Student;

pub fn are_repositories(listing: &Listing, items: &[Item]) -> bool {
    let is_clone = |item: &&Item| {
        listing.children(item).is_ok_and(|own| own.iter().any(|own| own.name() == ".git"))
    };
    let folders = || items.iter().filter(|item| item.form == Form::Folder);
    folders().filter(is_clone).count() * 2 > items.len()
        || (folders().count() == items.len() && shared_start(items).matches('-').count() >= 2)
}

/// Groups the items into hand-ins by name, so `jo.rs` and `jo.md` belong to one student.
pub fn sort(
    listing: &Listing,
    items: Vec<Item>,
    kind: Kind,
    exercise: &Exercise,
    hints: &Hints,
) -> Sorted {
    let (shared, marker) = (shared_start(&items).to_owned(), format!("-{}-", exercise.name()));
    let known = known_start(&items, hints).map(str::len);
    // For each student whom Google Classroom names, the name of their hand-in.
    let owners: BTreeMap<&str, &str> = (items.iter())
        .filter_map(|item| Some((google::owner(item, exercise)?, stem(item.name()))))
        .collect();
    let mut by_name = BTreeMap::new();
    for item in &items {
        let owned = item.name().rsplit_once(" - ").filter(|(owner, _)| owners.contains_key(owner));
        let name = match owned {
            Some((owner, _)) => owners[owner],
            None if item.form == Form::Folder => item.name(),
            None => stem(item.name()),
        };
        let start = name.find(&marker).map_or(0, |at| at + marker.len());
        let handle = match kind {
            Kind::Repositories if known.is_some() => name.get(known.unwrap_or(0)..).unwrap_or(name),
            Kind::Repositories if start > 0 => &name[start..],
            Kind::Repositories if shared.matches('-').count() >= 2 => {
                name.strip_prefix(&shared).unwrap_or(name)
            }
            _ => name,
        };
        let handle = if handle.is_empty() { name } else { handle };
        let commit =
            item.on_disk.as_deref().filter(|_| kind == Kind::Repositories).and_then(Commit::last);
        let hand_in = by_name.entry(name.to_owned()).or_insert_with(|| {
            HandIn::of(Student {
                key: format!("folder:{name}"),
                handle: handle.to_owned(),
                name: match owned {
                    Some((owner, _)) => owner.to_owned(),
                    None if google::is_ownerless(item, exercise) => "owner unknown".to_owned(),
                    None => handle.to_owned(),
                },
                source: Some(kind),
                handed_in: commit.as_ref().map(|commit| commit.time),
                ..Student::default()
            })
        });
        let role = Role::Upload(owned.map_or(item.name(), |(_, file)| file).to_owned());
        hand_in
            .pieces
            .push((teams::newest_version(listing, item, exercise).unwrap_or(item.clone()), role));
        hand_in.commit = hand_in.commit.take().or(commit);
    }
    Sorted { hand_ins: by_name.into_values().collect(), strays: Vec::new() }
}

/// What comes before each username, going by an earlier download, or else by the sheet's usernames.
/// The names alone can mislead: `hw-ann-lee` and `hw-ann-wu` share `hw-ann-`.
fn known_start<'a>(items: &'a [Item], hints: &Hints) -> Option<&'a str> {
    let first = items.first()?.name();
    let starts = first.match_indices('-').map(|(at, _)| &first[..=at]);
    let starts: Vec<&str> =
        starts.filter(|start| items.iter().all(|item| item.name().starts_with(start))).collect();
    let on_sheet = |start: &&str| {
        let users = items.iter().map(|item| item.name()[start.len()..].to_lowercase());
        users.filter(|user| hints.ids.contains(user)).count()
    };
    let best = starts.iter().copied().rev().max_by_key(on_sheet).filter(|own| on_sheet(own) > 0);
    starts.iter().copied().find(|start| hints.earlier_starts.contains(*start)).or(best)
}

/// The longest prefix ending in a hyphen that all the names share. Empty for fewer than two names.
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

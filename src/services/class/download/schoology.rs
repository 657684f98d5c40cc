//! Schoology's download: `<last>, <first> - <id>/Revision <n> - <On time or Late>/<file>`.

use super::hand_in::Role;
use super::{Form, HandIn, Item, Kind, Listing, Sorted, attempts, mostly};
use crate::services::class::student::{FileStatus, Student};

pub fn is_download(listing: &Listing, items: &[Item]) -> bool {
    mostly(items, |item| is_students(listing, item))
}

/// Whether this is one student's folder of revisions.
pub fn is_students(listing: &Listing, item: &Item) -> bool {
    !revisions(listing, item).is_empty()
}

pub fn sort(listing: &Listing, items: Vec<Item>) -> Sorted {
    let mut sorted = Sorted::default();
    for item in items {
        let (mut latest, replaced) =
            attempts::latest(revisions(listing, &item), |number| *number, |_| "");
        let Some((revision, number)) = latest.pop() else {
            let why = "Schoology does not name a hand-in so";
            sorted.strays.push(FileStatus::skipped(item.path, why));
            continue;
        };
        let (name, id) = item.name().rsplit_once(" - ").unwrap_or((item.name(), ""));
        let mut hand_in = HandIn::of(Student {
            key: format!("folder:{}", item.name()),
            handle: item.name().to_owned(),
            name: name.to_owned(),
            id: id.to_owned(),
            source: Some(Kind::Schoology),
            upload: Some(number),
            is_flagged_late: revision.name().to_lowercase().ends_with("- late"),
            ..Student::default()
        });
        hand_in.replaced = replaced;
        hand_in.pieces.push((revision, Role::Upload(String::new())));
        sorted.hand_ins.push(hand_in);
    }
    sorted
}

/// Each revision in a student's folder, with its number.
fn revisions(listing: &Listing, folder: &Item) -> Vec<(Item, u64)> {
    let numbered = |item: Item| {
        let (number, _) = item.name().strip_prefix("Revision ")?.split_once(" - ")?;
        let number = number.parse().ok()?;
        (item.form == Form::Folder).then_some((item, number))
    };
    listing.children(folder).unwrap_or_default().into_iter().filter_map(numbered).collect()
}

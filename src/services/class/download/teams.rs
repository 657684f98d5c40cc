//! A student's folder from Microsoft Teams, which has every assignment: `<assignment>/Version <n>`.

use super::{Item, Listing, is_starter};
use crate::base::text::words;
use crate::model::exercise::Exercise;

/// The two folders at the top of the download. Each has a folder for each student.
pub const SUBMITTED: &str = "Submitted files";
pub const DRAFTS: &str = "Working files";

/// The newest version of this exercise in `folder`, if it is laid out so and has one. An assignment
/// is known by the exercise's name or title, or by a file with the name of a starter file.
pub fn newest_version(listing: &Listing, folder: &Item, exercise: &Exercise) -> Option<Item> {
    let newest = |assignment: &Item| {
        let number = |item: &Item| item.name().strip_prefix("Version ")?.parse::<u32>().ok();
        let versions = listing.children(assignment).ok()?.into_iter();
        versions.filter(|version| number(version).is_some()).max_by_key(number)
    };
    let assignments = listing.children(folder).ok()?;
    let versions: Vec<(&Item, Item)> =
        assignments.iter().filter_map(|own| Some((own, newest(own)?))).collect();
    let names = [exercise.name(), &exercise.manifest.title].map(words::plain);
    let has_starter = |files: Vec<Item>| files.iter().any(|file| is_starter(file.name(), exercise));
    let only = |is_it: &dyn Fn(&&(&Item, Item)) -> bool| match versions
        .iter()
        .filter(is_it)
        .collect::<Vec<_>>()[..]
    {
        [(_, version)] => Some(version.clone()),
        _ => None,
    };
    only(&|(assignment, _)| names.contains(&words::plain(assignment.name())))
        .or_else(|| only(&|(_, version)| listing.children(version).is_ok_and(has_starter)))
}

//! Choosing the latest attempt, in a download that holds every attempt of each student.

use super::Item;
use crate::services::class::student::FileStatus;

/// Splits one student's files into those of their latest attempt, and a status for each other one.
/// `own_name` is the name that the student gave a file. It is empty for a folder or a receipt.
pub fn latest<T, Order: Ord>(
    files: Vec<(Item, T)>,
    attempt: impl Fn(&T) -> Order,
    own_name: impl Fn(&T) -> &str,
) -> (Vec<(Item, T)>, Vec<FileStatus>) {
    let last = files.iter().map(|(_, own)| attempt(own)).max();
    let (latest, earlier): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, own)| Some(attempt(own)) == last);
    let skipped = earlier.into_iter().map(|(item, old)| {
        let name = own_name(&old);
        match name.is_empty() || latest.iter().any(|(_, new)| own_name(new) == name) {
            true => FileStatus::skipped(item.path, FileStatus::SUPERSEDED),
            false => FileStatus::skipped(item.path, "it is not in their latest attempt"),
        }
    });
    let skipped = skipped.collect();
    (latest, skipped)
}

//! Moodle's download: `<name>_<participant>_assignsubmission_<plugin>`, as a folder or before each
//! file's own name. The default group has no number.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::hand_in::Role;
use super::{Form, HandIn, Item, Kind, Listing, Sorted, mostly};
use crate::base::error::Result;
use crate::services::class::student::{FileStatus, Student};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>.*?)(_(?<id>[0-9]+))?_assignsubmission_(?<plugin>[a-z]+)_?(?<file>.*)$")
        .expect("the pattern is sound")
});

pub fn is_download(items: &[Item]) -> bool {
    mostly(items, |item| NAME.is_match(item.name()))
}

pub fn sort(listing: &Listing, items: Vec<Item>) -> Result<Sorted> {
    let (mut by_key, mut strays) = (BTreeMap::new(), Vec::new());
    for item in items {
        let Some(read) = NAME.captures(item.name()) else {
            strays.push(FileStatus::skipped(&item.path, "Moodle does not name a hand-in so"));
            continue;
        };
        let (name, id) = (&read["name"], read.name("id").map_or("", |id| id.as_str()));
        // A team and a participant may share a number, so add the name to the key if they clash.
        let is_taken = by_key.get(id).is_some_and(|other: &HandIn| other.students[0].name != name);
        let key = if is_taken { format!("{id}:{name}") } else { id.to_owned() };
        let hand_in = by_key.entry(key.clone()).or_insert_with(|| {
            HandIn::of(Student {
                key: format!("moodle:{key}"),
                handle: if id.is_empty() { name.to_owned() } else { format!("{name}_{id}") },
                name: name.to_owned(),
                id: id.to_owned(),
                source: Some(Kind::Moodle),
                ..Student::default()
            })
        });
        let is_typed = &read["plugin"] == "onlinetext";
        let files = match is_typed && item.form == Form::Folder {
            true => listing
                .children(&item)?
                .into_iter()
                .map(|file| (file.name().to_owned(), file))
                .collect(),
            false => vec![(read["file"].to_owned(), item.clone())],
        };
        for (name, file) in files.into_iter().filter(|(_, file)| !file.name().starts_with('.')) {
            let is_page = is_typed && name.ends_with(".html");
            hand_in.pieces.push((file, if is_page { Role::Text } else { Role::Upload(name) }));
        }
    }
    Ok(Sorted { hand_ins: by_key.into_values().collect(), strays })
}

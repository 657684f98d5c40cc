//! Gradescope's export: a folder for each submission, and a YAML file that says whose each is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::hand_in::Role;
use super::{HandIn, Item, Kind, Listing, Sorted};
use crate::base::error::{Error, Result};
use crate::services::class::student::{FileStatus, Student};
use crate::services::class::time::Written;

pub const METADATA: &str = "submission_metadata.yml";
const LARGEST_METADATA_MIB: u64 = 256;

/// Gradescope writes its keys as Ruby's symbols, with a colon in front.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Submission {
    #[serde(alias = ":submitters")]
    submitters: Option<Vec<Submitter>>,
    #[serde(alias = ":created_at")]
    created_at: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Submitter {
    #[serde(alias = ":name")]
    name: Option<String>,
    #[serde(alias = ":sid")]
    sid: Option<String>,
    #[serde(alias = ":email")]
    email: Option<String>,
}

impl Submission {
    fn time(&self) -> Option<Timestamp> {
        Written::read(self.created_at.as_ref()?, None).ok()?.earliest(&TimeZone::UTC).ok()
    }
}

pub fn sort(listing: &Listing, mut items: Vec<Item>) -> Result<Sorted> {
    let metadata = items.iter().position(|item| item.name() == METADATA).map(|at| items.remove(at));
    let metadata = metadata.ok_or(Error::input(format!(
        "the export has no {METADATA} to say whose each folder is. Export the submissions again."
    )))?;
    let submissions = read(&listing.text(&metadata, LARGEST_METADATA_MIB)?).map_err(|cause| {
        Error::input(format!(
            "{} cannot be read ({cause}). Export the submissions again.",
            metadata.path
        ))
    })?;
    let mut folders: BTreeMap<String, (Option<Item>, Submission)> =
        submissions.into_iter().map(|(folder, submission)| (folder, (None, submission))).collect();
    for item in items {
        let name = item.name().to_owned();
        folders.entry(name).or_default().0 = Some(item);
    }
    let mut folders: Vec<_> = folders.into_iter().collect();
    folders.sort_by_cached_key(|(_, (_, submission))| Reverse(submission.time()));

    let (mut sorted, mut seen) = (Sorted::default(), HashSet::new());
    for (folder, (item, submission)) in folders {
        let nobody = [Submitter::default()];
        let submitters = submission.submitters.as_deref().filter(|all| !all.is_empty());
        let submitters = submitters.unwrap_or(&nobody).iter();
        let students = submitters.map(|own| student(own, &folder, submission.time()));
        let students: Vec<Student> =
            students.filter(|student| seen.insert(student.key.clone())).collect();
        match students.is_empty() {
            true => sorted
                .strays
                .push(FileStatus::skipped(folder, "the same student has a newer submission")),
            false => {
                let pieces = item.map(|item| (item, Role::Upload(folder))).into_iter().collect();
                sorted.hand_ins.push(HandIn {
                    students,
                    pieces,
                    replaced: Vec::new(),
                    commit: None,
                });
            }
        }
    }
    Ok(sorted)
}

fn student(
    Submitter { name, sid, email }: &Submitter,
    folder: &str,
    handed_in: Option<Timestamp>,
) -> Student {
    let [name, id, email] =
        [name, sid, email].map(|own| own.as_deref().unwrap_or_default().trim().to_owned());
    let handle = match (&*email, &*id, &*name) {
        ("", "", "") => folder.to_owned(),
        ("", "", name) => format!("{name}_{folder}"),
        ("", id, name) => format!("{name}_{id}"),
        (email, ..) => email.to_owned(),
    };
    let key = format!("gradescope:{}", handle.to_lowercase());
    Student {
        key,
        handle,
        name,
        id,
        email,
        handed_in,
        source: Some(Kind::Gradescope),
        ..Student::default()
    }
}

/// The file holds every past result too, so its size alone is limited, and not what is in it.
fn read(yaml: &str) -> Result<BTreeMap<String, Submission>, serde_saphyr::Error> {
    serde_saphyr::from_str_with_options(
        yaml,
        serde_saphyr::options! { budget: None, with_snippet: false },
    )
}

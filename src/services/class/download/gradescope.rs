//! Gradescope's export: a folder for each submission, and a YAML file that says whose each is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::hand_in::Role;
use super::{HandIn, Item, Kind, Listing, Sorted};
use crate::base::error::{Error, Result};
use crate::services::class::student::{FileStatus, Student};
use crate::services::class::time::Written;

pub const METADATA: &str = "submission_metadata.yml";
const LARGEST_METADATA_MIB: u64 = 256;

#[derive(Default)]
struct Submission {
    /// Each submitter's fields, such as `name` and `email`.
    submitters: Vec<HashMap<String, String>>,
    created_at: Option<Timestamp>,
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
    folders.sort_by_key(|(_, (_, submission))| Reverse(submission.created_at));

    let (mut sorted, mut seen) = (Sorted::default(), HashSet::new());
    for (folder, (item, mut submission)) in folders {
        if submission.submitters.is_empty() {
            submission.submitters.push(HashMap::new());
        }
        let students = submission
            .submitters
            .iter()
            .map(|fields| student(fields, &folder, submission.created_at));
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
    fields: &HashMap<String, String>,
    folder: &str,
    handed_in: Option<Timestamp>,
) -> Student {
    let [name, id, email] =
        ["name", "sid", "email"].map(|key| fields.get(key).cloned().unwrap_or_default());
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

/// The file holds every past result too, so it is read as a stream.
fn read(yaml: &str) -> Result<BTreeMap<String, Submission>, ScanError> {
    let mut parser = Parser::new_from_str(yaml);
    let mut submissions: BTreeMap<String, Submission> = BTreeMap::new();
    // The key of each open mapping, or none while it waits for one. A list has the key `-`.
    let (mut keys, mut anchors): (Vec<Option<String>>, _) = (Vec::new(), HashMap::new());
    loop {
        let (event, _) = parser.next_token()?;
        let path: Vec<&str> = keys.iter().map(|key| key.as_deref().unwrap_or_default()).collect();
        let value = match event {
            Event::StreamEnd => return Ok(submissions),
            Event::MappingStart(..) => {
                if let [folder, "submitters", "-"] = path[..] {
                    submissions.entry(folder.into()).or_default().submitters.push(HashMap::new());
                }
                keys.push(None);
                continue;
            }
            Event::SequenceStart(..) => {
                keys.push(Some("-".into()));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                keys.pop();
                keys.last_mut().map(|key| key.take_if(|key| key != "-"));
                continue;
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) if ["~", "null"].contains(&&*text) => {
                String::new()
            }
            Event::Scalar(text, _, 0, _) => text,
            Event::Scalar(text, _, anchor, _) => anchors.entry(anchor).or_insert(text).clone(),
            Event::Alias(anchor) => anchors.get(&anchor).cloned().unwrap_or_default(),
            _ => continue,
        };
        match path[..] {
            [folder, "created_at"] => {
                let time =
                    Written::read(&value, None).and_then(|time| time.earliest(&TimeZone::UTC));
                submissions.entry(folder.into()).or_default().created_at = time.ok();
            }
            [folder, "submitters", "-", field] if !field.is_empty() => {
                let submitter =
                    submissions.get_mut(folder).and_then(|own| own.submitters.last_mut());
                submitter.map(|fields| fields.insert(field.into(), value.trim().into()));
            }
            _ => {}
        }
        match keys.last_mut() {
            Some(key @ None) => *key = Some(value.trim_start_matches(':').to_owned()),
            Some(key) => drop(key.take_if(|key| key != "-")),
            None => {}
        }
    }
}

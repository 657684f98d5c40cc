//! Telling what kind of download a folder or zip is, and whose each file in it is.

mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod folders;
mod google;
mod gradescope;
mod hand_in;
mod listing;
mod moodle;
mod pasted;
mod repository;
mod schoology;
mod teams;
mod text_box;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use hand_in::HandIn;
use listing::{Form, Item, Listing};

use super::gradebook;
use super::student::FileStatus;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::words;
use crate::model::exercise::{Exercise, MANIFEST};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Schoology,
    Gradescope,
    /// Clones, named CLASSROOM-ASSIGNMENT-USERNAME
    Repositories,
    /// A file or a folder for each student
    Folders,
}

pub struct Download {
    listing: Listing,
    pub kind: Kind,
    pub hand_ins: Vec<HandIn>,
    /// The files that are nobody's hand-in.
    pub strays: Vec<FileStatus>,
}

/// What the instructor has said.
#[derive(Default)]
pub struct Hints {
    pub kind: Option<Kind>,
    /// The students' numbers and usernames in lower case, for a name that can be read in two ways.
    pub ids: HashSet<String>,
    /// What came before the username, in the names of repositories that were linked before.
    pub earlier_starts: HashSet<String>,
    /// The sheet and the gradebook, which may lie among the hand-ins.
    pub ignored: Vec<PathBuf>,
}

/// What one kind of download makes of the items at its top.
#[derive(Default)]
struct Sorted {
    hand_ins: Vec<HandIn>,
    strays: Vec<FileStatus>,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Canvas => "a Canvas download",
            Self::Moodle => "a Moodle download",
            Self::Blackboard => "a Blackboard download",
            Self::Brightspace => "a Brightspace download",
            Self::Schoology => "a Schoology download",
            Self::Gradescope => "a Gradescope export",
            Self::Repositories => "a folder of repositories",
            Self::Folders => "a file or folder for each student",
        }
    }
}

impl Download {
    pub fn open(path: &Path, exercise: &Exercise, hints: &Hints) -> Result<Self> {
        let listing = Listing::open(path)?;
        let (items, mut strays) = unwrapped(&listing, exercise, hints)?;
        if let [only] = &items[..]
            && let Some(zip) =
                only.on_disk.as_ref().filter(|zip| files::is_zip(zip) && zip.is_file())
            && recognise(&items).is_none()
            && let Ok(mut inner) = Self::open(zip, exercise, hints)
            && inner.kind != Kind::Folders
        {
            inner.strays.extend(strays);
            return Ok(inner);
        }
        if hints.kind.is_none() {
            refuse_one_work(path, &items, exercise)?;
        }
        let kind = match hints.kind.or_else(|| recognise(&items)) {
            Some(kind) => kind,
            None if schoology::is_download(&listing, &items) => Kind::Schoology,
            None if folders::are_repositories(&listing, &items) => Kind::Repositories,
            None => Kind::Folders,
        };
        let fingerprint = files::fingerprint(items.iter().map(Item::name));
        let mut sorted = match kind {
            Kind::Canvas => canvas::sort(items, &|user| hints.ids.contains(user)),
            Kind::Moodle => moodle::sort(&listing, items)?,
            Kind::Blackboard => {
                blackboard::sort(&listing, items, &|user| hints.ids.contains(user))?
            }
            Kind::Brightspace => brightspace::sort(items),
            Kind::Schoology => schoology::sort(&listing, items),
            Kind::Gradescope => gradescope::sort(&listing, items)?,
            Kind::Repositories | Kind::Folders => {
                folders::sort(&listing, items, kind, exercise, hints)
            }
        };
        if sorted.hand_ins.is_empty() {
            return Err(Error::input(format!(
                "{} holds no hand-ins, read as {}. Name the LMS's download, or the folder that holds the students' work.",
                path.display(),
                kind.noun()
            )));
        }
        for student in sorted.hand_ins.iter_mut().flat_map(|hand_in| &mut hand_in.students) {
            student.download = fingerprint.clone();
        }
        strays.extend(sorted.strays);
        Ok(Self { listing, kind, hand_ins: sorted.hand_ins, strays })
    }
}

fn recognise(items: &[Item]) -> Option<Kind> {
    if items.iter().any(|item| item.name() == gradescope::METADATA) {
        Some(Kind::Gradescope)
    } else if moodle::is_download(items) {
        Some(Kind::Moodle)
    } else if blackboard::is_download(items) {
        Some(Kind::Blackboard)
    } else if brightspace::is_download(items) {
        Some(Kind::Brightspace)
    } else {
        canvas::is_download(items).then_some(Kind::Canvas)
    }
}

/// Whether at least half of the items fit, and so at least one.
fn mostly(items: &[Item], fits: impl Fn(&Item) -> bool) -> bool {
    items.iter().filter(|item| fits(item)).count() * 2 >= items.len().max(1)
}

/// Whether one of the files that students start from has this name.
fn is_starter(name: &str, exercise: &Exercise) -> bool {
    exercise.files.paths().any(|path| path.contains("/stub/") && files::name_of(path) == name)
}

/// The items that may be hand-ins, inside any folders that zipping has put around them.
fn unwrapped(
    listing: &Listing,
    exercise: &Exercise,
    hints: &Hints,
) -> Result<(Vec<Item>, Vec<FileStatus>)> {
    let (mut items, mut strays) = candidates(listing, &listing.top(), hints)?;
    while let [only] = &items[..]
        && only.form == Form::Folder
        && recognise(&items).is_none()
        && !schoology::is_students(listing, only)
    {
        let (inner, inner_strays) = candidates(listing, only, hints)?;
        let is_bundle =
            |item: &Item| item.form == Form::Folder || files::is_zip(Path::new(item.name()));
        let is_wrapped = only.on_disk.is_none() || inner.iter().all(is_bundle);
        let is_class = !inner.is_empty() && is_wrapped && !is_one_work(&inner, exercise);
        let is_from_teams = only.name() == teams::SUBMITTED;
        if recognise(&inner).is_none() && !is_class && !is_from_teams {
            break;
        }
        items = inner;
        strays.extend(inner_strays);
        // What lies in here is a student's folder, even if there is only one.
        if is_from_teams {
            break;
        }
    }
    Ok((items, strays))
}

fn candidates(
    listing: &Listing,
    folder: &Item,
    hints: &Hints,
) -> Result<(Vec<Item>, Vec<FileStatus>)> {
    let (mut items, mut strays) = (Vec::new(), Vec::new());
    for item in listing.children(folder)? {
        let name = item.name().to_lowercase();
        let is_sheet =
            [".csv", ".tsv", ".xls", ".xlsx", ".ods"].iter().any(|ending| name.ends_with(ending));
        let is_named_by_lms = recognise(std::slice::from_ref(&item)).is_some();
        let reason = match &item.on_disk {
            _ if name == ".." => "its path leads out of the zip",
            _ if files::is_clutter(item.name())
                || ["thumbs.db", "desktop.ini"].contains(&&*name) =>
            {
                continue;
            }
            _ if item.form == Form::Link => "it is a link, and links are not followed",
            Some(place) if place.join(gradebook::FILE).exists() => "it is a gradebook",
            Some(place) if place.canonicalize().is_ok_and(|own| hints.ignored.contains(&own)) => {
                "it is named in the command"
            }
            _ if item.form == Form::Folder && item.name() == teams::DRAFTS => {
                "Teams keeps work that was not handed in there"
            }
            _ if !is_named_by_lms && is_sheet => "it is a spreadsheet",
            _ if item.form == Form::File && name.split('.').next() == Some("readme") => {
                "it is not a student's"
            }
            _ => {
                items.push(item);
                continue;
            }
        };
        strays.push(FileStatus::skipped(item.path, reason));
    }
    Ok((items, strays))
}

/// Whether these are the files of one project, and not of several students.
fn is_one_work(items: &[Item], exercise: &Exercise) -> bool {
    let of_projects = ["src", "Cargo.toml", "grader.toml", "pom.xml", MANIFEST];
    let is_usual = |name: &&str| of_projects.contains(name) || is_starter(name, exercise);
    let usual = items.iter().map(Item::name).filter(is_usual).count();
    let is_from_google = |item: &Item| {
        google::owner(item, exercise).is_some() || google::is_numbered(item, exercise)
    };
    usual > 0 && usual * 3 >= items.len() && !items.iter().any(is_from_google)
}

fn refuse_one_work(path: &Path, items: &[Item], exercise: &Exercise) -> Result<()> {
    let shown = words::shell_word(&path.display().to_string());
    if items.iter().any(|item| item.name() == MANIFEST) {
        return Err(Error::input(format!(
            "{shown} is an exercise, not a class's work. Name the exercise first, and then the download."
        )));
    }
    if is_one_work(items, exercise) {
        return Err(Error::input(format!(
            "{shown} looks like one student's work. Mark it with `grader check`, or add `--from folders` \
             if each thing in it is a student's."
        )));
    }
    if let [first, second, ..] = items
        && items.iter().all(|item| google::is_ownerless(item, exercise))
    {
        return Err(Error::input(format!(
            "nothing in {shown} says whose each file is: they have names such as {} and {}. \
             Rename each for its student, or put it in a folder with their name.",
            first.name(),
            second.name()
        )));
    }
    Ok(())
}

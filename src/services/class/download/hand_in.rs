//! One student's or one team's files in a download.

use std::collections::BTreeMap;
use std::path::Path;

use super::listing::{Form, Item};
use super::repository::Commit;
use super::{Download, pasted};
use crate::base::error::{Error, Result};
use crate::base::files::{Found, Reader};
use crate::base::text::words;
use crate::language::{self, Sources};
use crate::model::exercise::Exercise;
use crate::services::class::student::{FileStatus, Student};

pub(super) const LARGEST_PAGE_MIB: u64 = 4;
const MOST_FILES_LISTED: usize = 200;

pub struct HandIn {
    /// One student, or every member of a group.
    pub students: Vec<Student>,
    pub(super) pieces: Vec<(Item, Role)>,
    /// Their files that newer ones replace.
    pub(super) replaced: Vec<FileStatus>,
    /// For a repository, what is marked in place of the files in its folder.
    pub(super) commit: Option<Commit>,
}

/// What was in a hand-in.
pub struct Contents {
    /// `Error::Submission` means that the hand-in is at fault.
    pub sources: Result<Sources>,
    pub statuses: Vec<FileStatus>,
    /// Its PDFs, pictures and the like, by name.
    pub documents: BTreeMap<String, Vec<u8>>,
}

pub(super) enum Role {
    /// A file or a folder, with the name that the student gave it.
    Upload(String),
    /// A page with what was typed into a text box.
    Text,
    /// What was typed into a text box, where that is only a part of the file.
    Typed(String),
    /// A page with a web address.
    Address,
}

impl HandIn {
    pub(super) fn of(student: Student) -> Self {
        Self { students: vec![student], pieces: Vec::new(), replaced: Vec::new(), commit: None }
    }

    pub fn read(&self, download: &Download, exercise: &Exercise) -> Contents {
        let shown = match &self.pieces[..] {
            [(only, _)] => only.name(),
            _ => &self.students[0].handle,
        };
        let (mut statuses, mut notes) = (Vec::new(), Vec::new());
        let mut found = self.uploads(download, exercise, shown);
        let mut is_uncommitted = false;
        if let Some(commit) = &self.commit {
            let mut reader =
                Reader::new(Path::new(shown), exercise.manifest.limits.into(), language::is_code);
            let committed = commit.feed(&mut reader).and_then(|()| reader.finish());
            let [now, then] =
                [&found, &committed].map(|own| own.as_ref().ok().map(|own| &own.files));
            (is_uncommitted, found) = (now != then, committed);
        }
        let documents = found.as_ref().map(|found| found.documents.clone()).unwrap_or_default();
        let sources = found.and_then(|mut found| {
            for (page, role) in &self.pieces {
                let reason = match role {
                    Role::Upload(_) => continue,
                    Role::Text => pasted::add(
                        &download.listing.text(page, LARGEST_PAGE_MIB)?,
                        &mut found,
                        exercise,
                    ),
                    Role::Typed(page) => pasted::add(page, &mut found, exercise),
                    Role::Address => Some("it holds a web address, which is not followed"),
                };
                if let Some(why) = reason.filter(|_| self.pieces.len() == 1) {
                    return Err(Error::input(format!(
                        "nothing to mark in {shown}: {why}. Ask for the files."
                    )));
                }
                notes.push(reason.map_or("The work in the text box was marked.".into(), |why| {
                    format!("The text box was not marked: {why}.")
                }));
                statuses.push(FileStatus {
                    path: page.path.clone(),
                    reason: reason.map(str::to_owned),
                });
            }
            let mut sources = Sources::among(&found, Path::new(shown), exercise)?;
            sources.notes.append(&mut notes);
            sources.is_pasted = statuses.iter().any(|page| page.reason.is_none());
            statuses.extend(statuses_of(&sources, &found, exercise));
            Ok(sources)
        });
        let sources = sources.map_err(Error::in_submission);
        if let Err(error) = &sources {
            statuses = self
                .pieces
                .iter()
                .map(|(item, _)| FileStatus::skipped(&item.path, error.to_string()))
                .collect();
        }
        if is_uncommitted {
            statuses.push(FileStatus::skipped(
                "changes that were not committed",
                "the last commit is marked",
            ));
        }
        statuses.extend(self.replaced.iter().cloned());
        Contents { sources, statuses, documents }
    }

    fn uploads(&self, download: &Download, exercise: &Exercise, shown: &str) -> Result<Found> {
        let mut reader =
            Reader::new(Path::new(shown), exercise.manifest.limits.into(), language::is_code);
        let uploads = self.pieces.iter().filter_map(|(item, role)| match role {
            Role::Upload(name) => Some((item, name)),
            _ => None,
        });
        let is_alone = uploads.clone().count() == 1;
        for (item, name) in uploads {
            // Sanitise the name: it becomes a path for a compiler, and must not escape its folder.
            let name = name.trim_start_matches('.').replace([':', '\\'], "_");
            let name = match item.form {
                Form::Folder if is_alone || name.is_empty() => String::new(),
                Form::Folder => format!("{name}/"),
                _ => name,
            };
            download.listing.feed(item, &name, &mut reader)?;
        }
        reader.finish()
    }
}

fn statuses_of(sources: &Sources, found: &Found, exercise: &Exercise) -> Vec<FileStatus> {
    let all = sources.reasons_left_out(found, exercise);
    let mut statuses: Vec<_> =
        all.map(|(path, reason)| FileStatus { path: path.to_owned(), reason }).collect();
    if let Some(more @ 1..) = statuses.len().checked_sub(MOST_FILES_LISTED) {
        statuses.truncate(MOST_FILES_LISTED);
        statuses.push(FileStatus::skipped(
            words::count(more, "more file"),
            "there are too many to list",
        ));
    }
    statuses
}

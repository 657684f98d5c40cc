//! Bringing a corrected exercise into a workspace. A file that the student has changed is never touched.

use super::{Workspace, supplied};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::language::{self, Sources};
use crate::model::exercise::Exercise;

/// The paths of the files that were written.
#[derive(Default)]
pub struct Updated {
    pub replaced: Vec<String>,
    pub added: Vec<String>,
    /// The student's own files whose starter has changed, and where the new starter was put.
    pub beside: Vec<(String, String)>,
}

/// Switches the workspace to the new exercise last, so an interrupted update can be run again.
pub fn update(workspace: &Workspace, new: &Exercise) -> Result<Updated> {
    if new.name() != workspace.exercise_name() {
        return Err(Error::input(format!(
            "that is {}, but this workspace is for {}. Begin a new one with `grader start`.",
            new.name(),
            workspace.exercise_name()
        )));
    }
    let (folder, old) = (&workspace.folder, workspace.exercise().ok());
    let own =
        Sources::from(files::read(folder, new.manifest.limits.into(), language::is_code)?.files);
    let language = own.language(old.as_ref().unwrap_or(new)).map(|language| language.id());
    let language = language::chosen(new, language)?;
    let before = old.and_then(|old| supplied(&old, language).ok()).unwrap_or_default();

    let (mut updated, mut changes) = (Updated::default(), Files::default());
    for (path, text) in supplied(new, language)?.iter() {
        let is_like =
            |one: Option<&str>, other: &str| one.is_some_and(|one| one.trim() == other.trim());
        let current = std::fs::read(folder.join(path)).ok().map(|bytes| files::decode(&bytes));
        let is_there = folder.join(path).symlink_metadata().is_ok();
        match current {
            _ if is_like(current.as_deref(), text) || is_like(before.get(path), text) => continue,
            // Add only files that are new to the starter. The student may have renamed an old one,
            // and a second copy would clash with their work.
            None if !is_there && before.get(path).is_none() => updated.added.push(path.into()),
            Some(current) if is_like(before.get(path), &current) => {
                updated.replaced.push(path.into())
            }
            _ => {
                let is_free = |name: &String| match std::fs::read(folder.join(name)) {
                    Ok(there) => there == text.as_bytes(),
                    Err(_) => folder.join(name).symlink_metadata().is_err(),
                };
                let names = (2..).map(|number| format!("{path}.new{number}"));
                let name = [format!("{path}.new")]
                    .into_iter()
                    .chain(names)
                    .find(is_free)
                    .unwrap_or_default();
                changes.insert(&name, text);
                updated.beside.push((path.into(), name));
                continue;
            }
        }
        changes.insert(path, text);
    }
    for (path, text) in changes.iter() {
        std::fs::create_dir_all(folder.join(files::folder_of(path)))
            .and_then(|()| files::replace(&folder.join(path), text.as_bytes()))
            .map_err(|cause| Error::cannot_write(&folder.join(path), &cause))?;
    }
    Workspace::point(folder, new).map(|()| updated)
}

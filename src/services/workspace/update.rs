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
    for (path, bytes) in supplied(new, language)?.contents() {
        let text = &*bytes;
        // An editor may change a text file's encoding, and the space at its ends.
        let is_like = |one: Option<&[u8]>, other: &[u8]| {
            one.is_some_and(|one| {
                one == other
                    || (str::from_utf8(other).is_ok()
                        && files::decode(one).trim() == files::decode(other).trim())
            })
        };
        let (current, old) = (std::fs::read(folder.join(path)).ok(), before.bytes(path));
        let is_there = folder.join(path).symlink_metadata().is_ok();
        match current {
            _ if is_like(current.as_deref(), text) || is_like(old.as_deref(), text) => continue,
            // Add only files that are new to the starter. The student may have renamed an old one,
            // and a second copy would clash with their work.
            None if !is_there && old.is_none() => updated.added.push(path.into()),
            Some(current) if old.as_ref().is_some_and(|old| is_like(Some(&current), old)) => {
                updated.replaced.push(path.into())
            }
            _ => {
                let is_free = |name: &String| match std::fs::read(folder.join(name)) {
                    Ok(there) => there == text,
                    Err(_) => folder.join(name).symlink_metadata().is_err(),
                };
                let names = (2..).map(|number| format!("{path}.new{number}"));
                let name = [format!("{path}.new")]
                    .into_iter()
                    .chain(names)
                    .find(is_free)
                    .unwrap_or_default();
                changes.insert_bytes(&name, text);
                updated.beside.push((path.into(), name));
                continue;
            }
        }
        changes.insert_bytes(path, text);
    }
    for (path, text) in changes.contents() {
        std::fs::create_dir_all(folder.join(files::folder_of(path)))
            .and_then(|()| files::replace(&folder.join(path), &text))
            .map_err(|cause| Error::cannot_write(&folder.join(path), &cause))?;
    }
    Workspace::point(folder, new).map(|()| updated)
}

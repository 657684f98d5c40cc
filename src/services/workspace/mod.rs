//! The folder that `grader start` writes, which remembers its exercise.

mod update;

use std::path::{Path, PathBuf};

pub use update::{Updated, update};

use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::language::{self, Language, testing};
use crate::marking::submission::WorkspaceFile;
use crate::marking::{suite, written};
use crate::model::exercise::{Exercise, parse_toml};
use crate::services::catalog;

/// A handout is kept in the workspace, so that the download can go, and the folder can move.
const HANDOUT: &str = ".grader/exercise.zip";

pub struct Workspace {
    pub folder: PathBuf,
    file: WorkspaceFile,
}

impl Workspace {
    /// The workspace that the current folder is in.
    pub fn current() -> Result<Option<Self>> {
        let here = std::env::current_dir().map_err(|e| Error::cannot_read(Path::new("."), &e))?;
        let mut folders = here.ancestors();
        folders.find_map(|folder| Self::at(folder).transpose()).transpose()
    }

    pub fn at(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(WorkspaceFile::NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = std::fs::read(&path).map_err(|cause| Error::cannot_read(&path, &cause))?;
        Ok(Some(Self {
            folder: folder.to_owned(),
            file: parse_toml(&files::decode(&bytes), &path)?,
        }))
    }

    /// Writes a new workspace, unless that would replace a file.
    pub fn create(folder: &Path, exercise: &Exercise, language: &dyn Language) -> Result<()> {
        let files = supplied(exercise, language)?;
        if folder.join(WorkspaceFile::NAME).exists() {
            let folder = folder.display();
            return Err(Error::input(format!(
                "{folder} is a workspace already. Carry on working there, or name a new folder."
            )));
        }
        let exists = |path: &&str| folder.join(path).symlink_metadata().is_ok();
        if let Some(taken) = files.contents().map(|(path, _)| path).find(exists) {
            return Err(Error::input(format!(
                "{} already exists, and starting would overwrite it. \
                 Carry on working there, or name a new folder.",
                folder.join(taken).display()
            )));
        }
        files.write_into(folder).map_err(|cause| Error::cannot_write(folder, &cause))?;
        Self::point(folder, exercise)
    }

    /// Makes `exercise` the one that the folder is for.
    pub fn point(folder: &Path, exercise: &Exercise) -> Result<()> {
        let (file, handout) = (workspace_file_for(exercise)?, folder.join(HANDOUT));
        let keep = || {
            std::fs::create_dir_all(handout.with_file_name(""))
                .and_then(|()| exercise.files.write_zip(&handout))
        };
        let kept = if exercise.is_handout() { keep() } else { Ok(()) };
        kept.and_then(|()| files::replace(&folder.join(WorkspaceFile::NAME), file.as_bytes()))
            .map_err(|cause| Error::cannot_write(folder, &cause))
    }

    pub fn exercise_name(&self) -> &str {
        &self.file.exercise
    }

    pub fn exercise(&self) -> Result<Exercise> {
        let Some(path) = &self.file.path else {
            return catalog::bundled(self.exercise_name());
        };
        let path = self.folder.join(path);
        if path.ends_with(HANDOUT) && !path.exists() {
            return Err(Error::input(
                "this workspace has lost its copy of the handout. Run `grader update` with the handout's path.",
            ));
        }
        if !path.exists() {
            return Err(Error::input(format!(
                "this workspace's exercise is no longer at {}. Correct `path` in {}.",
                path.display(),
                self.folder.join(WorkspaceFile::NAME).display()
            )));
        }
        catalog::read(&path)
    }
}

/// What a new workspace holds, apart from its `grader.toml`.
pub fn supplied(exercise: &Exercise, language: &dyn Language) -> Result<Files> {
    let public = &with_public_tests(exercise, language)?;
    let (mut files, mut tests) = (language.starter(public)?, public.tests(language.id()));
    // Tests that go inside a file of code are in the starter's own file.
    let is_inline = |path: &str, text: &str| {
        language
            .testing()
            .and_then(|own| own.inline_tests(path, text))
            .is_some_and(|(home, own)| home == path && own == text)
    };
    tests.retain(|path, text| !language.owns(path) || !is_inline(path, text));
    files.extend(tests.inside(&testing::folder(exercise, language)));
    files.insert("README.md", language::brief(exercise, language)?);
    let questions = exercise.manifest.parts.iter().filter(|part| part.takes_writing());
    let headings: String =
        questions.map(|part| format!("## {}\n\n\n", written::label(part.id()))).collect();
    if !headings.is_empty() && files.get("answers.md").is_none() {
        files.insert("answers.md", headings);
    }
    Ok(files)
}

fn with_public_tests(exercise: &Exercise, language: &dyn Language) -> Result<Exercise> {
    let (mut public, languages) =
        (exercise.clone(), Vec::from_iter(language::by_id(language.id())));
    if !exercise.is_handout() {
        public.files = suite::showing(exercise, &languages, |check| !check.hidden)?;
    }
    Ok(public)
}

fn workspace_file_for(exercise: &Exercise) -> Result<String> {
    let absolute = |path: &PathBuf| path.canonicalize().map_err(|e| Error::cannot_read(path, &e));
    let file = WorkspaceFile {
        format: 1,
        exercise: exercise.name().to_owned(),
        path: match exercise.is_handout() {
            true => Some(HANDOUT.into()),
            false => exercise.path.as_ref().map(absolute).transpose()?,
        },
    };
    let toml = toml::to_string(&file).map_err(|cause| {
        Error::input(format!("cannot record the exercise's path ({cause}). Rename its folder."))
    })?;
    Ok(format!("# Tells `grader` which exercise this folder is for.\n{toml}"))
}

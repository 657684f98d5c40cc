//! Working out which exercise and whose code a command means.

use std::path::{Path, PathBuf};

use super::arguments::WorkToMark;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::words;
use crate::language;
use crate::marking::submission::WorkspaceFile;
use crate::model::exercise::{Exercise, MANIFEST};
use crate::services::catalog;
use crate::services::workspace::Workspace;

pub struct Target {
    pub exercise: Exercise,
    pub submission: Option<PathBuf>,
}

impl Target {
    /// Returns `None` if no exercise is named and the current folder is not in a workspace.
    pub fn find(name: Option<&str>, submission: Option<PathBuf>) -> Result<Option<Self>> {
        let Some(name) = name else {
            return Workspace::current()?.map(Self::of).transpose();
        };
        if submission.is_none() {
            let named = Workspace::at(Path::new(name))?;
            let current = || Ok(Workspace::current()?.filter(|here| here.exercise_name() == name));
            if let Some(workspace) = named.map_or_else(current, |named| Ok(Some(named)))? {
                return Self::of(workspace).map(Some);
            }
        }
        let is_alone_in_workspace =
            || submission.is_none() && matches!(Workspace::current(), Ok(Some(_)));
        let exercise = catalog::open(name).map_err(|error| match () {
            () if Path::new(name).exists() && !language::is_code(name) => error,
            () if name.ends_with(')') && name.contains('(') => Error::input(format!(
                "`{name}` is a call. Type it in the REPL, or use `grader trace --call {}`.",
                words::shell_word(name)
            )),
            () if language::is_code(name) && is_alone_in_workspace() => Error::input(format!(
                "in a workspace the grader finds your files itself. Leave out `{name}`."
            )),
            () => error,
        })?;
        Ok(Some(Self { exercise, submission }))
    }

    /// Like [`Self::find`], but fails unless there is a submission.
    pub fn with_work(named: &WorkToMark) -> Result<(Exercise, PathBuf)> {
        let target = Self::find(named.exercise.as_deref(), named.submission.clone())?;
        target
            .and_then(|target| Some((target.exercise, target.submission?)))
            .ok_or_else(Self::none_here)
    }

    /// The error for a command that names no work, outside any workspace.
    pub fn none_here() -> Error {
        let below = files::folders_with(WorkspaceFile::NAME);
        let fix = match below.first() {
            _ if Path::new(MANIFEST).is_file() => {
                "It is an exercise, which `grader check .` audits.".into()
            }
            Some(folder) => format!("Go into yours, as with `cd {}`.", words::shell_word(folder)),
            None => {
                "Go into yours, make one with `grader start EXERCISE`, or name the exercise and \
                     then the work."
                    .into()
            }
        };
        Error::input(format!("this folder is not in a workspace. {fix}"))
    }

    fn of(workspace: Workspace) -> Result<Self> {
        Ok(Self { exercise: workspace.exercise()?, submission: Some(workspace.folder) })
    }
}

//! Working out which exercise and whose code a command means.

use std::path::{Path, PathBuf};

use super::arguments::WorkToMark;
use crate::base::error::{Error, Result};
use crate::model::exercise::Exercise;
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
        let exercise = catalog::open(name)?;
        Ok(Some(Self { exercise, submission }))
    }

    /// Like [`Self::find`], but fails unless there is a submission.
    pub fn with_work(named: &WorkToMark) -> Result<(Exercise, PathBuf)> {
        let target = Self::find(named.exercise.as_deref(), named.submission.clone())?;
        target.and_then(|target| Some((target.exercise, target.submission?))).ok_or(Error::input(
            "this folder is not in a workspace. Go into yours, or make one with `grader start EXERCISE`.",
        ))
    }

    fn of(workspace: Workspace) -> Result<Self> {
        Ok(Self { exercise: workspace.exercise()?, submission: Some(workspace.folder) })
    }
}

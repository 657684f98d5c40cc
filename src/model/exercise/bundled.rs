//! The files of an exercise that comes with the grader.

use include_dir::Dir;

use super::Exercise;
use crate::base::error::Result;
use crate::base::files::Files;

#[derive(Clone, Copy)]
pub struct Bundled {
    /// The name that `module = "…"` in a manifest refers to.
    pub name: &'static str,
    pub folder: &'static Dir<'static>,
}

impl Bundled {
    pub fn files(&self) -> Files {
        Files::embedded(self.folder)
    }

    /// Parses this exercise. `all` is the list of every bundled exercise.
    pub fn open(&self, all: &'static [Self]) -> Result<Exercise> {
        Exercise::parse(self.files(), None, all)
    }
}

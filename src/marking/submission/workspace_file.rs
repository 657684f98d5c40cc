//! The file that marks a folder as a workspace, and names its exercise.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::files::{self, Files};
use crate::model::exercise::parse_toml;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorkspaceFile {
    pub format: u32,
    pub exercise: String,
    /// Where the exercise lies, unless it is bundled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
}

impl WorkspaceFile {
    pub const NAME: &str = "grader.toml";

    /// Finds and parses the workspace file among a submission's files, if there is one.
    pub fn among(files: &Files) -> Option<Self> {
        let (path, text) = files.iter().find(|(path, _)| files::name_of(path) == Self::NAME)?;
        parse_toml(text, Path::new(path)).ok()
    }
}

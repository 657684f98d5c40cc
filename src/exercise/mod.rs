//! An exercise: its manifest, its files and the module that holds its checks.

mod binding;
mod limits;
mod manifest;
mod marks;
mod module;
mod questions;
mod validate;
mod wording;

use std::path::{Path, PathBuf};

pub use binding::{AccessRule, Binding, Lookalike};
pub use limits::Limits;
pub use manifest::{Check, Manifest, Part};
pub use marks::Marks;
pub use module::{Module, Snapshot};
pub use questions::{Band, Construct, Correction, Gap, Point, Reveal, SourceRule};
pub use validate::parse_toml;
pub use wording::{Hint, Wording};

use crate::bundled;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::text::words;

pub const MANIFEST: &str = "exercise.toml";

#[derive(Clone)]
pub struct Exercise {
    pub manifest: Manifest,
    pub files: Files,
    pub module: &'static Module,
    /// Where it was read from. A bundled exercise has no path.
    pub path: Option<PathBuf>,
}

impl Exercise {
    /// Opens a folder, a zip or a bundled name.
    pub fn open(name: &str) -> Result<Self> {
        let path = Path::new(name);
        let is_zip = path.is_file() && name.to_lowercase().ends_with(".zip");
        if path.join(MANIFEST).is_file() || is_zip {
            return Self::read(path);
        }
        if bundled::find(name).is_some() {
            return Self::bundled(name);
        }
        if path.exists() {
            return Err(Error::input(format!(
                "{name} is not an exercise: it has no {MANIFEST}. \
                 To mark it, name the exercise first: `grader check EXERCISE {}`.",
                words::shell_word(name)
            )));
        }
        Err(unknown(name))
    }

    pub fn bundled(name: &str) -> Result<Self> {
        let module = bundled::find(name).ok_or_else(|| unknown(name))?;
        Self::new(module.files(), None)
    }

    pub fn all_bundled() -> Result<Vec<Self>> {
        bundled::names().into_iter().map(Self::bundled).collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let files = files::read(path, files::Room::FOR_AN_EXERCISE)?.files;
        let manifests = files.paths().filter(|path| files::name_of(path) == MANIFEST);
        let Some(manifest) = manifests.min_by_key(|path| path.len()) else {
            return Err(Error::input(format!(
                "{} is not an exercise: it has no {MANIFEST}. `grader list` shows the exercises.",
                path.display()
            )));
        };
        let files = match files::folder_of(manifest).strip_suffix('/') {
            Some(wrapper) => files.under(wrapper),
            None => files,
        };
        let exercise = Self::new(files, Some(path.to_owned()))?;
        exercise.refuse_edited_checks()?;
        Ok(exercise)
    }

    fn new(files: Files, path: Option<PathBuf>) -> Result<Self> {
        let shown = path.clone().unwrap_or_default().join(MANIFEST);
        let source = files.get(MANIFEST).unwrap_or_default();
        let (manifest, module) = validate::manifest(source, &shown)?;
        Ok(Self { manifest, files, module, path })
    }

    /// Checks are linked into the binary, so an edit on disk would silently do nothing.
    fn refuse_edited_checks(&self) -> Result<()> {
        let linked = self.module.files();
        let edited = self.files.iter().find(|(path, text)| {
            !path.contains('/')
                && linked.get(path).is_some_and(|own| path.ends_with(".rs") && own != *text)
        });
        match edited {
            None => Ok(()),
            Some((path, _)) => Err(Error::input(format!(
                "{} differs from the checks built into this grader. \
                 Undo the edit, or rebuild the grader with it (`cargo run -- check …`).",
                self.shown(path)
            ))),
        }
    }

    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// A file that marking cannot do without.
    pub fn file(&self, path: &str) -> Result<&str> {
        self.files.get(path).ok_or_else(|| {
            let path = self.shown(path);
            Error::input(format!("{path} is missing. Restore it from the original exercise."))
        })
    }

    pub fn brief(&self, language: &'static str) -> Result<String> {
        Ok(Wording::new(&self.manifest, language).brief(self.file("README.md")?))
    }

    /// The files directly in a language's folder that have this ending.
    pub fn adapter(&self, language: &str, ending: &str) -> Files {
        let files = self.files.under(language);
        files.iter().filter(|(path, _)| !path.contains('/') && path.ends_with(ending)).collect()
    }

    pub fn snapshot(&self, name: &str) -> Result<&str> {
        let path = Snapshot::path(name);
        self.files.get(&path).ok_or_else(|| {
            Error::input(format!(
                "{} is missing. Restore it, or run the audit with `--update-snapshots`.",
                self.shown(&path)
            ))
        })
    }

    /// A mistake in the manifest, at the line of `value`.
    pub fn error_at<T>(&self, value: &toml::Spanned<T>, problem: &str) -> Error {
        let source = self.files.get(MANIFEST).unwrap_or_default();
        validate::error_at(source, Path::new(&self.shown(MANIFEST)), value, problem)
    }

    /// One of this exercise's files, as its user would name it.
    pub fn shown(&self, path: &str) -> String {
        let folder = self.path.clone().unwrap_or_else(|| self.name().into());
        folder.join(path).display().to_string()
    }
}

fn unknown(name: &str) -> Error {
    let last = Path::new(name).file_name().unwrap_or_default();
    let suggestion = words::suggestion(&last.to_string_lossy(), &bundled::names());
    Error::input(format!("there is no exercise `{name}`. {suggestion}"))
}

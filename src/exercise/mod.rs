//! An exercise: its manifest, its files and the module that holds its checks.

mod binding;
mod check;
mod limits;
mod manifest;
mod marks;
mod module;
mod questions;
mod upgrade;
mod validate;
mod wording;

use std::path::{Path, PathBuf};

pub use binding::{AccessRule, Binding, Lookalike, Names};
pub use check::{Check, Ignored};
pub use limits::{CheckLimits, Limits};
pub use manifest::{Manifest, Part, Waiver};
pub use marks::Marks;
pub use module::{Module, Route, Snapshot};
pub use questions::{Band, Construct, Correction, Gap, Point, Reveal, SourceRule};
pub use validate::parse_toml;
pub use wording::{Hint, Wording};

use crate::declared::notation::Interface;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::text::words;
use crate::{bundled, declared};

pub const MANIFEST: &str = "exercise.toml";

#[derive(Clone)]
pub struct Exercise {
    pub manifest: Manifest,
    pub files: Files,
    pub module: &'static Module,
    /// What the checks of an exercise with no module call.
    pub interface: Interface,
    /// Where it was read from. A bundled exercise has no path.
    pub path: Option<PathBuf>,
}

impl Exercise {
    /// Opens a folder, a zip or a bundled name.
    pub fn open(name: &str) -> Result<Self> {
        let path = Path::new(name);
        let is_zip = path.is_file() && files::is_zip(path);
        if path.join(MANIFEST).is_file() || is_zip {
            return Self::read(path);
        }
        // Unpacking a zip often adds a folder around what it holds.
        let inside =
            std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let inside: Vec<PathBuf> = inside
            .filter(|own| {
                !files::is_clutter(&own.file_name().unwrap_or_default().to_string_lossy())
            })
            .collect();
        if let [only] = &inside[..]
            && only.join(MANIFEST).is_file()
        {
            return Self::read(only);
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

    /// Like [`Self::open`], for an instructor, who needs the solution and every check.
    pub fn open_whole(name: &str) -> Result<Self> {
        Some(Self::open(name)?).filter(|exercise| !exercise.is_handout()).ok_or_else(|| {
            Error::input(format!(
                "{name} is a students' handout, with no solution or hidden check. Name the exercise that it was made from."
            ))
        })
    }

    pub fn bundled(name: &str) -> Result<Self> {
        let module = bundled::find(name).ok_or_else(|| unknown(name))?;
        Self::new(module.files(), None)
    }

    pub fn all_bundled() -> Result<Vec<Self>> {
        bundled::names().into_iter().map(Self::bundled).collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let files::Found { mut files, data, .. } = files::read(path, files::Room::FOR_AN_EXERCISE)?;
        for (path, bytes) in data {
            let is_beside_code = path.contains("/stub/") || path.contains("/solution/");
            if is_beside_code && files.get(&path).is_none() && !bytes.contains(&0) {
                files.insert(path, files::decode(&bytes));
            }
        }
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

    pub fn new(files: Files, path: Option<PathBuf>) -> Result<Self> {
        let shown = path.clone().unwrap_or_default().join(MANIFEST);
        let source = files.get(MANIFEST).unwrap_or_default();
        let (manifest, module, interface) = validate::manifest(source, &shown)?;
        let files = upgrade::module_files(files, module);
        let mut exercise = Self { manifest, files, module, interface, path };
        if exercise.is_declared() {
            declared::validate(&exercise)?;
            declared::bind(&mut exercise);
        }
        Ok(exercise)
    }

    /// Whether its checks are all in its manifest.
    pub fn is_declared(&self) -> bool {
        self.manifest.module.is_none()
    }

    pub fn is_handout(&self) -> bool {
        self.manifest.handout
    }

    /// The `[output]` lines of these names, each of which must hold its figures.
    pub fn output<const N: usize>(&self, wanted: [(&str, &[&str]); N]) -> Result<[String; N]> {
        let names = wanted.map(|(name, _)| name);
        for (key, line) in &self.manifest.output {
            let Some((_, figures)) = wanted.iter().find(|(name, _)| name == key.get_ref()) else {
                let fix = words::suggestion(key.get_ref(), &names);
                return Err(self.error_at(key, &format!("there is no line `{key}`. {fix}")));
            };
            if let Some(figure) = figures.iter().find(|figure| !line.contains(**figure)) {
                return Err(
                    self.error_at(key, &format!("this line must show {figure}. Put that in."))
                );
            }
        }
        let line = |name: &str| self.manifest.output.get(name).cloned();
        match names.iter().find(|name| line(name).is_none()) {
            None => Ok(names.map(|name| line(name).unwrap_or_default())),
            Some(name) => Err(Error::input(format!(
                "{}: [output] has no `{name}`. Copy it from the original exercise.",
                self.shown(MANIFEST)
            ))),
        }
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        (self.module.snapshots)(self)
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
        let wording = Wording::new(&self.manifest, language);
        Ok(match (self.is_declared(), self.files.get("README.md")) {
            (false, _) => wording.sentence(&wording.brief(self.file("README.md")?)),
            (true, Some(brief)) => wording.brief(brief),
            (true, None) => self.brief_from_claims(),
        })
    }

    fn brief_from_claims(&self) -> String {
        let signatures =
            self.interface.functions.iter().map(|function| format!("    {function}\n"));
        let mut brief = format!("# {}\n\n{}", self.manifest.title, signatures.collect::<String>());
        for part in &self.manifest.parts {
            brief += &format!("\n## {}\n\n", part.id());
            let public = part.checks.iter().filter(|check| !check.hidden);
            brief.extend(public.map(|check| format!("- {}\n", check.claim)));
        }
        brief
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

#[cfg(test)]
mod tests;

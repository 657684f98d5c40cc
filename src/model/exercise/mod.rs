//! An exercise: its manifest and its files, as plain data.

mod binding;
mod bundled;
mod check;
mod check_table;
mod limits;
mod manifest;
mod marks;
mod questions;
mod rubric;
pub mod run;
mod source_rule;
mod toml_errors;
mod upgrade;
mod validate;
mod wording;

use std::path::{Path, PathBuf};

pub use binding::{Binding, Lookalike, Names};
pub use bundled::Bundled;
pub use check::{Calls, Check, CheckKind, Ignored, OwnTests};
pub use limits::{CheckLimits, Limits};
pub use manifest::{Manifest, Part, Waiver};
pub use marks::Marks;
pub use questions::{Band, Correction, Gap, Listing, Point, Prose, Question, Reveal};
pub use rubric::{HandCheck, Rubric, RubricItem, Start, Weight};
pub use run::Run;
pub use source_rule::{AccessRule, Construct, SourceRule};
pub use validate::parse_toml;
pub use wording::{Hint, Wording};

use crate::base::error::{Error, Result};
use crate::base::files::{Files, notebook};
use crate::base::notation::Interface;
use crate::base::text::words;

const WRONG_SAMPLES: &str = "samples/wrong";
pub const MANIFEST: &str = "exercise.toml";

#[derive(Clone)]
pub struct Exercise {
    pub manifest: Manifest,
    pub files: Files,
    /// The exercises that come with the grader. The manifest's `module` names one of them.
    pub bundled: &'static [Bundled],
    /// The manifest's `signatures`, which declared checks call.
    pub interface: Interface,
    /// Where it was read from. A bundled exercise has no path.
    pub path: Option<PathBuf>,
}

impl Exercise {
    /// Reads the manifest among `files`. `catalog::from_files` goes on to check the exercise
    /// against its languages and its checks.
    pub fn parse(files: Files, path: Option<PathBuf>, bundled: &'static [Bundled]) -> Result<Self> {
        let shown = path.clone().unwrap_or_default().join(MANIFEST);
        let source = files.get(MANIFEST).unwrap_or_default();
        let (manifest, interface) = validate::manifest(source, &shown, bundled)?;
        let mut exercise = Self { manifest, files, bundled, interface, path };
        if let Some(original) = exercise.original() {
            exercise.files = upgrade::module_files(exercise.files, original);
        }
        if exercise.path.is_some() && exercise.has_module() && exercise.manifest.takes_writing() {
            let original = exercise.open_original()?.manifest;
            upgrade::missing_languages(&mut exercise.manifest, original);
        }
        Ok(exercise)
    }

    /// The bundled exercise that this one is, or is a copy of.
    pub fn original(&self) -> Option<&'static Bundled> {
        self.bundled.iter().find(|own| own.name == self.module_name())
    }

    /// Opens [`Self::original`] as an exercise. An exercise with no module gives a copy of itself.
    pub fn open_original(&self) -> Result<Self> {
        self.original().map_or_else(|| Ok(self.clone()), |original| original.open(self.bundled))
    }

    /// The manifest's `module`, or "" if it has none.
    pub fn module_name(&self) -> &str {
        self.manifest.module.as_ref().map_or("", |name| name.get_ref())
    }

    /// Whether some of its checks, and its game, are code in the grader.
    pub fn has_module(&self) -> bool {
        self.manifest.module.is_some()
    }

    pub fn has_signatures(&self) -> bool {
        !self.interface.functions.is_empty()
    }

    /// True if it has a module and adds no signatures, so that the module makes every call.
    pub fn is_plain_module(&self) -> bool {
        self.has_module() && !self.has_signatures()
    }

    pub fn is_handout(&self) -> bool {
        self.manifest.handout
    }

    /// The `[output]` lines with these names. Fails if one lacks a placeholder listed for it.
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

    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// The files that can affect marks: not the samples, nor a module's source.
    pub fn files_for_marking(&self) -> Files {
        let mistakes = self.manifest.parts.iter().flat_map(|part| part.mistakes.values());
        let named: Vec<String> = mistakes
            .flat_map(|own| own.samples())
            .map(|name| format!("{WRONG_SAMPLES}/{name}/"))
            .collect();
        let is_needed = |path: &str| {
            let is_named = named.iter().any(|own| format!("{path}/").starts_with(own));
            (is_named || !path.starts_with("samples/")) && !self.is_module_source(path)
        };
        self.files.iter().filter(|(path, _)| is_needed(path)).collect()
    }

    /// The file or the folder of this name in `samples/wrong`. It is empty if there is none.
    pub fn wrong_sample(&self, name: &str) -> Files {
        let path = format!("{WRONG_SAMPLES}/{name}");
        self.files
            .get(&path)
            .map_or_else(|| self.files.under(&path), |text| Files::from_iter([(name, text)]))
    }

    /// Whether the file is part of the module's own code, which is compiled into the grader.
    pub fn is_module_source(&self, path: &str) -> bool {
        self.has_module()
            && !path.contains('/')
            && (path.ends_with(".rs") || path.ends_with(".css"))
    }

    /// The text of a required file, or an error if it is missing.
    pub fn file(&self, path: &str) -> Result<&str> {
        self.files.get(path).ok_or_else(|| {
            let path = self.shown(path);
            Error::input(format!("{path} is missing. Restore it from the original exercise."))
        })
    }

    /// The files that a student of this language starts from, supplied ones too.
    pub fn starter(&self, language: &str) -> Files {
        let mut files = self.files.under(&format!("{language}/stub"));
        files.extend(self.supplied(language));
        files
    }

    /// Like [`Self::starter`], with each notebook's code in its place.
    pub fn stub(&self, language: &str) -> Files {
        notebook::with_code(self.starter(language))
    }

    /// Code and data that students are given, and that their own copies cannot replace.
    pub fn supplied(&self, language: &str) -> Files {
        let mut files = self.files.under("supplied");
        files.extend(self.files.under(&format!("{language}/supplied")));
        files
    }

    /// The instructor's tests, with their helpers and data.
    pub fn tests(&self, language: &str) -> Files {
        self.files.under(&format!("{language}/tests"))
    }

    /// Whether a test framework judges any check.
    pub fn runs_tests(&self) -> bool {
        self.manifest.checks().any(|(_, check)| check.runs_tests())
    }

    /// The files directly in a language's folder that have this ending.
    pub fn adapter(&self, language: &str, ending: &str) -> Files {
        let files = self.files.under(language);
        files.iter().filter(|(path, _)| !path.contains('/') && path.ends_with(ending)).collect()
    }

    pub fn snapshot_path(name: &str) -> String {
        format!("snapshots/{name}.txt")
    }

    pub fn snapshot(&self, name: &str) -> Result<&str> {
        let path = Self::snapshot_path(name);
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

    /// The path of one of this exercise's files, for showing in messages.
    pub fn shown(&self, path: &str) -> String {
        let folder = self.path.clone().unwrap_or_else(|| self.name().into());
        folder.join(path).display().to_string()
    }
}

#[cfg(test)]
mod tests;

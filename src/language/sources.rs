//! The files of one piece of work, and which of them its code may open when it runs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::base::files::{self, Files, Found};
use crate::base::sandbox::DataFiles;
use crate::language::{Language, is_code};
use crate::model::exercise::{Exercise, MANIFEST};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub files: Files,
    /// What was renamed or left unread.
    pub notes: Vec<String>,
    /// Documents and pictures beside the work, which may hold some of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    /// Whether any of it had to be picked out of a text box.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pasted: bool,
    /// The raw bytes of files that the code may open, where `files` has no exact copy.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, Bytes>,
}

impl From<Files> for Sources {
    fn from(files: Files) -> Self {
        Self { files, ..Self::default() }
    }
}

/// A file's bytes as they were saved. They are stored in Base64.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Bytes(Vec<u8>);

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

impl Sources {
    pub fn code(&self, language: &dyn Language) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().filter(|(path, text)| language.owns(path) && !text.trim().is_empty())
    }

    /// The work without any copy of the exercise's supplied code or tests, for which the exercise's
    /// own are used. Its notes name the copies that were edited.
    pub fn own(&self, exercise: &Exercise, id: &str) -> Self {
        let (supplied, tests) = (exercise.supplied(id), exercise.tests(id));
        let mut own = Self { notes: Vec::new(), ..self.clone() };
        let Some(language) = super::by_id(id) else { return own };
        let stub = exercise.files.under(&format!("{id}/stub"));
        let namesake = |files: &'_ Files, path: &str| {
            // A Python package hides a module of the same name.
            let path =
                path.strip_suffix("/__init__.py").map_or(path.into(), |own| format!("{own}.py"));
            let mut all = files.iter().filter(|(own, _)| language.owns(own));
            all.find(|(own, _)| files::name_of(own) == files::name_of(&path))
                .map(|own| own.1.to_owned())
        };
        own.files.retain(|path, text| match namesake(&supplied, path) {
            _ if stub.get(path).is_some() && supplied.get(path).is_none() => true,
            Some(original) => {
                let note = format!("{path} has been edited. The supplied one was used instead.");
                own.notes.extend((original.trim() != text.trim()).then_some(note));
                false
            }
            None => {
                namesake(&tests, path).is_none()
                    || namesake(&stub, path).is_some()
                    || super::testing::is_work(language, (path, text), &stub)
            }
        });
        own
    }

    /// Keeps the data that the code refers to, and Python that may declare an encoding of its own.
    pub fn keep_data(&mut self, found: &Found, exercise: &Exercise) {
        let kept = found.data.iter().filter(|(path, bytes)| match is_code(path) {
            true => path.ends_with(".py") && str::from_utf8(bytes).is_err(),
            false => self.refers_to(path, exercise),
        });
        self.data = kept.map(|(path, bytes)| (path.clone(), Bytes(bytes.clone()))).collect();
        for path in found.others.iter().filter(|path| !self.data.contains_key(*path)) {
            let name = files::name_of(path);
            let class = name.strip_suffix(".class");
            let has_source =
                |class| self.files.paths().any(|own| own.ends_with(&format!("{class}.java")));
            if class.is_some_and(|class| {
                self.mentions(class)
                    && !self.mentions(&format!("class {class}"))
                    && !has_source(class)
            }) {
                self.notes.push(format!("{path} was not read: compiled code is never run."));
            } else if self.mentions(&format!("{name}\"")) || self.mentions(&format!("{name}'")) {
                let why = "it is too large, or is not a kind of file that code is given";
                self.notes.push(format!("The code cannot open {path}: {why}."));
            }
        }
    }

    pub fn saved_bytes(&self, path: &str) -> Option<&[u8]> {
        self.data.get(path).map(|bytes| &*bytes.0)
    }

    pub fn saved_files(&self) -> impl Iterator<Item = (&str, Cow<'_, [u8]>)> {
        self.data.iter().map(|(path, bytes)| (&**path, Cow::from(&bytes.0)))
    }

    pub fn is_data(&self, path: &str, exercise: &Exercise) -> bool {
        !is_code(path) && self.refers_to(path, exercise)
    }

    /// What the code finds in its working folder: the student's files, and else the starter's.
    pub fn data_for(&self, exercise: &Exercise, language: &dyn Language) -> DataFiles {
        let mut data = DataFiles::default();
        // The first file at a path stays, so a student's copy cannot replace one that is supplied.
        for (path, bytes) in exercise.supplied(language.id()).contents() {
            data.add(vec![path.to_owned()], &bytes);
        }
        for (path, bytes) in self.saved_files().chain(self.files.contents()) {
            if self.is_data(path, exercise) {
                data.add(self.ways_to(path, language), &bytes);
            }
        }
        for (path, bytes) in exercise.stub(language.id()).contents() {
            if self.is_data(path, exercise) {
                data.add(vec![path.to_owned()], &bytes);
            }
        }
        data
    }

    /// The relative paths by which code may open `path`, when run from its own folder or one above.
    fn ways_to(&self, path: &str, language: &dyn Language) -> Vec<String> {
        let cuts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
        let is_above_code =
            |cut: &usize| self.code(language).any(|(own, _)| own.starts_with(&path[..*cut]));
        cuts.filter(is_above_code).map(|cut| path[cut..].to_owned()).collect()
    }

    /// Whether the code or a check names the file, or the code quotes its stem, ending or folder.
    /// Other files are left out, so that a project's clutter costs no time and changes no mark.
    fn refers_to(&self, path: &str, exercise: &Exercise) -> bool {
        let name = files::name_of(path);
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let folder = files::name_of(files::folder_of(path).trim_end_matches('/'));
        let is_quoted = |word: &str| {
            !word.is_empty()
                && ["\"", "'", "/"].iter().any(|end| self.mentions(&format!("{word}{end}")))
        };
        self.mentions(name)
            || [stem, ending, folder].into_iter().any(is_quoted)
            || self.mentions("listdir")
            || (ending != ".md"
                && ending != ".toml"
                && exercise.files.get(MANIFEST).is_some_and(|checks| checks.contains(name)))
    }

    fn mentions(&self, words: &str) -> bool {
        self.files.iter().any(|(path, text)| is_code(path) && text.contains(words))
    }
}

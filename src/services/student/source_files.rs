//! The student's own files, for an editor to read and write.

use std::path::PathBuf;

use similar::{ChangeTag, TextDiff};

use super::Assignment;
use crate::base::error::{Error, Result};
use crate::base::files::{self, Original};
use crate::language::Sources;

pub struct SourceFile {
    /// Its path within the work, as reports name it.
    pub name: String,
    /// With `\n` at the end of each line.
    pub text: String,
    /// Where it is on disk. A file that the student may read but not change has none.
    path: Option<PathBuf>,
}

impl Assignment {
    /// The code and the written answers. Those that can be changed come first.
    pub fn source_files(&self) -> Result<Vec<SourceFile>> {
        let Some(sources) = self.sources()? else { return Ok(Vec::new()) };
        let (language, answers) =
            (self.language()?, sources.answers(&self.exercise)?.map(|(name, _)| name));
        let own = sources.own(&self.exercise, language.id());
        let shown =
            sources.files.iter().filter(|(name, _)| language.owns(name) || Some(*name) == answers);
        let files = shown.map(|(name, text)| {
            let is_supplied = own.files.get(name).is_none()
                || language.descriptor().supplied_files.contains(&files::name_of(name));
            let path = match Some(name) == answers {
                true => self.answers_path().ok(),
                false => self.on_disk(name, &sources).filter(|_| !is_supplied),
            };
            SourceFile { name: name.to_owned(), text: text.to_owned(), path }
        });
        let mut files: Vec<SourceFile> = files.collect();
        let is_task = |file: &SourceFile| {
            language
                .descriptor()
                .is_task(self.exercise.stub(language.id()).get(&file.name).unwrap_or_default())
        };
        files.sort_by_cached_key(|file| {
            (!file.is_writable(), Some(&*file.name) == answers, !is_task(file))
        });
        Ok(files)
    }

    /// Refuses text that would make the work unreadable, since it could not then be opened to be mended.
    pub fn refuse_unreadable(&self, file: &SourceFile, text: &str) -> Result<()> {
        let mut found =
            files::Found { files: self.sources()?.unwrap_or_default().files, ..Default::default() };
        found.files.insert(&file.name, text);
        let origin = self.work.clone().unwrap_or_default();
        Sources::among(&found, &origin, &self.exercise)
            .map(drop)
            .map_err(|why| Error::input(format!("that was not saved: {why}")))
    }

    /// `None` unless it is a plain file inside the work. One in a zip or a notebook is not, nor is a
    /// link that leads elsewhere.
    fn on_disk(&self, name: &str, sources: &Sources) -> Option<PathBuf> {
        let work = self.work.as_ref()?.canonicalize().ok()?;
        let path =
            if work.is_dir() { work.join(name) } else { work.clone() }.canonicalize().ok()?;
        let text = files::decode(&std::fs::read(&path).ok().filter(|_| path.starts_with(&work))?);
        (sources.files.get(name) == Some(&text)).then_some(path)
    }
}

impl SourceFile {
    pub fn is_writable(&self) -> bool {
        self.path.is_some()
    }

    /// Replaces the text, and gives the file's path. Its encoding stays, and so does the ending of each
    /// line that is not changed.
    pub fn save(&self, text: &str) -> Result<PathBuf> {
        let name = &self.name;
        let path = self.path.clone().ok_or_else(|| {
            Error::input(format!(
                "{name} cannot be changed here. Only your own source files in a folder can."
            ))
        })?;
        let original = Original::read(&path).map_err(|cause| Error::cannot_read(&path, &cause))?;
        if files::decode(original.text.as_bytes()) != self.text {
            return Err(Error::input(format!(
                "{name} has just been changed by another program. Save again."
            )));
        }
        let ending =
            ["\r\n", "\r"].into_iter().find(|own| original.text.contains(own)).unwrap_or("\n");
        let old_lines = similar::DiffableStr::tokenize_lines(&*original.text);
        let diff = TextDiff::from_lines(&*self.text, text);
        let lines =
            diff.iter_all_changes().filter_map(|line| match (line.tag(), line.old_index()) {
                (ChangeTag::Equal, Some(index)) => old_lines.get(index).map(|own| own.to_string()),
                (ChangeTag::Delete, _) => None,
                _ => Some(line.value().replace('\n', ending)),
            });
        original
            .replace(&path, &lines.collect::<String>())
            .map_err(|cause| Error::cannot_write(&path, &cause))?;
        Ok(path)
    }
}

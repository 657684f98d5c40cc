//! A student's work, read into memory. Nothing here writes to their files.

mod rename;
mod unusable;
mod which_exercise;
mod word_file;
mod workspace_file;

use std::path::Path;

pub use rename::is_answers;
pub use word_file::word_file_of;
pub use workspace_file::WorkspaceFile;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, Found, ReadLimits};
use crate::language::{self, Language, Sources};
use crate::model::exercise::Exercise;

impl Sources {
    /// Reads a file, folder or zip, and refuses one that holds nothing to mark.
    pub fn read(path: &Path, exercise: &Exercise) -> Result<Self> {
        Self::among(&Self::find(path, exercise)?, path, exercise).map_err(Error::in_submission)
    }

    pub fn find(path: &Path, exercise: &Exercise) -> Result<Found> {
        // A zip in a workspace is an earlier hand-in or a download, and is never the current work.
        let opens_inner_zip = !path.join(WorkspaceFile::NAME).is_file();
        let limits = ReadLimits { opens_inner_zip, ..exercise.manifest.limits.into() };
        files::read(path, limits, language::is_code).map_err(Error::in_submission)
    }

    /// The work among what was found at `path`.
    pub fn among(found: &Found, path: &Path, exercise: &Exercise) -> Result<Self> {
        let mut sources = rename::by_content(&found.files, exercise);
        unusable::refuse_too_much_code(path, &sources, exercise)?;
        let read = word_file::add_answers(&mut sources, found, exercise)?;
        let unread: Vec<String> =
            found.others.iter().filter(|own| Some(&***own) != read).cloned().collect();
        let doubt = which_exercise::as_work_on(exercise, &sources, path)?;
        let answers = sources.answers(exercise)?.filter(|(_, text)| !text.trim().is_empty());
        let is_for_a_person = exercise.manifest.is_all_by_hand()
            && !(found.documents.is_empty() && found.files.is_empty());
        if answers.is_none() && sources.language(exercise).is_none() && !is_for_a_person {
            return Err(unusable::nothing_to_mark(path, &sources.files, &found.others, exercise));
        }
        let guessed = answers.filter(|(name, _)| {
            !name.to_lowercase().contains("answer") && sources.files.paths().count() > 1
        });
        let guessed = guessed.map(|(name, _)| {
            format!("There is no answers.md, so {name} was read as your answers.")
        });
        sources.notes.extend(guessed);
        sources.notes.extend(doubt);
        if !is_for_a_person {
            sources.notes.extend(unusable::unread(&unread, &sources));
        }
        sources.keep_data(found, exercise);
        sources.unread =
            unread.into_iter().filter(|name| unusable::may_hold_work(name)).take(5).collect();
        if log::log_enabled!(log::Level::Debug) {
            sources.log_choice(found, path, exercise);
        }
        Ok(sources)
    }

    fn log_choice(&self, found: &Found, origin: &Path, exercise: &Exercise) {
        for (path, reason) in self.reasons_left_out(found, exercise) {
            let outcome = reason.map_or("chosen".into(), |reason| format!("dropped, as {reason}"));
            log::debug!("{}: {path} is {outcome}", origin.display());
        }
    }

    /// Each file that was found, and why it is not marked, unless it is.
    pub fn reasons_left_out<'a>(
        &'a self,
        found: &'a Found,
        exercise: &Exercise,
    ) -> impl Iterator<Item = (&'a str, Option<String>)> {
        let language = self.language(exercise);
        let answers = self.answers(exercise).ok().flatten().map(|(path, _)| path);
        let is_for_a_person = exercise.manifest.is_all_by_hand();
        let read =
            self.files.paths().filter(|path| word_file_of(path).is_none()).map(move |path| {
                let reason = match language::by_ending(path) {
                    _ if is_for_a_person => None,
                    _ if Some(path) == answers || language.is_some_and(|own| own.owns(path)) => {
                        None
                    }
                    Some(other) => {
                        Some(format!("it is {} code, and the work is not", other.name()))
                    }
                    None => Some("it is neither code nor the written answers".into()),
                };
                (path, reason)
            });
        let unread = found.others.iter().map(move |path| {
            let is_used = self.data.contains_key(path)
                || answers.and_then(word_file_of) == Some(path)
                || (is_for_a_person && found.documents.contains_key(path));
            (&**path, (!is_used).then(|| format!("it is {}", unusable::describe(path))))
        });
        read.chain(unread)
    }

    /// It changes with anything that a person or the grader would mark.
    pub fn fingerprint(&self) -> String {
        let unread = self.unread.iter().map(String::as_str);
        let data: Vec<String> = self
            .data
            .iter()
            .flat_map(|(path, bytes)| [path.clone(), bytes.clone().into()])
            .collect();
        let files = self.files.iter().flat_map(|(path, text)| [path, text]);
        files::fingerprint(files.chain(unread).chain(data.iter().map(String::as_str)))
    }

    /// The exercise's reference solution.
    pub fn solution(exercise: &Exercise, language: &dyn Language) -> Self {
        let own = exercise.files.under(&format!("{}/solution", language.id()));
        // Model answers need no language, so they may be kept outside every language's folder.
        let shared = exercise.files.get("solution/answers.md").or(exercise.files.get("answers.md"));
        let mut files: Files = shared.map(|answers| ("answers.md", answers)).into_iter().collect();
        files.extend(files::notebook::with_code(own));
        files.into()
    }

    /// The path and text of the written answers: `answers.md` as an upload may have renamed it,
    /// or else the only other text file.
    pub fn answers(&self, exercise: &Exercise) -> Result<Option<(&str, &str)>> {
        match exercise.manifest.takes_writing() {
            true => self.answers_beside(&exercise.files),
            false => Ok(None),
        }
    }

    /// Like [`Self::answers`], given only the exercise's files.
    pub fn answers_beside(&self, exercise: &Files) -> Result<Option<(&str, &str)>> {
        let name = |path: &str| files::name_of(path).to_lowercase();
        let is_text = |name: &str| {
            (name.ends_with(".md") || name.ends_with(".txt"))
                && !name.contains(".rs")
                && name != "requirements.txt"
        };
        let texts = self.files.iter().filter(|(path, _)| is_text(&name(path)));
        let (mut named, mut others): (Vec<_>, Vec<_>) =
            texts.partition(|(path, _)| name(path).contains("answer"));
        let is_starter = |text: &str| {
            exercise.iter().any(|(path, own)| {
                (path.contains("/stub/") || path == "README.md") && own.trim() == text.trim()
            })
        };
        let is_work = |(_, text): &(&str, &str)| !is_starter(text) && !text.trim().is_empty();
        if named.iter().any(is_work) {
            named.retain(is_work);
            named.dedup_by_key(|(_, text)| text.trim());
            if let [(one, _), (other, _), ..] = named[..] {
                return Err(Error::Submission(format!(
                    "{one} and {other} are two rival sets of answers. Remove one."
                )));
            }
        }
        others.retain(|file| is_work(file) && !name(file.0).starts_with("readme"));
        Ok(named.first().or(others.first().filter(|_| others.len() == 1)).copied())
    }

    /// The language of the code, if there is any. Real work comes before a starter or a stray script.
    pub fn language(&self, exercise: &Exercise) -> Option<&'static dyn Language> {
        let mut offered = language::offered_by(exercise);
        offered.retain(|language| self.code(*language).next().is_some());
        let worked = offered
            .iter()
            .find(|language| which_exercise::work_in(self, **language, exercise).is_some());
        worked.or(offered.first()).copied()
    }
}

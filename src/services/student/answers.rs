//! Reading and saving the answer to one question, in `answers.md` or in a source file.

use std::path::PathBuf;

use super::snippet::Snippet;
use super::{Assignment, SourceFile};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, Original};
use crate::base::text::words;
use crate::language::{Language, ON_PAPER, Sources};
use crate::marking::runner::answered;
use crate::marking::written::{self, Answers};
use crate::model::exercise::Part;
use crate::services::progress;

/// The student's answer to a question as it is now. With none, it is the starter's code or empty.
#[derive(Default)]
pub struct Current {
    pub text: String,
    /// The file that it is in, and the number of its first line there, if it is code.
    pub place: Option<(String, usize)>,
    pub is_attempted: bool,
}

pub struct Saved {
    pub path: PathBuf,
    /// The file that now holds the replaced answer, if there was one.
    pub kept: Option<PathBuf>,
}

impl Assignment {
    pub const LONGEST_ANSWER: usize = 64 << 10;

    /// Whether an answer that is typed for the part can be saved.
    pub fn takes_answer(&self, part: &Part) -> bool {
        part.takes_writing()
            || self.sources().ok().flatten().is_some_and(|own| self.snippet(&own, part).is_some())
    }

    /// Code in a source file comes before an answer under the heading, just as in marking.
    pub fn current(&self, sources: &Sources, part: &Part) -> Result<Current> {
        let (path, text) = sources.answers(&self.exercise)?.unwrap_or_default();
        let answers = Answers::read(text, &self.exercise.manifest);
        let snippet = self
            .snippet(sources, part)
            .filter(|own| own.is_attempted() || answers.to(part).is_none());
        if let Some(own) = snippet {
            let is_attempted = own.is_attempted();
            return Ok(Current {
                text: own.text,
                place: Some((own.file, own.lines.start + 1)),
                is_attempted,
            });
        }
        let first_line = answers
            .code_for(part)
            .and_then(|code| code.lines().position(|line| !line.trim().is_empty()));
        Ok(Current {
            text: answers.to(part).unwrap_or_default().to_owned(),
            place: first_line.map(|index| (path.to_owned(), index + 1)),
            is_attempted: answers.to(part).is_some(),
        })
    }

    /// The part's place in the student's code. A part that has written questions keeps those instead.
    fn snippet(&self, sources: &Sources, part: &Part) -> Option<Snippet> {
        let language = sources
            .language(&self.exercise)
            .filter(|_| part.pseudocode || !part.takes_writing())?;
        Snippet::find(&self.exercise, language, sources, part)
    }

    /// Replaces what [`Self::current`] gives. An empty answer takes that out.
    pub fn save_answer(&self, part: &Part, answer: &str) -> Result<Saved> {
        let sources = self.sources()?.unwrap_or_default();
        let old = self.current(&sources, part)?;
        let kept = self.keep(part, &old)?;
        let Some((language, snippet)) =
            sources.language(&self.exercise).zip(self.snippet(&sources, part))
        else {
            return Ok(Saved { path: self.save_written(part, answer)?, kept });
        };
        let was_written = old.is_attempted && !snippet.is_attempted();
        let is_emptied = answer.trim().is_empty();
        // The new answer is saved before the old is taken out, so that a failure loses neither.
        let path = if is_emptied && was_written {
            self.save_written(part, "")?
        } else if is_emptied {
            self.save_code(part, &snippet, &snippet.starter)?
        } else if part.pseudocode && self.is_pseudocode(part, (language, &snippet), answer) {
            let path = self.save_written(part, answer)?;
            snippet
                .is_attempted()
                .then(|| self.save_code(part, &snippet, &snippet.starter))
                .transpose()?;
            path
        } else {
            let path =
                self.save_code(part, &snippet, &without_class(language, &snippet, answer)?)?;
            was_written.then(|| self.save_written(part, "")).transpose()?;
            path
        };
        Ok(Saved { path, kept })
    }

    /// Whether the answer belongs under the heading, as it is not in the language of the student's file.
    fn is_pseudocode(
        &self,
        part: &Part,
        (language, snippet): (&dyn Language, &Snippet),
        answer: &str,
    ) -> bool {
        let (answer, exercise) = (words::unindented(answer), &self.exercise);
        if let Some(meant) = answered::resembled(exercise, part, &answer) {
            return meant.id() != language.id();
        }
        let may_be_code = language.descriptor().has_opening(&answer)
            || (!snippet.is_function && language.is_well_formed(&answer));
        let is_plainly_on_paper = answered::resembles(exercise, part, ON_PAPER, &answer);
        language.id() != ON_PAPER.id() && (is_plainly_on_paper || !may_be_code)
    }

    fn keep(&self, part: &Part, old: &Current) -> Result<Option<PathBuf>> {
        let keep =
            || progress::keep_replaced(self.exercise.name(), &written::label(part.id()), &old.text);
        old.is_attempted.then(keep).transpose().map_err(|cause| {
            Error::input(format!(
                "your earlier answer could not be kept ({cause}), so it was not replaced. Edit the \
                 file yourself, or set GRADER_DATA to a folder that you can write to."
            ))
        })
    }

    /// The file is read afresh, so that an edit made while the answer was being typed is kept.
    fn save_written(&self, part: &Part, answer: &str) -> Result<PathBuf> {
        let (path, manifest) = (self.answers_path()?, &self.exercise.manifest);
        let original = Original::read(&path).map_err(|cause| Error::cannot_read(&path, &cause))?;
        let text = written::with_answer(&original.text, manifest, part, answer).ok_or_else(|| {
            let path = path.display();
            Error::input(format!("that answer would not read back from {path}, so it was not saved. Write it there yourself."))
        })?;
        original.replace(&path, &text).map_err(|cause| Error::cannot_write(&path, &cause))?;
        Ok(path)
    }

    fn save_code(&self, part: &Part, snippet: &Snippet, code: &str) -> Result<PathBuf> {
        let code = words::unindented(code.trim_end().trim_start_matches('\n'));
        let file = self.source_files()?.into_iter().find(|file| file.name == snippet.file);
        let file: SourceFile = file.ok_or_else(|| self.no_work())?;
        let mut lines: Vec<String> = file.text.split_inclusive('\n').map(str::to_owned).collect();
        lines
            .iter_mut()
            .take(snippet.lines.start)
            .filter(|own| !own.ends_with('\n'))
            .for_each(|own| own.push('\n'));
        let indented =
            |line: &str| format!("{}{line}\n", if line.is_empty() { "" } else { &snippet.indent });
        lines.splice(snippet.lines.clone(), code.lines().map(indented));

        let (mut sources, text) = (self.sources()?.unwrap_or_default(), lines.concat());
        sources.files.insert(&file.name, &text);
        if self.snippet(&sources, part).is_none_or(|saved| saved.text != code) {
            return Err(Error::input(format!(
                "that could not be told apart from the rest of {0} afterwards, so it was not saved. \
                 Type only this question's code, or edit {0} itself.",
                file.name
            )));
        }
        self.refuse_unreadable(&file, &text)?;
        file.save(&text)
    }
}

/// A method may be typed with its class around it, which the file has already.
fn without_class(language: &dyn Language, snippet: &Snippet, code: &str) -> Result<String> {
    let code = words::unindented(code);
    let typed =
        language.survey(&Files::from_iter([(files::name_of(&snippet.file), &code)])).functions;
    match &typed[..] {
        _ if snippet.indent.is_empty() || typed.iter().all(|own| own.owner.is_none()) => Ok(code),
        [only] => Ok(only.text.clone()),
        _ => Err(Error::input(format!(
            "that is a whole class, and {0} has one already. Type just this question's method, or edit {0} itself.",
            snippet.file
        ))),
    }
}

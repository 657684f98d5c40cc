//! Reading and saving one written answer.

use std::path::PathBuf;

use super::Assignment;
use crate::base::error::{Error, Result};
use crate::base::files::{self, Original};
use crate::marking::written::{self, Answers};
use crate::model::exercise::Part;
use crate::services::progress;

pub struct Saved {
    pub path: PathBuf,
    /// The file that now holds the replaced answer, if there was one.
    pub kept: Option<PathBuf>,
}

impl Assignment {
    pub const LONGEST_ANSWER: usize = 64 << 10;

    pub fn answers(&self) -> Result<Answers> {
        let sources = self.sources()?.unwrap_or_default();
        let text = sources.answers(&self.exercise)?.map(|(_, text)| text);
        Ok(Answers::read(text.unwrap_or_default(), &self.exercise.manifest))
    }

    /// The file is read afresh, so that an edit made while the answer was being typed is kept.
    /// `answer` takes the part's current answer and returns the new one.
    pub fn save_answer(
        &self,
        part: &Part,
        answer: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Saved> {
        let (path, manifest) = (self.answers_path()?, &self.exercise.manifest);
        let original = Original::read(&path).map_err(|cause| Error::cannot_read(&path, &cause))?;
        let old = Answers::read(&files::decode(original.text.as_bytes()), manifest);
        let answer = answer(old.to(part).unwrap_or_default())?;
        let text = written::with_answer(&original.text, manifest, part, &answer).ok_or_else(|| {
            let path = path.display();
            Error::input(format!("that answer would not read back from {path}, so it was not saved. Write it there yourself."))
        })?;
        let label = written::label(part.id());
        let kept =
            old.to(part).map(|old| progress::keep_replaced(self.exercise.name(), &label, old));
        let kept = kept.transpose().map_err(|cause| {
            Error::input(format!(
                "your earlier answer could not be kept ({cause}), so it was not replaced. Edit {} \
                 yourself, or set GRADER_DATA to a folder that you can write to.",
                path.display()
            ))
        })?;
        original.replace(&path, &text).map_err(|cause| Error::cannot_write(&path, &cause))?;
        Ok(Saved { path, kept })
    }
}

//! Trying an answer to a question of code, in a copy of the work.

use super::Assignment;
use crate::base::error::Result;
use crate::language::{Language, Sources};
use crate::model::exercise::Part;

/// A part's function, in the student's code or else in the starter.
pub struct Snippet {
    pub file: String,
    /// The function's source. Empty if there is no such function: new code then ends the file.
    pub text: String,
    line: usize,
    sources: Sources,
}

impl Assignment {
    pub fn snippet(&self, part: &Part) -> Result<Snippet> {
        let language = self.language()?;
        let own = self.sources()?.filter(|sources| sources.language(&self.exercise).is_some());
        let sources = own.unwrap_or_else(|| self.stub(language));
        let (outline, wording) = (language.outline(&self.exercise, &sources)?, self.wording());
        let function = part
            .functions
            .iter()
            .find_map(|name| outline.named(wording.name(name)).first().copied());
        let (file, text, line) =
            match function.filter(|function| sources.files.get(&function.file).is_some()) {
                Some(function) => (function.file.clone(), function.text.clone(), function.line - 1),
                None => {
                    let (file, text) = sources
                        .code(language)
                        .max_by_key(|(_, text)| text.len())
                        .ok_or_else(|| self.no_work())?;
                    (file.to_owned(), String::new(), text.lines().count())
                }
            };
        Ok(Snippet { file, text, line, sources })
    }

    fn stub(&self, language: &dyn Language) -> Sources {
        self.exercise.stub(language.id()).into()
    }
}

impl Snippet {
    /// The work, with `code` in place of this snippet.
    pub fn replaced_by(mut self, code: &str) -> Sources {
        let whole = self.sources.files.get(&self.file).unwrap_or_default();
        let mut lines: Vec<String> = whole.lines().map(str::to_owned).collect();
        let indent: String = lines
            .get(self.line)
            .iter()
            .flat_map(|line| line.chars().take_while(|c| c.is_whitespace()))
            .collect();
        let end = (self.line + self.text.lines().count()).min(lines.len());
        lines.splice(self.line.min(end)..end, code.lines().map(|line| format!("{indent}{line}")));
        self.sources.files.insert(&self.file, lines.join("\n") + "\n");
        self.sources
    }
}

//! An error from a compiler or an interpreter.

use serde::{Deserialize, Serialize};

use crate::base::text::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// The file's path in the submission, or `None` if the error is in no file of the student's.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    /// The compiler's own full text.
    pub rendered: String,
    /// A plain sentence about it, if it is a common error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// The missing package or newer version that caused the error. The code itself may be right.
    #[serde(skip)]
    pub needs: Option<String>,
    /// Whether the line seems to be a note beside the code, and was passed over.
    #[serde(skip)]
    pub is_remark: bool,
    /// Other lines of the file that the compiler points at, such as where a value was moved.
    #[serde(skip)]
    pub related_lines: Vec<usize>,
}

impl Diagnostic {
    /// An error at a line and a column of `text`, counted from 1 and from 0, with that line shown.
    pub fn at(file: &str, text: &str, (line, column): (usize, usize), message: &str) -> Self {
        let (headline, details) = message.split_once('\n').unwrap_or((message, ""));
        let code = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let skipped = code.chars().take_while(|c| c.is_whitespace()).count().min(column);
        let skipped = skipped.max(column.saturating_sub(100));
        let code: String = code.chars().skip(skipped).collect();
        let caret = " ".repeat((column - skipped).min(code.chars().count()));
        let rendered = format!(
            "{file}:{line}: {headline}\n    {}\n    {caret}^\n{details}",
            words::clipped(&code.replace('\t', " "), 160)
        );
        Self {
            file: Some(file.to_owned()),
            line: Some(line),
            message: words::clipped(headline.trim_start_matches("error: "), 300),
            rendered: words::clipped(rendered.trim_end(), 3_000),
            advice: None,
            needs: None,
            is_remark: false,
            related_lines: Vec::new(),
        }
    }

    /// Like [`Self::at`], for a byte of `text`.
    pub fn at_byte(file: &str, text: &str, offset: usize, message: &str) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
        Self::at(file, text, (1 + before.matches('\n').count(), column), message)
    }

    /// An error that is in no file of the student's.
    pub fn general(message: String) -> Self {
        let rendered = format!("error: {message}");
        Self {
            file: None,
            line: None,
            message,
            rendered,
            advice: None,
            needs: None,
            is_remark: false,
            related_lines: Vec::new(),
        }
    }

    pub fn needing(self, needs: Option<String>) -> Self {
        Self { needs, ..self }
    }

    /// "kit.py:1 needs Python 3.12 or later, and this is Python 3.11."
    pub fn unmet_need(&self) -> Option<String> {
        let place = self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}:{line}"));
        Some(format!("{} needs {}.", place.unwrap_or("The code".into()), self.needs.as_ref()?))
    }

    /// "src/lib.rs:12: mismatched types".
    pub fn headline(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.message),
            _ => self.message.clone(),
        }
    }
}

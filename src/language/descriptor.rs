//! The plain facts about a language, so that code outside its folder need not know it by name.

use include_dir::Dir;

use super::Grammar;
use crate::base::terms::Terms;

pub struct Descriptor {
    /// The name of its folder in an exercise, and in `--lang` and reports.
    pub id: &'static str,
    pub name: &'static str,
    /// How the names of its source files end.
    pub ending: &'static str,
    /// What starts a comment.
    pub comment: &'static str,
    /// Words that start a line of its code, and hardly any line of prose.
    pub openings: &'static [&'static str],
    /// What a starter has where the student is to write.
    pub placeholders: &'static [&'static str],
    /// The words that an editor highlights, with spaces between them.
    pub keywords: &'static str,
    /// The names of source files that set up its tools, and so are never the work.
    pub tools_files: &'static [&'static str],
    /// The files in an exercise's folder for it, beside `stub`, that a workspace gets too.
    pub supplied_files: &'static [&'static str],
    /// The keys of `[language.ID]` that only it has.
    pub own_keys: &'static [&'static str],
    /// What its tools leave in a workspace, as a line of `.gitignore`.
    pub build_output: &'static str,
    /// The stub and the solution of the exercise that `grader new` writes.
    pub template: Dir<'static>,
    /// Shell functions for an autograder's machine: `version_of_ID`, `oldest_ID`, `install_ID`, and
    /// `fetcher_for_ID`, which installs the tool that fetches libraries. It is empty for a language
    /// that is built into the grader.
    pub installer: &'static str,
    /// `None` if tree-sitter does not know the language. It then gives its own `token_edits`.
    pub grammar: Option<&'static Grammar>,
    /// Plain sentences for its commonest errors. See `advice.rs`.
    pub advice: &'static str,
    /// The changes that `why` tries, beyond those for every language. See `fixes/rules.rs`.
    pub fixes: &'static str,
    pub blocks: Blocks,
    /// Whether each class must be in a file that is named after it.
    pub has_file_per_class: bool,
    /// Whether a check can read a variable that its code sets outside any function.
    pub has_top_level_variables: bool,
    /// Whether a manifest's `access` rules apply to it.
    pub has_access_rules: bool,
    pub terms: Terms,
    /// Whether a build runs the code, and leaves that process as the program's spare.
    pub leaves_a_process: bool,
    /// How many numbers of a version name a release: one for Java 17, and two for Python 3.12.
    pub release_numbers: usize,
    /// The text that comes just before a line number of this file in a stack trace.
    pub frame_prefix: fn(path: &str) -> String,
    /// Its name in JPlag's `-l` option.
    pub jplag_id: &'static str,
}

impl Descriptor {
    pub fn is_built_in(&self) -> bool {
        self.installer.is_empty()
    }

    /// Whether some line of `text` starts as a line of its code does.
    pub fn has_opening(&self, text: &str) -> bool {
        let is_code = |line: &&str| line.contains(['(', '{', ';']) || !line.ends_with('.');
        let mut lines = text.lines().map(str::trim).filter(is_code);
        lines.any(|line| self.openings.iter().any(|opening| line.starts_with(opening)))
    }

    /// Whether a starter's file leaves something for the student to write.
    pub fn is_task(&self, text: &str) -> bool {
        self.placeholders.iter().any(|placeholder| text.contains(placeholder))
    }
}

/// How a language marks the start and end of a block of statements.
#[derive(Clone, Copy, PartialEq)]
pub enum Blocks {
    Braces,
    Indentation,
    /// Such as `endif`.
    Words,
}

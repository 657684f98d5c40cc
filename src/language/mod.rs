//! Turning sources into a program that answers calls.

pub mod advice;
mod answer;
mod braces;
mod brief;
mod cache;
mod descriptor;
pub mod fixes;
mod grammar;
mod java;
mod locate;
pub mod mutate;
mod outline;
pub mod probes;
mod program;
mod pseudocode;
mod python;
mod repair;
pub mod rust;
pub mod select;
mod sources;
pub mod stall;
pub mod testing;
mod text;
pub mod tree;
mod validate;
mod variables;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

pub use answer::Answer;
pub use brief::brief;
pub use cache::CacheFolder;
pub use descriptor::{Blocks, Descriptor};
use grammar::Grammar;
pub use locate::{on_path, version_numbers};
pub use outline::{Function, Outline};
pub use program::{Executable, Launch, Program, Responder, Response, SERVE_LANGUAGE};
pub use select::Selection;
pub use sources::Sources;
pub use testing::Testing;
pub use text::Text;
pub use validate::validate;

use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::notation::Signature;
use crate::base::sandbox::Guards;
use crate::base::terms::Terms;
use crate::base::text::words;
use crate::model::exercise::{Exercise, Wording};

pub const ALL: [&dyn Language; 4] =
    [&rust::Rust, &java::Java, &python::Python, &pseudocode::Pseudocode];
/// The language of an answer under a question's heading, unless it is plainly in another.
pub const ON_PAPER: &dyn Language = &pseudocode::Pseudocode;
/// The language of the solutions that are linked into the grader.
pub const LINKED: &dyn Language = &rust::Rust;

pub trait Language: Sync {
    fn descriptor(&self) -> &'static Descriptor;

    fn id(&self) -> &'static str {
        self.descriptor().id
    }

    fn name(&self) -> &'static str {
        self.descriptor().name
    }

    fn ending(&self) -> &'static str {
        self.descriptor().ending
    }

    fn owns(&self, path: &str) -> bool {
        path.ends_with(self.ending())
    }

    /// How deeply the syntax of a source file is nested.
    fn depth(&self, text: &str) -> usize {
        self.descriptor().grammar.map_or(0, |grammar| grammar.parse(text).depth())
    }

    /// Whether `text` has no syntax error, as far as can be told without building it.
    fn is_well_formed(&self, text: &str) -> bool {
        self.descriptor().grammar.is_some_and(|grammar| !grammar.parse(text).root().has_error())
    }

    /// Whether an answer looks as if it is meant to be in this language.
    fn resembles(&self, answer: &Answer) -> bool {
        self.descriptor().has_opening(answer.text)
    }

    /// The files of a piece of work that holds `answer` and nothing else. Its lines keep their numbers.
    fn around(&self, exercise: &Exercise, answer: &Answer) -> Files {
        answer.put_in_starter(self, exercise)
    }

    /// For a language with no grammar: the small changes that mutants and `why` make.
    fn token_edits(&self, _text: &str) -> Vec<TokenEdit> {
        Vec::new()
    }

    /// For a language that is built into the grader: answers calls on standard input.
    fn serve(&self) -> Result<()> {
        Err(Error::input(format!("{} is not built in.", self.name())))
    }

    /// The words and signs of a source file, without its comments.
    fn tokens<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let Some(grammar) = self.descriptor().grammar else { return Vec::new() };
        let tree = grammar.parse(text);
        let is_comment = |node: tree_sitter::Node| node.kind().contains("comment");
        let leaves = tree::descendants(tree.root()).filter(|node| {
            node.child_count() == 0 && !is_comment(*node) && !node.parent().is_some_and(is_comment)
        });
        leaves.map(|node| tree.text_of(node)).collect()
    }

    /// The compiler or interpreter on this machine. The error says what to install.
    fn installed(&self) -> Result<Installed>;

    /// The files of a new workspace.
    fn starter(&self, exercise: &Exercise) -> Result<Files> {
        Ok(stub_with_gitignore(self, exercise))
    }

    /// Code that does not compile is no `Error`: it gives a program whose calls say so.
    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program>;

    /// Finds any mistake in the manifest's keys that only this language has.
    fn validate(&self, _: &Exercise) -> Result<()> {
        Ok(())
    }

    /// How its test frameworks are run, if it has any.
    fn testing(&self) -> Option<&dyn Testing> {
        None
    }

    /// What is added to its code so that it can be watched. `None` if its driver needs no help.
    fn probes(&self) -> Option<&dyn probes::Probes> {
        None
    }

    /// The libraries that the manifest names for it. They are installed, if they are not yet.
    fn libraries(&self, _: &Exercise) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The interpreter or virtual machine that runs the built code. Native code has none.
    fn runtime(&self, _: &Exercise) -> Result<Option<Executable>> {
        Ok(None)
    }

    /// Chooses which of a submission's files are the work.
    fn select(&self, exercise: &Exercise, files: &Files) -> Result<Selection>;

    /// The functions of every one of these source files.
    fn survey(&self, files: &Files) -> Outline;

    /// The functions of a submission that are the student's own, and are marked.
    fn outline(&self, exercise: &Exercise, sources: &Sources) -> Result<Outline> {
        let Selection { own, supplied_types } =
            self.select(exercise, &sources.own(exercise, self.id()).files)?;
        Ok(Outline { supplied: supplied_types, ..self.survey(&own) })
    }

    /// The functions of those of `files` that are in this language.
    fn outline_of_all(&self, files: &Files) -> Outline {
        self.survey(&files.iter().filter(|(path, _)| self.owns(path)).collect())
    }

    /// A sentence for each place where code that compiles and runs probably does not do what it seems to.
    fn pitfalls(&self, _: &Files) -> Vec<String> {
        Vec::new()
    }

    /// The name that the adapter looks up for `signature`. `found` is the stub's function for it.
    fn spelling(&self, signature: &Signature, found: Option<&Function>) -> Option<String>;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Installed {
    /// The program itself, and not a proxy or a shim for it.
    pub path: PathBuf,
    pub version: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Quick to build, for marking.
    Quick,
    /// Quick to run, for racing.
    Optimised,
    /// Able to say which line it is at.
    Debug,
    /// For code that the grader has added probes to. Errors are reported, and nothing is repaired.
    Probed,
    /// For a listing with an answer in it. Nothing that is missing or misspelt is made up for.
    Strict,
}

pub struct TokenEdit {
    pub range: std::ops::Range<usize>,
    pub text: String,
    pub line: usize,
    pub function: Option<String>,
    /// What is changed, as in "the comparison".
    pub about: &'static str,
}

/// How to build, and where.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub profile: Profile,
    pub cache: &'a CacheFolder,
}

/// Builds `sources`. Unless the exercise sets `must-compile`, parts with errors are left out.
pub fn build(
    language: &dyn Language,
    exercise: &Exercise,
    sources: &Sources,
    profile: Profile,
) -> Result<Program> {
    build_as(language, exercise, sources, Job { profile, cache: &CacheFolder::of_programs()? })
}

pub fn build_as(
    language: &dyn Language,
    exercise: &Exercise,
    sources: &Sources,
    job: Job,
) -> Result<Program> {
    Guards::here()?;
    let sources = &sources.own(exercise, language.id());
    let mut program = language.build(exercise, sources, job)?;
    program.notes.splice(0..0, sources.notes.iter().cloned());
    log::debug!("built as {}: {}", language.name(), words::list(program.own_files.paths(), "and"));
    if program.data.is_empty() {
        program.data = sources.data_for(exercise, language);
    }
    for error in program
        .diagnostics
        .iter_mut()
        .filter(|own| own.needs.is_none() && job.profile != Profile::Probed)
    {
        let text = error.file.as_ref().and_then(|file| sources.files.get(file)).unwrap_or_default();
        let code =
            error.line.and_then(|line| text.lines().nth(line.checked_sub(1)?)).unwrap_or_default();
        error.advice = [&error.message, &error.rendered]
            .into_iter()
            .rev()
            .find_map(|said| advice::on_error(language, said, code));
    }
    let is_refused = exercise.manifest.must_compile && !program.diagnostics.is_empty();
    if !is_refused {
        program.notes.append(&mut program.repair_notes);
    }
    let mut said: Vec<&Option<String>> = Vec::new();
    for diagnostic in &program.diagnostics {
        if !said.contains(&&diagnostic.needs) {
            program.notes.extend(diagnostic.unmet_need());
            said.push(&diagnostic.needs);
        }
    }
    if is_refused {
        program.diagnostics.sort_by_key(|diagnostic| diagnostic.needs.is_some());
        program.launch = Launch::NotBuilt;
    } else if !program.errors().is_empty() && !matches!(program.launch, Launch::NotBuilt) {
        let note =
            "The code cannot run as it is. It was marked without the parts that have errors.";
        program.notes.insert(0, note.into());
    }
    Ok(program)
}

/// Builds `sources` with `tests`, for a test framework to run.
pub fn build_tests(
    language: &dyn Language,
    exercise: &Exercise,
    (sources, tests): (&Sources, &Files),
    job: Job,
) -> Result<Program> {
    Guards::here()?;
    let testing =
        language.testing().ok_or(Error::input(format!("{} has no tests.", language.name())))?;
    let sources = &sources.own(exercise, language.id());
    let mut program = testing.build(exercise, sources, tests, job)?;
    program.data = program.data.followed_by(&sources.data_for(exercise, language));
    Ok(program)
}

fn stub_with_gitignore(language: &(impl Language + ?Sized), exercise: &Exercise) -> Files {
    let mut files = exercise.starter(language.id());
    let ignored = Some(language.descriptor().build_output).filter(|own| !own.is_empty());
    files.extend(ignored.map(|own| (".gitignore", format!("{own}\n"))));
    files
}

/// Whether `path`, in an exercise, is one of a language's `supplied_files`.
pub fn is_supplied(path: &str) -> bool {
    let (folder, name) = path.split_once('/').unwrap_or_default();
    by_id(folder).is_some_and(|language| language.descriptor().supplied_files.contains(&name))
}

pub fn offered_by(exercise: &Exercise) -> Vec<&'static dyn Language> {
    let has_stub = |language: &&dyn Language| {
        let stub = format!("{}/stub/", language.id());
        exercise.files.paths().any(|path| path.starts_with(&stub))
    };
    let offered: Vec<_> = ALL.into_iter().filter(has_stub).collect();
    let is_all_written = || exercise.manifest.checks().all(|(_, check)| check.is_written());
    if offered.is_empty() && is_all_written() { vec![&Text] } else { offered }
}

pub fn by_id(id: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.id() == id)
}

/// The language whose source files end as `path` does.
pub fn by_ending(path: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.owns(path))
}

/// Whether `path` names a source file of any language, in capitals or not.
pub fn is_code(path: &str) -> bool {
    by_ending(&path.to_lowercase()).is_some()
}

/// The language that `text` is code of, judged by how its lines start.
pub fn recognise(text: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.descriptor().has_opening(text))
}

/// Those that are offered, and that of the answers under headings, if a part takes such answers.
pub fn accepted_by(exercise: &Exercise) -> Vec<&'static dyn Language> {
    let mut all = offered_by(exercise);
    let takes_answers = exercise.manifest.parts.iter().any(|part| part.pseudocode);
    all.extend(
        (takes_answers && all.iter().all(|own| own.id() != ON_PAPER.id())).then_some(ON_PAPER),
    );
    all
}

/// The language of the solution that work in `language` is compared with: its own, if it has one.
pub fn of_solution(exercise: &Exercise, language: &'static dyn Language) -> &'static dyn Language {
    let offered = offered_by(exercise);
    let has_own = offered.iter().any(|own| own.id() == language.id());
    offered.first().copied().filter(|_| !has_own).unwrap_or(language)
}

/// The language that feedback is worded for.
pub fn of(wording: &Wording) -> &'static dyn Language {
    by_id(wording.language).unwrap_or(&Text)
}

/// The words that feedback uses for values and errors.
pub fn terms(wording: &Wording) -> &'static Terms {
    &of(wording).descriptor().terms
}

/// The language that was asked for by name, or else the exercise's first.
pub fn chosen(exercise: &Exercise, typed: Option<&str>) -> Result<&'static dyn Language> {
    let offered = offered_by(exercise);
    let ids: Vec<&str> = offered.iter().map(|language| language.id()).collect();
    let is_wanted = |id: &&str| typed.is_none_or(|typed| id.eq_ignore_ascii_case(typed));
    ids.iter().position(is_wanted).map(|index| offered[index]).ok_or_else(|| {
        Error::input(match typed.filter(|_| !ids.is_empty()) {
            Some(typed) => {
                let fix = words::suggestion(typed, &ids);
                format!("{} has no starter in `{typed}`. {fix}", exercise.name())
            }
            None => {
                let name = exercise.shown("");
                let folders = words::list(ALL.map(|own| format!("{}/stub", own.id())), "or");
                format!("{name} has no starter. Put one in {folders}.")
            }
        })
    })
}

/// A command that inherits only the variables that the system needs to run anything.
pub fn bare_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear();
    if let Some(root) = std::env::var_os("SystemRoot") {
        command.env("SystemRoot", root);
    }
    command
}

//! Saying why files cannot be marked, and what to hand in instead.

use std::path::Path;

use super::word_file_of;
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::text::words;
use crate::language::{self, Sources};
use crate::model::exercise::Exercise;

/// Kinds of file that people hand in by mistake. The first three are documents.
const KINDS: [(&str, &[&str]); 6] = [
    ("a PDF", &[".pdf"]),
    ("a Word file", &[".docx", ".doc"]),
    ("a word processor's document", &[".odt", ".rtf", ".pages", ".gdoc"]),
    ("compiled code, without its source", &[".class", ".jar", ".pyc", ".exe"]),
    ("a picture", &[".png", ".jpg", ".jpeg", ".heic"]),
    ("an archive that cannot be opened here", &[".rar", ".7z", ".tar", ".gz", ".tgz"]),
];

/// The deepest syntax tree allowed, since deep ones are slow to query. Normal code is under 50.
const DEEPEST: usize = 400;

pub fn refuse_too_much_code(path: &Path, sources: &Sources, exercise: &Exercise) -> Result<()> {
    let limits = exercise.manifest.limits;
    let [one, all] = [limits.source_kib, limits.code_kib].map(|kib| u64::from(kib.get()));
    let too_much = |limit: String| {
        let (path, name) = (path.display(), exercise.name());
        Err(Error::input(format!(
            "{path} holds more than {limit}. Hand in just the work for {name}."
        )))
    };
    let (mut bytes, mut count) = (0, 0);
    for language in language::offered_by(exercise) {
        for (file, text) in sources.code(language) {
            (bytes, count) = (bytes + text.len() as u64, count + 1);
            let fault = match () {
                () if bytes > all << 10 => {
                    return too_much(format!("{} of code", words::size(all)));
                }
                () if count > limits.code_files.get() => {
                    return too_much(format!("{} source files", limits.code_files));
                }
                () if text.len() as u64 > one << 10 => {
                    format!("is larger than {}", words::size(one))
                }
                () if language.depth(text) > DEEPEST => {
                    format!("is nested more than {DEEPEST} levels deep")
                }
                () => continue,
            };
            return Err(Error::input(format!(
                "{file} {fault}, the limit for a source file. Simplify it."
            )));
        }
    }
    Ok(())
}

/// The error for a submission with no work in it. `others` are the files that were not read.
pub fn nothing_to_mark(path: &Path, read: &Files, others: &[String], exercise: &Exercise) -> Error {
    let offered = language::offered_by(exercise);
    let wanted = words::list(offered.iter().map(|language| language.name()), "or");
    let answers = if exercise.manifest.takes_writing() { " or answers.md" } else { "" };
    let described = read.iter().map(|(name, text)| match text.trim().is_empty() {
        true => (name, Some("empty".to_owned())),
        false => (name, language::by_ending(name).map(|l| format!("{} code", l.name()))),
    });
    let others = others.iter().map(|name| (&**name, kind_of(name, &KINDS).map(str::to_owned)));
    let mut all: Vec<(&str, Option<String>)> = described.chain(others).collect();
    all.sort_by_key(|(_, kind)| kind.is_none());
    let names = all.iter().map(|(name, kind)| match kind {
        Some(kind) => format!("{name} ({kind})"),
        None => name.to_string(),
    });
    let holds = match &all[..] {
        [] => "is empty".to_owned(),
        [(only, kind)] if path.is_file() && path.ends_with(only) => {
            format!("is {}", kind.as_deref().unwrap_or("not source code"))
        }
        [_, _, _, rest @ ..] if rest.len() > 1 => {
            let first: Vec<String> = names.take(3).collect();
            format!("holds only {} and {} other files", first.join(", "), rest.len())
        }
        _ => format!("holds only {}", words::list(names, "and")),
    };
    Error::input(format!(
        "nothing to mark: {} {holds}. Name the file, folder or zip with your {wanted} code{answers} for {}.",
        path.display(),
        exercise.name()
    ))
}

/// A note for each document that was not read, since it may hold some of the work.
pub fn unread(others: &[String], sources: &Sources) -> Vec<String> {
    let is_read = |name: &str| sources.files.paths().any(|path| word_file_of(path) == Some(name));
    let documents = others
        .iter()
        .filter(|name| !is_read(name))
        .filter_map(|name| Some((name, kind_of(name, &KINDS[..3])?)));
    let notes = documents.take(5).map(|(name, kind)| {
        format!("{name} was not read: it is {kind}. Save any work in it as plain text.")
    });
    notes.collect()
}

pub fn may_hold_work(name: &str) -> bool {
    kind_of(name, &KINDS[..3]).or(kind_of(name, &KINDS[4..])).is_some()
        && !crate::base::files::name_of(name).starts_with("~$")
}

/// What a file that was not read is, by its name.
pub fn describe(name: &str) -> &'static str {
    match kind_of(name, &KINDS) {
        Some(kind) => kind,
        None if name.to_lowercase().ends_with(".zip") => {
            "a zip beside the work, so taken for an old copy"
        }
        None => "not source code or plain text",
    }
}

fn kind_of(name: &str, kinds: &[(&'static str, &[&str])]) -> Option<&'static str> {
    let name = name.to_lowercase();
    let is_of = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    kinds.iter().find(|(_, endings)| is_of(endings)).map(|(kind, _)| *kind)
}

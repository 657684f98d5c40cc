//! `grader pack`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::arguments::Pack;
use super::{Exit, Target};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::language::Sources;
use crate::marking::runner::Request;
use crate::marking::submission;
use crate::model::exercise::Exercise;
use crate::model::report::Report;
use crate::render::{summary, text};
use crate::services::catalog;

pub fn run(arguments: &Pack) -> Result<Exit> {
    let (exercise, work) = Target::with_work(&arguments.work)?;
    let name = format!("{}-handin.zip", exercise.name());
    let zip = arguments
        .out
        .clone()
        .unwrap_or_else(|| if work.is_dir() { work.join(name) } else { work.with_file_name(name) });
    if !files::is_zip(&zip) {
        return Err(Error::input(format!(
            "{} would not be known for a zip. End its name with .zip.",
            zip.display()
        )));
    }
    let found = Sources::find(&work, &exercise)?;
    let sources = Sources::among(&found, &work, &exercise)?;
    let packed = worth_packing(&sources, &found, &exercise)?;
    files::write_out(packed.iter().map(|(path, bytes)| (*path, bytes.clone())), &zip, "pack")?;
    let contents = words::list(packed.keys(), "and");
    terminal::print(
        &(Tag::Strong.of(format!("Packed {}", terminal::nearby(&zip)))
            + format!(", with {contents}."))
        .wrapped(),
    )?;

    terminal::progress("Marking the zip…");
    let sources = Sources::read(&zip, &exercise)?;
    let request = Request { seed: exercise.manifest.seed, only: None, replay: &|_| String::new() };
    let report = catalog::marker_for(&exercise)?.build_and_mark(&sources, &request)?;
    terminal::end_progress();
    let marks = summary::parts(&report) + text::notes(&report) + text::total(&report);
    terminal::print(
        &(Text::from("\nThese are the marks of that zip:\n") + marks + "\n" + missing(&report)),
    )?;
    Ok(Exit::from_success(report.is_success()))
}

/// The code, the answers, the project file, and any file that the code may include or open. If a
/// person marks some of it, documents and notes are packed too.
fn worth_packing<'a>(
    sources: &'a Sources,
    found: &'a files::Found,
    exercise: &Exercise,
) -> Result<BTreeMap<&'a str, Cow<'a, [u8]>>> {
    let language = sources.language(exercise);
    let answers = sources.answers(exercise)?.map(|(path, _)| path);
    let word_file = answers.and_then(submission::word_file_of);
    let is_read_by_hand = exercise.manifest.hand_checks().next().is_some();
    let is_for_a_person =
        |path: &str| is_read_by_hand && path != "README.md" && !path.ends_with(".toml");
    let is_wanted = |(path, _): &(&str, Cow<[u8]>)| {
        language.is_some_and(|language| language.owns(path))
            || Some(*path) == answers
            || *path == "Cargo.toml"
            || path.starts_with("src/")
            || sources.is_data(path, exercise)
            || is_for_a_person(path)
    };
    let own = sources.files.contents().filter(|(path, _)| submission::word_file_of(path).is_none());
    let documents = found.documents.iter().map(|(path, bytes)| (&**path, Cow::from(bytes)));
    let documents = documents.filter(|(path, _)| is_read_by_hand || Some(*path) == word_file);
    Ok(own.chain(sources.saved_files()).filter(is_wanted).chain(documents).collect())
}

fn missing(report: &Report) -> Text {
    let mut reasons: Vec<String> = report
        .diagnostics
        .iter()
        .map(|error| format!("It does not compile: {}", error.headline()))
        .collect();
    for check in report.checks.iter().filter(|check| check.is_missing) {
        if !reasons.contains(&check.message) {
            reasons.push(check.message.clone());
        }
    }
    let advice =
        if report.is_success() { "" } else { " `grader check` explains the marks that are lost." };
    if reasons.is_empty() {
        return (Tag::Good.of("Nothing is missing.") + Text::with_commands(advice)).wrapped();
    }
    let lines = reasons.iter().map(|reason| Text::with_commands(reason).wrapped_beside("  - "));
    Tag::Caution.of("Still missing:\n") + Text::join(lines, "")
}

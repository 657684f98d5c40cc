//! The files of a new exercise.

use include_dir::{Dir, include_dir};

use crate::base::error::Result;
use crate::base::files::Files;
use crate::language::{self, Language};
use crate::model::exercise::{Exercise, MANIFEST};

const BRIEF: &str = "README.md";
static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/services/authoring/template");

/// A small exercise that passes its audit.
pub fn fresh(name: &str, language: &dyn Language) -> Files {
    let (mut files, code) =
        (Files::embedded(&TEMPLATE), Files::embedded(&language.descriptor().template));
    files.extend(code.iter().map(|(path, text)| (format!("{}/{path}", language.id()), text)));
    renamed(&files, name, None)
}

/// A note for an author who has replaced the task of a [`fresh`] exercise, but not its brief.
pub fn stale_brief(exercise: &Exercise) -> Option<String> {
    let is_unedited = exercise.files.get(BRIEF)? == Files::embedded(&TEMPLATE).get(BRIEF)?;
    let has_the_task = exercise.interface.functions.iter().any(|own| own.name == "median");
    (is_unedited && !has_the_task).then(|| {
        format!(
            "{} still asks students for `median`. Write your task there, or delete it, and they get a list of the checks.",
            exercise.shown(BRIEF)
        )
    })
}

/// Copies an exercise under a new name, without a module's code, which stays in the grader. Samples
/// are kept only for a declared exercise that is copied in all its languages.
pub fn copy(original: &Exercise, name: &str, language: Option<&str>) -> Result<Files> {
    let language = language.map(|id| language::chosen(original, Some(id))).transpose()?;
    let keeps_samples = !original.has_module() && language.is_none();
    let is_kept = |(path, _): &(&str, &str)| {
        !original.is_module_source(path) && (keeps_samples || !path.starts_with("samples/"))
    };
    Ok(renamed(&original.files.iter().filter(is_kept).collect(), name, language))
}

/// Turns a folder's name into a valid exercise name.
pub fn name_for(folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        true => name,
        false => format!("exercise-{name}").trim_end_matches('-').to_owned(),
    }
}

fn renamed(files: &Files, name: &str, only: Option<&dyn Language>) -> Files {
    let is_wanted = |(path, _): &(&str, &str)| {
        let own = path.split_once('/').and_then(|(folder, _)| language::by_id(folder));
        own.zip(only).is_none_or(|(own, only)| own.id() == only.id())
    };
    let mut files: Files = files.iter().filter(is_wanted).collect();
    let mut manifest = files.get(MANIFEST).unwrap_or_default().to_owned();
    let table = toml::de::DeTable::parse(&manifest).ok();
    if let Some(old) = table.and_then(|table| Some(table.get_ref().get("name")?.span())) {
        manifest.replace_range(old, &format!("\"{name}\""));
    }
    files.insert(MANIFEST, manifest);
    files
}

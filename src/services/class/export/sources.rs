//! Everyone's code in one tidy tree, for a tool that looks for copying.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::base::text::words;
use crate::language::{self, Language};
use crate::services::class::Class;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::scheme::Scheme;

/// Writes `LANGUAGE/submissions/STUDENT/` and `LANGUAGE/starter/`, and returns how many students
/// each language has. Dolos takes the starter as one file, which is `LANGUAGE/starter.ENDING`.
pub fn write(
    book: &Gradebook,
    class: &Class,
    folder: &Path,
) -> Result<Vec<(&'static dyn Language, usize)>> {
    let write = |files: Files| {
        files.write_into(folder).map_err(|cause| Error::cannot_write(folder, &cause))
    };
    let mut counts = BTreeMap::new();
    for (grade, name) in class.grades.iter().zip(super::file_names(class)) {
        let Some(marking) = &grade.marking else { continue };
        let sources = book.work(&marking.inputs.work)?;
        if let Some(language) = language::by_id(&marking.summary.language) {
            write(flat(&format!("{}/submissions/{name}", language.id()), sources.code(language)))?;
            counts.entry(language.id()).or_insert((language, 0)).1 += 1;
        }
        if let Some(text) = book.answers(marking)?.and_then(|own| sources.files.get(&own.file)) {
            write(Files::from_iter([(format!("answers/{name}.md"), text)]))?;
        }
    }
    for (id, (language, _)) in &counts {
        let code = || class.scheme.starters.get(*id).into_iter().flat_map(Files::iter);
        let mut files = flat(&format!("{id}/starter"), code());
        files.insert(
            format!("{id}/starter{}", language.ending()),
            code().map(|(_, text)| text).collect::<Vec<_>>().join("\n"),
        );
        write(files)?;
    }
    Ok(counts.into_values().collect())
}

/// Whether JPlag would take the starter as base code. It refuses one that is shorter than its
/// shortest match, which is up to 12 of its tokens. A function has at least three.
pub fn is_base_code(scheme: &Scheme, language: &dyn Language) -> bool {
    let starter = scheme.starters.get(language.id());
    starter.is_some_and(|files| language.survey(files).functions.len() >= 4)
}

/// Puts every file directly in `folder`, dropping its own folders and renaming any that clash.
fn flat<'a>(folder: &str, code: impl Iterator<Item = (&'a str, &'a str)>) -> Files {
    let mut files = Files::default();
    for (path, text) in code {
        let (stem, ending) = files::name_of(path).rsplit_once('.').unwrap_or_default();
        let path = |stem: &str| format!("{folder}/{stem}.{ending}");
        let stem = words::unused(stem, |stem| {
            !files.paths().any(|taken| taken.eq_ignore_ascii_case(&path(stem)))
        });
        files.insert(path(&stem), text);
    }
    files
}

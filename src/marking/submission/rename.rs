//! Giving files the names that their content calls for, whatever an editor or an upload did.

use serde_json::Value;

use crate::base::files::{self, Files};
use crate::language::{self, Sources};
use crate::model::exercise::Exercise;

/// What starts a line in code of each language, and in hardly any prose.
const OPENINGS: [(&str, &[&str]); 3] = [
    (".rs", &["impl ", "use super::", "use crate::", "pub fn ", "fn "]),
    (
        ".java",
        &[
            "public class ",
            "public static ",
            "public ArrayList<",
            "import java.",
            "private static ",
        ],
    ),
    (".py", &["def "]),
];

pub fn by_content(found: &Files, exercise: &Exercise) -> Sources {
    let has_code = found.paths().any(|path| as_code(path).is_some());
    let mut sources = Sources::default();
    for (path, text) in found.iter() {
        let lower = path.to_lowercase();
        let notebook = lower.ends_with(".ipynb").then(|| code_cells(text)).flatten();
        let renamed = match as_code(path) {
            _ if notebook.is_some() => Some(format!("{path}.py")),
            None if !has_code && lower.ends_with(".txt") && !is_answers(&lower, text, exercise) => {
                ending_for(text).map(|ending| format!("{}{ending}", &path[..path.len() - 4]))
            }
            renamed => renamed,
        };
        // A real file of that name is the one that the student ran.
        match renamed.filter(|renamed| found.get(renamed).is_none()) {
            Some(renamed) => {
                sources.notes.push(format!("{path} was read as {}.", files::name_of(&renamed)));
                sources.files.insert(renamed, notebook.unwrap_or(text.to_owned()));
            }
            None => sources.files.insert(path, text),
        }
    }
    sources
}

/// `Main.java` for itself, and for `Main.java.txt` and `Main.JAVA`.
fn as_code(path: &str) -> Option<String> {
    let lower = path.to_ascii_lowercase();
    let bare = lower.strip_suffix(".txt").unwrap_or(&lower);
    language::ALL.iter().find_map(|language| {
        let stem = bare.strip_suffix(language.ending())?;
        Some(format!("{}{}", &path[..stem.len()], language.ending()))
    })
}

/// The ending for a file of this code, if it is code.
pub fn ending_for(text: &str) -> Option<&'static str> {
    let opens = |openings: &[&str]| {
        let is_code = |line: &str| line.contains(['(', '{', ';']) || !line.ends_with('.');
        let mut lines = text.lines().map(str::trim).filter(|line| is_code(line));
        lines.any(|line| openings.iter().any(|opening| line.starts_with(opening)))
    };
    OPENINGS.iter().find(|(_, openings)| opens(openings)).map(|(ending, _)| *ending)
}

/// Written answers may quote code.
pub fn is_answers(path: &str, text: &str, exercise: &Exercise) -> bool {
    let manifest = &exercise.manifest;
    let answers = crate::marking::written::Answers::read(text, manifest);
    let mut written = manifest.checks().filter(|(_, check)| check.is_written());
    manifest.takes_writing()
        && (path.contains("answer") || written.any(|(part, _)| answers.to(part).is_some()))
}

/// The code of a Jupyter notebook, with its `%` and `!` commands made comments.
fn code_cells(notebook: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let cells = notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code");
    let texts = cells.map(|cell| match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        source => source.as_str().unwrap_or_default().to_owned(),
    });
    let code = texts.collect::<Vec<String>>().join("\n");
    let lines = code.lines().map(|line| match line.starts_with(['%', '!']) {
        true => format!("# {line}\n"),
        false => format!("{line}\n"),
    });
    Some(lines.collect())
}

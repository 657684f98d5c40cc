//! Jupyter notebooks.

use std::io::{BufReader, Read};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Files;

/// Pictures make a notebook large, so it has a limit of its own.
const LARGEST_BYTES: u64 = 128 << 20;

#[derive(Serialize, Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Metadata,
    #[serde(default)]
    nbformat: u32,
    #[serde(default)]
    nbformat_minor: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    kernelspec: Option<Value>,
}

#[derive(Serialize, Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(default)]
    source: Value,
}

/// The notebook as if it had never been run. It is read as a stream, so outputs take no memory.
pub(super) fn without_outputs(file: impl Read) -> Option<Vec<u8>> {
    let notebook: Notebook =
        serde_json::from_reader(BufReader::new(file.take(LARGEST_BYTES))).ok()?;
    let mut notebook = json!(notebook);
    for cell in notebook["cells"].as_array_mut()? {
        cell["metadata"] = json!({});
        if cell["cell_type"] == "code" {
            (cell["outputs"], cell["execution_count"]) = (json!([]), Value::Null);
        }
    }
    serde_json::to_vec_pretty(&notebook).ok()
}

/// If the file is a notebook: a path for its code, and that code. `%` and `!` lines become comments.
pub fn as_python(path: &str, text: &str) -> Option<(String, String)> {
    let is_notebook = path.to_lowercase().ends_with(".ipynb");
    let notebook: Notebook = serde_json::from_str(is_notebook.then_some(text)?).ok()?;
    let cells = notebook.cells.iter().filter(|cell| cell.cell_type == "code");
    let texts = cells.map(|cell| match &cell.source {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        source => source.as_str().unwrap_or_default().to_owned(),
    });
    let code = texts.collect::<Vec<String>>().join("\n");
    let lines = code.lines().map(|line| match line.starts_with(['%', '!']) {
        true => format!("# {line}\n"),
        false => format!("{line}\n"),
    });
    Some((format!("{path}.py"), lines.collect()))
}

/// The files, with each notebook's code in its place.
pub fn with_code(files: Files) -> Files {
    files.into_iter().map(|(path, text)| as_python(&path, &text).unwrap_or((path, text))).collect()
}

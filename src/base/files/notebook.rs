//! Jupyter notebooks.

use std::io::{BufReader, Read};

use serde::{Deserialize, Serialize};

/// Pictures make a notebook large, so it has a limit of its own.
const LARGEST_BYTES: u64 = 128 << 20;

#[derive(Serialize, Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: serde_json::Value,
}

/// The notebook with only the text of its cells. It is read as a stream, so outputs take no memory.
pub fn without_outputs(file: impl Read) -> Option<Vec<u8>> {
    let notebook: Notebook =
        serde_json::from_reader(BufReader::new(file.take(LARGEST_BYTES))).ok()?;
    serde_json::to_vec(&notebook).ok()
}

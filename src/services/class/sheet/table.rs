//! CSV as spreadsheets save it, and as they may safely open it.

use crate::base::files::Original;
use crate::base::text::harmless;

const DELIMITERS: [u8; 4] = *b",;\t|";

#[derive(Clone)]
pub struct Table {
    pub lines: Vec<Line>,
    pub delimiter: u8,
    has_mark: bool,
    has_returns: bool,
}

#[derive(Clone)]
pub struct Line {
    /// In the file, from 1.
    pub number: u64,
    pub cells: Vec<String>,
}

impl Line {
    /// The trimmed cell, or "" if the line is too short to have it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, column: usize, text: String) {
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

impl Table {
    pub fn new(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let lines = rows.into_iter().zip(1..).map(|(cells, number)| Line { number, cells });
        Self::of(lines.collect())
    }

    pub fn of(lines: Vec<Line>) -> Self {
        Self { lines, delimiter: b',', has_mark: false, has_returns: false }
    }

    /// Lines with nothing in them are left out.
    pub fn read(bytes: &[u8]) -> Self {
        let original = Original::of(bytes);
        let text = original.text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
        let tables = DELIMITERS.iter().rev().map(|delimiter| Self {
            lines: lines_of(text, *delimiter),
            delimiter: *delimiter,
            has_mark: original.has_mark,
            has_returns: text.contains("\r\n"),
        });
        tables.max_by_key(Self::regularity).expect("there are delimiters")
    }

    /// Always UTF-8, which every LMS takes.
    pub fn written(&self) -> Vec<u8> {
        let ending =
            if self.has_returns { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = if self.has_mark { "\u{feff}" } else { "" }.as_bytes().to_vec();
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(ending)
            .flexible(true)
            .from_writer(start);
        for line in &self.lines {
            writer.write_record(&line.cells).expect("writing to memory cannot fail");
        }
        writer.into_inner().expect("writing to memory cannot fail")
    }

    /// Scores a delimiter: the most lines that share the width of one of the first ten, and that
    /// width. A comma in every name does not beat the real delimiter, since the header has none.
    fn regularity(&self) -> (usize, usize) {
        let widths =
            self.lines.iter().take(10).map(|line| line.cells.len()).filter(|width| *width > 1);
        let sharing =
            |width| (self.lines.iter().filter(|line| line.cells.len() == width).count(), width);
        widths.map(sharing).max().unwrap_or_default()
    }
}

fn lines_of(text: &str, delimiter: u8) -> Vec<Line> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut counted, mut number) = (0, 1);
    let lines = reader.records().flatten().map(|record| {
        // The reader may place a record before the preceding line endings, so skip those.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        number += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        counted = start;
        Line { number, cells: record.iter().map(str::to_owned).collect() }
    });
    lines.filter(|line| line.filled() > 0 && !line.cell(0).starts_with("sep=")).collect()
}

/// Text that no spreadsheet takes for a formula, even one that splits lines at semicolons.
pub fn as_text(text: &str) -> String {
    let text = harmless(text).replace('\n', " ");
    let pieces = text.split(';').map(|piece| {
        match piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            true => format!("'{piece}"),
            false => piece.to_owned(),
        }
    });
    pieces.collect::<Vec<_>>().join(";")
}

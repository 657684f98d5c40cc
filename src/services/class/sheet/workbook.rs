//! The first visible worksheet of an .xlsx file, as a table.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::table::{Line, Table};

const LARGEST_UNPACKED_MIB: u128 = 128;
const MOST_CELLS: usize = 4_000_000;

/// An error is a phrase to put after the file's name.
pub fn read(bytes: &[u8]) -> Result<Table, String> {
    table_in(bytes).map_err(|cause| format!("cannot be read as an .xlsx workbook ({cause})"))
}

fn table_in(bytes: &[u8]) -> Result<Table, Box<dyn Error>> {
    let unpacked = ZipArchive::new(Cursor::new(bytes))?.decompressed_size();
    if unpacked.is_some_and(|size| size > LARGEST_UNPACKED_MIB << 20) {
        return Err(format!("it unpacks to more than {LARGEST_UNPACKED_MIB} MiB").into());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let visible =
        workbook.sheets_metadata().iter().find(|own| own.visible == SheetVisible::Visible);
    let name = visible.ok_or("it has no worksheet")?.name.clone();
    // Read cell by cell: one stray cell in a far corner would make the whole range enormous.
    let mut cells = workbook.worksheet_cells_reader(&name)?;
    let (mut lines, mut count) = (BTreeMap::new(), 0);
    while let Some(cell) = cells.next_cell()? {
        let ((row, column), text) = (cell.get_position(), text_of(cell.get_value().clone().into()));
        if text.trim().is_empty() {
            continue;
        }
        let line =
            lines.entry(row).or_insert(Line { number: u64::from(row) + 1, cells: Vec::new() });
        count += (column as usize + 1).saturating_sub(line.cells.len());
        if count > MOST_CELLS {
            return Err(format!("it has more than {MOST_CELLS} cells").into());
        }
        line.set(column as usize, text);
    }
    Ok(Table::of(lines.into_values().collect()))
}

fn text_of(value: Data) -> String {
    let Data::DateTime(time) = value else { return value.to_string() };
    match time.to_ymd_hms_milli() {
        // A date with no time is stored as its midnight, but means the whole day.
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

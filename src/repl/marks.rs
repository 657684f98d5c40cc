//! Marks, as the REPL shows them.

use super::desk::Desk;
use crate::error::Result;
use crate::report::text;
use crate::text::{Tag, Text};

pub fn check(desk: &mut Desk, only: Option<&str>) -> Result<Text> {
    let report = text::render(&desk.mark(only)?);
    Ok(match desk.code_path() {
        Some(_) => report,
        None => report + Tag::Caution.of("These are the reference solution's marks, not yours.\n"),
    })
}

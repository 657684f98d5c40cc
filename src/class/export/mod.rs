//! What is made from a gradebook. Each can be made again at any time.

pub mod feedback;
pub mod lms;
mod mistakes;
pub mod overview;
pub mod sources;
pub mod tables;

use std::collections::HashSet;

use super::Class;
use super::gradebook::Gradebook;
use crate::error::Result;
use crate::files;
use crate::text::words;

pub const GRADES: &str = "grades.csv";
pub const OVERVIEW: &str = "report.html";
const LONGEST_NAME: usize = 50;

/// Rewrites the files that always lie beside the gradebook.
pub fn refresh(book: &Gradebook, class: &Class) -> Result<()> {
    files::save(&book.folder.join(GRADES), tables::grades(class))?;
    files::save(&book.folder.join(OVERVIEW), overview::page(book, class)?)
}

/// A name for each student that any file system takes, and tells from the others.
fn file_names(class: &Class) -> Vec<String> {
    let mut taken: HashSet<String> = ["con", "prn", "aux", "nul"].map(str::to_owned).into();
    let names = class.standings.iter().map(|standing| {
        let safe = standing
            .student
            .handle
            .replace(|c: char| !c.is_alphanumeric() && !"-_.@".contains(c), "_");
        let safe: String = safe.trim_matches(['.', '-']).chars().take(LONGEST_NAME).collect();
        words::unused(if safe.is_empty() { "_" } else { &safe }, |name| {
            taken.insert(name.to_lowercase())
        })
    });
    names.collect()
}

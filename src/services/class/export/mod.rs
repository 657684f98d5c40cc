//! What is made from a gradebook. Each can be made again at any time.

pub mod feedback;
pub mod feedback_zip;
pub mod folder;
pub mod lms;
mod mistakes;
pub mod overview;
mod remarks;
pub mod sources;
pub mod tables;

use std::collections::HashSet;

use super::Class;
use super::gradebook::Gradebook;
use super::gradebook::outputs::{Author, GRADES, OVERVIEW, Output};
use crate::base::error::Result;
use crate::base::files::fingerprint;
use crate::base::text::words;

const LONGEST_NAME: usize = 50;

/// Rewrites `grades.csv` and the class report.
pub fn refresh(book: &Gradebook) -> Result<()> {
    refresh_grades(book)?;
    let page = overview::page(book, &Class::load(book)?)?;
    book.save_output(&Output::at(book.folder.join(OVERVIEW)), page.as_bytes())
}

pub fn refresh_grades(book: &Gradebook) -> Result<()> {
    write_grades(book, || Ok(tables::grades(&Class::load(book)?)))
}

/// Rewrites `grades.csv` under the write lock, so that it agrees with the gradebook. Its hash must
/// be committed first, so one pass of the loop records the hash and the next writes the file.
pub fn write_grades(book: &Gradebook, mut content: impl FnMut() -> Result<Vec<u8>>) -> Result<()> {
    let output = Output::at(book.folder.join(GRADES));
    let mut attempt = || {
        let content = content()?;
        let hash = fingerprint([&content]);
        match book.author_by_hash(GRADES, &hash)? {
            Author::Gradebook => book.save_output(&output, &content).map(|()| true),
            _ => book.remember_output(GRADES, &hash).map(|()| false),
        }
    };
    while !book.is_archived() && !book.write(&mut attempt)? {}
    Ok(())
}

/// A file name for each student that is valid, and unique, on any file system.
fn file_names(class: &Class) -> Vec<String> {
    let mut taken: HashSet<String> = ["con", "prn", "aux", "nul"].map(str::to_owned).into();
    let names = class.grades.iter().map(|grade| {
        let safe = grade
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

//! Collecting the text files of a file, folder or zip, within limits.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use super::{Files, decode, name_of};
use crate::error::{Error, Result};

const MOST_BYTES_IN_A_FILE: u64 = 1 << 20;
const MOST_BYTES: u64 = 16 << 20;
const MOST_ENTRIES: usize = 5_000;
const TEXT_ENDINGS: [&str; 7] = [".rs", ".java", ".py", ".ipynb", ".md", ".txt", ".toml"];
/// Folders of other people's code, and of what tools have made.
const TOOLS_FOLDERS: [&str; 5] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"];

/// What was found at a path.
#[derive(Default)]
pub struct Found {
    pub files: Files,
    /// The names of files that were not read: links, and kinds that hold no work.
    pub others: Vec<String>,
}

pub fn read(path: &Path) -> Result<Found> {
    let mut reader =
        Reader { origin: path, found: Found::default(), entries: 0, bytes: 0, zips: Vec::new() };
    let kind = path.metadata().map_err(|cause| Error::cannot_read(path, &cause))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if kind.is_dir() {
        reader.folder(path, "")?;
    } else if !kind.is_file() {
        reader.found.others.push(name.into_owned());
    } else if name.to_lowercase().ends_with(".zip") {
        let file = File::open(path).map_err(|cause| Error::cannot_read(path, &cause))?;
        reader.zip(io::BufReader::new(file), "")?;
    } else {
        reader.file(&name, || File::open(path))?;
    }
    reader.open_the_only_zip()?;
    reader.found.others.sort();
    Ok(reader.found)
}

struct Reader<'a> {
    origin: &'a Path,
    found: Found,
    entries: usize,
    bytes: u64,
    /// The zips inside it. Only the first has its content.
    zips: Vec<(String, Vec<u8>)>,
}

impl Reader<'_> {
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        let unreadable = |cause: io::Error| Error::cannot_read(folder, &cause);
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if is_clutter(&path) {
                continue;
            }
            self.count_entry()?;
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() {
                self.folder(&entry.path(), &format!("{path}/"))?;
            } else if kind.is_file() {
                self.file(&path, || File::open(entry.path()))?;
            } else {
                self.found.others.push(format!("{path} (a link)"));
            }
        }
        Ok(())
    }

    /// An upload is often a zip inside a folder, or inside another zip. One that lies beside the
    /// work is an old copy of it.
    fn open_the_only_zip(&mut self) -> Result<()> {
        let is_work = |path: &str| !path.ends_with(".txt") && !path.ends_with(".toml");
        if let [(name, bytes)] = &std::mem::take(&mut self.zips)[..]
            && !self.found.files.paths().any(is_work)
        {
            self.found.others.retain(|other| other != name);
            self.zip(Cursor::new(bytes), &format!("{name}/"))?;
        }
        Ok(())
    }

    fn zip(&mut self, content: impl Read + Seek, prefix: &str) -> Result<()> {
        let origin = self.origin;
        let damaged = |cause: zip::result::ZipError| {
            Error::input(format!(
                "{} cannot be opened as a zip ({cause}). Zip the work again, with no password.",
                origin.display()
            ))
        };
        let mut archive = zip::ZipArchive::new(content).map_err(damaged)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let steps = name.split('/').filter(|step| !matches!(*step, "" | "."));
            let path = steps.collect::<Vec<_>>().join("/");
            // `..` counts as clutter, and `:` would name a drive, so no path leads outside.
            if entry.is_file() && !is_clutter(&path) && !path.contains(':') {
                self.count_entry()?;
                self.file(&format!("{prefix}{path}"), || Ok(entry))?;
            }
        }
        Ok(())
    }

    fn file<R: Read>(&mut self, path: &str, open: impl FnOnce() -> io::Result<R>) -> Result<()> {
        let name = name_of(path).to_lowercase();
        let mut bytes = Vec::new();
        if !TEXT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            self.found.others.push(path.to_owned());
            if name.ends_with(".zip") {
                let most = if self.zips.is_empty() { MOST_BYTES } else { 0 };
                let _ = open().and_then(|file| file.take(most).read_to_end(&mut bytes));
                self.zips.push((path.to_owned(), bytes));
            }
            return Ok(());
        }
        open()
            .and_then(|file| file.take(MOST_BYTES_IN_A_FILE + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::cannot_read(Path::new(path), &cause))?;
        self.bytes += bytes.len() as u64;
        if bytes.len() as u64 > MOST_BYTES_IN_A_FILE {
            return Err(Error::input(format!(
                "{path} is larger than 1 MiB, the limit for one file. Shorten it or leave it out."
            )));
        }
        if self.bytes > MOST_BYTES {
            return Err(self.too_much("16 MiB of text"));
        }
        self.found.files.insert(path, decode(&bytes));
        Ok(())
    }

    fn count_entry(&mut self) -> Result<()> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(self.too_much("5,000 files"));
        }
        Ok(())
    }

    fn too_much(&self, limit: &str) -> Error {
        Error::input(format!(
            "{} holds more than {limit}. Name just the folder that holds the work.",
            self.origin.display()
        ))
    }
}

/// Hidden files, and what build tools and archivers leave behind.
pub fn is_clutter(path: &str) -> bool {
    let mut in_sources = false;
    path.split('/').any(|step| {
        in_sources |= step == "src";
        step.starts_with('.') || TOOLS_FOLDERS.contains(&step) || (step == "target" && !in_sources)
    })
}

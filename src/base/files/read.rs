//! Collecting the text files of a file, folder or zip, within limits.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::{Files, ReadLimits, decode, name_of, notebook};
use crate::base::error::{Error, Result};
use crate::base::text::words;

/// A zip's central directory is read whole, so it is limited to this much per file allowed.
const LISTING_BYTES: u64 = 1_000;
/// The size limit for a zip found inside the work. A zip that is named directly is exempt.
const LARGEST_ZIP_MIB: u64 = 256;
const DEEPEST_ZIP: usize = 2;
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 1_000;
/// The files that are read as text, beside source code.
const TEXT_ENDINGS: [&str; 4] = [".ipynb", ".md", ".txt", ".toml"];
/// Documents, archives and what tools have made. No student's code reads these.
const NOT_DATA: &str = ".pdf .doc .docx .odt .rtf .pages .gdoc .zip .rar .7z .tar .gz .tgz \
    .class .jar .pyc .exe .o .so .dll .lock .iml .ctxt .bluej";
/// What a person can be shown, where the grader cannot read it.
const DOCUMENTS: &str = ".pdf .doc .docx .odt .rtf .pages .png .jpg .jpeg .heic";
const DOCUMENTS_MIB: u64 = 32;
const MOST_DOCUMENTS: usize = 30;
/// Folders of other people's code, and of what tools have made.
const TOOLS_FOLDERS: [&str; 5] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"];

/// What was found at a path.
#[derive(Default)]
pub struct Found {
    pub files: Files,
    /// The names of files that are not in `files`: links, and kinds that hold no work.
    pub others: Vec<String>,
    /// The raw bytes of those `others` that code may open, and of text files that decoding changed.
    pub data: BTreeMap<String, Vec<u8>>,
    /// The bytes of those `others` that are documents or pictures, as far as they fit.
    pub documents: BTreeMap<String, Vec<u8>>,
}

/// Tells source code by its file's name.
pub type IsCode = fn(&str) -> bool;

pub fn read(path: &Path, limits: ReadLimits, is_code: IsCode) -> Result<Found> {
    let mut reader = Reader::new(path, limits, is_code);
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
    reader.finish()
}

/// Gathers one piece of work, from wherever its files lie.
pub struct Reader<'a> {
    /// The path that error messages name.
    origin: &'a Path,
    found: Found,
    limits: ReadLimits,
    is_code: IsCode,
    entries: u64,
    bytes: u64,
    /// The zips found inside the work. Only the first one's content is kept.
    zips: Vec<(String, SpooledTempFile)>,
}

impl<'a> Reader<'a> {
    pub fn new(origin: &'a Path, limits: ReadLimits, is_code: IsCode) -> Self {
        Self {
            origin,
            limits,
            is_code,
            found: Found::default(),
            entries: 0,
            bytes: 0,
            zips: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Result<Found> {
        for _ in 0..DEEPEST_ZIP {
            self.open_the_only_zip()?;
        }
        self.refuse_clashes()?;
        self.found.others.sort();
        Ok(self.found)
    }

    /// `open` is called only if the file is of a kind that holds work or data.
    pub fn entry<R: Read>(
        &mut self,
        path: &str,
        open: impl FnOnce() -> io::Result<R>,
    ) -> Result<()> {
        self.count_entry()?;
        self.file(path, open)
    }

    pub fn link(&mut self, path: &str) -> Result<()> {
        self.found.others.push(format!("{} (a link)", words::clipped(path, LONGEST_NAME)));
        self.count_entry()
    }

    pub fn folder(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        let unreadable = |cause: io::Error| Error::cannot_read(folder, &cause);
        let entries =
            fs::read_dir(folder).map_err(unreadable)?.take(self.limits.files as usize + 1);
        let mut entries: Vec<_> = entries.collect::<io::Result<_>>().map_err(unreadable)?;
        if entries.len() as u64 > self.limits.files {
            return Err(self.too_many());
        }
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if is_clutter(&path) {
                continue;
            }
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() {
                self.count_entry()?;
                self.folder(&entry.path(), &format!("{path}/"))?;
            } else if kind.is_file() {
                self.entry(&path, || File::open(entry.path()))?;
            } else {
                self.link(&path)?;
            }
        }
        Ok(())
    }

    /// Unpacks a nested zip, if there is exactly one and no code was found. A zip beside the code
    /// is taken to be an old copy.
    fn open_the_only_zip(&mut self) -> Result<()> {
        let is_code = |path: &str| {
            let path = path.to_lowercase();
            ![".md", ".txt", ".toml"].iter().any(|ending| path.ends_with(ending))
        };
        if let [(name, content)] = &mut std::mem::take(&mut self.zips)[..]
            && !self.found.files.paths().any(is_code)
        {
            if content.stream_position().is_ok_and(|length| length > LARGEST_ZIP_MIB << 20) {
                return Err(Error::input(format!(
                    "{name} is larger than {LARGEST_ZIP_MIB} MiB. Zip just the source code."
                )));
            }
            self.found.others.retain(|other| other != name);
            self.zip(io::BufReader::new(content), &format!("{name}/"))?;
        }
        Ok(())
    }

    /// Saves a nested zip for later. It may be large with build output, so it can spill to disk.
    fn keep_zip(&mut self, path: &str, content: io::Result<impl Read>) -> Result<()> {
        let mut kept = SpooledTempFile::new(1 << 20);
        let most = if self.zips.is_empty() { (LARGEST_ZIP_MIB << 20) + 1 } else { 0 };
        match content.and_then(|content| io::copy(&mut content.take(most), &mut kept)) {
            Err(cause) if cause.kind() == io::ErrorKind::StorageFull => {
                return Err(Error::cannot_write(&std::env::temp_dir(), &cause));
            }
            // Other read errors are ignored here: the zip is reported as damaged if it is opened.
            _ => self.zips.push((path.to_owned(), kept)),
        }
        Ok(())
    }

    pub fn zip(&mut self, content: impl Read + Seek, prefix: &str) -> Result<()> {
        let origin = self.origin;
        let damaged = |cause: zip::result::ZipError| {
            Error::input(format!(
                "{} cannot be opened as a zip ({cause}). Zip the work again, with no password.",
                origin.display()
            ))
        };
        let allowance = Cell::new((1 << 20) + self.limits.files * LISTING_BYTES);
        let opened = zip::ZipArchive::new(LimitedReader { content, left: &allowance });
        if allowance.replace(u64::MAX) == 0 {
            return Err(self.too_many());
        }
        let mut archive = opened.map_err(damaged)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            let path = path_in_zip(&entry.name().map_err(damaged)?);
            // `..` counts as clutter, and `:` would name a drive, so no path leads outside.
            if entry.is_symlink() {
                self.link(&path)?;
            } else if entry.is_file() && !is_clutter(&path) && !path.contains(':') {
                self.entry(&format!("{prefix}{path}"), || Ok(entry))?;
            }
        }
        Ok(())
    }

    fn file<R: Read>(&mut self, path: &str, open: impl FnOnce() -> io::Result<R>) -> Result<()> {
        let name = name_of(path).to_lowercase();
        let (mut bytes, largest) = (Vec::new(), self.limits.file_kib << 10);
        let is_text = (self.is_code)(&name) || TEXT_ENDINGS.iter().any(|own| name.ends_with(own));
        if !is_text || !is_writable(path) {
            self.found.others.push(words::clipped(path, LONGEST_NAME));
            if name.ends_with(".zip") {
                return if self.limits.opens_inner_zip {
                    self.keep_zip(path, open())
                } else {
                    Ok(())
                };
            }
            let is_data = !NOT_DATA.split(' ').any(|ending| name.ends_with(ending));
            let is_data = is_data || self.limits.keeps_any_data;
            // Word keeps a lock file named `~$…` beside an open document.
            let is_document = DOCUMENTS.split(' ').any(|ending| name.ends_with(ending))
                && !name.starts_with("~$")
                && !self.limits.keeps_any_data;
            if is_writable(path)
                && (is_data || is_document)
                && let Ok(mut file) = open()
            {
                let start = if is_document { self.keep_document(path, &mut file) } else { bytes };
                if is_data {
                    self.keep_data(path, start.chain(file));
                }
            }
            return Ok(());
        }
        let unreadable = |cause| Error::cannot_read(Path::new(path), &cause);
        let mut file = open().map_err(unreadable)?;
        if name.ends_with(".ipynb") {
            bytes = notebook::without_outputs(&mut file).unwrap_or_default();
        } else {
            (&mut file).take(largest + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        }
        if bytes.len() as u64 > largest && name.ends_with(".txt") && !name.contains("answer") {
            self.found.others.push(path.to_owned());
            self.keep_data(path, bytes.chain(file));
            return Ok(());
        }
        self.bytes += bytes.len() as u64;
        if bytes.len() as u64 > largest {
            return Err(Error::input(format!(
                "{path} is larger than {}, the limit for one file. Shorten it or leave it out.",
                words::size(self.limits.file_kib)
            )));
        }
        if self.bytes > self.limits.text_kib << 10 {
            return Err(self.too_much(&format!("{} of text", words::size(self.limits.text_kib))));
        }
        let text = decode(&bytes);
        if text.as_bytes() != bytes {
            self.keep_data(path, &*bytes);
        }
        self.found.files.insert(path, text);
        Ok(())
    }

    /// Keeps a data file's bytes if they fit. Data has its own budget, the same size as text's.
    fn keep_data(&mut self, path: &str, file: impl Read) {
        let kept: usize = self.found.data.values().map(Vec::len).sum();
        let (mut bytes, left) = (Vec::new(), (self.limits.text_kib << 10) - kept as u64);
        if file.take(left + 1).read_to_end(&mut bytes).is_ok_and(|count| count as u64 <= left) {
            self.found.data.insert(path.to_owned(), bytes);
        }
    }

    /// Keeps a document if it fits, and returns what was read of it.
    fn keep_document(&mut self, path: &str, file: impl Read) -> Vec<u8> {
        let kept: usize = self.found.documents.values().map(Vec::len).sum();
        let (mut bytes, left) = (Vec::new(), (DOCUMENTS_MIB << 20) - kept as u64);
        if self.found.documents.len() < MOST_DOCUMENTS
            && file.take(left + 1).read_to_end(&mut bytes).is_ok_and(|count| count as u64 <= left)
        {
            self.found.documents.insert(path.to_owned(), bytes.clone());
        }
        bytes
    }

    /// Fails if one path is both a file and a folder, which only a crafted zip can cause.
    fn refuse_clashes(&self) -> Result<()> {
        let files = &self.found.files;
        let mut folders =
            files.paths().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        match folders.find(|folder| files.get(folder).is_some()) {
            Some(both) => Err(Error::input(format!(
                "{both} is both a file and a folder. Zip the work again."
            ))),
            None => Ok(()),
        }
    }

    fn count_entry(&mut self) -> Result<()> {
        self.entries += 1;
        if self.entries > self.limits.files {
            return Err(self.too_many());
        }
        Ok(())
    }

    fn too_many(&self) -> Error {
        self.too_much(&format!("{} files", self.limits.files))
    }

    fn too_much(&self, limit: &str) -> Error {
        Error::input(format!(
            "{} holds more than {limit}. Name just the folder that holds the work.",
            self.origin.display()
        ))
    }
}

/// A reader that reports end of input once `left` bytes have been read.
struct LimitedReader<'a, R> {
    content: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.content).take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - count as u64);
        Ok(count)
    }
}

impl<R: Seek> Seek for LimitedReader<'_, R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.content.seek(to)
    }
}

pub fn path_in_zip(name: &str) -> String {
    let steps = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    steps.collect::<Vec<_>>().join("/")
}

/// True if `path` is short and plain enough to be written to disk for a compiler.
fn is_writable(path: &str) -> bool {
    path.len() <= LONGEST_PATH
        && !path.contains(char::is_control)
        && path.split('/').all(|step| step.len() <= LONGEST_NAME)
}

/// Hidden files, and what build tools and archivers leave behind.
pub fn is_clutter(path: &str) -> bool {
    let mut in_sources = false;
    path.split('/').any(|step| {
        in_sources |= step == "src";
        step.starts_with('.') || TOOLS_FOLDERS.contains(&step) || (step == "target" && !in_sources)
    })
}

//! Writing files, folders and zips, without harm to what is there.

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use super::{folder_of, is_zip};
use crate::error::{Error, Result};

/// Each file's path and bytes.
pub trait Contents<'a>: Iterator<Item = (&'a str, &'a [u8])> {}

impl<'a, I: Iterator<Item = (&'a str, &'a [u8])>> Contents<'a> for I {}

/// Writes a zip or a new folder, as the name asks.
pub fn write_out<'a>(files: impl Contents<'a>, out: &Path) -> Result<()> {
    match is_zip(out) {
        true => save(out, zipped(files).map_err(|cause| Error::cannot_write(out, &cause))?),
        false => new_folder(files, out),
    }
}

pub fn new_folder<'a>(files: impl Contents<'a>, folder: &Path) -> Result<()> {
    refuse_used(folder)?;
    let existed = folder.exists();
    into(files, folder).map_err(|cause| {
        let _ = if existed { Ok(()) } else { std::fs::remove_dir_all(folder) };
        Error::cannot_write(folder, &cause)
    })
}

/// Only a folder that is new or empty will do.
pub fn refuse_used(folder: &Path) -> Result<()> {
    if folder.exists() && !std::fs::read_dir(folder).is_ok_and(|mut held| held.next().is_none()) {
        let folder = folder.display();
        return Err(Error::input(format!(
            "{folder} already exists. Name a new folder, or remove that one."
        )));
    }
    Ok(())
}

pub fn into<'a>(files: impl Contents<'a>, folder: &Path) -> io::Result<()> {
    for (path, content) in files {
        std::fs::create_dir_all(folder.join(folder_of(path)))?;
        std::fs::write(folder.join(path), content)?;
        #[cfg(unix)]
        if is_program(content) {
            std::fs::set_permissions(
                folder.join(path),
                std::os::unix::fs::PermissionsExt::from_mode(0o755),
            )?;
        }
    }
    Ok(())
}

/// Like [`replace`], for a file that the user has asked for.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let saved = folder.and_then(|()| replace(path, content.as_ref()));
    saved.map_err(|cause| Error::cannot_write(path, &cause))
}

/// Replaces a file in one step, so that a crash leaves either the old content or the new.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.persist(&path)?;
    Ok(())
}

/// The same files always give the same bytes. A program can be run once it is unpacked.
pub fn zipped<'a>(files: impl Contents<'a>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let mode = if is_program(content) { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn is_program(content: &[u8]) -> bool {
    content.starts_with(b"#!/") || content.starts_with(b"\x7fELF")
}

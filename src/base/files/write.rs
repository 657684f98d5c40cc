//! Writing files, folders and zips, without harm to what is there.

use std::borrow::Cow;
use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use super::{fingerprint, folder_of, is_zip};
use crate::base::error::{Error, Result};

/// Each file's path and bytes.
pub trait Contents<'a>: Iterator<Item = (&'a str, Cow<'a, [u8]>)> {}

impl<'a, I: Iterator<Item = (&'a str, Cow<'a, [u8]>)>> Contents<'a> for I {}

/// Writes a zip if `out` ends in `.zip`, or else a new folder. `command` is the subcommand's name.
pub fn write_out<'a>(files: impl Contents<'a>, out: &Path, command: &str) -> Result<()> {
    refuse_to_replace(out, command)?;
    if !is_zip(out) {
        return new_folder(files, out);
    }
    let mut zip = zipped(files).map_err(|cause| Error::cannot_write(out, &cause))?;
    // A zip ends with the length of its comment, which is 0 so far.
    zip.truncate(zip.len() - size_of::<u16>());
    zip.extend(comment(&zip, command));
    save(out, zip)
}

/// Only a zip that `command` wrote, and that nobody has changed since, may be replaced.
pub fn refuse_to_replace(out: &Path, command: &str) -> Result<()> {
    if !is_zip(out) {
        return refuse_used(out);
    }
    let is_own = |zip: Vec<u8>| {
        let (body, end) = zip.split_at(zip.len().saturating_sub(comment(&[], command).len()));
        zip.is_empty() || end == comment(body, command)
    };
    match !out.exists() || (out.is_file() && std::fs::read(out).is_ok_and(is_own)) {
        true => Ok(()),
        false => Err(Error::input(format!(
            "{} is not as `grader {command}` left it, so it was not replaced. Rename or remove it, \
             or name another file after `--out`.",
            out.display()
        ))),
    }
}

/// A zip comment with its length prefix. It names the command and holds a hash of `body`.
fn comment(body: &[u8], command: &str) -> Vec<u8> {
    let text = format!("Written by grader {command}. {}", fingerprint([body]));
    [&(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
}

pub fn new_folder<'a>(files: impl Contents<'a>, folder: &Path) -> Result<()> {
    refuse_used(folder)?;
    let existed = folder.exists();
    into(files, folder).map_err(|cause| {
        let _ = if existed { Ok(()) } else { std::fs::remove_dir_all(folder) };
        Error::cannot_write(folder, &cause)
    })
}

/// Fails unless `folder` is missing or empty.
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
        std::fs::write(folder.join(path), &content)?;
        #[cfg(unix)]
        if is_program(&content) {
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

/// Zips the files reproducibly. Scripts and binaries are marked executable.
pub fn zipped<'a>(files: impl Contents<'a>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let mode = if is_program(&content) { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(&content)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn is_program(content: &[u8]) -> bool {
    content.starts_with(b"#!/") || content.starts_with(b"\x7fELF")
}

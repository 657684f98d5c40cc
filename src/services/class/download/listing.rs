//! The files of a download, alike whether it is a folder or a zip. A zip is never unpacked.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Reader};

pub struct Listing {
    pub origin: PathBuf,
    zip: Option<Zip>,
}

struct Zip {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    entries: BTreeMap<String, (Form, usize)>,
}

#[derive(Clone)]
pub struct Item {
    /// From the top of the download.
    pub path: String,
    pub form: Form,
    /// Where it lies, unless it is in a zip.
    pub on_disk: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    File,
    Folder,
    Link,
}

impl Item {
    pub fn name(&self) -> &str {
        files::name_of(&self.path)
    }

    fn inside(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}/{name}", self.path) }
    }
}

impl Listing {
    pub fn open(path: &Path) -> Result<Self> {
        let origin = path.to_owned();
        if path.metadata().map_err(|cause| Error::cannot_read(path, &cause))?.is_dir() {
            return Ok(Self { origin, zip: None });
        }
        let damaged = |cause: zip::result::ZipError| {
            Error::input(format!(
                "{} is not a folder, and cannot be opened as a zip ({cause}). Download it again, or unpack it.",
                path.display()
            ))
        };
        let file = File::open(path).map_err(|cause| Error::cannot_read(path, &cause))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let mut entries = BTreeMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            let form = match () {
                () if entry.is_symlink() => Form::Link,
                () if entry.is_dir() => Form::Folder,
                () => Form::File,
            };
            entries.insert(files::path_in_zip(&entry.name().map_err(damaged)?), (form, index));
        }
        entries.remove("");
        Ok(Self { origin, zip: Some(Zip { archive: Mutex::new(archive), entries }) })
    }

    pub fn top(&self) -> Item {
        let on_disk = self.zip.is_none().then(|| self.origin.clone());
        Item { path: String::new(), form: Form::Folder, on_disk }
    }

    /// What is directly in `folder`, in order of name, hidden files too.
    pub fn children(&self, folder: &Item) -> Result<Vec<Item>> {
        let mut children = BTreeMap::new();
        if let Some(place) = folder.on_disk.as_ref().filter(|_| folder.form == Form::Folder) {
            let unreadable = |cause| Error::cannot_read(place, &cause);
            for entry in fs::read_dir(place).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let form = match entry.file_type().map_err(unreadable)? {
                    kind if kind.is_dir() => Form::Folder,
                    kind if kind.is_file() => Form::File,
                    _ => Form::Link,
                };
                let name = files::decode(entry.file_name().as_encoded_bytes());
                children.insert(name, (form, Some(entry.path())));
            }
        }
        for (path, form, _) in self.zipped_in(folder) {
            let (name, form) =
                path.split_once('/').map_or((path, form), |(name, _)| (name, Form::Folder));
            children.insert(name.to_owned(), (form, None));
        }
        let items = children.into_iter();
        Ok(items
            .map(|(name, (form, on_disk))| Item { path: folder.inside(&name), form, on_disk })
            .collect())
    }

    /// Gives `reader` a file as `name`, or a folder's files with `name` before each.
    pub fn feed(&self, item: &Item, name: &str, reader: &mut Reader) -> Result<()> {
        match (item.form, &item.on_disk, &self.zip) {
            (Form::Folder, Some(place), _) => reader.folder(place, name),
            (Form::File, Some(place), _) => reader.entry(name, || File::open(place)),
            (Form::File, None, Some(zip)) => zip.feed(zip.entries[&item.path].1, name, reader),
            (Form::Folder, None, Some(zip)) => {
                let is_wanted = |path: &str| !files::is_clutter(path) && !path.contains(':');
                let mut wanted = self.zipped_in(item).filter(|(path, ..)| is_wanted(path));
                wanted.try_for_each(|(path, form, index)| match form {
                    Form::File => zip.feed(index, &format!("{name}{path}"), reader),
                    Form::Link => reader.link(&format!("{name}{path}")),
                    Form::Folder => Ok(()),
                })
            }
            _ => reader.link(name),
        }
    }

    /// A file's text, if it is within `most_mib`.
    pub fn text(&self, file: &Item, most_mib: u64) -> Result<String> {
        let mut bytes = Vec::new();
        let mut read =
            |content: &mut dyn Read| content.take((most_mib << 20) + 1).read_to_end(&mut bytes);
        let outcome = match (&file.on_disk, &self.zip) {
            (None, Some(zip)) => {
                let mut archive = zip.archive.lock().unwrap_or_else(PoisonError::into_inner);
                let entry = archive.by_index(zip.entries[&file.path].1);
                entry.map_err(io::Error::from).and_then(|mut entry| read(&mut entry))
            }
            (place, _) => {
                File::open(place.clone().unwrap_or_default()).and_then(|mut file| read(&mut file))
            }
        };
        if outcome.map_err(|cause| Error::cannot_read(Path::new(&file.path), &cause))? as u64
            > most_mib << 20
        {
            return Err(Error::input(format!(
                "{} is larger than {most_mib} MiB. Shorten it.",
                file.path
            )));
        }
        Ok(files::decode(&bytes))
    }

    /// Everything under `folder` in the zip, named from there.
    fn zipped_in(&self, folder: &Item) -> impl Iterator<Item = (&str, Form, usize)> {
        let prefix = folder.inside("");
        let entries = self.zip.as_ref().map(|zip| zip.entries.range(prefix.clone()..));
        let entries = entries.into_iter().flatten();
        entries.map_while(move |(path, (form, index))| {
            Some((path.strip_prefix(&prefix)?, *form, *index))
        })
    }
}

impl Zip {
    fn feed(&self, index: usize, name: &str, reader: &mut Reader) -> Result<()> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = archive.by_index(index);
        reader.entry(name, || Ok(entry?))
    }
}

//! The SQLite file that holds everything known about a class. Every write is atomic.

mod claim;
mod migration;
pub mod outputs;
mod records;
mod review_records;

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};
use serde::{Deserialize, Serialize};

pub use claim::Claim;

use super::lateness::Policy;
use super::review::share::Share;
use super::sheet::ChosenLinks;
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::model::exercise::Marks;

pub const FILE: &str = "gradebook.sqlite";
const FORMAT: i64 = 3;
/// "grad" in ASCII.
const APPLICATION: i64 = 0x6772_6164;
/// How long to wait for another grader's write, which normally takes only a moment.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Gradebook {
    pub folder: PathBuf,
    /// The database. A share is one with any name, and has no files beside it.
    pub path: PathBuf,
    connection: Connection,
    /// True if the gradebook cannot be written, as in a read-only folder.
    is_archived: bool,
    /// Held for as long as a class is being marked.
    _lock: Option<File>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The hash of the exercise's files.
    pub exercise: String,
    pub seed: u64,
    /// The exercise's `private-seed`, so that a change of it is noticed.
    pub offered_seed: Option<u64>,
    pub lateness: Policy,
    /// What `--link` has said.
    pub links: ChosenLinks,
    /// While a marking is under way, or after one was stopped: each student's marks before it.
    pub unfinished: Option<BTreeMap<String, Scores>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub automatic: Option<Marks>,
    /// With manual marks and lateness.
    pub overall: Option<Marks>,
}

impl Gradebook {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_file(&folder.join(FILE))?.ok_or_else(|| absent(folder))
    }

    /// Opens a file that `grader share` wrote.
    pub fn open_share(path: &Path) -> Result<(Self, Share)> {
        let refusal = || {
            Error::input(format!(
                "{} is not a file that `grader share` wrote. Name one that is.",
                path.display()
            ))
        };
        let book = Self::open_file(path)?.ok_or_else(refusal)?;
        let share = book.own_share()?.ok_or_else(refusal)?;
        Ok((book, share))
    }

    /// Makes a blank gradebook in a new or empty file.
    pub fn create(path: &Path) -> Result<Self> {
        let book = Self::connect(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
            None,
        )?;
        book.upgrade().map(|()| book)
    }

    fn open_file(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut book = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE, None)?;
        let Some(format) = book.format()? else { return Ok(None) };
        book.is_archived = book.is_read_only();
        match format {
            FORMAT => Ok(Some(book)),
            _ if book.is_archived => book.upgraded_in_memory().map(Some),
            _ => book.upgrade().map(|()| Some(book)),
        }
    }

    /// Opens or creates the gradebook, and locks it for marking. If another grader holds the lock,
    /// calls `say_waiting` and waits.
    pub fn open_to_mark(folder: &Path, say_waiting: impl FnOnce()) -> Result<Self> {
        let unwritable = |cause| Error::cannot_write(folder, &cause);
        std::fs::create_dir_all(folder).map_err(unwritable)?;
        let lock = File::options().create(true).append(true).open(folder.join(".lock"));
        let lock = lock.map_err(unwritable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                say_waiting();
                lock.lock().map_err(unwritable)?;
            }
            locked => locked.map_err(|cause| unwritable(cause.into()))?,
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let book = Self::connect(&folder.join(FILE), flags, Some(lock))?;
        if book.format()? != Some(FORMAT) {
            book.upgrade()?;
        }
        Ok(book)
    }

    /// Runs `writes` in one transaction, which is rolled back on an error.
    pub fn write<T>(&self, writes: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self
            .tried(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate))?;
        let result = writes()?;
        self.tried(transaction.commit())?;
        Ok(result)
    }

    pub fn is_archived(&self) -> bool {
        self.is_archived
    }

    /// Starts a transaction, unless one is open. It hides other graders' writes until dropped.
    pub fn transaction_for_reading(&self) -> Result<Option<Transaction<'_>>> {
        self.tried(
            self.connection
                .is_autocommit()
                .then(|| self.connection.unchecked_transaction())
                .transpose(),
        )
    }

    pub fn absent(&self) -> Error {
        absent(&self.folder)
    }

    fn connect(path: &Path, flags: OpenFlags, lock: Option<File>) -> Result<Self> {
        // Use an absolute path, since SQLite treats one that starts with `file:` as a URI.
        let absolute =
            std::path::absolute(path).map_err(|cause| Error::cannot_read(path, &cause))?;
        let connection =
            Connection::open_with_flags(absolute, flags).map_err(|cause| explain(path, &cause))?;
        let (folder, path) = (path.parent().unwrap_or(path).to_owned(), path.to_owned());
        let book = Self { folder, path, connection, is_archived: false, _lock: lock };
        book.tried(book.connection.busy_timeout(PATIENCE))?;
        Ok(book)
    }

    /// Makes a blank or older database a gradebook of the current format, in one transaction.
    fn upgrade(&self) -> Result<()> {
        self.write(|| {
            // Read the format again: another grader may have upgraded it while this one waited.
            let format = self.format()?;
            if format != Some(FORMAT) {
                self.tried(self.connection.execute_batch(include_str!("review.sql")))?;
            }
            match format {
                None => self.tried(self.connection.execute_batch(include_str!("schema.sql")))?,
                Some(1) => migration::from_format_1(self)?,
                Some(_) => {}
            }
            self.tried(self.connection.execute_batch(&format!(
                "PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};"
            )))
        })
    }

    /// Tries a write and rolls it back, since only a write reveals that the folder is read-only.
    fn is_read_only(&self) -> bool {
        let tried = (self.connection.unchecked_transaction())
            .and_then(|transaction| transaction.pragma_update(None, "user_version", FORMAT));
        let code = tried.err().and_then(|cause| cause.sqlite_error_code());
        matches!(code, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
    }

    /// Upgrades an in-memory copy of a read-only gradebook. The copy refuses writes too.
    fn upgraded_in_memory(self) -> Result<Self> {
        let mut connection = self.tried(Connection::open_in_memory())?;
        let copied = Backup::new(&self.connection, &mut connection)
            .and_then(|backup| backup.run_to_completion(i32::MAX, Duration::ZERO, None));
        self.tried(copied)?;
        let copy = Self { connection, ..self };
        copy.upgrade()?;
        copy.tried(copy.connection.pragma_update(None, "query_only", true))?;
        Ok(copy)
    }

    /// The format number, or `None` for a blank database. Fails on a newer format, or on a database
    /// that is not a gradebook.
    fn format(&self) -> Result<Option<i64>> {
        let number = |query: &str| {
            self.tried(self.connection.query_row(query, [], |row| row.get::<_, i64>(0)))
        };
        let path = &self.path;
        match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
            (APPLICATION, format @ 1..=FORMAT) => Ok(Some(format)),
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(None),
            (APPLICATION, format) => Err(Error::input(format!(
                "{} is in format {format}, and this grader knows formats up to {FORMAT}. Install a newer grader.",
                path.display()
            ))),
            _ => Err(Error::input(format!(
                "{} is another program's database. Name another folder.",
                path.display()
            ))),
        }
    }

    fn tried<T>(&self, outcome: rusqlite::Result<T>) -> Result<T> {
        outcome.map_err(|cause| explain(&self.path, &cause))
    }
}

fn absent(folder: &Path) -> Error {
    Error::input(format!(
        "{0} holds no gradebook. Make one with `grader grade EXERCISE SOURCE --out {0}`.",
        words::shell_word(&folder.display().to_string())
    ))
}

fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    let path = path.display();
    match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Error::Machine(format!(
            "cannot write {path} ({cause}). Nothing that was recorded is lost. Free some space, and run the same command again."
        )),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Error::input(format!(
            "another program is using {path}. Close it, and run the same command again."
        )),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            Error::input(format!(
                "cannot use {path} ({cause}). Check its permissions, and that the disk has space."
            ))
        }
        _ => Error::input(format!(
            "{path} is damaged, or is no gradebook ({cause}). Restore it from a backup, or name another folder."
        )),
    }
}

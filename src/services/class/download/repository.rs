//! Reading a repository's last commit. A student may have crafted the repository, so git runs in
//! the sandbox, as their code does.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::base::error::{Error, Result};
use crate::base::files::Reader;
use crate::base::sandbox::{Access, Limits, Process, Termination};
use crate::language;

pub struct Commit {
    repository: PathBuf,
    hash: String,
    pub time: Timestamp,
}

impl Commit {
    /// Returns `None` if `folder` is not a clone or has no commit, or if git is not installed.
    pub fn last(folder: &Path) -> Option<Self> {
        let repository = folder.join(".git").canonicalize().ok().filter(|own| own.is_dir())?;
        let arguments = ["rev-list", "--max-count=1", "--timestamp", "HEAD"];
        let line = git(&repository, &arguments, None).ok()?.receive().ok()?;
        let (time, hash) = str::from_utf8(&line).ok()?.trim().split_once(' ')?;
        let time = Timestamp::from_second(time.parse().ok()?).ok()?;
        Some(Self { repository, hash: hash.to_owned(), time })
    }

    /// Gives `reader` the files as they were committed.
    pub fn feed(&self, reader: &mut Reader) -> Result<()> {
        let (name, unusable) =
            ("commit.zip", |cause| Error::Machine(format!("cannot run git: {cause}.")));
        let folder = tempfile::tempdir().map_err(unusable)?;
        // Take attributes from the empty folder, so a committed `.gitattributes` changes no file.
        let arguments = ["archive", "--worktree-attributes", "-0", "-o", name, &self.hash];
        let mut process =
            git(&self.repository, &arguments, Some(folder.path())).map_err(unusable)?;
        match process.finish() {
            Termination::Exited(0) => reader.zip(
                io::BufReader::new(File::open(folder.path().join(name)).map_err(unusable)?),
                "",
            ),
            termination => Err(Error::input(format!(
                "git cannot read the last commit ({}). Clone it again.",
                process.last_words(termination)
            ))),
        }
    }
}

fn git(repository: &Path, arguments: &[&str], folder: Option<&Path>) -> io::Result<Process> {
    let mut git =
        language::bare_command(language::on_path("git").first().ok_or(io::ErrorKind::NotFound)?);
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_NO_LAZY_FETCH", "1").env("GIT_DIR", repository);
    git.env("GIT_ATTR_NOSYSTEM", "1").env("GIT_WORK_TREE", ".");
    git.args(["-c", "protocol.allow=never"]).args(arguments);
    let (reads, folder) = (vec![repository.to_owned()], folder.map(Path::to_owned));
    Process::start(git, &Access { reads, folder, may_fork: false }, Limits::COMPILER)
}

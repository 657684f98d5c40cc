//! The packages that a manifest names, installed once into the cache by pip.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::ID;
use crate::base::error::{Error, Result};
use crate::base::files::{self, fingerprint};
use crate::base::sandbox::run_trusted;
use crate::language::cache::CacheFolder;
use crate::language::locate::stamp;
use crate::model::exercise::Exercise;

/// Marks a cache entry as whole, and says what is in it.
const REQUIREMENTS: &str = "requirements.txt";

pub fn named(exercise: &Exercise) -> Vec<String> {
    exercise.manifest.binding(ID).packages.into_iter().map(toml::Spanned::into_inner).collect()
}

/// `numpy` for `NumPy >= 2`.
pub fn name_in(requirement: &str) -> String {
    let name = requirement.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next();
    name.unwrap_or_default().to_lowercase().replace('_', "-")
}

/// A handout names packages too, so pip must take each for a name, and never an option or a path.
pub fn is_requirement(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.[]<>=!~,* +".contains(c);
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_allowed)
        && ![".whl", ".gz", ".zip"].iter().any(|ending| text.ends_with(ending))
}

pub fn validate(exercise: &Exercise) -> Result<()> {
    match exercise.manifest.binding(ID).packages.iter().find(|own| !is_requirement(own.get_ref())) {
        Some(own) => Err(exercise.error_at(
            own,
            &format!("`{own}` cannot be a package. Give its name on PyPI, as in `numpy==2.2.6`."),
        )),
        None => Ok(()),
    }
}

pub fn requirements(exercise: &Exercise) -> String {
    named(exercise).iter().map(|name| format!("{name}\n")).collect()
}

/// The folder that holds the exercise's packages, if it names any.
pub fn install(exercise: &Exercise, python: &Path) -> Result<Option<PathBuf>> {
    let wanted = requirements(exercise);
    if wanted.is_empty() {
        return Ok(None);
    }
    let (cache, key) =
        (CacheFolder::open("python-packages")?, fingerprint([&wanted, &stamp(python)]));
    // Installing takes seconds, so a second grader waits for the first instead of repeating it.
    let _installing = cache.lock(&key)?;
    let is_whole = |entry: &Path| entry.join(REQUIREMENTS).is_file();
    let folder = cache.entry(&key, is_whole, |draft| {
        run_pip(python, &named(exercise), draft)?;
        std::fs::write(draft.join(REQUIREMENTS), &wanted).map_err(|cause| cache.unusable(&cause))
    });
    folder.map(Some)
}

fn run_pip(python: &Path, packages: &[String], folder: &Path) -> Result<()> {
    let mut pip = Command::new(python);
    // Only wheels, since building a package from source would run its code unconfined.
    pip.args(["-m", "pip", "install", "--only-binary=:all:", "--no-input", "--quiet"]);
    pip.arg("--target").arg(folder).arg("--").args(packages).current_dir(folder);
    let complaint = match run_trusted(&mut pip) {
        Ok(ran) if ran.status.success() => return Ok(()),
        Ok(ran) => files::decode(&ran.stderr),
        Err(cause) => cause.to_string(),
    };
    let fix = match complaint.contains("No module named pip") {
        true => {
            "Install pip for this Python, as with `python3 -m ensurepip` or `apt install python3-pip`."
        }
        false => "Check `packages` in the exercise's manifest. The first run needs the network.",
    };
    let cause =
        complaint.lines().rfind(|line| line.starts_with("ERROR")).or(complaint.lines().last());
    // A machine error, so that it costs no student a mark.
    Err(Error::Machine(format!(
        "pip cannot install the exercise's packages ({}). {fix}",
        cause.unwrap_or("it was stopped").trim_start_matches("ERROR: ")
    )))
}

//! Finding a toolchain's real program.
//!
//! The one on the PATH is often a proxy or a shim, which costs time on every run and obeys files
//! in a student's folder. So it is asked once where it leads, and the answer is remembered.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Installed;
use super::cache::CacheFolder;
use crate::base::error::Result;
use crate::base::files::{self, fingerprint};
use crate::base::sandbox::run_trusted;

/// Each program of this name on the PATH, in order.
pub fn on_path(name: &str) -> Vec<PathBuf> {
    // A relative folder on the PATH could be the student's.
    let found = which::which_all_global(name).into_iter().flatten();
    found.filter(|program| program.is_absolute()).collect()
}

/// Finds the real program behind `proxy`, by running it with `arguments` and parsing the output
/// with `read`. The answer is cached, and `settings` is part of the key.
pub fn resolved(
    proxy: &Path,
    settings: &str,
    arguments: &[&str],
    read: impl Fn(&str) -> Option<Installed>,
) -> Result<Option<Installed>> {
    let cache = CacheFolder::open("toolchains")?;
    let real = proxy.canonicalize().unwrap_or(proxy.to_owned());
    let key = fingerprint([&*proxy.to_string_lossy(), &stamp(&real), settings]);
    let memo = cache.path().join(format!("{key}.json"));
    let remembered = std::fs::read(&memo).ok().and_then(|memo| serde_json::from_slice(&memo).ok());
    let is_current = |(found, then): &(Installed, String)| stamp(&found.path) == *then;
    if let Some((found, _)) = remembered.filter(is_current) {
        return Ok(Some(found));
    }
    // Run in the cache folder, where no student's toolchain file can affect the answer.
    let answer = run_trusted(Command::new(proxy).args(arguments).current_dir(cache.path()));
    let printed = answer.ok().filter(|answer| answer.status.success());
    let printed = printed.map(|answer| [answer.stdout, answer.stderr].concat()).unwrap_or_default();
    let found = read(&String::from_utf8_lossy(&printed)).filter(|found| found.path.is_file());
    if let Some(Ok(json)) =
        found.as_ref().map(|found| serde_json::to_vec(&(found, stamp(&found.path))))
    {
        // Failing to remember only costs time.
        let _ = files::replace(&memo, &json);
    }
    Ok(found)
}

/// A file's path and the time it last changed.
pub fn stamp(file: &Path) -> String {
    let changed = file.metadata().and_then(|file| file.modified()).ok();
    format!("{} {changed:?}", file.display())
}

/// The folder that an environment variable names, or else `usual` in the home folder.
pub fn home_of(variable: &str, usual: &str) -> PathBuf {
    let named = env::var_os(variable).map(PathBuf::from);
    named.or_else(|| Some(dirs::home_dir()?.join(usual))).unwrap_or_default()
}

/// `[3, 11, 7]` for "3.11.7".
pub fn version_numbers(version: &str) -> Vec<u32> {
    version.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse().ok()).collect()
}

pub fn executable(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// `PREFIX/lib` and `PREFIX/lib64` for a program in `PREFIX/bin`. The prefix itself is left out,
/// since it may be a home folder.
pub fn libraries_of(program: &Path) -> Vec<PathBuf> {
    let prefix = program.parent().and_then(Path::parent);
    prefix.into_iter().flat_map(|prefix| ["lib", "lib64"].map(|name| prefix.join(name))).collect()
}

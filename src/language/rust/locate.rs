//! Finding the real `rustc`.
//!
//! The one on the PATH is usually rustup's proxy, which costs time on every run and obeys a
//! student's `rust-toolchain.toml`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Error, Result};
use crate::files;
use crate::language::cache;

/// `folder` keeps the answer between runs, and holds no toolchain file of a student's.
pub fn rustc(folder: &Path) -> Result<PathBuf> {
    let name = format!("rustc{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    let candidates = env::split_paths(&path).filter(|folder| folder.is_absolute());
    let proxy = candidates.map(|folder| folder.join(&name)).find(|rustc| rustc.is_file());
    let proxy = proxy.ok_or_else(missing)?;

    let memo = folder.join(format!("{}.path", cache::key([&*choice_of_toolchain(&proxy)])));
    let remembered = std::fs::read_to_string(&memo).map(PathBuf::from);
    if let Some(rustc) = remembered.ok().filter(|rustc| rustc.is_file()) {
        return Ok(rustc);
    }
    let answer = Command::new(proxy).args(["--print", "sysroot"]).current_dir(folder).output();
    let answer = answer.ok().filter(|answer| answer.status.success()).ok_or_else(missing)?;
    let rustc = Path::new(String::from_utf8_lossy(&answer.stdout).trim()).join("bin").join(name);
    // Failing to remember only costs time.
    let _ = files::replace(&memo, rustc.to_string_lossy().as_bytes());
    Some(rustc).filter(|rustc| rustc.is_file()).ok_or_else(missing)
}

/// A file's path and the time it last changed.
pub fn stamp(file: &Path) -> String {
    let changed = file.metadata().and_then(|file| file.modified()).ok();
    format!("{} {changed:?}", file.display())
}

/// Everything that decides which compiler `proxy` leads to.
fn choice_of_toolchain(proxy: &Path) -> String {
    let rustup = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let rustup = rustup.or_else(|| Some(dirs::home_dir()?.join(".rustup"))).unwrap_or_default();
    let settings = stamp(&rustup.join("settings.toml"));
    format!("{} {settings} {:?}", stamp(proxy), env::var_os("RUSTUP_TOOLCHAIN"))
}

fn missing() -> Error {
    Error::Machine(
        "no working Rust compiler (`rustc`) is on the PATH. \
         Install Rust from https://rustup.rs and open a new terminal."
            .into(),
    )
}

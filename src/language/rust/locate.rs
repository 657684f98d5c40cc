//! Finding the real `rustc`, behind rustup's proxy.

use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};
use crate::language::Installed;
use crate::language::locate::{executable, home_of, on_path, resolved, stamp};

pub fn rustc() -> Result<Installed> {
    let proxy = on_path("rustc").into_iter().next().ok_or_else(missing)?;
    let settings = stamp(&home_of("RUSTUP_HOME", ".rustup").join("settings.toml"));
    let settings = format!("{settings} {:?}", std::env::var_os("RUSTUP_TOOLCHAIN"));
    let found = resolved(&proxy, &settings, &["--print", "sysroot"], |printed| {
        let path = executable(&Path::new(printed.lines().next()?).join("bin"), "rustc");
        let version = Command::new(&path).arg("--version").output().ok()?.stdout;
        let version = String::from_utf8_lossy(&version).split(' ').nth(1)?.to_owned();
        Some(Installed { path, version })
    });
    found?.ok_or_else(missing)
}

fn missing() -> Error {
    Error::Machine(
        "no working Rust compiler (`rustc`) is on the PATH. \
         Install Rust from https://rustup.rs and open a new terminal."
            .into(),
    )
}

//! Finding the real `rustc`, behind rustup's proxy, and the linker that it runs.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::error::{Error, Result};
use crate::base::sandbox::run_trusted;
use crate::language::Installed;
use crate::language::locate::{executable, home_of, libraries_of, on_path, resolved, stamp};

pub fn rustc() -> Result<Installed> {
    let proxy = on_path("rustc").into_iter().next().ok_or_else(missing)?;
    let settings = stamp(&home_of("RUSTUP_HOME", ".rustup").join("settings.toml"));
    let settings = format!("{settings} {:?}", env::var_os("RUSTUP_TOOLCHAIN"));
    let found = resolved(&proxy, &settings, &["--print", "sysroot"], |printed| {
        let path = executable(&Path::new(printed.lines().next()?).join("bin"), "rustc");
        let version = run_trusted(Command::new(&path).arg("--version")).ok()?.stdout;
        let version = String::from_utf8_lossy(&version).split(' ').nth(1)?.to_owned();
        Some(Installed { path, version })
    });
    found?.ok_or_else(missing)
}

/// The `cc` on the PATH, and the program that it is a link to.
pub struct Linker(Vec<PathBuf>);

impl Linker {
    pub fn find() -> Self {
        let named = on_path("cc").into_iter().next();
        let real = named.as_ref().and_then(|cc| cc.canonicalize().ok());
        Self(named.into_iter().chain(real).collect())
    }

    /// The environment needed to find and run the linker. A student's `env!` can read all of it.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let inherited =
            ["PATH", "SDKROOT", "DEVELOPER_DIR", "LIB", "ProgramData", "ProgramFiles(x86)"];
        match cfg!(target_os = "linux") {
            true => vec![("PATH", env::join_paths(self.folders()).unwrap_or_default())],
            false => {
                inherited.iter().filter_map(|name| Some((*name, env::var_os(name)?))).collect()
            }
        }
    }

    /// The folders that the linker reads: its programs and libraries, and conda's target folder.
    pub fn reads(&self) -> Vec<PathBuf> {
        let target = format!("../{}-conda-linux-gnu", env::consts::ARCH);
        let beside = self
            .folders()
            .into_iter()
            .flat_map(|bin| [bin.join("../libexec"), bin.join(&target), bin]);
        self.0.iter().flat_map(|cc| libraries_of(cc)).chain(beside).collect()
    }

    fn folders(&self) -> Vec<PathBuf> {
        let own = self.0.iter().filter_map(|cc| cc.parent());
        let mut folders: Vec<PathBuf> =
            own.chain(["/usr/bin", "/bin"].map(Path::new)).map(Path::to_owned).collect();
        folders.dedup();
        folders
    }
}

fn missing() -> Error {
    Error::Machine(
        "no working Rust compiler (`rustc`) is on the PATH. \
         Install Rust from https://rustup.rs and open a new terminal."
            .into(),
    )
}

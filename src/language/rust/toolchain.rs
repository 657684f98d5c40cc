//! The compiler, and the libraries that are built once for every submission to link with.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

use super::locate::{self, Linker};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::language::cache::{self, Shelf};
use crate::language::locate::{libraries_of, stamp};

/// The crates that a student may use, with the versions that their Cargo.toml asks for.
pub const CRATES: [(&str, &str); 3] =
    [("num-bigint", "0.5"), ("rand", "0.10"), ("rand_pcg", "0.10")];
pub const DRIVER: &str = "grader_driver";

/// Lists the libraries of a cache entry, a file name to a line.
const CONTENTS: &str = "contents.txt";

pub struct Toolchain {
    pub rustc: PathBuf,
    pub linker: Linker,
    /// The folder of compiled libraries. Its name covers the compiler and all their sources.
    pub libraries: PathBuf,
}

impl Toolchain {
    pub fn get() -> Result<&'static Self> {
        static FOUND: OnceLock<Toolchain> = OnceLock::new();
        if let Some(toolchain) = FOUND.get() {
            return Ok(toolchain);
        }
        let toolchain = Self::find()?;
        Ok(FOUND.get_or_init(|| toolchain))
    }

    fn find() -> Result<Self> {
        let shelf = Shelf::open("rust-libraries")?;
        let rustc = locate::rustc()?.path;
        let compiler = stamp(&rustc);
        let project = project();
        let key = cache::key(project.iter().map(|(_, text)| text).chain([&*compiler]));
        // Building takes seconds, so a second grader waits for the first instead of repeating it.
        let _building = shelf.lock(&key)?;
        let libraries = shelf
            .entry(&key, is_whole, |draft| build_libraries(&rustc, &project, draft, &shelf))?;
        Ok(Self { rustc, linker: Linker::find(), libraries })
    }

    /// What compiling and linking read.
    pub fn reads(&self) -> Vec<PathBuf> {
        [libraries_of(&self.rustc), self.linker.reads(), vec![self.libraries.clone()]].concat()
    }

    pub fn library(&self, name: &str) -> PathBuf {
        self.libraries.join(format!("lib{}.rlib", name.replace('-', "_")))
    }
}

/// The grader's own lock file pins the versions, so that a seed means the same everywhere.
fn project() -> Files {
    let crates: String = CRATES.map(|(name, version)| format!("{name} = \"{version}\"\n")).concat();
    let manifest = format!(
        "[package]\nname = \"{DRIVER}\"\nedition = \"2024\"\n\
         [dependencies]\nserde_json = \"1\"\n{crates}\
         [profile.release]\nopt-level = 2\n[workspace]\n"
    );
    Files::from_iter([
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", include_str!("../../../Cargo.lock")),
        ("src/lib.rs", include_str!("library.rs")),
        ("src/driver.rs", include_str!("driver.rs")),
    ])
}

fn is_whole(entry: &Path) -> bool {
    let contents = fs::read_to_string(entry.join(CONTENTS));
    contents.is_ok_and(|contents| contents.lines().all(|name| entry.join(name).is_file()))
}

fn build_libraries(rustc: &Path, project: &Files, draft: &Path, shelf: &Shelf) -> Result<()> {
    let folder = draft.join("project");
    project.write_into(&folder).map_err(|cause| shelf.unusable(&cause))?;
    let mut built = cargo_build(rustc, &folder, &["--offline"])?;
    if !built.status.success() {
        built = cargo_build(rustc, &folder, &[])?;
    }
    if !built.status.success() {
        let complaint = String::from_utf8_lossy(&built.stderr);
        let cause = complaint.lines().find(|line| line.starts_with("error"));
        return Err(Error::Machine(format!(
            "cargo cannot build the libraries that submissions use ({}). The first run needs \
             the network, a C linker and Rust {} or later.",
            cause.unwrap_or("it was stopped"),
            env!("CARGO_PKG_RUST_VERSION")
        )));
    }
    keep_libraries(&built.stdout, draft)
        .and_then(|()| fs::remove_dir_all(&folder))
        .map_err(|cause| shelf.unusable(&cause))
}

fn cargo_build(rustc: &Path, folder: &Path, flags: &[&str]) -> Result<Output> {
    let beside = rustc.with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
    let mut cargo = Command::new(if beside.is_file() { &beside } else { Path::new("cargo") });
    cargo.args(["build", "--release", "--message-format=json", "--color=never"]);
    cargo.args(["--target-dir", "target"]).args(flags).current_dir(folder);
    // The user's own flags could make libraries that a plain `rustc` cannot link with.
    cargo.env("RUSTC", rustc).env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("CARGO_BUILD_TARGET");
    for (setting, value) in [("PANIC", "unwind"), ("LTO", "false"), ("DEBUG", "false")] {
        cargo.env(format!("CARGO_PROFILE_RELEASE_{setting}"), value);
    }
    cargo.output().map_err(|cause| {
        Error::Machine(format!("cannot run `cargo`: {cause}. Install Rust from https://rustup.rs."))
    })
}

/// Copies each library that cargo reports to `libNAME.rlib`.
fn keep_libraries(messages: &[u8], draft: &Path) -> std::io::Result<()> {
    let mut contents = String::new();
    for message in serde_json::Deserializer::from_slice(messages).into_iter() {
        let message: serde_json::Value = message?;
        let files = message["filenames"].as_array().into_iter().flatten();
        let library = files.filter_map(|file| file.as_str()).find(|file| file.ends_with(".rlib"));
        if let (Some(library), Some(name)) = (library, message["target"]["name"].as_str()) {
            let name = format!("lib{name}.rlib");
            fs::copy(library, draft.join(&name))?;
            contents += &format!("{name}\n");
        }
    }
    fs::write(draft.join(CONTENTS), contents)
}

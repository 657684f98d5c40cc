//! The compiler, and the libraries that are built once for every submission to link with.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, Mutex, PoisonError};

use super::cargo::series;
use super::locate::{self, Linker};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, ReadLimits, fingerprint};
use crate::base::sandbox::run_trusted;
use crate::language::cache::CacheFolder;
use crate::language::locate::{libraries_of, stamp, version_numbers};
use crate::model::exercise::Exercise;

/// The crates that any student may use, with the versions that their Cargo.toml asks for.
const USUAL: [(&str, &str); 3] = [("num-bigint", "0.5"), ("rand", "0.10"), ("rand_pcg", "0.10")];
pub const DRIVER: &str = "grader_driver";
/// The crate that the driver reads and writes the protocol with.
const JSON: &str = "serde_json";

/// Lists a cache entry's files, a line each. One that a submission may name has `NAME=` before it.
const CONTENTS: &str = "contents.txt";

/// Each crate's name, and what follows it in Cargo.toml.
pub type Crates = BTreeMap<String, toml::Value>;

pub struct Toolchain {
    pub rustc: PathBuf,
    pub linker: Linker,
    /// The cache entry of compiled libraries, keyed by the compiler and their sources.
    pub libraries: PathBuf,
    /// The `--extern` flags that let a submission use those libraries.
    pub externs: Vec<String>,
}

pub fn crates(exercise: &Exercise) -> Crates {
    let own = exercise.manifest.binding("rust").crates.into_iter();
    let own = own.filter_map(|(name, wanted)| {
        Some((name.into_inner(), toml::Value::try_from(wanted).ok()?))
    });
    USUAL.map(|(name, version)| (name.into(), version.into())).into_iter().chain(own).collect()
}

/// Whether every exercise has this crate already, in a version that is compatible.
pub fn is_usual(name: &str, version: &str) -> bool {
    USUAL
        .iter()
        .any(|(own, usual)| *own == name && (version == "*" || series(version) == series(usual)))
}

pub fn validate(exercise: &Exercise) -> Result<()> {
    let binding = exercise.manifest.binding(super::ID);
    let is_a_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    if let Some(name) =
        binding.crates.keys().chain(&binding.crate_name).find(|name| !is_a_name(name.get_ref()))
    {
        return Err(exercise.error_at(
            name,
            &format!("`{name}` cannot be a crate. Give its name as Cargo.toml does."),
        ));
    }
    match binding.edition.filter(|own| super::cargo::edition(own.get_ref()).is_none()) {
        Some(own) => Err(exercise
            .error_at(&own, &format!("there is no edition `{own}`. Give one such as \"2021\"."))),
        None => Ok(()),
    }
}

pub fn dependencies(crates: &Crates) -> String {
    crates.iter().map(|(name, wanted)| format!("{name} = {wanted}\n")).collect()
}

impl Toolchain {
    pub fn get(crates: &Crates) -> Result<Arc<Self>> {
        static FOUND: Mutex<Vec<(Crates, Arc<Toolchain>)>> = Mutex::new(Vec::new());
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, toolchain)) = found.iter().find(|(own, _)| own == crates) {
            return Ok(toolchain.clone());
        }
        let toolchain = Arc::new(Self::find(crates)?);
        found.push((crates.clone(), toolchain.clone()));
        Ok(toolchain)
    }

    fn find(crates: &Crates) -> Result<Self> {
        let cache = CacheFolder::open("rust-libraries")?;
        let rustc = locate::rustc()?.path;
        let compiler = stamp(&rustc);
        let project = project(crates);
        let key = fingerprint(project.iter().map(|(_, text)| text).chain([&*compiler]));
        // Building takes seconds, so a second grader waits for the first instead of repeating it.
        let _building = cache.lock(&key)?;
        let libraries =
            cache.entry(&key, is_whole, |draft| build_libraries(&rustc, crates, draft, &cache))?;
        let contents =
            fs::read_to_string(libraries.join(CONTENTS)).map_err(|cause| cache.unusable(&cause))?;
        let named = contents.lines().filter_map(|line| line.split_once('='));
        let externs =
            named.map(|(name, file)| format!("--extern={name}={}", libraries.join(file).display()));
        Ok(Self { externs: externs.collect(), rustc, linker: Linker::find(), libraries })
    }

    /// What compiling and linking read.
    pub fn reads(&self) -> Vec<PathBuf> {
        [libraries_of(&self.rustc), self.linker.reads(), vec![self.libraries.clone()]].concat()
    }
}

/// The Cargo project for the driver and the crates. The grader's own lock file pins the versions,
/// so that a seed gives the same numbers everywhere.
fn project(crates: &Crates) -> Files {
    let mut crates = crates.clone();
    crates.entry(JSON.into()).or_insert("1".into());
    // The driver keeps its own generators, where an exercise asks for other versions of them.
    let mut library = include_str!("library.rs").to_owned();
    for (name, version) in USUAL.into_iter().filter(|(name, _)| name.starts_with("rand")) {
        let wanted = crates[name].get("version").unwrap_or(&crates[name]).as_str();
        if !is_usual(name, wanted.unwrap_or_default()) {
            crates.insert(
                format!("own_{name}"),
                toml::toml! { package = name version = version }.into(),
            );
            library = library.replace(&format!("{name}::"), &format!("own_{name}::"));
        }
    }
    let manifest = format!(
        "[package]\nname = \"{DRIVER}\"\nedition = \"2024\"\n[dependencies]\n{}\
         [profile.release]\nopt-level = 2\n[workspace]\nexclude = [\"{JSON}\"]\n",
        dependencies(&crates)
    );
    Files::from_iter([
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", include_str!("../../../Cargo.lock")),
        ("src/lib.rs", &library),
        ("src/driver.rs", include_str!("driver.rs")),
        ("src/grader_plain.rs", include_str!("plain.rs")),
        ("src/grader_probe.rs", include_str!("probe.rs")),
        ("src/grader_trace.rs", include_str!("trace.rs")),
        ("src/stack.rs", include_str!("stack.rs")),
        ("src/whole_program.rs", include_str!("whole_program.rs")),
    ])
}

fn is_whole(entry: &Path) -> bool {
    let is_there =
        |line: &str| line.rsplit('=').next().is_some_and(|file| entry.join(file).is_file());
    fs::read_to_string(entry.join(CONTENTS)).is_ok_and(|contents| contents.lines().all(is_there))
}

fn build_libraries(rustc: &Path, crates: &Crates, draft: &Path, cache: &CacheFolder) -> Result<()> {
    let folder = draft.join("project");
    project(crates).write_into(&folder).map_err(|cause| cache.unusable(&cause))?;
    let build = |flags: &[&str]| {
        let offline = cargo_build(rustc, &folder, &[flags, &["--offline"]].concat())?;
        if offline.status.success() { Ok(offline) } else { cargo_build(rustc, &folder, flags) }
    };
    let mut built = build(&["--package", JSON])?;
    if built.status.success() {
        if !crates.contains_key(JSON) {
            patch_json(&built.stdout, &folder, cache)?;
        }
        built = build(&[])?;
    }
    if !built.status.success() {
        let complaint = String::from_utf8_lossy(&built.stderr);
        let cause = complaint.lines().find(|line| line.starts_with("error"));
        // Both failures below are machine errors, so that neither costs the student a mark.
        let is_unknown = |line: &&str| {
            ["no matching package", "failed to select", "failed to parse"]
                .iter()
                .any(|sign| line.contains(sign))
        };
        let has_own = crates.len() > USUAL.len() && !complaint.contains("offline");
        if let Some(cause) = cause.filter(is_unknown).filter(|_| has_own) {
            return Err(Error::Machine(format!(
                "cargo cannot get the exercise's crates ({cause}). Correct `crates` in its manifest."
            )));
        }
        return Err(Error::Machine(format!(
            "cargo cannot build the libraries that submissions use ({}). The first run needs \
             the network, a C linker and Rust {} or later.",
            cause.unwrap_or("it was stopped"),
            env!("CARGO_PKG_RUST_VERSION")
        )));
    }
    keep_libraries(&built.stdout, crates, draft)
        .and_then(|()| fs::remove_dir_all(&folder))
        .map_err(|cause| cache.unusable(&cause))
}

/// Makes the project use a copy of serde_json that cannot compare a number with a `Value`. rustc
/// sees the impls of every crate that is linked, and with those it could not infer the type in a
/// student's `n == text.parse().unwrap()`. `messages` are from a build of the original.
fn patch_json(messages: &[u8], project: &Path, cache: &CacheFolder) -> Result<()> {
    let mut all = serde_json::Deserializer::from_slice(messages).into_iter().flatten();
    let own = all.find(|message: &serde_json::Value| message["target"]["name"] == JSON);
    let manifest = own.as_ref().and_then(|own| own["manifest_path"].as_str());
    let original = manifest.and_then(|own| Path::new(own).parent()).ok_or_else(|| {
        Error::Machine(format!("cargo does not say where {JSON} is. Run `rustup update`."))
    })?;
    let source = files::read(original, ReadLimits::FOR_AN_EXERCISE, |path| path.ends_with(".rs"))?;
    let reversed = "impl PartialEq<Value> for";
    let copy = source.files.iter().map(|(path, text)| {
        (format!("{JSON}/{path}"), text.replace(reversed, &format!("#[cfg(any())] {reversed}")))
    });
    let mut copy: Files = copy.collect();
    copy.insert(".cargo/config.toml", format!("patch.crates-io.{JSON}.path = \"{JSON}\"\n"));
    copy.write_into(project).map_err(|cause| cache.unusable(&cause))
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
    run_trusted(&mut cargo).map_err(|cause| {
        Error::Machine(format!("cannot run `cargo`: {cause}. Install Rust from https://rustup.rs."))
    })
}

/// Copies each library that cargo reports, and each procedural macro.
fn keep_libraries(messages: &[u8], crates: &Crates, draft: &Path) -> std::io::Result<()> {
    let (mut contents, mut named) = (String::new(), BTreeMap::new());
    for message in serde_json::Deserializer::from_slice(messages).into_iter() {
        let message: serde_json::Value = message?;
        let files =
            message["filenames"].as_array().into_iter().flatten().filter_map(|file| file.as_str());
        let mut files = files
            .filter(|file| file.ends_with(".rlib") || file.ends_with(std::env::consts::DLL_SUFFIX));
        let (Some(library), Some(name)) = (files.next(), message["target"]["name"].as_str()) else {
            continue;
        };
        let file =
            Path::new(library).file_name().unwrap_or_default().to_string_lossy().into_owned();
        fs::copy(library, draft.join(&file))?;
        contents += &format!("{file}\n");

        // A crate may also be built in another version, or for a build script.
        let id =
            message["package_id"].as_str().and_then(|id| id.rsplit('#').next()?.split_once('@'));
        let wanted = id.and_then(|(package, version)| Some((crates.get(package)?, version)));
        if wanted.is_some() || name == DRIVER {
            let fit = (wanted.map(agreement), message["profile"]["opt_level"] == "2", file);
            let best = named.entry(name.to_owned()).or_insert(fit.clone());
            *best = fit.max(best.clone());
        }
    }
    contents.extend(named.iter().map(|(name, (.., file))| format!("{name}={file}\n")));
    fs::write(draft.join(CONTENTS), contents)
}

/// How many leading numbers of `version` match the version asked for.
fn agreement((wanted, version): (&toml::Value, &str)) -> usize {
    let wanted = wanted.get("version").unwrap_or(wanted).as_str().unwrap_or_default();
    let wanted = version_numbers(wanted.trim_start_matches(|c: char| !c.is_ascii_digit()));
    wanted.into_iter().zip(version_numbers(version)).take_while(|(one, other)| one == other).count()
}

//! An autograder for Gradescope or Classroom 50: scripts, a sealed exercise, and the grader itself.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{handout, own_source};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::base::text::words;
use crate::language::{self, Language};
use crate::model::exercise::Exercise;

/// The most that Classroom 50 takes, once it has compressed the bundle.
const LARGEST_FOR_CLASSROOM_50: usize = 10 << 20;

pub const PROGRAM: &str = "grader";
const SOURCE: &str = "grader-source.zip";

pub struct Bundle {
    /// Each file's path and content.
    pub files: BTreeMap<&'static str, Vec<u8>>,
    /// What it installs, such as `Python 3.12`.
    pub versions: Vec<String>,
}

/// `flags` go to the command that marks. Students never see `seed`.
pub fn gradescope(exercise: &Exercise, seed: u64, flags: &[String]) -> Result<Bundle> {
    let flags: String = flags.iter().map(|flag| format!(" {}", words::shell_word(flag))).collect();
    let mut bundle = shared(exercise, &handout::sealed(exercise, seed)?)?;
    bundle.files.insert("setup.sh", include_str!("setup.sh").into());
    let script = include_str!("run_autograder.sh").replace(" FLAGS", &flags);
    bundle.files.insert("run_autograder", script.into());
    Ok(bundle)
}

/// Classroom 50 publishes its bundles, so `public` must hold nothing secret.
pub fn classroom50(public: &Exercise, flags: &[String]) -> Result<Bundle> {
    let mut bundle = shared(public, &public.files)?;
    let script = include_str!("autograder.py").replace("ADDED_FLAGS", &flags.join(" "));
    bundle.files.insert("autograder.py", script.into());
    // The program and its source may not both fit. With the source alone, every run builds it.
    let sizes = bundle
        .files
        .iter()
        .map(|(path, content)| Ok((*path, zipped([(*path, content.into())].into_iter())?.len())));
    let (sizes, mut size) = (sizes.collect::<Result<Vec<_>>>()?, 0);
    for spare in ["", SOURCE, PROGRAM] {
        let kept = || sizes.iter().filter(|(path, _)| *path != spare);
        size = kept().map(|(_, size)| size).sum();
        if size <= LARGEST_FOR_CLASSROOM_50
            && kept().any(|(path, _)| [SOURCE, PROGRAM].contains(path))
        {
            bundle.files.remove(spare);
            return Ok(bundle);
        }
    }
    Err(Error::input(format!(
        "the bundle would be {size} bytes, and Classroom 50 takes {LARGEST_FOR_CLASSROOM_50}. \
         Lower `trials`, or shorten the inputs."
    )))
}

fn shared(exercise: &Exercise, sealed: &Files) -> Result<Bundle> {
    handout::refuse_too_large(sealed)?;
    let offered =
        language::offered_by(exercise).into_iter().filter(|own| !own.descriptor().is_built_in());
    let versions: Vec<_> = offered.map(|language| (language, version_here(language))).collect();
    let wanted = versions.iter().map(|(language, version)| {
        format!("{}={}", language.id(), version.as_deref().unwrap_or_default())
    });
    let bindings = exercise.manifest.bindings.iter();
    let fetching = bindings.filter(|(_, own)| own.fetches_libraries()).map(|(id, _)| id);
    let install = include_str!("install.sh")
        .replace("# INSTALLERS\n", &language::ALL.map(|own| own.descriptor().installer).join("\n"))
        .replace("LIBRARIES", &words::spaced(fetching))
        .replace("VERSIONS", &wanted.collect::<Vec<_>>().join(" "))
        .replace("OLDEST_RUST", env!("CARGO_PKG_RUST_VERSION"));
    let mut files = BTreeMap::from([
        ("exercise.zip", zipped(sealed.contents())?),
        (SOURCE, zipped(own_source::files().contents())?),
        ("install.sh", install.into()),
    ]);
    // Where this very program runs, nothing needs to be built.
    let program = std::env::current_exe().and_then(std::fs::read).ok();
    files.extend(
        program
            .filter(|_| cfg!(all(target_os = "linux", target_arch = "x86_64")))
            .map(|own| (PROGRAM, own)),
    );
    let named = versions.into_iter();
    let named = named.filter_map(|(own, version)| Some(format!("{} {}", own.name(), version?)));
    Ok(Bundle { files, versions: named.collect() })
}

/// The release of the language that audits use here, without its patch number: Java 17 or Python 3.12.
fn version_here(language: &dyn Language) -> Option<String> {
    let numbers = language::version_numbers(&language.installed().ok()?.version);
    let kept = numbers.iter().take(language.descriptor().release_numbers);
    Some(kept.map(u32::to_string).collect::<Vec<_>>().join("."))
}

fn zipped<'a>(files: impl Iterator<Item = (&'a str, Cow<'a, [u8]>)>) -> Result<Vec<u8>> {
    files::zipped(files)
        .map_err(|cause| Error::Machine(format!("cannot make a zip: {cause}. Please report this.")))
}

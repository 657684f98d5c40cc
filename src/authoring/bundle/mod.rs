//! An autograder for Gradescope or Classroom 50: scripts, a sealed exercise, and the grader itself.

use std::collections::BTreeMap;

use super::{handout, own_source};
use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::files::{self, Files};
use crate::language;
use crate::text::words;

/// Each file's path and content.
pub type Bundle = BTreeMap<&'static str, Vec<u8>>;

/// `flags` go to the command that marks. Students never see `seed`.
pub fn gradescope(exercise: &Exercise, seed: u64, flags: &[String]) -> Result<Bundle> {
    let flags: String = flags.iter().map(|flag| format!(" {}", words::shell_word(flag))).collect();
    let mut bundle = shared(exercise, seed)?;
    bundle.insert("setup.sh", include_str!("setup.sh").into());
    bundle.insert(
        "run_autograder",
        include_str!("run_autograder.sh").replace(" FLAGS", &flags).into(),
    );
    Ok(bundle)
}

/// Classroom 50 publishes its bundles, so this has the public seed.
pub fn classroom50(exercise: &Exercise) -> Result<Bundle> {
    let mut bundle = shared(exercise, exercise.manifest.seed)?;
    bundle.insert("autograder.py", include_str!("autograder.py").into());
    Ok(bundle)
}

fn shared(exercise: &Exercise, seed: u64) -> Result<Bundle> {
    let zipped = |files: &Files| {
        let zip = files::zipped(files.as_bytes());
        zip.map_err(|cause| {
            Error::Machine(format!("cannot make a zip: {cause}. Please report this."))
        })
    };
    let sealed = handout::sealed(exercise, seed)?;
    handout::refuse_too_large(&sealed)?;
    let languages: Vec<&str> = language::offered_by(exercise).iter().map(|own| own.id()).collect();
    let install = include_str!("install.sh")
        .replace("LANGUAGES", &languages.join(" "))
        .replace("OLDEST_RUST", env!("CARGO_PKG_RUST_VERSION"));
    let mut bundle = Bundle::from([
        ("exercise.zip", zipped(&sealed)?),
        ("grader-source.zip", zipped(&own_source::files())?),
        ("install.sh", install.into()),
    ]);
    // Where this very program runs, nothing needs to be built.
    let program = std::env::current_exe().and_then(std::fs::read).ok();
    bundle.extend(
        program
            .filter(|_| cfg!(all(target_os = "linux", target_arch = "x86_64")))
            .map(|own| ("grader", own)),
    );
    Ok(bundle)
}

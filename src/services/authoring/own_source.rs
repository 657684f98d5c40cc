//! The grader's own source, from which an autograder's machine can build it.

use include_dir::{Dir, include_dir};

use crate::base::files::Files;
use crate::services::catalog;

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

pub fn files() -> Files {
    let mut files = Files::from_iter([
        ("Cargo.toml", include_str!("../../../Cargo.toml")),
        ("Cargo.lock", include_str!("../../../Cargo.lock")),
        ("LICENSE", include_str!("../../../LICENSE")),
        ("build.rs", include_str!("../../../build.rs")),
        ("exercises/mod.rs", include_str!("../../../exercises/mod.rs")),
    ]);
    let modules = catalog::BUNDLED.iter();
    let folders = modules.map(|module| (format!("exercises/{}", module.name), module.files()));
    for (folder, own) in folders.chain([("src".into(), Files::embedded(&SOURCE))]) {
        files.extend(own.iter().map(|(path, text)| (format!("{folder}/{path}"), text)));
    }
    files
}

//! The grader's own source, from which an autograder's machine can build it.

use include_dir::{Dir, include_dir};

use crate::base::files::{Files, fingerprint};
use crate::services::catalog;

static SOURCE: Dir = include_dir!("$OUT_DIR/src");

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

/// A hash of the code and the libraries that decide a report. A class is marked again when it changes.
pub fn marking_version() -> String {
    version_of(&files())
}

fn version_of(source: &Files) -> String {
    let decides = |path: &str| {
        let is_below_services = ["src/base/", "src/model/", "src/language/", "src/marking/"]
            .iter()
            .any(|layer| path.starts_with(layer));
        let is_module = path.starts_with("exercises/") && !path.contains("/samples/");
        let is_summary = ["marking.rs", "copying.rs"]
            .iter()
            .any(|name| path == format!("src/services/class/{name}"));
        (is_below_services || is_module || is_summary || path == "Cargo.lock")
            && !["tests.rs", "install.sh", "/template/"].iter().any(|sign| path.contains(sign))
    };
    let lines = source.iter().filter(|(path, _)| decides(path)).flat_map(|(path, text)| {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default().lines();
        code.filter(move |line| !(path.ends_with(".rs") && line.trim_start().starts_with("//")))
    });
    fingerprint(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_test_is_embedded() {
        let source = files();
        let with_tests = source.iter().filter(|(_, text)| text.contains("\n    #[test]"));
        assert_eq!(with_tests.map(|(path, _)| path).find(|path| path.starts_with("src/")), None);
    }

    #[test]
    fn only_code_that_can_change_a_mark_changes_the_version() {
        let changes = |path: &str, line: &str| {
            let mut source = files();
            source.insert(path, format!("{line}\n{}", source.get(path).unwrap()));
            version_of(&source) != marking_version()
        };
        assert!(changes("src/marking/runner/mark.rs", "mod new;"));
        assert!(changes("exercises/wheel/scramble.rs", "mod new;"));
        assert!(changes("src/services/class/marking.rs", "mod new;"));
        assert!(!changes("src/marking/runner/mark.rs", "// A comment."));
        assert!(!changes("src/language/java/install.sh", "true"));
        assert!(!changes("src/front/cli/mod.rs", "mod new;"));
        assert!(!changes("exercises/wheel/samples/expected.toml", "[new]"));
    }
}

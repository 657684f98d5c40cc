//! Times the grader against each language's usual tools, on the same work and in turn.
//!
//! `cargo bench -- NAME…` runs only the sections of those names.

#![allow(clippy::print_stdout, clippy::unwrap_used)]

mod class;
mod declared;
mod editing;
mod growth;
mod measure;
mod peers;
mod review;
mod sessions;
mod suites;
mod why;

use std::path::Path;

/// It is given a scratch folder.
type Section = fn(&Path);

const SECTIONS: [(&str, Section); 13] = [
    ("rust", editing::rust),
    ("java", editing::java),
    ("python", editing::python),
    ("others", editing::others),
    ("tests", suites::all),
    ("watch", sessions::watch),
    ("repl", sessions::repl),
    ("why", why::samples),
    ("class", class::hundreds),
    ("python-class", declared::class),
    ("checks", declared::many_checks),
    ("growth", growth::commands),
    ("review", review::next_answer),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = SECTIONS.map(|(name, _)| name);
    assert!(wanted.iter().all(|name| names.contains(&&**name)), "choose sections from {names:?}");
    let scratch = tempfile::tempdir().unwrap();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            section(scratch.path());
        }
    }
}

//! The exercises that are linked into the grader.

mod wheel;

use crate::exercise::Module;

static ALL: [&Module; 1] = [&wheel::MODULE];

pub fn find(name: &str) -> Option<&'static Module> {
    ALL.into_iter().find(|module| module.name == name)
}

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|module| module.name).collect()
}

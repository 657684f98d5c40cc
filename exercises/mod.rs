//! The exercises that are linked into the grader.

mod pegs;
mod race;
mod road;
mod wheel;

use crate::exercise::Module;

static ALL: [&Module; 4] = [&wheel::MODULE, &road::MODULE, &pegs::MODULE, &race::MODULE];

pub fn find(name: &str) -> Option<&'static Module> {
    ALL.into_iter().find(|module| module.name == name)
}

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|module| module.name).collect()
}

//! The student's code with some fixes made to it, and where those are in the original.

use std::collections::BTreeSet;

use super::cases::Spot;
use crate::base::files::Files;
use crate::language::fixes::Fix;

/// The code after some fixes.
pub struct Version {
    pub code: Files,
    /// Each fix, and the text of the file that it was made in.
    pub fixes: Vec<(Fix, String)>,
    /// The indexes of the cases that it fails.
    pub failing: BTreeSet<usize>,
    /// How many of its fixes are for mistakes that are settled.
    pub settled: usize,
    /// What is added to the cost of every further fix.
    pub handicap: f32,
}

impl Version {
    pub fn text_of(&self, fix: &Fix) -> &str {
        self.code.iter().nth(fix.file).map_or("", |(_, text)| text)
    }

    /// The files and lines of the student's own text that its fixes are at, each with its fix.
    pub fn spots(&self) -> Vec<(Spot, &Fix)> {
        let each = self.fixes.iter().enumerate().flat_map(|(index, (fix, text))| {
            origins(&self.fixes[..index], fix, text).map(move |spot| (spot, fix))
        });
        each.collect()
    }
}

/// The lines that `fix`, which was made in `text`, was at before the `earlier` fixes.
pub fn origins(earlier: &[(Fix, String)], fix: &Fix, text: &str) -> impl Iterator<Item = Spot> {
    fix.at.iter().map(move |at| {
        let earlier = earlier.iter().rev().filter(|(own, _)| own.file == fix.file);
        let (at, text) =
            earlier.fold((*at, text), |(at, _), (own, before)| (own.origin_of(at, before), before));
        (fix.file, 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count())
    })
}

pub fn child_of(parent: &Version, fix: &Fix, failing: BTreeSet<usize>) -> Version {
    let text = parent.text_of(fix);
    let left = failing.len() as f32 / parent.failing.len() as f32;
    // Every single fix is tried before any pair, unless there are very many.
    let first = if parent.fixes.len() == parent.settled { 3.5 } else { -1.0 };
    Version {
        code: fix.applied_to(&parent.code),
        fixes: [parent.fixes.clone(), vec![(fix.clone(), text.to_owned())]].concat(),
        handicap: parent.handicap + first + 0.6 * f32::from(fix.cost) + 3.0 * left,
        settled: parent.settled,
        failing,
    }
}

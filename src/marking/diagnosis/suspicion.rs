//! Ranking lines by how the failing and the passing cases cover them.

use std::collections::{BTreeMap, BTreeSet};

use super::cases::{Case, Spot};

/// For each line that one of the `failing` cases reaches, Ochiai's score from 0 to 1. It is highest
/// for a line that all of them reach, and that no passing case does.
pub fn scores(cases: &[Case], failing: &BTreeSet<usize>) -> BTreeMap<Spot, f32> {
    let lines: BTreeSet<Spot> =
        failing.iter().flat_map(|own| &cases[*own].lines).copied().collect();
    let score = |line: Spot| {
        let reaching = || (0..cases.len()).filter(|own| cases[*own].lines.contains(&line));
        let failed = reaching().filter(|own| failing.contains(own)).count() as f32;
        (line, failed / (failing.len() as f32 * reaching().count() as f32).sqrt())
    };
    lines.into_iter().map(score).collect()
}

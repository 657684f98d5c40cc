//! Putting the verdicts on one piece of work together as its report.

use super::Work;
use crate::base::sandbox::Guards;
use crate::language::Program;
use crate::model::exercise::{Manifest, Marks};
use crate::model::report::{CheckReport, FORMAT, HandReport, PartReport, Report};

pub fn of(manifest: &Manifest, work: &Work, seed: u64, checks: Vec<CheckReport>) -> Report {
    let parts = manifest.parts.iter();
    let parts = parts.filter(|part| checks.iter().any(|check| check.part == part.id()));
    let parts = parts.map(|part| PartReport {
        id: part.id().to_owned(),
        title: part.title.clone(),
        score: Marks::ZERO,
        max: Marks::ZERO,
    });
    let program = work.program.iter();
    let mut report = Report {
        format: FORMAT,
        exercise: manifest.name.clone(),
        title: manifest.title.clone(),
        version: manifest.version.clone(),
        language: work.language.map_or("text", |language| language.id()).to_owned(),
        seed,
        score: Marks::ZERO,
        max: Marks::ZERO,
        hidden: Marks::ZERO,
        by_hand: Vec::new(),
        parts: parts.collect(),
        diagnostics: program.clone().flat_map(Program::errors).collect(),
        notes: (work.sources.notes.iter())
            .chain(program.flat_map(|program| &program.notes))
            .chain(&work.answers.notes)
            .cloned()
            .collect(),
        unenforced: Guards::here()
            .ok()
            .filter(|_| work.program.is_some())
            .map(Guards::unenforced)
            .unwrap_or_default(),
        checks,
    };
    report.add_up();
    report
}

/// The checks that await a person, in the part or check `only` if there is one.
pub fn by_hand(manifest: &Manifest, only: Option<&str>) -> Vec<HandReport> {
    let checks = manifest.hand_checks();
    let wanted =
        checks.filter(|(part, own)| only.is_none_or(|id| id == part.id() || id == own.id()));
    let reports = wanted.map(|(part, check)| HandReport {
        id: check.id().to_owned(),
        part: part.id().to_owned(),
        claim: check.claim.clone(),
        max: check.marks,
    });
    reports.collect()
}

//! The public tests as examples, which can be run one at a time and in any order.

use std::sync::Arc;

use super::failure::{self, TestSources};
use super::run::run_test;
use super::{Baseline, Sitting};
use crate::base::files::Files;
use crate::base::protocol::Halt;
use crate::language::Language;
use crate::marking::runner::{Cause, Example, IsWanted, Miss};
use crate::model::exercise::Exercise;

pub struct PublicTests<'a> {
    /// The files to build with, from which the hidden tests have been taken out.
    pub files: Files,
    sitting: Sitting<'a>,
    baseline: Baseline,
}

impl<'a> PublicTests<'a> {
    pub fn new(exercise: &'a Exercise, language: &'static dyn Language) -> Result<Self, Halt> {
        let baseline = Baseline::of(exercise, language)?;
        let files = baseline.files_showing(exercise, language, |check| !check.hidden)?;
        Ok(Self { files, sitting: Sitting::of_instructor(exercise, language), baseline })
    }

    /// In the order in which the framework runs them.
    pub fn examples(&self, is_wanted: IsWanted) -> Vec<Example<'_>> {
        let Sitting { exercise, language, seed, .. } = self.sitting;
        let sources =
            Arc::new(TestSources::new(language, &self.files, &exercise.stub(language.id())));
        let checks = exercise.manifest.checks().map(|(_, check)| check);
        let checks = checks.filter(|check| !check.hidden && is_wanted(check.id()));
        let wording = self.sitting.wording();
        let named: Vec<_> =
            checks.map(|own| (own.id(), self.baseline.named_by(own, &wording))).collect();
        let examples = self.baseline.tests.iter().filter_map(|test| {
            let naming = named.iter().filter(|(_, ids)| ids.contains(&&*test.id));
            let checks: Vec<String> = naming.map(|(check, _)| check.to_string()).collect();
            let (check, sources) = (checks.first()?.clone(), sources.clone());
            let weight = sources.of(&test.id).matches("assert").count().max(1);
            let mut example = Example::new(checks, move |program| {
                let tried = run_test(program, (&test.id, &[]), seed, &sources);
                let cause = tried.map_or_else(|halt| Some(Cause::Halt(halt)), |own| own.cause)?;
                let lines =
                    [vec![test.id.clone()], failure::shortened(sources.of(&test.id))].concat();
                Some(Miss { check: check.clone(), cause, input: lines.join("\n").into() })
            });
            example.weight = weight;
            Some(example)
        });
        examples.collect()
    }
}

//! Recognising a mistake that an instructor has described only by a wrong sample.
//!
//! Work has the mistake if it gives the sample's result on every public case of each function that
//! the sample gets wrong. A handout has fingerprints of those results, in place of the sample.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::files::{Files, fingerprint};
use crate::base::protocol::Halt;
use crate::language::{self, CacheFolder, Job, Language, Profile, Sources};
use crate::marking::runner::{Cause, Conversation, Example, Marker, MistakeFinder, Work};
use crate::marking::suite::PublicTests;
use crate::model::exercise::{Exercise, Part};
use crate::model::report::CheckReport;

const FORMAT: u32 = 1;
/// Where a handout keeps the samples' results, inside a language's folder.
const RECORD: &str = "recorded/mistakes.txt";
/// Tests do not say which function they are about, so all of a part's stand under this name.
const TESTS: &str = "";

/// What some code does on the public cases of one function.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Behaviour {
    fingerprint: String,
    failed: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Sample {
    part: String,
    mistake: String,
    /// For each function that it gets wrong.
    behaviours: BTreeMap<String, Behaviour>,
}

#[derive(Default, Serialize, Deserialize)]
struct Samples {
    format: u32,
    all: Vec<Sample>,
}

/// Remembers the samples by language and seed, since every student in a class needs the same ones.
#[derive(Default)]
pub struct BySample(Mutex<HashMap<(&'static str, u64), Arc<Samples>>>);

impl MistakeFinder for BySample {
    fn name_mistakes(&self, marker: &Marker, work: &Work, seed: u64, checks: &mut [CheckReport]) {
        let Some(language) = work.language else { return };
        for part in &marker.exercise().manifest.parts {
            let has_a_case = |own: &CheckReport| {
                own.part == part.id()
                    && !own.is_hidden
                    && own.failure.as_ref().is_some_and(|own| own.replay.is_some())
            };
            if part.mistakes.values().all(|own| own.samples().is_empty())
                || !checks.iter().any(has_a_case)
            {
                continue;
            }
            let (samples, own) = (
                self.samples(marker, language, seed),
                behaviours(marker, part, work, seed).unwrap_or_default(),
            );
            let is_alike = |sample: &&Sample| {
                sample.part == part.id()
                    && sample.behaviours.iter().all(|(name, theirs)| own.get(name) == Some(theirs))
            };
            // Of two samples that explain one check, the first by name stands.
            for sample in samples.all.iter().filter(is_alike).rev() {
                let is_explained = |check: &&mut CheckReport| {
                    has_a_case(check)
                        && sample.behaviours.values().any(|own| own.failed.contains(&check.id))
                };
                for failure in
                    checks.iter_mut().filter(is_explained).flat_map(|own| &mut own.failure)
                {
                    let hints = part
                        .mistakes
                        .get(&sample.mistake)
                        .map(|own| work.wording().hints(&own.hints));
                    (failure.explanation.mistake, failure.explanation.hints) =
                        (Some(sample.mistake.clone()), hints.unwrap_or_default());
                }
            }
        }
    }
}

impl BySample {
    fn samples(&self, marker: &Marker, language: &'static dyn Language, seed: u64) -> Arc<Samples> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let exercise = marker.exercise();
        let found = || match exercise.files.get(&format!("{}/{RECORD}", language.id())) {
            Some(text) if exercise.is_handout() => {
                serde_json::from_str(text).ok().filter(|own: &Samples| own.format == FORMAT)
            }
            _ => Samples::take(marker, language, seed).ok(),
        };
        known
            .entry((language.id(), seed))
            .or_insert_with(|| Arc::new(found().unwrap_or_default()))
            .clone()
    }
}

impl Samples {
    fn take(marker: &Marker, language: &'static dyn Language, seed: u64) -> Result<Self> {
        let (exercise, mut all) = (marker.exercise(), Vec::new());
        for part in &exercise.manifest.parts {
            for (mistake, name) in part
                .mistakes
                .iter()
                .flat_map(|(mistake, own)| own.samples().iter().map(move |name| (mistake, name)))
            {
                let sources = Sources::from(exercise.wrong_sample(name));
                if sources.code(language).next().is_some() {
                    let mut behaviours =
                        behaviours(marker, part, &Work::build(exercise, &sources)?, seed)?;
                    behaviours.retain(|_, own| !own.failed.is_empty());
                    all.extend((!behaviours.is_empty()).then(|| Sample {
                        part: part.id().to_owned(),
                        mistake: mistake.clone(),
                        behaviours,
                    }));
                }
            }
        }
        Ok(Self { format: FORMAT, all })
    }
}

/// The files that stand in for the samples in a handout, for the marker's exercise on `seed`.
pub fn record(marker: &Marker, seed: u64) -> Result<Files> {
    let mut files = Files::default();
    for language in language::offered_by(marker.exercise()) {
        let samples = Samples::take(marker, language, seed)?;
        let text = serde_json::to_string_pretty(&samples).expect("samples are plain data") + "\n";
        files.extend(
            (!samples.all.is_empty()).then(|| (format!("{}/{RECORD}", language.id()), text)),
        );
    }
    Ok(files)
}

/// Finds any sample that the manifest names and the exercise lacks.
pub fn validate(exercise: &Exercise) -> Result<()> {
    let mistakes = exercise.manifest.parts.iter().flat_map(|part| part.mistakes.values());
    for names in mistakes.filter_map(|own| own.sample.as_ref()).filter(|_| !exercise.is_handout()) {
        if let Some(name) =
            names.get_ref().all().iter().find(|name| exercise.wrong_sample(name).is_empty())
        {
            return Err(exercise.error_at(
                names,
                &format!("there is no samples/wrong/{name}. Put the wrong sample there."),
            ));
        }
    }
    Ok(())
}

/// What `work` does on the public cases of `part`, by function.
fn behaviours(
    marker: &Marker,
    part: &Part,
    work: &Work,
    seed: u64,
) -> Result<BTreeMap<String, Behaviour>> {
    let exercise = marker.exercise();
    let (Some(language), Some(program)) = (work.language, &work.program) else {
        return Ok(BTreeMap::new());
    };
    let public = || part.checks.iter().filter(|check| !check.hidden);
    let is_wanted = &|id: &str| public().any(|check| check.id() == id);
    let limits =
        public().map(|own| exercise.manifest.limits_of(own.id())).max_by_key(|own| own.call_ms);
    let limits = limits.unwrap_or(exercise.manifest.limits);
    let mut by_function: BTreeMap<&str, Vec<Example>> = BTreeMap::new();
    for scenario in marker.scenarios().iter().filter(|own| own.checks().into_iter().any(is_wanted))
    {
        let examples = scenario
            .examples(&Conversation::new(program, limits), seed, is_wanted)
            .map_err(Halt::into_error)?;
        by_function.entry(scenario.method()).or_default().extend(examples);
    }
    let each = by_function.iter().map(|(name, examples)| {
        (name.to_string(), behaviour(examples, Conversation::new(program, limits)))
    });
    let mut all: BTreeMap<String, Behaviour> = each.collect();
    if public().any(|check| !check.tests().is_empty()) {
        let (tests, usual) = (
            PublicTests::new(exercise, language).map_err(Halt::into_error)?,
            CacheFolder::of_programs()?,
        );
        let job = Job { profile: Profile::Quick, cache: work.cache.as_ref().unwrap_or(&usual) };
        let program =
            language::build_tests(language, exercise, (&work.sources, &tests.files), job)?;
        all.insert(
            TESTS.into(),
            behaviour(&tests.examples(is_wanted), Conversation::new(&program, limits)),
        );
    }
    Ok(all)
}

/// Where a crash happens, and in what words, is left out: those differ between two such programs.
fn behaviour(examples: &[Example], mut program: Conversation) -> Behaviour {
    let (mut results, mut failed) = (Vec::new(), BTreeSet::new());
    for example in examples.iter().filter(|own| !own.is_statistical) {
        let miss = example.run(&mut program);
        program.take_transcript();
        failed.extend(miss.as_ref().map(|own| own.check.clone()));
        let cause = miss.map(|own| own.cause);
        results.push(match &cause {
            None => String::new(),
            Some(Cause::Violation(own)) => format!("{} {}", own.summary, own.actual),
            Some(Cause::Halt(Halt::Panicked { exception, .. })) => format!("{exception:?}"),
            Some(Cause::Halt(halt)) if halt.is_costly() => "stopped".into(),
            Some(Cause::Halt(halt)) => halt.summary(""),
        });
        // Each further one might use up the whole time limit too.
        if matches!(cause, Some(Cause::Halt(halt)) if halt.is_costly() || !halt.depends_on_input())
        {
            break;
        }
    }
    Behaviour { fingerprint: fingerprint(results), failed }
}

//! The submissions that an exercise carries in order to test itself.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Kind;
use crate::base::error::{Error, Result};
use crate::base::files::{Files, notebook};
use crate::base::text::words;
use crate::language::{self, Language, Sources};
use crate::model::exercise::{Check, CheckKind, Exercise, parse_toml};

pub const EXPECTED: &str = "samples/expected.toml";

pub struct Sample {
    pub kind: Kind,
    pub name: String,
    pub sources: Sources,
    pub expected: Option<Expected>,
    pub must_compile: bool,
}

/// What a wrong sample declares about itself.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    /// It is empty for a mistake's own sample that has no entry, which may fail any checks.
    pub fails: Vec<String>,
    /// The mistake whose hint it must get.
    pub mistake: Option<String>,
    /// With this, the sample has no file: it is the solution, with one change.
    edit: Option<Edit>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    from: String,
    to: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declarations {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    wrong: BTreeMap<String, Expected>,
}

pub fn all(exercise: &Exercise) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    let languages = language::offered_by(exercise);
    for &language in &languages {
        for (kind, folder) in [(Kind::Reference, "solution"), (Kind::Stub, "stub")] {
            let name = format!("{}/{folder}", language.id());
            let files = match kind {
                Kind::Reference => Sources::solution(exercise, language).files,
                _ => exercise.stub(language.id()),
            };
            // Making it compile may be the task, where tests say what the code is to be.
            let must_compile = kind == Kind::Reference || !exercise.runs_tests();
            samples.push(Sample { must_compile, ..Sample::new(kind, &name, files) });
        }
        // Empty code might pass a check that only reads the source, so try some.
        let only_reads = |check: &Check| matches!(check.kind, CheckKind::Source);
        if !exercise.has_module() && exercise.manifest.checks().any(|(_, check)| only_reads(check))
        {
            let (name, comment) =
                (format!("empty{}", language.ending()), language.descriptor().comment);
            let files = Files::from_iter([(&name, format!("{comment} Nothing.\n"))]);
            samples.push(Sample::new(Kind::Empty, &name, files));
        }
    }
    samples.extend(in_folder(exercise, Kind::Right, "samples/right"));
    let mut wrong = in_folder(exercise, Kind::Wrong, "samples/wrong");
    for (name, expected) in declarations(exercise)? {
        let problem =
            |problem: String| Error::input(format!("{}: {problem}", exercise.shown(EXPECTED)));
        if let Some(edit) = &expected.edit {
            if wrong.iter().any(|sample| sample.name == name) {
                return Err(problem(format!("`{name}` has both an `edit` and a file. Keep one.")));
            }
            // A copy of an exercise may have left this language out.
            let language = language_of(&name).map_err(problem)?;
            if languages.iter().all(|own| own.id() != language.id()) {
                continue;
            }
            let files = edit.applied(&Sources::solution(exercise, language), language);
            let files = files.map_err(|why| problem(format!("`{name}` {why}")))?;
            wrong.push(Sample::new(Kind::Wrong, &name, files));
        }
        let sample = wrong.iter_mut().find(|sample| sample.name == name).ok_or_else(|| {
            problem(format!("samples/wrong has no `{name}`. Add it, or remove its entry."))
        })?;
        // Drop a sample that should fail a disabled check: what it fails instead is not declared.
        if expected.fails.iter().any(|id| exercise.manifest.disabled.contains(id)) {
            wrong.retain(|sample| sample.name != name);
            continue;
        }
        expected.validate(exercise).map_err(|why| problem(format!("`{name}` {why}")))?;
        sample.expected = Some(expected);
    }
    for (mistake, declared) in exercise.manifest.parts.iter().flat_map(|part| &part.mistakes) {
        for sample in wrong.iter_mut().filter(|own| declared.samples().contains(&own.name)) {
            let expected = sample.expected.get_or_insert_default();
            expected.mistake.get_or_insert(mistake.clone());
        }
    }
    wrong.sort_by(|one, other| one.name.cmp(&other.name));
    samples.extend(wrong);
    Ok(samples)
}

fn language_of(name: &str) -> Result<&'static dyn Language, String> {
    language::by_ending(name).ok_or_else(|| {
        let endings = words::list(language::ALL.map(|language| language.ending()), "or");
        format!("`{name}` does not say which solution to edit. End its name with {endings}.")
    })
}

/// Each file or folder in `folder` is one submission.
fn in_folder(exercise: &Exercise, kind: Kind, folder: &str) -> Vec<Sample> {
    let mut found: BTreeMap<&str, Files> = BTreeMap::new();
    let files = exercise.files.under(folder);
    for (path, text) in files.iter() {
        let (name, inside) = path.split_once('/').unwrap_or((path, path));
        found.entry(name).or_default().insert(inside, text);
    }
    found.into_iter().map(|(name, files)| Sample::new(kind, name, files)).collect()
}

fn declarations(exercise: &Exercise) -> Result<BTreeMap<String, Expected>> {
    let Some(source) = exercise.files.get(EXPECTED) else {
        return Ok(BTreeMap::new());
    };
    let declared: Declarations = parse_toml(source, Path::new(&exercise.shown(EXPECTED)))?;
    Ok(declared.wrong)
}

impl Sample {
    fn new(kind: Kind, name: &str, files: Files) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            sources: notebook::with_code(files).into(),
            expected: None,
            must_compile: kind != Kind::Empty,
        }
    }
}

impl Edit {
    /// The solution's files, with the one place that has `from` changed.
    fn applied(&self, solution: &Sources, language: &dyn Language) -> Result<Files, String> {
        let places = solution
            .code(language)
            .flat_map(|(path, text)| text.match_indices(&self.from).map(move |_| (path, text)));
        let folder = format!("{}/solution", language.id());
        match places.collect::<Vec<_>>()[..] {
            [(path, text)] => {
                let mut files = solution.files.clone();
                files.insert(path, text.replacen(&self.from, &self.to, 1));
                Ok(files)
            }
            [] => Err(format!("edits text that {folder} lacks. Copy `from` from there.")),
            _ => Err(format!("edits text that {folder} has more than once. Make `from` longer.")),
        }
    }
}

impl Expected {
    fn validate(&self, exercise: &Exercise) -> Result<(), String> {
        let manifest = &exercise.manifest;
        let checks: Vec<&str> = manifest.checks().map(|(_, check)| check.id()).collect();
        let mistakes = manifest.parts.iter().flat_map(|part| part.mistakes.keys());
        let mistakes: Vec<&str> = mistakes.map(String::as_str).collect();
        if self.fails.is_empty() {
            return Err("fails no check. Name one, or move it to samples/right.".into());
        }
        let named = self.fails.iter().map(|id| ("check", id, &checks));
        for (kind, name, known) in
            named.chain(self.mistake.iter().map(|m| ("mistake", m, &mistakes)))
        {
            if !known.contains(&name.as_str()) {
                let fix = words::suggestion(name, known);
                return Err(format!("names a {kind} `{name}` that the manifest lacks. {fix}"));
            }
        }
        Ok(())
    }
}

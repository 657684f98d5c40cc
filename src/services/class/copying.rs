//! Detecting a copy of the exercise's own solution, even with changed comments, layout and names.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::files::Files;
use crate::base::text::words;
use crate::language::{self, Language, Sources};
use crate::model::exercise::Exercise;

/// The length of a run: the number of consecutive tokens that are compared at a time.
const RUN: usize = 8;
/// The share of the solution's runs that a copy has, in percent.
const COPIED: usize = 90;
/// A solution with fewer runs than this is too short to recognise unless its names match too.
const DISTINCTIVE: usize = 100;

type Runs = HashSet<u64>;

pub struct Models {
    code: Vec<Model>,
    answers: Runs,
}

struct Model {
    language: &'static dyn Language,
    /// The starter's tokens. If `Some`, all other names count as equal, to see through renaming.
    given: Option<HashSet<String>>,
    /// What the solution has and the starter lacks.
    runs: Runs,
}

impl Models {
    pub fn new(exercise: &Exercise) -> Self {
        let offered = language::offered_by(exercise);
        let first = offered.first().map_or("", |language| language.id());
        let [solution, stub] = ["solution", "stub"].map(|folder| {
            prose_runs(
                exercise.files.get(&format!("{first}/{folder}/answers.md")).unwrap_or_default(),
            )
        });
        Self {
            code: offered.into_iter().map(|language| Model::new(exercise, language)).collect(),
            answers: &solution - &stub,
        }
    }

    /// A sentence that says what is copied, if anything is.
    pub fn copied_in(&self, sources: &Sources, exercise: &Exercise) -> Option<String> {
        let code =
            self.code.iter().filter(|model| is_copy(&model.runs, &model.runs_in(&sources.files)));
        let code = code.map(|model| format!("the {} reference solution", model.language.name()));
        let answers = sources.answers(exercise).ok().flatten();
        let answers = answers.filter(|(_, text)| {
            self.answers.len() >= DISTINCTIVE && is_copy(&self.answers, &prose_runs(text))
        });
        let copied: Vec<String> = code.chain(answers.map(|_| "the model answers".into())).collect();
        (!copied.is_empty())
            .then(|| format!("It looks like a copy of {}.", words::list(copied, "and")))
    }
}

impl Model {
    fn new(exercise: &Exercise, language: &'static dyn Language) -> Self {
        let [solution, stub] = ["solution", "stub"]
            .map(|folder| exercise.files.under(&format!("{}/{folder}", language.id())));
        let given = stub
            .iter()
            .filter(|(path, _)| language.owns(path))
            .flat_map(|(_, text)| language.tokens(text));
        let mut model =
            Self { language, given: Some(given.map(str::to_owned).collect()), runs: Runs::new() };
        let own_runs = |model: &Self| &model.runs_in(&solution) - &model.runs_in(&stub);
        if own_runs(&model).len() < DISTINCTIVE {
            model.given = None;
        }
        model.runs = own_runs(&model);
        model
    }

    fn runs_in(&self, files: &Files) -> Runs {
        let is_new_name = |token: &str| {
            token.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && self.given.as_ref().is_some_and(|given| !given.contains(token))
        };
        let code = files.iter().filter(|(path, _)| self.language.owns(path));
        let runs = code.flat_map(|(_, text)| {
            let tokens = self.language.tokens(text).into_iter();
            runs_of(
                &tokens
                    .map(|token| if is_new_name(token) { "" } else { token })
                    .collect::<Vec<_>>(),
            )
        });
        runs.collect()
    }
}

fn is_copy(model: &Runs, work: &Runs) -> bool {
    !model.is_empty() && model.intersection(work).count() * 100 >= model.len() * COPIED
}

fn prose_runs(text: &str) -> Runs {
    let text = text.to_lowercase();
    runs_of(
        &text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>(),
    )
}

fn runs_of(tokens: &[&str]) -> Runs {
    let hashed = tokens.windows(RUN).map(|run| {
        let mut hasher = DefaultHasher::new();
        run.hash(&mut hasher);
        hasher.finish()
    });
    hashed.collect()
}

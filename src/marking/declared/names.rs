//! Finding each signature in an exercise's own code.

use toml::Spanned;

use super::plan::Plan;
use crate::base::notation::{Kind, Signature};
use crate::base::text::words::plain;
use crate::language::{self, Function, Language, Outline};
use crate::model::exercise::{Exercise, Names};

/// Fills in what the manifest leaves unsaid: what each language's stub calls things, which
/// functions answer each part, and the signs of work on the exercise.
pub fn bind(exercise: &mut Exercise) {
    for language in language::accepted_by(exercise) {
        let outline = outline(exercise, language, "stub");
        let binding =
            exercise.manifest.bindings.entry(Spanned::new(0..0, language.id().into())).or_default();
        for function in &exercise.interface.functions {
            let found = find(&outline, function);
            let own = found.map_or(function.name.as_str(), |found| &found.name);
            let mut name = |key: String, name| {
                binding.names.entry(key).or_insert(Names::One(name));
            };
            if let Some(spelt) = language.spelling(function, found) {
                name(function.key(), spelt);
            }
            if function.kind == Kind::Method && own != function.name {
                name(function.name.clone(), own.to_owned());
            }
        }
    }
    let plans = Plan::all(exercise).unwrap_or_default();
    for part in exercise.manifest.parts.iter_mut().filter(|part| part.functions.is_empty()) {
        let own = plans.iter().filter(|plan| part.checks.iter().any(|check| check.id() == plan.id));
        for key in own.flat_map(Plan::functions).map(|function| function.key()) {
            if !part.functions.contains(&key) {
                part.functions.push(key);
            }
        }
    }
    if exercise.manifest.signs.is_empty() && exercise.interface.program().is_none() {
        let functions = exercise.interface.functions.iter();
        exercise.manifest.signs = functions.map(|function| function.name.clone()).collect();
    }
}

/// Where the signatures or the source rules disagree with the solution, even if no check shows it.
pub fn mismatches(exercise: &Exercise, language: &dyn Language) -> Vec<String> {
    let outline = outline(exercise, language, "solution");
    let (plans, mut found) = (Plan::all(exercise).unwrap_or_default(), Vec::new());
    for function in exercise.interface.functions.iter() {
        let is_run = function.kind == Kind::Program
            && exercise.manifest.checks().any(|(_, own)| !own.runs().is_empty());
        if !is_run && plans.iter().flat_map(Plan::functions).all(|called| called != function) {
            found.push(format!("No check calls `{function}`. Add one, or take the signature out."));
        }
    }
    let wording = crate::model::exercise::Wording::new(&exercise.manifest, language.id());
    for (_, check) in exercise.manifest.checks() {
        for rule in check.access.iter().filter(|_| language.descriptor().has_access_rules) {
            let has_class = |name: &str| {
                outline
                    .functions
                    .iter()
                    .chain(&outline.values)
                    .any(|f| f.owner.as_deref() == Some(name))
                    || outline.supertypes.iter().any(|own| own.0 == name)
            };
            let classes = rule.classes().filter(|name| !has_class(name));
            let methods = rule
                .public
                .iter()
                .map(String::as_str)
                .filter(|name| outline.named(name).is_empty());
            found.extend(classes.chain(methods).map(|name| {
                format!(
                    "The access rule of {} names `{name}`, which the solution lacks. Correct it.",
                    check.id()
                )
            }));
        }
        let is_absent = |name: &&String| outline.named(wording.name(name)).is_empty();
        if let Some(name) = check.source.as_ref().map(|rule| &rule.function).filter(is_absent) {
            found.push(format!(
                "The source rule of {} is about `{name}`, which the solution lacks. Name a function that it has.",
                check.id()
            ));
        }
    }
    found
}

/// Each signature as the language's starter writes it, or else as the manifest does.
pub fn headings(exercise: &Exercise, language: &dyn Language) -> Vec<String> {
    let outline = outline(exercise, language, "stub");
    let wording = crate::model::exercise::Wording::new(&exercise.manifest, language.id());
    let heading = |signature: &Signature| {
        let key = signature.key();
        let function = *outline
            .named(wording.name(&key))
            .first()
            .filter(|_| signature.kind != Kind::Program)?;
        let line = function
            .text
            .lines()
            .find(|line| line.contains(&function.name) && line.contains(')'))?;
        let line = line.split('{').next()?.trim().trim_end_matches(':');
        let owner = function.owner.as_ref().filter(|_| signature.owner.is_some());
        Some(owner.map_or(line.to_owned(), |owner| format!("{owner}: {line}")))
    };
    exercise
        .interface
        .functions
        .iter()
        .map(|own| heading(own).unwrap_or_else(|| own.to_string()))
        .collect()
}

fn outline(exercise: &Exercise, language: &dyn Language, folder: &str) -> Outline {
    language.outline_of_all(&exercise.files.under(&format!("{}/{folder}", language.id())))
}

/// A function is in no class, or else in any.
fn find<'a>(outline: &'a Outline, signature: &Signature) -> Option<&'a Function> {
    let named = outline.functions.iter().filter(|own| plain(&own.name) == plain(&signature.name));
    let owner = |function: &&Function| function.owner.as_deref().map(plain);
    match signature.owner.as_deref() {
        Some(class) => named.into_iter().find(|own| owner(own) == Some(plain(class))),
        None => named.min_by_key(|own| own.owner.is_some()),
    }
}

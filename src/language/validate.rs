//! Checking what a manifest says about languages.

use toml::Spanned;

use crate::base::error::Result;
use crate::base::files;
use crate::base::text::words;
use crate::model::exercise::{Exercise, Hint};

pub fn validate(exercise: &Exercise) -> Result<()> {
    let manifest = &exercise.manifest;
    let ids = super::ALL.map(|language| language.id());
    let known = |id: &str, place: &Spanned<String>| match ids.contains(&id) {
        true => Ok(()),
        false => {
            let fix = words::suggestion(id, &ids);
            Err(exercise.error_at(place, &format!("there is no language `{id}`. {fix}")))
        }
    };
    manifest.bindings.keys().try_for_each(|id| known(id.get_ref(), id))?;
    for waiver in &manifest.waivers {
        known(waiver.language.get_ref(), &waiver.language)?;
        if waiver.reason.get_ref().trim().is_empty() {
            return Err(exercise.error_at(
                &waiver.reason,
                "the reason is empty. Say why the change does no harm.",
            ));
        }
    }
    for (id, binding) in &manifest.bindings {
        let keys = [
            ("crates", binding.crates.keys().next()),
            ("crate-name", binding.crate_name.as_ref()),
            ("edition", binding.edition.as_ref()),
            ("packages", binding.packages.first()),
            ("jars", binding.jars.first()),
        ];
        let language = super::by_id(id.get_ref()).expect("it is known");
        for (key, place) in keys.into_iter().filter_map(|(key, place)| Some((key, place?))) {
            let has_it = |own: &&dyn super::Language| own.descriptor().own_keys.contains(&key);
            if let Some(other) = super::ALL.into_iter().find(has_it).filter(|_| !has_it(&language))
            {
                let (name, id) = (other.name(), other.id());
                let why = format!("only {name} has `{key}`. Move this to [language.{id}].");
                return Err(exercise.error_at(place, &why));
            }
        }
        if let Some(folder) =
            binding.tests_folder.as_ref().filter(|own| !files::is_inside(own.get_ref()))
        {
            return Err(exercise
                .error_at(folder, "this leads out of the project. Give a path such as `tests`."));
        }
        language.validate(exercise)?;
    }
    let mut variables = exercise.interface.functions.iter().filter(|own| own.is_variable);
    let lacking = super::offered_by(exercise)
        .into_iter()
        .find(|own| !own.descriptor().has_top_level_variables);
    if let Some((variable, language)) = variables.next().zip(lacking) {
        let line = manifest
            .signatures
            .iter()
            .find(|own| own.get_ref().trim_start().starts_with(&variable.name));
        let why = format!(
            "a check cannot read a variable in {}. Make `{}` a function.",
            language.name(),
            variable.name
        );
        return Err(exercise.error_at(line.unwrap_or(&manifest.signatures[0]), &why));
    }
    for (part, check) in manifest.checks() {
        let of_mistakes = part.mistakes.values().flat_map(|mistake| &mistake.hints);
        let hints = check.hints.iter().map(|hint| (hint, &check.id));
        for (hint, place) in hints.chain(of_mistakes.map(|hint| (hint, &part.id))) {
            if let Hint::ByLanguage(texts) = hint {
                texts.keys().try_for_each(|id| known(id, place))?;
            }
        }
    }
    Ok(())
}

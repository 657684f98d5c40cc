//! Checking what a manifest says about languages.

use toml::Spanned;

use crate::base::error::Result;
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
        for name in binding.crates.keys() {
            super::rust::refuse_crate(id.get_ref(), name.get_ref())
                .map_err(|why| exercise.error_at(name, &why))?;
        }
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

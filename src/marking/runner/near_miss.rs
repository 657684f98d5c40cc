//! Suggesting a rename when a name in the code is close to the one that a check looks for.

use super::Work;
use crate::base::text::words::plain;
use crate::language::Function;
use crate::model::exercise::Exercise;

/// "Rename `a` to `b`.", if the work lacks `method` and has something of a name like it.
pub fn advice(exercise: &Exercise, work: &Work, method: &str) -> Option<String> {
    let (language, wording) = (work.language?, work.wording());
    let own = language.outline_of_all(&work.sources.files).functions;
    let starter = language.outline_of_all(&exercise.stub(language.id())).functions;
    let wanted = wording.name(method);
    let parted = wanted.rsplit_once("::").or(wanted.rsplit_once('.'));
    let (owner, name) = parted.map_or((None, wanted), |(owner, name)| (Some(owner), name));
    // Never suggest renaming a name that the starter or another check already uses.
    let is_free = |word: &&str| {
        let is_called_so =
            |other: &Function| other.name == *word || other.owner.as_deref() == Some(word);
        !starter.iter().any(is_called_so)
            && wording.names.values().all(|name| name.split('.').all(|step| step != *word))
    };
    let in_owner =
        || own.iter().filter(|function| owner.is_none() || function.owner.as_deref() == owner);
    let (from, to) = match owner {
        Some(owner) if in_owner().next().is_none() => {
            let owners = own.iter().filter_map(|function| function.owner.as_deref());
            (nearest(owner, owners.filter(is_free))?, owner)
        }
        _ if in_owner().any(|function| function.name == name) => return None,
        _ => (nearest(name, in_owner().map(|function| &*function.name).filter(is_free))?, name),
    };
    Some(format!("If `{from}` is meant to be it, rename `{from}` to `{to}`."))
}

/// The closest of `names` that is a misspelling of `wanted`, or a longer or shorter form of it.
fn nearest<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = plain(wanted);
    let distance = |name: &&str| strsim::damerau_levenshtein(&wanted, &plain(name));
    let holds = |long: &str, short: &str| {
        short.len() >= 3 && (long.starts_with(short) || long.ends_with(short))
    };
    let is_near = |name: &&str| {
        distance(name) <= wanted.len().div_ceil(4).min(3)
            || holds(&wanted, &plain(name))
            || holds(&plain(name), &wanted)
    };
    names.filter(is_near).min_by_key(distance)
}

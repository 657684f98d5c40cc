//! Google Classroom's download. A copy of the teacher's file is `<student> - <file>`, but an upload
//! keeps the student's own name for it, and so may not say whose it is.

use super::{Form, Item, is_starter};
use crate::model::exercise::Exercise;

/// The student in `<student> - <starter file>`.
pub fn owner<'a>(item: &'a Item, exercise: &Exercise) -> Option<&'a str> {
    let (student, file) = item.name().rsplit_once(" - ")?;
    (item.form == Form::File && is_starter(file, exercise)).then_some(student)
}

/// Whether it has a starter file's name and nothing else, as `evens.py` and `evens(1).py` have.
pub fn is_ownerless(item: &Item, exercise: &Exercise) -> bool {
    item.form == Form::File && (is_starter(item.name(), exercise) || is_numbered(item, exercise))
}

/// Whether it has a starter file's name, with the number that tells namesakes apart in a download.
pub fn is_numbered(item: &Item, exercise: &Exercise) -> bool {
    let unnumbered = || {
        let (stem, rest) = item.name().rsplit_once('(')?;
        let (number, ending) = rest.split_once(')')?;
        number.parse::<u32>().ok().map(|_| format!("{}{ending}", stem.trim_end()))
    };
    unnumbered().is_some_and(|name| is_starter(&name, exercise))
}

//! Comparing the solution's output with `snapshots/`, and rewriting those on request.

use super::{Kind, Row};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::protocol::Halt;
use crate::language::{Language, Sources};
use crate::marking::module::Snapshot;
use crate::marking::runner::{Conversation, Work};
use crate::model::exercise::Exercise;
use crate::services::catalog;

const FIX: &str = "If the solution is right, run again with `--update-snapshots`.";

pub fn all_exist(exercise: &Exercise) -> bool {
    catalog::module_of(exercise)
        .snapshots(exercise)
        .iter()
        .all(|snapshot| exercise.snapshot(&snapshot.name).is_ok())
}

/// A row for each snapshot, which the solution in every language must give.
pub fn compare(exercise: &Exercise, languages: &[&dyn Language]) -> Result<Vec<Row>> {
    let row = |snapshot: &Snapshot| {
        Row::new(Kind::Snapshot, files::name_of(&Exercise::snapshot_path(&snapshot.name)))
    };
    let mut rows: Vec<Row> =
        catalog::module_of(exercise).snapshots(exercise).iter().map(row).collect();
    for (index, language) in languages.iter().enumerate() {
        for (row, (name, taken)) in rows.iter_mut().zip(take(exercise, *language)?) {
            let problem = match (taken, exercise.snapshot(&name)) {
                (Err(why), _) => Some(why),
                (_, Err(_)) => Some(format!("It is missing. {FIX}")),
                (Ok(taken), Ok(kept)) => difference(kept, &taken),
            };
            let whose =
                if index == 0 { String::new() } else { format!("In {}: ", language.name()) };
            row.problem = row.problem.take().or(problem.map(|problem| whose + &problem));
        }
    }
    Ok(rows)
}

/// Rewrites the snapshots that differ from the solution's output, and returns their paths.
pub fn update(exercise: &mut Exercise, language: Option<&str>) -> Result<Vec<String>> {
    let Some(folder) = exercise.path.clone().filter(|path| path.is_dir()) else {
        return Err(Error::input(
            "only an exercise folder's snapshots can be updated. Name the folder.",
        ));
    };
    let mut updated = Vec::new();
    for (name, taken) in take(exercise, super::languages(exercise, language)?.0[0])? {
        let taken = taken.map_err(|why| Error::input(format!("{why} Mend the solution first.")))?;
        if exercise.snapshot(&name).is_ok_and(|kept| difference(kept, &taken).is_none()) {
            continue;
        }
        let path = Exercise::snapshot_path(&name);
        std::fs::create_dir_all(folder.join(files::folder_of(&path)))
            .and_then(|()| files::replace(&folder.join(&path), taken.as_bytes()))
            .map_err(|cause| Error::cannot_write(&folder.join(&path), &cause))?;
        updated.push(exercise.shown(&path));
        exercise.files.insert(path, taken);
    }
    Ok(updated)
}

/// Each snapshot's name, and the solution's output for it or why there is none.
fn take(
    exercise: &Exercise,
    language: &dyn Language,
) -> Result<Vec<(String, Result<String, String>)>> {
    let snapshots = catalog::module_of(exercise).snapshots(exercise);
    if snapshots.is_empty() {
        return Ok(Vec::new());
    }
    let program = Work::build(exercise, &Sources::solution(exercise, language))?.program;
    let taken = snapshots.into_iter().map(|snapshot| {
        let Some(program) = &program else {
            return Ok((snapshot.name, Err("There is no solution.".into())));
        };
        match (snapshot.take)(&mut Conversation::new(program, exercise.manifest.limits)) {
            Err(Halt::Machine { cause }) => Err(Error::Machine(cause)),
            taken => Ok((
                snapshot.name,
                taken.map_err(|halt| halt.summary(&format!("{}/solution", language.id()))),
            )),
        }
    });
    taken.collect()
}

/// Editors add and strip space at the ends of lines and files, so that does not count.
fn difference(kept: &str, taken: &str) -> Option<String> {
    let lines = |text: &str| -> Vec<String> {
        text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect()
    };
    let (kept, taken) = (lines(kept), lines(taken));
    let line = (0..kept.len().max(taken.len())).find(|&line| kept.get(line) != taken.get(line))?;
    let quoted =
        |lines: &[String]| lines.get(line).map_or("nothing".into(), |text| format!("\"{text}\""));
    Some(format!(
        "Line {} is {}, but the solution gives {}. {FIX}",
        line + 1,
        quoted(&kept),
        quoted(&taken)
    ))
}

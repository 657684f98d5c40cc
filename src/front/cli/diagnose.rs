//! `grader why` and `grader trace`.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::arguments::{Diagnose, ListFormat};
use super::{Exit, Target, print_json};
use crate::base::error::{Error, Result};
use crate::base::files::{Files, fingerprint};
use crate::base::text::{Tag, Text};
use crate::front::terminal;
use crate::language::CacheFolder;
use crate::model::trace::FORMAT;
use crate::model::why::Why;
use crate::render::why::Detail;
use crate::render::{trace, why};
use crate::services::student::{Assignment, Player};

/// What `why` last said of some code, so that asking again tells more about the same change.
#[derive(Default, Serialize, Deserialize)]
struct Asked {
    times: usize,
    /// With the files that it speaks of. Any other answer is looked for again.
    proven: Option<(Why, Files)>,
}

pub fn why(arguments: &Diagnose) -> Result<Exit> {
    let (assignment, only) = (assignment(arguments)?, arguments.only.as_deref());
    let is_text = matches!(arguments.format, ListFormat::Text);
    // Without a cache, every time is the first.
    let record = record_of(&assignment, only).filter(|_| is_text);
    let asked: Asked = record
        .as_ref()
        .and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok())
        .unwrap_or_default();
    let answer = match asked.proven {
        Some((answer, files)) => Why { files, ..answer },
        None => assignment.why(only)?,
    };
    terminal::end_progress();
    if let Some(path) = record {
        let proven = answer.is_proven().then(|| (answer.clone(), answer.files.clone()));
        let _ = fs::write(path, json!(Asked { times: asked.times + 1, proven }).to_string());
    }
    if is_text {
        let detail = Detail::after(asked.times);
        let more =
            detail.more(&answer).map(|more| Tag::Faint.of(format!("Ask again to see {more}.\n")));
        terminal::print(&(why::render(&answer, detail) + more.unwrap_or_default()))?;
    } else {
        print_json(&answer)?;
    }
    Ok(Exit::from_success(answer.check.is_none() || !answer.suspects.is_empty()))
}

pub fn trace(arguments: &Diagnose, call: Option<&str>) -> Result<Exit> {
    let assignment = assignment(arguments)?;
    // Work that cannot be read at all is an error, as it is for `check`.
    assignment.sources()?;
    let traced = match call {
        Some(call) => Player::new(assignment, None)?.trace_typed(call).map(Some),
        None => assignment.trace(arguments.only.as_deref()),
    };
    terminal::end_progress();
    let (traced, reason) = match traced {
        Err(Error::Submission(reason)) => (None, Some(reason)),
        traced => (traced?, None),
    };
    match (arguments.format, &traced) {
        (ListFormat::Json, Some(traced)) => print_json(traced)?,
        (ListFormat::Json, None) => {
            print_json(&json!({"format": FORMAT, "check": null, "steps": [], "reason": reason}))?
        }
        (ListFormat::Text, Some(traced)) => terminal::print(&trace::listing(traced))?,
        (ListFormat::Text, None) => {
            let usual =
                "No public check on your code fails. To trace a call of your own, add `--call`.";
            terminal::print(&Text::with_commands(reason.as_deref().unwrap_or(usual)).wrapped())?;
        }
    }
    Ok(Exit::from_success(reason.is_none()))
}

fn assignment(arguments: &Diagnose) -> Result<Assignment> {
    let (exercise, path) = Target::with_work(&arguments.work)?;
    Ok(Assignment { progress: terminal::progress, ..Assignment::new(exercise, Some(path)) })
}

/// The cache's file of what has been [`Asked`] of this code, in this place, for this exercise.
fn record_of(assignment: &Assignment, only: Option<&str>) -> Option<PathBuf> {
    let key = fingerprint([
        &*assignment.work.as_ref()?.canonicalize().ok()?.to_string_lossy(),
        &json!(assignment.sources().ok()??).to_string(),
        &assignment.exercise.files_for_marking().fingerprint(),
        only.unwrap_or_default(),
    ]);
    let entry =
        CacheFolder::of_programs().ok()?.entry(&key, |own| own.is_dir(), |_| Ok(())).ok()?;
    Some(entry.join("asked.json"))
}

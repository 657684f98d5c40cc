//! Offering to make a workspace, in the folder that the server was started in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use maud::{Markup, html};

use super::Site;
use super::exercise_state::ExerciseState;
use super::reply::{Reply, problem};
use crate::base::text::words;
use crate::language;
use crate::model::exercise::Exercise;
use crate::services::student::Assignment;
use crate::services::workspace::Workspace;

/// The exercise's own name, with a number after it if something else has that name.
fn folder_for(exercise: &Exercise) -> PathBuf {
    words::unused(exercise.name(), |name| {
        !Path::new(name).exists() || is_workspace(Path::new(name), exercise)
    })
    .into()
}

fn is_workspace(folder: &Path, exercise: &Exercise) -> bool {
    Workspace::at(folder).ok().flatten().is_some_and(|own| own.exercise_name() == exercise.name())
}

/// An assignment with no work gets the workspace that was begun for it here, if one was.
pub fn with_work_nearby(assignment: Assignment) -> Assignment {
    let begun = Some(folder_for(&assignment.exercise))
        .filter(|own| is_workspace(own, &assignment.exercise));
    Assignment { work: assignment.work.clone().or(begun), ..assignment }
}

pub fn offer(assignment: &Assignment) -> Markup {
    let exercise = &assignment.exercise;
    html! {
        section #begin {
            h2 { "Begin your own work" }
            p { "This makes the folder " code { (folder_for(exercise).display()) } " with a starter in it, where you ran " code { "grader serve" } "." }
            p.buttons {
                @for language in language::offered_by(exercise) {
                    button.main type="button" data-begin=(language.id()) {
                        "Begin in " (language.name())
                        @if language.installed().is_err() { " (not installed)" }
                    }
                }
            }
            div #begun {}
        }
    }
}

/// Makes the workspace, and serves it from now on. Another tab may have made it already.
pub fn begin(site: &Site, exercise_state: &ExerciseState, language: &str) -> Reply {
    let (mut all, exercise) = (site.exercise_states(), &exercise_state.assignment.exercise);
    let folder = folder_for(exercise);
    let made = match is_workspace(&folder, exercise) {
        true => Ok(()),
        false => language::chosen(exercise, Some(language))
            .and_then(|own| Workspace::create(&folder, exercise, own)),
    };
    if let Err(error) = made {
        return Reply::default().with("begun", problem(&error));
    }
    for own in all.iter_mut().filter(|own| {
        own.assignment.exercise.name() == exercise.name() && own.assignment.work.is_none()
    }) {
        let assignment = Assignment { work: Some(folder.clone()), ..own.assignment.clone() };
        *own = Arc::new(ExerciseState::new(assignment, own.seed));
    }
    Reply { is_done: true, ..Reply::default() }
}

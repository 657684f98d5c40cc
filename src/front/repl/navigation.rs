//! Getting about: `status`, `open` and `begin`.

use super::opened::OpenExercise;
use super::playing;
use super::reply::Reply;
use crate::base::error::Result;
use crate::base::text::{Tag, Text};
use crate::front::terminal;
use crate::language;
use crate::model::exercise::Exercise;
use crate::render::text::marks;
use crate::services::catalog;
use crate::services::progress::Progress;
use crate::services::student::Assignment;
use crate::services::workspace::Workspace;

const BAR: usize = 20;

/// The marks that each exercise had when it was last checked.
pub fn status(opened: Option<&OpenExercise>) -> Result<Reply> {
    let mut exercises = catalog::all_bundled()?;
    if let Some(open) = opened.map(|opened| &*opened.assignment.exercise) {
        match exercises.iter_mut().find(|exercise| exercise.name() == open.name()) {
            Some(bundled) => *bundled = open.clone(),
            None => exercises.push(open.clone()),
        }
    }
    let mut text = Text::default();
    for exercise in &exercises {
        let manifest = &exercise.manifest;
        let line = Tag::Command.of(&manifest.name).padded(7)
            + " "
            + Text::from(&manifest.title).padded(30);
        text.line(
            line + match Progress::load(&manifest.name).map(|progress| progress.report) {
                Some(report) => {
                    let done = report.score.share_of(report.max, BAR);
                    Tag::Good.of("█".repeat(done))
                        + Tag::Faint.of("░".repeat(BAR - done))
                        + " "
                        + marks(report.score, report.max)
                }
                None => Tag::Faint.of(format!("not checked yet ({} marks)", manifest.max())),
            },
        );
    }
    Ok(Reply::new(text)
        .offering(exercises.iter().map(|exercise| format!("open {}", exercise.name()))))
}

/// With no path, it finds the student's workspace: nearby, or where it was last checked.
pub fn open(name: &str, path: &[&str], seed: Option<u64>) -> Result<OpenExercise> {
    let assignment = match path.join(" ").trim_matches(['"', '\'']) {
        "" => Assignment::find(name)?,
        path => Assignment::new(catalog::open(name)?, Some(path.into())),
    };
    OpenExercise::new(assignment, seed)
}

/// Creates and opens a workspace: in the current folder, or beside the current workspace if any.
pub fn begin(
    exercise: Exercise,
    language: Option<&str>,
    seed: Option<u64>,
) -> Result<OpenExercise> {
    let language = language::chosen(&exercise, language)?;
    let folder = Workspace::current()?
        .map_or(exercise.name().into(), |here| here.folder.with_file_name(exercise.name()));
    Workspace::create(&folder, &exercise, language)?;
    OpenExercise::new(Assignment::new(exercise, Some(folder)), seed)
}

pub fn greeting(opened: &mut OpenExercise) -> Reply {
    let whose = match &opened.assignment.work {
        Some(work) => format!("your work is in {}", terminal::nearby(work)),
        None => "type `begin` to write your own code".to_owned(),
    };
    let heading = Tag::Strong.of(&opened.assignment.exercise.manifest.title)
        + " · "
        + Text::with_commands(&whose);
    playing::shown(opened, &opened.player.session.view()).after(heading.wrapped())
}

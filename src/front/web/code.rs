//! The page on which whole source files are edited, beside their marks.

use maud::{Markup, html};

use super::boxes::{self, Content, Edit};
use super::exercise_state::ExerciseState;
use super::markdown;
use super::reply::{Reply, problem};
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::base::text::words;
use crate::language;
use crate::services::student::{Assignment, SourceFile};

/// A request names a file only by this, so it cannot name one that is not on the page.
fn id_of(file: &SourceFile) -> String {
    format!("file-{}", fingerprint([&file.name]))
}

pub fn page(assignment: &Assignment) -> Markup {
    let files = match assignment.source_files() {
        Ok(files) => files,
        Err(error) => return problem(&error),
    };
    html! {
        div #workbench {
            section {
                p.switch role="group" aria-label="Files" {
                    @for (index, file) in files.iter().enumerate() {
                        button type="button" data-open=(id_of(file)) aria-pressed=(index == 0) { (file.name) }
                    }
                }
                @for (index, file) in files.iter().enumerate() {
                    @let id = id_of(file);
                    form.file id=(id) data-box=(id) hidden[index > 0] {
                        label.unseen for={ "box-" (id) } { (file.name) }
                        (boxes::editor(&id, &Vec::from_iter(language::by_ending(&file.name)), file.is_writable()))
                        @if file.is_writable() {
                            (boxes::controls(&id, html! {}))
                        } @else {
                            p.faint { "You can read this file here, but not change it." }
                        }
                    }
                }
                p.faint.keys { "Ctrl-S saves. Tab indents, and Esc and then Tab leaves the editor." }
            }
            div {
                section { details { summary { "The brief" } div.prose { (markdown::brief(assignment)) } } }
                div #marks { p.faint { "Marking…" } }
            }
        }
    }
}

fn content(file: SourceFile) -> Content {
    Content { text: file.text, place: Some((file.name, 1)) }
}

pub fn contents(assignment: &Assignment) -> Result<Reply> {
    let files = assignment.source_files()?.into_iter();
    let boxes = files.map(|file| (format!("box-{}", id_of(&file)), content(file)));
    Ok(Reply { boxes: boxes.collect(), ..Reply::default() })
}

pub fn save(exercise_state: &ExerciseState, edit: &Edit) -> Reply {
    let assignment = &exercise_state.assignment;
    let find = || {
        let found = assignment.source_files()?.into_iter().find(|file| id_of(file) == edit.id);
        found.ok_or(Error::input(
            "that file is no longer in your work. Copy your text, and reload the page.",
        ))
    };
    boxes::save(
        exercise_state,
        edit,
        || find().map(content),
        |text| {
            let (file, most) =
                (find()?, u64::from(assignment.exercise.manifest.limits.source_kib.get()));
            if text.len() as u64 > most << 10 {
                return Err(Error::input(format!(
                    "a source file may be at most {}. Shorten it.",
                    words::size(most)
                )));
            }
            assignment.refuse_unreadable(&file, text)?;
            file.save(text).map(|_| file.name)
        },
    )
}

//! What every box for typing has in common, whether it holds one answer or a whole file.

use maud::{Markup, html};
use serde::Serialize;

use super::exercise_state::ExerciseState;
use super::reply::{Reply, problem};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::language::Language;

/// What is saved for a box.
#[derive(Serialize)]
pub struct Content {
    pub text: String,
    /// For code: the file that it is in, and the number of its first line there.
    pub place: Option<(String, usize)>,
}

/// What the student has typed in the box `id`, and the saved text that they were looking at.
pub struct Edit<'a> {
    pub id: &'a str,
    pub text: &'a str,
    pub base: &'a str,
}

/// A box for code. The script adds its line numbers and colours.
pub fn editor(id: &str, languages: &[&dyn Language], is_writable: bool) -> Markup {
    let each = |word: fn(&dyn Language) -> &str| {
        languages.iter().map(|own| word(*own)).collect::<Vec<_>>().join(" ")
    };
    html! {
        div.editor data-keywords=(each(|own| own.descriptor().keywords)) data-comments=(each(|own| own.descriptor().comment)) {
            ol aria-hidden="true" {}
            div {
                pre aria-hidden="true" {}
                textarea id={ "box-" (id) } readonly data-locked[!is_writable] wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off" {}
            }
        }
        ul.problems {}
    }
}

/// The button that saves the box `id`, any `others`, and the places for what is said about saving.
pub fn controls(id: &str, others: Markup) -> Markup {
    html! {
        p.buttons { button.main { "Save and mark" } (others) span.unsaved role="status" { "● Not saved" } }
        div.notice id={ "notice-" (id) } aria-live="polite" {}
    }
}

/// Saves the edit, unless the text on disk is no longer what the student was looking at. `write` returns
/// the name of the file that it wrote.
pub fn save(
    exercise_state: &ExerciseState,
    edit: &Edit,
    read: impl Fn() -> Result<Content>,
    write: impl FnOnce(&str) -> Result<String>,
) -> Reply {
    let (notice, text) = (format!("notice-{}", edit.id), files::decode(edit.text.as_bytes()));
    let _alone = exercise_state.saving();
    let outcome = read().and_then(|old| {
        if old.text != edit.base && old.text.trim() != text.trim() {
            return Ok(Reply::default().with(&notice, conflict(&old.text)));
        }
        let name = write(&text)?;
        let mut reply =
            Reply::default().with(&notice, html! { p.faint.saved { "Saved in " (name) "." } });
        reply.boxes.insert(format!("box-{}", edit.id), read()?);
        Ok(Reply { is_done: true, ..reply })
    });
    outcome.unwrap_or_else(|error: Error| Reply::default().with(notice, problem(&error)))
}

fn conflict(newer: &str) -> Markup {
    html! {
        div.note.problem role="alert" {
            p { "Not saved: the file has been edited since this was shown here. It now has:" }
            pre.newer { @if newer.is_empty() { "(nothing)" } @else { (newer) } }
            p.buttons {
                button type="button" data-take=(newer) { "Use the file's" }
                button type="button" data-replace=(newer) { "Replace it with mine" }
            }
        }
    }
}

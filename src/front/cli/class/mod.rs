//! The commands for a class.

pub mod arguments;
mod evidence;
pub mod export;
mod findings;
pub mod grade;
mod keys;
pub mod review;
pub mod share;
pub mod show;
mod walk;

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::sandbox::{Guards, Promise};
use crate::base::text::{Tag, Text, line_width, words};
use crate::front::terminal;
use crate::model::exercise::Marks;

/// Fails if students' code cannot be fully sandboxed. With `--allow-unconfined` it only warns.
fn confinement(is_allowed_unconfined: bool) -> Result<()> {
    match Promise::warning(&Guards::here()?.unenforced()) {
        Some(warning) if !is_allowed_unconfined => Err(Error::input(format!(
            "students' code cannot be confined here. {warning} Use Linux 5.13 or later, or add \
             `--allow-unconfined` on a machine that you can spare."
        ))),
        warning => {
            warning.into_iter().for_each(|warning| terminal::print_aside(&note(&warning)));
            Ok(())
        }
    }
}

/// A heading with a count, then each (name, remark) item. Empty if there are no items.
fn list(heading: &str, items: impl IntoIterator<Item = (String, String)>) -> Text {
    let lines = items.into_iter().map(|(name, remark)| match remark.is_empty() {
        true => Text::from(name).beside("  "),
        false
            if Text::from(format!("  {name}: {remark}")).width() < line_width()
                && !remark.contains('\n') =>
        {
            (Text::from(name) + ": " + Tag::Faint.of(remark)).beside("  ")
        }
        false => Text::from(name).beside("  ") + Tag::Faint.of(remark).wrapped_beside("    "),
    });
    let lines: Vec<Text> = lines.collect();
    match lines.len() {
        0 => Text::default(),
        count => Tag::Strong.of(format!("\n{heading} ({count})\n")) + Text::join(lines, ""),
    }
}

fn shown(score: Option<Marks>) -> String {
    score.map_or("no mark".into(), |score| score.to_string())
}

fn note(words: &str) -> Text {
    Text::with_commands(words).wrapped_beside(Tag::Caution.of("note: "))
}

fn as_word(path: &Path) -> String {
    words::shell_word(&path.display().to_string())
}

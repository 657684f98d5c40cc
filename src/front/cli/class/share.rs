//! `grader share` and `grader merge`.

use super::arguments::{Merge, Share};
use super::{as_word, list};
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::front::cli::Exit;
use crate::front::terminal;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::review::{Review, merge, share};
use crate::services::class::{Class, export};

pub fn give(arguments: &Share) -> Result<()> {
    let (book, to) = (Gradebook::open(&arguments.dir)?, arguments.to.trim());
    if to.is_empty() {
        return Err(Error::input("the name is empty. Name the assistant after `--to`."));
    }
    if arguments.cancel {
        let count = words::count(share::cancel(&book, to)?, "answer");
        return terminal::print(&Text::from(format!("Took back {count} from {to}.")).wrapped());
    }
    let name = to.replace(|c: char| !c.is_alphanumeric(), "_");
    let path = arguments.out.clone().unwrap_or(format!("{name}.share").into());
    let mut review = Review::open(&book, String::new(), arguments.only.as_deref(), false)?;
    let share = share::give(&mut review, to, arguments.count.map(usize::from), &path)?;
    let (dir, file) = (as_word(&arguments.dir), as_word(&path));
    let about = Tag::Strong.of(format!("Wrote {}.", path.display()))
        + Text::with_commands(&format!(
            " It has {} for {to}, who marks it with `grader review {file} --browser` and sends it \
             back. It holds students' names and work, and hidden checks.",
            words::count(share.answers.len(), "answer")
        ));
    let next = Tag::Faint.of("next: ") + Tag::Command.of(format!("grader merge {dir} {file}\n"));
    terminal::print(&(about.wrapped() + next))
}

pub fn merge(arguments: &Merge) -> Result<Exit> {
    let book = Gradebook::open(&arguments.dir)?;
    Gradebook::refuse_others_files(&arguments.dir)?;
    let (file, share) = Gradebook::open_share(&arguments.file)?;
    let merged = book.change(|| merge::merge(&book, &file, &share))?;
    export::refresh(&book)?;
    let is_clean = merged.conflicts.is_empty() && merged.unplaced.is_empty();
    let changes = merged.rubric_changes.iter().map(|own| (own.check.clone(), own.item.to_string()));
    let text = Tag::Strong.of(format!(
        "Merged {} from {}.\n",
        words::count(merged.decisions, "decision"),
        share.to
    )) + list("Changes to the rubrics", changes)
        + list("Conflicts", merged.conflicts)
        + list("Left in the file", merged.unplaced);
    let ending = match Class::load(&book)?.unconfirmed() {
        Some(some) => {
            Text::from(format!("{some}.\n"))
                + Tag::Faint.of("next: ")
                + Tag::Command.of(format!("grader review {}\n", as_word(&arguments.dir)))
        }
        None => "Every mark is confirmed.\n".into(),
    };
    terminal::print(&(text + "\n" + ending)).map(|()| Exit::from_success(is_clean))
}

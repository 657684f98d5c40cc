//! `grader update`.

use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::services::catalog;
use crate::services::workspace;
use crate::services::workspace::{Updated, Workspace};

pub fn run(package: &str) -> Result<()> {
    let workspace = Workspace::current()?.ok_or(Error::input(
        "this folder is not in a workspace. Go into yours, or make one with `grader start PACKAGE`.",
    ))?;
    let new = catalog::open(package)?;
    let was = workspace.exercise().ok().map(|old| old.manifest.version);
    let Updated { replaced, added, beside } = workspace::update(&workspace, &new)?;

    let manifest = &new.manifest;
    let was = was
        .filter(|was| *was != manifest.version)
        .map_or(String::new(), |was| format!(" from version {was}"));
    let mut text = Tag::Strong
        .of(format!("Updated {}{was} to version {}.", manifest.title, manifest.version))
        + " Your work is kept.\n";
    let mut lines = Vec::new();
    for (paths, verb) in [(replaced, "Replaced"), (added, "Added")] {
        lines.extend((!paths.is_empty()).then(|| format!("{verb} {}.", words::list(paths, "and"))));
    }
    for (own, new) in beside {
        lines.push(format!("The starter of {own} has changed. Compare yours with {new}."));
    }
    for line in lines {
        text += Text::from(line).wrapped_beside("  ");
    }
    terminal::print(&(text + Text::with_commands("Run `grader check` to see your marks.\n")))
}

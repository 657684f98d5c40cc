//! `grader new`.

use super::arguments::New;
use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::language;
use crate::model::exercise::MANIFEST;
use crate::services::authoring::scaffold;
use crate::services::catalog;

pub fn run(arguments: &New) -> Result<()> {
    let folder = &arguments.dir;
    let whole = folder.canonicalize().unwrap_or(folder.clone());
    let name = scaffold::name_for(&whole.file_name().unwrap_or_default().to_string_lossy());
    let typed = arguments.lang.as_deref();
    let files = match &arguments.from {
        Some(original) => scaffold::copy(&catalog::open_whole(original)?, &name, typed)?,
        None => {
            let typed = typed.unwrap_or(language::ALL[0].id());
            let language = language::by_id(&typed.to_lowercase()).ok_or_else(|| {
                let fix = words::suggestion(typed, &language::ALL.map(|language| language.id()));
                Error::input(format!("there is no language `{typed}`. {fix}"))
            })?;
            scaffold::fresh(&name, language)
        }
    };
    files.write_new(folder)?;

    let shown = words::shell_word(&folder.to_string_lossy());
    let mut text = Text::from("Wrote the exercise ") + Tag::Strong.of(&name);
    text += format!(". Begin with {}.\n\n", folder.join(MANIFEST).display());
    for (does, command) in [
        ("audit it", format!("grader check {shown}")),
        ("find holes", format!("grader check {shown} --mutants")),
        ("hand it out", format!("grader package {shown} --for students --out {name}.zip")),
    ] {
        text.line(Tag::Faint.of(format!("  {does:<13}")) + Tag::Command.of(command));
    }
    terminal::print(&text)
}

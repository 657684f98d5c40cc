//! Code that is typed as the answer to one question, with nothing around it.

use super::tree::descendants;
use super::{Grammar, Language};
use crate::base::files::Files;
use crate::model::exercise::Exercise;

pub struct Answer<'a> {
    /// It starts with empty lines, so that each line has the number that it has in `answers.md`.
    pub text: &'a str,
    /// What the question asks for, by the language's name for it, such as `Prize.getName`.
    pub function: &'a str,
}

impl Answer<'_> {
    /// The class of the method that is asked for.
    pub fn class(&self) -> Option<&str> {
        Some(self.function.split_once(['.', ':'])?.0)
    }

    /// For a language with braces: the starter, with this in place of the function or of its body.
    pub(super) fn put_in_starter(
        &self,
        language: &(impl Language + ?Sized),
        exercise: &Exercise,
    ) -> Files {
        let mut files = exercise.stub(language.id());
        let (starter, name) = (language.outline_of_all(&files), self.function);
        let Some((slot, grammar)) =
            starter.named(name).first().copied().zip(language.descriptor().grammar)
        else {
            return files;
        };
        let own = language.survey(&Files::from_iter([(&slot.file, self.text)]));
        let (line, code) = match own.functions.iter().find(|own| own.name == slot.name) {
            // A method of a trait cannot be `pub`.
            Some(own) if !slot.text.starts_with("pub ") => {
                (own.line, own.text.trim_start_matches("pub ").to_owned())
            }
            Some(own) => (own.line, own.text.clone()),
            None => {
                let heading = slot.text.split('{').next().unwrap_or_default();
                (1, format!("{} {{{}\n}}", on_one_line(grammar, heading), self.text))
            }
        };
        let lines: Vec<&str> =
            files.get(&slot.file).unwrap_or_default().split_inclusive('\n').collect();
        let (before, rest) = lines.split_at(slot.line - 1);
        let after = rest.iter().skip(slot.text.lines().count()).copied().collect::<String>();
        let (before, padding) = (on_one_line(grammar, &before.concat()), "\n".repeat(line - 1));
        files.insert(&slot.file, format!("{before}{padding}{code}\n{after}"));
        files
    }
}

/// The code without its comments and line ends.
fn on_one_line(grammar: &Grammar, code: &str) -> String {
    let (tree, mut kept, mut done) = (grammar.parse(code), String::new(), 0);
    for comment in descendants(tree.root()).filter(|node| node.kind().ends_with("comment")) {
        kept += code.get(done..comment.start_byte()).unwrap_or_default();
        done = done.max(comment.end_byte());
    }
    (kept + &code[done..]).replace('\n', " ")
}

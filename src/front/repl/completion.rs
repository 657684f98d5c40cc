//! What Tab completes to, and the faint hint that follows the cursor.

use super::shell::Shell;
use super::{commands, stepping};
use crate::marking::play::Command;
use crate::services::catalog;

/// Each command that can be typed now, with the words that may follow it.
#[derive(Default)]
pub struct Completions(Vec<(&'static Command, Vec<String>)>);

impl Completions {
    pub fn new(shell: &Shell) -> Self {
        if shell.is_taking_an_answer() {
            return Self::default();
        }
        if shell.is_stepping() {
            return Self(stepping::COMMANDS.iter().map(|command| (command, Vec::new())).collect());
        }
        let opened = shell.opened.as_ref();
        let commands = commands::all(opened);
        let manifest = opened.map(|opened| &opened.assignment.exercise.manifest);
        let arguments = |command: &Command| -> Vec<&str> {
            match command.name {
                "open" | "begin" => catalog::names(),
                "help" => commands.iter().map(|command| command.name).collect(),
                "check" | "replay" | "hint" | "why" | "trace" => {
                    manifest.iter().flat_map(|manifest| manifest.ids()).collect()
                }
                "brief" | "scheme" | "answer" | "quiz" => {
                    manifest.iter().flat_map(|m| &m.parts).map(|part| part.id()).collect()
                }
                name => {
                    let spelt_out = command.arguments.split(['|', '[', ']', ' ']);
                    let literals = spelt_out.filter(|word| {
                        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase())
                    });
                    literals
                        .chain(
                            opened.iter().flat_map(|opened| opened.player.session.arguments(name)),
                        )
                        .collect()
                }
            }
        };
        Self(
            commands
                .iter()
                .map(|command| {
                    (*command, arguments(command).into_iter().map(str::to_owned).collect())
                })
                .collect(),
        )
    }

    /// Where the word being typed starts, and what it could become.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.rfind(' ').map_or(0, |space| space + 1);
        let (before, word) = (line[..start].trim(), &line[start..]);
        let mut found: Vec<String> = match self.0.iter().find(|(command, _)| command.name == before)
        {
            Some((_, arguments)) => arguments.clone(),
            None if before.is_empty() => {
                self.0.iter().map(|(command, _)| command.name.to_owned()).collect()
            }
            None => Vec::new(),
        };
        found.retain(|candidate| candidate.starts_with(word));
        found.sort();
        found.dedup();
        (start, found)
    }

    /// The rest of the word, if only one completion fits, and the command's usage to show after it.
    pub fn hint(&self, line: &str) -> Option<(String, String)> {
        let (start, found) = self.complete(line);
        let typed = &line[start..];
        let rest = match &found[..] {
            [only] if !typed.is_empty() => only[typed.len()..].to_owned(),
            _ => String::new(),
        };
        let whole = format!("{line}{rest}");
        let named = self.0.iter().find(|(command, _)| command.name == whole.trim());
        let usage = named.map_or(String::new(), |(command, _)| {
            let space = if whole.ends_with(' ') || command.arguments.is_empty() { "" } else { " " };
            format!("{space}{}", command.arguments)
        });
        Some((rest, usage)).filter(|(rest, usage)| !rest.is_empty() || !usage.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_exercise(name: &str) -> Completions {
        Completions::new(&Shell::new(Some((catalog::bundled(name).unwrap(), None)), None).unwrap())
    }

    #[test]
    fn commands_exercises_checks_and_racers_complete() {
        let race = in_exercise("race");
        let completed = |line| race.complete(line).1.join(" ");
        assert_eq!(completed("re"), "replay reset");
        assert_eq!(completed("open r"), "race road");
        assert_eq!(completed("replay betting.l"), "betting.limits betting.lose");
        assert_eq!(completed("pick m"), "matrix merge");
        assert_eq!(completed("use "), "mine reference");
        assert_eq!(completed("use mine "), "");
    }

    #[test]
    fn the_hint_finishes_the_word_and_shows_what_follows() {
        let pegs = in_exercise("pegs");
        assert_eq!(pegs.hint("cl"), Some(("ick".into(), " HOLE | X Y".into())));
        assert_eq!(pegs.hint("click "), Some((String::new(), "HOLE | X Y".into())));
        assert_eq!(pegs.hint("click 4"), None);
    }
}

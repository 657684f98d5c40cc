//! Small helpers for writing sentences.

use std::fmt::Display;

/// "1 card", "2 cards".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c", where `last` is "and".
pub fn list(items: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((end, start)) => format!("{} {last} {end}", start.join(", ")),
    }
}

/// "id: title", or just the id.
pub fn titled(id: &str, title: &str) -> String {
    if title.is_empty() { id.to_owned() } else { format!("{id}: {title}") }
}

/// "256 KiB", "4 MiB".
pub fn size(kib: u64) -> String {
    if kib.is_multiple_of(1_024) { format!("{} MiB", kib / 1_024) } else { format!("{kib} KiB") }
}

/// "1 2 3".
pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(" ")
}

/// The first `most` characters, and "…" if there were more.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// `name`, or `name (2)` and so on: the first that `take` accepts.
pub fn unused(name: &str, mut take: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| take(name)).unwrap_or_default()
}

/// A name without its underscores and capitals.
pub fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// The name that `typed` was most likely meant to be.
pub fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed = clipped(typed, 60).to_lowercase();
    let distance = |name: &str| strsim::damerau_levenshtein(&typed, name);
    let close = |name: &&str| {
        distance(name) <= name.len().div_ceil(3).min(3)
            || (typed.len() >= 2 && name.starts_with(&typed))
            || (typed.len() >= 3 && (name.contains(&typed) || typed.starts_with(name)))
    };
    let candidates = names.iter().copied().filter(close);
    candidates.min_by_key(|name| (!name.starts_with(&typed), distance(name)))
}

/// "Did you mean `a`?", or failing that "Choose from a, b or c."
pub fn suggestion(typed: &str, names: &[&str]) -> String {
    match nearest(typed, names) {
        Some(name) => format!("Did you mean `{name}`?"),
        None => format!("Choose from {}.", list(names, "or")),
    }
}

/// `word` as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    let is_safe =
        |c: char| c.is_alphanumeric() || "_-./:".contains(c) || std::path::is_separator(c);
    if !word.is_empty() && word.chars().all(is_safe) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `code` without the indentation that all its lines share.
pub fn unindented(code: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = code.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    code.split('\n').map(|line| &line[indent(line).min(shared)..]).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_name_is_suggested() {
        let names = ["wheel", "road", "race"];
        assert_eq!(nearest("Wheels", &names), Some("wheel"));
        assert_eq!(nearest("raod", &names), Some("road"));
        assert_eq!(nearest("chess", &names), None);
    }

    #[cfg(unix)]
    #[test]
    fn a_path_stays_one_word_in_a_shell() {
        assert_eq!(shell_word("work/wheel.rs"), "work/wheel.rs");
        assert_eq!(shell_word("Jo's $(work)"), r"'Jo'\''s $(work)'");
    }
}

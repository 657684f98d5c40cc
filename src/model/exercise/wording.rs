//! Feedback in the student's own language: its names for things, and its hints.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Manifest;
use crate::base::text::Text;

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a hint, or a table with a hint for each language")]
pub enum Hint {
    Any(String),
    /// A language that is left out gets no such hint.
    ByLanguage(BTreeMap<String, String>),
}

impl Hint {
    /// The hint's text, unless it is per language, since those may quote format strings.
    pub fn texts(&mut self) -> Option<&mut String> {
        match self {
            Self::Any(text) => Some(text),
            Self::ByLanguage(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct Wording {
    /// The language's id.
    pub language: &'static str,
    /// What the language calls each method that the checks name.
    pub names: BTreeMap<String, String>,
}

/// Checks are written with the names that Rust uses.
impl Default for Wording {
    fn default() -> Self {
        Self { language: "rust", names: BTreeMap::new() }
    }
}

impl Wording {
    pub fn new(manifest: &Manifest, language: &'static str) -> Self {
        Self::preferring(manifest, language, |_| false)
    }

    /// Where a method has several names, the first that `is_written` is taken.
    pub fn preferring(
        manifest: &Manifest,
        language: &'static str,
        is_written: impl Fn(&str) -> bool,
    ) -> Self {
        let names = manifest.binding(language).names.into_iter().filter_map(|(key, names)| {
            let names = names.all();
            Some((key, names.iter().find(|name| is_written(name)).or(names.first())?.clone()))
        });
        Self { language, names: names.collect() }
    }

    /// The name to look a method up by.
    pub fn name<'a>(&'a self, method: &'a str) -> &'a str {
        self.names.get(method).map_or(method, String::as_str)
    }

    pub fn hints(&self, hints: &[Hint]) -> Vec<String> {
        let own = hints.iter().filter_map(|hint| match hint {
            Hint::Any(text) => Some(self.sentence(text)),
            Hint::ByLanguage(texts) => texts.get(self.language).cloned(),
        });
        own.collect()
    }

    /// Translates the method names in `text` that are in backticks or are called.
    pub fn sentence(&self, text: &str) -> String {
        self.names.iter().fold(text.to_owned(), |text, (key, name)| {
            let shown = match name.split_once('.') {
                Some((class, method)) if class == method => format!("new {class}"),
                _ => name.clone(),
            };
            let called = shown.trim_end_matches(".__init__");
            let is_inside_a_name =
                |before: &str| before.ends_with(|c: char| c.is_alphanumeric() || "_.:".contains(c));
            let mut reworded = String::new();
            let mut rest = text.as_str();
            while let Some((before, after)) = rest.split_once(key.as_str()) {
                let is_quoted = before.ends_with('`') && after.starts_with('`');
                let is_called = after.starts_with(['(', '[']) && !is_inside_a_name(before);
                let own = if is_called { called } else { key };
                reworded.extend([before, if is_quoted { &shown } else { own }]);
                rest = after;
            }
            reworded + rest
        })
    }

    pub fn text(&self, text: &Text) -> Text {
        let spans = text.spans().iter().map(|span| span.tag.of(self.sentence(&span.text)));
        Text::join(spans, "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn java() -> Wording {
        let names = [("play", "Main.main"), ("Pegs::new", "Pegs.Pegs")];
        Wording { language: "java", names: names.map(|(a, b)| (a.into(), b.into())).into() }
    }

    #[test]
    fn only_a_name_is_reworded() {
        assert_eq!(
            java().sentence("`play` must play; display(), x.play() and Pegs::new(13)"),
            "`Main.main` must play; display(), x.play() and new Pegs(13)"
        );
    }
}

//! Reading TOML, and saying at which line it is wrong.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{Hint, Manifest, Module};
use crate::error::{Error, Result};
use crate::text::words;
use crate::{bundled, language};

/// The newest version of the TOML formats that this grader reads.
const FORMAT: u32 = 1;

const JARGON: [(&str, &str); 5] = [
    ("expected u64", "expected a whole number"),
    ("expected u32", "expected a whole number"),
    ("expected a nonzero u32", "expected a whole number above 0"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list in [square brackets]"),
];

/// Parses any of our TOML files, each of which starts with `format = 1`.
pub fn parse_toml<T: DeserializeOwned>(source: &str, path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Spanned<u32>>,
    }

    let file = Source { source, path };
    let versioned: Versioned = toml::from_str(source).map_err(|cause| file.explain(&cause))?;
    match versioned.format {
        None => Err(file.error(0, "the format is not given. Start the file with `format = 1`.")),
        Some(format) if *format.get_ref() != FORMAT => Err(file.error(
            format.span().start,
            &format!("this grader reads format {FORMAT}, not {format}. Install a newer grader."),
        )),
        Some(_) => toml::from_str(source).map_err(|cause| file.explain(&cause)),
    }
}

pub fn manifest(source: &str, path: &Path) -> Result<(Manifest, &'static Module)> {
    let manifest: Manifest = parse_toml(source, path)?;
    let file = Source { source, path };
    let name = manifest.module.get_ref();
    let module = bundled::find(name).ok_or_else(|| {
        let suggestion = words::suggestion(name, &bundled::names());
        file.at(&manifest.module, &format!("there is no module `{name}`. {suggestion}"))
    })?;
    file.check_name(&manifest)?;
    file.check_ids(&manifest)?;
    file.check_languages(&manifest)?;
    Ok((manifest, module))
}

/// An error at the line of `value` in a manifest.
pub fn error_at<T>(source: &str, path: &Path, value: &Spanned<T>, problem: &str) -> Error {
    Source { source, path }.at(value, problem)
}

struct Source<'a> {
    source: &'a str,
    path: &'a Path,
}

impl Source<'_> {
    /// The name becomes a folder and a Cargo package.
    fn check_name(&self, manifest: &Manifest) -> Result<()> {
        let name = &manifest.name;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_plain) {
            return Ok(());
        }
        Err(self.error(
            self.source.find("\nname").map_or(0, |line_feed| line_feed + 1),
            &format!("`{name}` cannot be a name. Use a letter, then letters, digits, - and _."),
        ))
    }

    fn check_ids(&self, manifest: &Manifest) -> Result<()> {
        let twice =
            |id: &Spanned<String>| self.at(id, &format!("`{id}` is used twice. Rename one."));
        if manifest.checks().next().is_none() {
            return Err(self.error(0, "there are no checks. Add a [[part]] with a [[part.check]]."));
        }
        for (index, part) in manifest.parts.iter().enumerate() {
            if manifest.parts[..index].iter().any(|other| other.id == part.id) {
                return Err(twice(&part.id));
            }
        }
        let mut earlier: Vec<&str> = Vec::new();
        for (_, check) in manifest.checks() {
            if earlier.contains(&check.id()) {
                return Err(twice(&check.id));
            }
            for (need, any_of) in check.needs.iter().zip(check.needs()) {
                if let Some(id) = any_of.iter().find(|id| !earlier.contains(id)) {
                    let fix = match words::nearest(id, &earlier) {
                        Some(id) => format!("Did you mean `{id}`?"),
                        None => "Name a check that stands above this one.".to_owned(),
                    };
                    return Err(self.at(need, &format!("`{id}` is not an earlier check. {fix}")));
                }
            }
            earlier.push(check.id());
        }
        Ok(())
    }

    fn check_languages(&self, manifest: &Manifest) -> Result<()> {
        let ids = language::ALL.map(|language| language.id());
        let known = |id: &str, place: &Spanned<String>| match ids.contains(&id) {
            true => Ok(()),
            false => {
                let fix = words::suggestion(id, &ids);
                Err(self.at(place, &format!("there is no language `{id}`. {fix}")))
            }
        };
        manifest.bindings.keys().try_for_each(|id| known(id.get_ref(), id))?;
        for (part, check) in manifest.checks() {
            let of_mistakes = part.mistakes.values().flat_map(|mistake| &mistake.hints);
            let hints = check.hints.iter().map(|hint| (hint, &check.id));
            for (hint, place) in hints.chain(of_mistakes.map(|hint| (hint, &part.id))) {
                if let Hint::ByLanguage(texts) = hint {
                    texts.keys().try_for_each(|id| known(id, place))?;
                }
            }
        }
        Ok(())
    }

    fn explain(&self, cause: &toml::de::Error) -> Error {
        let mut message = cause.message().trim().replace('\n', "; ");
        for (jargon, plain) in JARGON {
            message = message.replace(jargon, plain);
        }
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let problem = match quoted.split_first() {
            Some((key, known)) if message.starts_with("unknown field") => {
                format!("unknown key `{key}`. {}", words::suggestion(key, known))
            }
            Some((key, _)) if message.starts_with("missing field") => {
                format!("`{key}` is missing from the table that starts here. Add it.")
            }
            _ => format!("{message}. Correct that line."),
        };
        self.error(cause.span().map_or(0, |span| span.start), &problem)
    }

    fn at<T>(&self, value: &Spanned<T>, problem: &str) -> Error {
        self.error(value.span().start, problem)
    }

    fn error(&self, offset: usize, problem: &str) -> Error {
        let line = 1 + self.source.bytes().take(offset).filter(|b| *b == b'\n').count();
        Error::input(format!("{}:{line}: {problem}", self.path.display()))
    }
}

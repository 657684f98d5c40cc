//! Reading TOML, and saying at which line it is wrong.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{Bundled, Check, CheckKind, Manifest, Part, SourceRule};
use crate::base::error::{Error, Result};
use crate::base::notation::Interface;
use crate::base::text::words;

/// The newest version of the TOML formats that this grader reads.
const FORMAT: u32 = 1;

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

pub fn manifest(source: &str, path: &Path, bundled: &[Bundled]) -> Result<(Manifest, Interface)> {
    let mut manifest: Manifest = parse_toml(source, path)?;
    let file = Source { source, path };
    for part in &mut manifest.parts {
        for table in std::mem::take(&mut part.tables) {
            part.pseudocode |= !table.pseudocode.is_empty();
            let misread = |why: String| file.at(&table.id, &why);
            match table.read_by_hand().map_err(misread)? {
                Some(check) => part.by_hand.push(check),
                None => part.checks.push(table.read().map_err(misread)?),
            }
        }
    }
    manifest.expand_needs();
    file.check_module(&manifest, bundled)?;
    file.check_name(&manifest)?;
    file.check_ids(&manifest)?;
    manifest.checks().try_for_each(|(part, check)| file.check_keys(&manifest, part, check))?;
    let interface = file.interface(&manifest)?;
    manifest.drop_disabled();
    manifest.quote_output();
    if manifest.parts.is_empty() {
        return Err(file.error(0, "there are no checks. Add a [[part]] with a [[part.check]]."));
    }
    if manifest.title.is_empty() {
        manifest.title = manifest.name.clone();
    }
    Ok((manifest, interface))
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
    fn check_module(&self, manifest: &Manifest, bundled: &[Bundled]) -> Result<()> {
        let names: Vec<&str> = bundled.iter().map(|own| own.name).collect();
        match manifest.module.as_ref().filter(|name| !names.contains(&name.get_ref().as_str())) {
            Some(name) => {
                let suggestion = words::suggestion(name.get_ref(), &names);
                Err(self.at(name, &format!("there is no module `{name}`. {suggestion}")))
            }
            None => Ok(()),
        }
    }

    fn interface(&self, manifest: &Manifest) -> Result<Interface> {
        let mut interface = Interface::default();
        for line in &manifest.signatures {
            interface.declare(line.get_ref()).map_err(|why| self.at(line, &why))?;
            if manifest.module.is_some() && interface.program().is_some() {
                let why =
                    "a `module` decides how `main` is run. Declare functions and classes here.";
                return Err(self.at(line, why));
            }
        }
        if let Some((_, check)) = manifest.checks().find(|(_, check)| !check.runs().is_empty()) {
            if manifest.module.is_some() {
                return Err(
                    self.at(&check.id, "a `module` decides how `main` is run. Take out `run`.")
                );
            }
            if interface.program().is_none() {
                interface.declare("main").map_err(|why| self.at(&check.id, &why))?;
            }
        }
        match manifest.output.keys().next().filter(|_| manifest.module.is_none()) {
            Some(key) => {
                Err(self.at(key, "`output` is for a module. Put output in `runs` and snapshots."))
            }
            None => Ok(interface),
        }
    }

    fn check_keys(&self, manifest: &Manifest, part: &Part, check: &Check) -> Result<()> {
        let id = check.id();
        let is_hidden =
            |need: &&str| manifest.checks().any(|(_, own)| own.id() == *need && own.hidden);
        let mistake = check.source.as_ref().and_then(|rule| rule.mistake.as_ref());
        let problem = if let Some(flaw) = check.source.as_ref().and_then(SourceRule::flaw) {
            flaw
        } else if manifest.module.is_none() && matches!(check.kind, CheckKind::Module) {
            format!(
                "{id} checks nothing. Give it `tests`, `cases`, `generate`, `run`, `source`, `by-hand` or a written question."
            )
        } else if let Some(need) = check.needs().flatten().find(is_hidden).filter(|_| !check.hidden)
        {
            format!("{id} needs {need}, which students cannot see. Hide both, or drop the need.")
        } else if let Some(name) = mistake.filter(|name| !part.mistakes.contains_key(*name)) {
            format!("there is no mistake `{name}`. Add [part.mistakes.{name}] with its `hints`.")
        } else {
            return Ok(());
        };
        Err(self.at(&check.id, &problem))
    }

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
                    if manifest.hand_checks().any(|(_, own)| own.id() == *id) {
                        let why = format!("{id} is marked by hand, so no check can wait for it.");
                        return Err(self.at(need, &why));
                    }
                    let fix = match words::nearest(id, &earlier) {
                        Some(id) => format!("Did you mean `{id}`?"),
                        None => "Name a check that stands above this one.".to_owned(),
                    };
                    return Err(self.at(need, &format!("`{id}` is not an earlier check. {fix}")));
                }
            }
            earlier.push(check.id());
        }
        for (_, check) in manifest.hand_checks() {
            if earlier.contains(&check.id()) {
                return Err(twice(&check.id));
            }
            earlier.push(check.id());
        }
        Ok(())
    }

    fn explain(&self, cause: &toml::de::Error) -> Error {
        let offset = cause.span().map_or(0, |span| span.start);
        let line = self.source.lines().nth(self.lines_before(offset)).unwrap_or_default();
        self.error(offset, &super::toml_errors::explained(cause.message(), line))
    }

    fn at<T>(&self, value: &Spanned<T>, problem: &str) -> Error {
        self.error(value.span().start, problem)
    }

    fn error(&self, offset: usize, problem: &str) -> Error {
        Error::input(format!(
            "{}:{}: {problem}",
            self.path.display(),
            1 + self.lines_before(offset)
        ))
    }

    fn lines_before(&self, offset: usize) -> usize {
        self.source.bytes().take(offset).filter(|b| *b == b'\n').count()
    }
}

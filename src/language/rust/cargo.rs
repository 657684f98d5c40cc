//! What a student's Cargo.toml says of their code. It is read, and never run.

use toml::{Table, Value};

use super::locate;
use super::toolchain::Crates;
use crate::base::files::{Files, folder_of, name_of};
use crate::language::locate::version_numbers;
use crate::language::repair::CompileError;

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];
const UNSTABLE: &str = "E0658";
const UNRESOLVED_IMPORT: &str = "E0432";
const UNRESOLVED: [&str; 3] = [UNRESOLVED_IMPORT, "E0433", "E0463"];

#[derive(Clone, Default)]
pub struct CargoToml(Option<Table>);

impl CargoToml {
    /// The Cargo.toml of the package that the file `code` is in: the nearest one above it.
    pub fn of(code: &str, files: &Files) -> Self {
        let is_above = |path: &str| code.starts_with(folder_of(path));
        let found =
            files.iter().filter(|(path, _)| name_of(path) == "Cargo.toml" && is_above(path));
        let tables = found.filter_map(|(path, text)| Some((path, text.parse::<Table>().ok()?)));
        let packages = tables.filter(|(_, table)| table.contains_key("package"));
        Self(packages.max_by_key(|(path, _)| path.len()).map(|(_, table)| table))
    }

    /// The package's edition. As in Cargo, it is 2015 if none is named.
    pub fn edition(&self) -> Option<&'static str> {
        let named = self.0.as_ref()?["package"].get("edition").map_or(Some("2015"), Value::as_str);
        EDITIONS.into_iter().find(|edition| Some(*edition) == named)
    }

    /// What `main.rs` calls the package's own library.
    pub fn library_name(&self) -> Option<&str> {
        let table = self.0.as_ref()?;
        let name =
            ["lib", "package"].into_iter().find_map(|key| table.get(key)?.get("name")?.as_str());
        name.filter(|name| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)))
    }

    /// The missing crate or newer Rust that explains `error`, if any.
    pub fn need(&self, error: &CompileError, offered: &Crates) -> Option<String> {
        let message = &error.diagnostic.message;
        let name =
            message.split('`').nth(1).and_then(|path| path.split("::").next()).unwrap_or_default();
        let is_crate = match &self.0 {
            Some(_) => self.version_of(name).is_some(),
            None => {
                error.kind == UNRESOLVED_IMPORT
                    && error.diagnostic.rendered.contains("unlinked crate")
            }
        };
        if UNRESOLVED.contains(&&*error.kind)
            && is_crate
            && !offered.keys().any(|own| own.replace('-', "_") == name)
        {
            return Some(format!("the crate `{name}`, which this exercise does not have"));
        }
        for (name, here) in offered {
            let (own, here) = (self.version_of(name).unwrap_or_default(), version_in(here));
            let is_about_it = error.diagnostic.rendered.contains(&format!("{name}::"))
                || (name == "rand" && message.contains("Rng"));
            if series(own).is_some_and(|own| Some(own) != series(here)) && is_about_it {
                return Some(format!("{name} {own}, and this exercise has {name} {here}"));
            }
        }
        let here = locate::rustc().ok()?.version;
        let wanted =
            self.0.as_ref().and_then(|table| table["package"].get("rust-version")?.as_str());
        match wanted.filter(|wanted| version_numbers(wanted) > version_numbers(&here)) {
            Some(wanted) => Some(format!("Rust {wanted} or later, and this is Rust {here}")),
            None => (error.kind == UNSTABLE)
                .then(|| format!("a feature that Rust {here} does not have yet")),
        }
    }

    fn version_of(&self, name: &str) -> Option<&str> {
        let mut listed = self.0.as_ref()?.get("dependencies")?.as_table()?.iter();
        listed
            .find(|(own, _)| own.replace('-', "_") == name.replace('-', "_"))
            .map(|(_, own)| version_in(own))
    }
}

fn version_in(dependency: &Value) -> &str {
    dependency.get("version").unwrap_or(dependency).as_str().unwrap_or_default()
}

/// A version's numbers up to the first that is not 0. Versions of one series are compatible.
fn series(version: &str) -> Option<Vec<u32>> {
    let numbers = version_numbers(version.trim_start_matches(|c: char| !c.is_ascii_digit()));
    numbers.iter().position(|number| *number > 0).map(|last| numbers[..=last].to_vec())
}

//! What a student's Cargo.toml says of their code. It is read, and never run.

use toml::{Table, Value};

use super::locate;
use super::toolchain::{self, Crates};
use crate::base::files::{Files, folder_of, name_of};
use crate::language::locate::version_numbers;
use crate::language::repair::CompileError;
use crate::language::testing::Imported;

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
        edition(named?)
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

pub fn edition(name: &str) -> Option<&'static str> {
    EDITIONS.into_iter().find(|edition| *edition == name)
}

/// The `[language.rust]` table that says what an assignment's own Cargo.toml files say.
pub fn binding_for(assignment: &Imported) -> Table {
    let (mut binding, mut crates) = (Table::new(), Table::new());
    let manifests = assignment.project.iter().filter(|(path, _)| path.ends_with(".toml"));
    for table in manifests.filter_map(|(_, text)| text.parse::<Table>().ok()) {
        let cargo = CargoToml(Some(table.clone()).filter(|own| own.contains_key("package")));
        binding.extend(cargo.library_name().map(|name| ("crate-name".into(), name.into())));
        binding.extend(cargo.edition().map(|edition| ("edition".into(), edition.into())));
        let listed = ["dependencies", "dev-dependencies"].map(|key| table.get(key)?.as_table());
        for (name, wanted) in listed.into_iter().flatten().flatten() {
            let (version, features) = (version_in(wanted), wanted.get("features").cloned());
            let detailed = |features| {
                Table::from_iter([
                    ("version".into(), version.into()),
                    ("features".into(), features),
                ])
                .into()
            };
            if !version.is_empty() && !toolchain::is_usual(name, version) {
                crates.insert(name.clone(), features.map_or(version.into(), detailed));
            }
        }
    }
    for (name, version) in
        assignment.libraries.iter().map(|own| own.split_once('@').unwrap_or((own, "*")))
    {
        crates.insert(name.into(), version.into());
    }
    if let Some(name) =
        crate_used_by(assignment, &crates).filter(|_| !binding.contains_key("crate-name"))
    {
        binding.insert("crate-name".into(), name.into());
    }
    binding.extend((!crates.is_empty()).then(|| ("crates".into(), crates.into())));
    binding
}

/// The first name that the tests take something of the solution's from, as in `use shapes::area`.
fn crate_used_by(assignment: &Imported, crates: &Table) -> Option<String> {
    let text = |files: &Files| files.iter().map(|(_, text)| text).collect::<String>();
    let (tests, solution) = (text(&assignment.tests), text(&assignment.solution));
    let paths = regex::Regex::new(r"(?m)(?:^|[^\w:])([a-z]\w*)::\{?\s*(\*|\w+)")
        .expect("the pattern is valid");
    let mut found = paths.captures_iter(&tests).map(|own| own.extract().1);
    let is_other = |name: &str| {
        ["std", "core", "super", "crate", "self"].contains(&name)
            || crates.contains_key(name)
            || tests.contains(&format!("mod {name}"))
    };
    let is_the_solutions = |item: &str| {
        item == "*" || solution.contains(&format!(" {item}")) && solution.contains("pub ")
    };
    found
        .find(|[name, item]| !is_other(name) && is_the_solutions(item))
        .map(|[name, _]| name.to_owned())
}

fn version_in(dependency: &Value) -> &str {
    dependency.get("version").unwrap_or(dependency).as_str().unwrap_or_default()
}

/// A version's numbers up to the first that is not 0. Versions of one series are compatible.
pub fn series(version: &str) -> Option<Vec<u32>> {
    let numbers = version_numbers(version.trim_start_matches(|c: char| !c.is_ascii_digit()));
    numbers.iter().position(|number| *number > 0).map(|last| numbers[..=last].to_vec())
}

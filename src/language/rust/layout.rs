//! Arranging a submission's files, the API and the adapter as one crate.
//!
//! Files keep their names and line numbers, so that the compiler's messages fit the originals.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::adapter;
use super::cargo::{self, CargoToml};
use super::modules::{
    declared_modules, declared_root, is_module, mentions_from_root, module_name, own_root, relative,
};
use super::stub::{Stub, impl_names};
use super::syntax::Syntax;
use super::toolchain::{self, Crates, DRIVER};
use crate::base::error::{Error, Result};
use crate::base::files::{Files, folder_of, name_of};
use crate::base::text::words;
use crate::language::tree::replace_keeping_lines;
use crate::language::{Job, select};
use crate::model::exercise::Exercise;

pub const NEWEST_EDITION: &str = "2024";
/// The adapter of a module.
const ADAPTER: &str = "grader_adapter.rs";
/// The adapter that is generated from the signatures.
const CALLS: &str = "grader_calls.rs";
const GENERATED_ROOT: &str = "grader_root.rs";
const UNWRITTEN: &str = "grader_unwritten.rs";

/// What a crate is built as.
#[derive(Clone, PartialEq)]
pub enum Target {
    Program,
    /// A library of this name.
    Library(String),
    /// A test harness, with the name and the file of the library that it tests, if that is separate.
    Tests(Option<(String, PathBuf)>),
}

#[derive(Clone)]
pub struct Layout {
    pub target: Target,
    pub files: Files,
    pub root: String,
    pub notes: Vec<String>,
    /// The student's `api.rs`, where it is not the one supplied.
    pub edited_api: Option<String>,
    pub crates: Crates,
    pub cargo: CargoToml,
    pub edition: &'static str,
    /// The exercise's own edition, which its tests are in.
    tests_edition: &'static str,
    /// The files that the root leads to.
    reached: BTreeSet<String>,
}

impl Layout {
    /// The crate that answers calls.
    pub fn new(exercise: &Exercise, submitted: &Files) -> Result<Self> {
        let mut layout = Self::plain(exercise, submitted)?;
        layout.attach_adapters(exercise)?;
        Ok(layout)
    }

    /// The work as a library, for tests to use.
    pub fn of_library(exercise: &Exercise, submitted: &Files, job: Job) -> Result<Self> {
        let mut layout = Self::plain(exercise, submitted)?;
        layout.target = Target::Library(super::crate_name(exercise).replace('-', "_"));
        layout.append_to_root(&format!("extern crate {DRIVER};"));
        super::build::settle_edition(&mut layout, job).map(|()| layout)
    }

    /// The crate of the file `root` of `tests`, which uses this one, built as `library`.
    pub fn for_tests(&self, tests: &Files, root: &str, library: &Path) -> Self {
        let Target::Library(name) = &self.target else { unreachable!("only a library is tested") };
        let mut layout = self.clone();
        (layout.files, layout.root, layout.reached) =
            (tests.clone(), root.to_owned(), BTreeSet::new());
        layout.target = Target::Tests(Some((name.clone(), library.to_owned())));
        layout.edition = layout.tests_edition;
        layout
    }

    fn plain(exercise: &Exercise, submitted: &Files) -> Result<Self> {
        let named = exercise.manifest.binding(super::ID).edition;
        let edition = named.and_then(|own| cargo::edition(own.get_ref())).unwrap_or(NEWEST_EDITION);
        let includes =
            submitted.iter().any(|(path, text)| path.ends_with(".rs") && text.contains("include_"));
        let is_used = |path: &str| path.ends_with(".rs") || includes;
        let mut layout = Self {
            files: submitted.iter().filter(|(path, _)| is_used(path)).collect(),
            root: GENERATED_ROOT.to_owned(),
            notes: Vec::new(),
            edited_api: None,
            reached: BTreeSet::new(),
            crates: toolchain::crates(exercise),
            edition,
            tests_edition: edition,
            target: Target::Program,
            cargo: CargoToml::default(),
        };
        if !exercise.has_module() {
            return layout.into_a_whole_crate(exercise, submitted);
        }
        let stub = Stub::of(exercise);
        match own_root(submitted)? {
            Some(root) => layout.root = root.to_owned(),
            None => layout.generate_root(&stub)?,
        }
        layout.read_cargo_toml(submitted);
        layout.supply_api(exercise.file("rust/api.rs")?);
        let root = layout.root.clone();
        layout.follow_modules(&root, folder_of(&root));
        layout.note_unreached_work(&stub);
        Ok(layout)
    }

    /// Lays out the crate for an exercise with no module. The adapter is a module of the root, so
    /// it can see the root's private items.
    fn into_a_whole_crate(mut self, exercise: &Exercise, submitted: &Files) -> Result<Self> {
        let root = declared_root(exercise, submitted)?.unwrap_or(GENERATED_ROOT);
        self.root = root.to_owned();
        self.read_cargo_toml(submitted);
        // Supplied code goes beside the work, and may be the root that declares it.
        let supplied = exercise.supplied(super::ID);
        let beside = supplied
            .iter()
            .map(|(path, text)| (self.beside_root(path.trim_start_matches("src/")), text));
        self.files.extend(beside.collect::<Files>());
        let submitted = &self.files.clone();
        let root =
            declared_root(exercise, submitted)?.filter(|_| !supplied.is_empty()).unwrap_or(root);
        self.root = root.to_owned();
        let declared = declared_modules(submitted.get(root).unwrap_or_default());
        for (path, text) in exercise.stub("rust").iter() {
            let name = module_name(path);
            if declared.contains(&&*name) && submitted.paths().all(|own| module_name(own) != name) {
                self.files.insert(self.beside_root(&format!("{name}.rs")), text);
            }
        }
        if let Some(api) = exercise.files.get("rust/api.rs") {
            self.supply_api(api);
        }
        self.follow_modules(root, folder_of(root));
        let (is_program, library) =
            (exercise.interface.program().is_some(), self.beside_root("lib.rs"));
        if is_program && root != library && submitted.get(&library).is_some() {
            self.follow_modules(&library, folder_of(root));
            let name = self.cargo.library_name().unwrap_or(exercise.name()).replace('-', "_");
            self.append_to_root(&format!(
                "extern crate self as r#{name}; #[path = \"lib.rs\"] mod grader_library; pub use grader_library::*;"
            ));
        }
        Ok(self)
    }

    /// Takes the edition from the package that holds the work. A hand-in may hold other packages.
    fn read_cargo_toml(&mut self, submitted: &Files) {
        // A generated root is in no package, so one of the files that it declares stands for it.
        let code = self.reached.first().unwrap_or(&self.root);
        self.cargo = CargoToml::of(code, submitted);
        self.edition = self.cargo.edition().unwrap_or(self.edition);
    }

    /// The source of the adapter for the signatures, to fit the way this crate is arranged.
    fn generate_calls(&self, exercise: &Exercise) -> String {
        let root = self.files.get(&self.root).unwrap_or_default();
        let text_of = |module: &str| {
            let path = self.reached.iter().find(|path| module_name(path) == module);
            path.and_then(|path| self.files.get(path)).unwrap_or_default()
        };
        let names = declared_modules(root).into_iter();
        let modules: Vec<_> =
            names.map(|name| (name, text_of(name.trim_start_matches("r#")))).collect();
        let reached: Vec<&str> =
            self.reached.iter().filter_map(|path| self.files.get(path)).collect();
        let is_included =
            |path: &str| reached.iter().any(|text| text.contains(&format!("{}\")", name_of(path))));
        let included =
            self.files.iter().filter(|(path, _)| path.ends_with(".rs") && is_included(path));
        let all: Vec<&str> =
            reached.iter().copied().chain(included.map(|(_, text)| text)).collect();
        adapter::generated(exercise, root, &modules, &all)
    }

    pub fn is_calls_adapter(path: &str) -> bool {
        name_of(path) == CALLS
    }

    pub fn api_path(&self) -> String {
        self.beside_root("api.rs")
    }

    /// Whether `path` is the student's own code, and part of the crate.
    pub fn is_students_module(&self, path: &str) -> bool {
        self.reached.contains(path) && name_of(path) != "api.rs"
    }

    /// Whether `path` is a file of the grader's that the student has never seen.
    pub fn is_generated(path: &str) -> bool {
        [ADAPTER, CALLS, GENERATED_ROOT, UNWRITTEN].contains(&name_of(path))
    }

    /// This crate plus the stub's version of each missing `impl`, or `None` if none is missing. If
    /// a file was left out, their bodies are traps for the error `blame`.
    pub fn with_missing_impls(&self, exercise: &Exercise, blame: Option<usize>) -> Option<Self> {
        let reached = self.reached.iter().filter_map(|path| self.files.get(path));
        let written: Vec<String> = reached.flat_map(impl_names).collect();
        let stub = Stub::of(exercise);
        let mut stub = blame.map_or(stub.text.clone(), |diagnostic| stub.trapped(diagnostic));
        let (present, missing): (Vec<_>, Vec<_>) = (Syntax::parse(&stub).trait_impls().into_iter())
            .partition(|item| written.contains(&item.name));
        if missing.is_empty() {
            return None;
        }
        for item in present.into_iter().rev() {
            replace_keeping_lines(&mut stub, item.range, "const _: () = ();");
        }
        let mut completed = self.clone();
        completed.files.insert(self.beside_root(UNWRITTEN), stub);
        completed.append_to_root("mod grader_unwritten;");
        let missing = words::list(missing.iter().map(|item| format!("`impl {}`", item.name)), "or");
        let note = format!("The code has no {missing}, so that counts as not written.");
        completed.notes.extend(blame.is_none().then_some(note));
        Some(completed)
    }

    /// Generates a crate root for loose files, declaring the work and the modules that it mentions.
    fn generate_root(&mut self, stub: &Stub) -> Result<()> {
        let is_same = |one: &String, other: &String| module_name(one) == module_name(other);
        let chosen = select::closure(self.files_with_work(stub)?, is_same, |user| {
            let text = self.files.get(user).unwrap_or_default();
            let is_used = |name: String| name != "api" && mentions_from_root(text, &name);
            let modules = self.files.paths().filter(|path| is_module(path));
            modules.filter(|path| is_used(module_name(path))).map(Into::into).collect()
        });
        let texts = chosen.iter().filter_map(|path| self.files.get(path));
        let declared: Vec<&str> = texts.flat_map(declared_modules).collect();
        let mut names = BTreeSet::new();
        let mut root = String::from("mod api;\n");
        for path in chosen.iter().filter(|path| !declared.contains(&&*module_name(path))) {
            let mut name = module_name(path);
            while name == "api" || !names.insert(name.clone()) {
                name.push('_');
            }
            root += &format!("#[path = {path:?}] mod r#{name};\n");
        }
        self.reached.extend(chosen.iter().cloned());
        self.files.insert(GENERATED_ROOT, root);
        for path in &chosen {
            self.follow_modules(path, folder_of(path));
        }
        Ok(())
    }

    /// The files that implement the exercise's traits, leaving out spare copies of the stub.
    fn files_with_work(&self, stub: &Stub) -> Result<Vec<String>> {
        let modules = || self.files.iter().filter(|(path, _)| is_module(path));
        let mut work: Vec<_> = modules().filter(|(_, text)| stub.is_implemented_by(text)).collect();
        if work.iter().any(|(_, text)| text.trim() != stub.text.trim()) {
            work.retain(|(_, text)| text.trim() != stub.text.trim());
        }
        for (index, (path, text)) in work.iter().enumerate() {
            let own = impl_names(text);
            let is_shared = |name: &String| own.contains(name) && stub.impls.contains(name);
            let rival =
                work[..index].iter().find(|(_, text)| impl_names(text).iter().any(is_shared));
            if let Some((rival, _)) = rival {
                return Err(Error::rivals(rival, path));
            }
        }
        if work.is_empty() {
            // A syntax error can hide an `impl`, and the compiler will point it out.
            work.extend(modules().filter(|(path, _)| module_name(path) != "api"));
        }
        Ok(work.into_iter().map(|(path, _)| path.to_owned()).collect())
    }

    fn supply_api(&mut self, api: &str) {
        let own = self.files.iter().filter(|(path, _)| name_of(path) == "api.rs");
        let own = self.files.get(&self.api_path()).or(own.map(|(_, text)| text).next());
        self.edited_api = own.filter(|own| own.trim() != api.trim()).map(str::to_owned);
        self.files.insert(self.api_path(), api);
    }

    /// Visits the modules of `path`, which belong in `folder`. One found elsewhere, as when an
    /// upload has flattened folders or renamed files, gets a `#[path]` attribute.
    fn follow_modules(&mut self, path: &str, folder: &str) {
        self.reached.insert(path.to_owned());
        let original = self.files.get(path).unwrap_or_default().to_owned();
        let mut text = original.clone();
        let modules = Syntax::parse(&original).modules();
        for module in modules.iter().rev().filter(|module| module.is_external) {
            let inner = format!("{folder}{}/", module.name);
            let usual = [format!("{folder}{}.rs", module.name), format!("{inner}mod.rs")];
            if let Some(found) = usual.iter().find(|path| self.files.get(path).is_some()) {
                if !self.reached.contains(found) {
                    self.follow_modules(found, &inner);
                }
            } else if let Some(found) = self.only_file_for(module.name, path) {
                let attribute = format!("#[path = {:?}] ", relative(&found, folder_of(path)));
                text.insert_str(module.start, &attribute);
                if !self.reached.contains(&found) {
                    self.follow_modules(&found, folder_of(&found));
                }
            }
        }
        self.files.insert(path, text);
    }

    fn only_file_for(&self, module: &str, parent: &str) -> Option<String> {
        let fits = |path: &&str| *path != parent && is_module(path) && module_name(path) == module;
        let found: Vec<&str> = self.files.paths().filter(fits).collect();
        (found.len() == 1).then(|| found[0].to_owned())
    }

    fn note_unreached_work(&mut self, stub: &Stub) {
        for (path, text) in self.files.iter().filter(|(path, _)| !self.reached.contains(*path)) {
            let is_named =
                |(_, other): (&str, &str)| other.contains(&format!("{}\"", name_of(path)));
            if is_module(path) && stub.is_implemented_by(text) && !self.files.iter().any(is_named) {
                self.notes.push(match self.root == GENERATED_ROOT {
                    true => select::note_spare_starter(path),
                    false => format!("{path} was not marked: no `mod` line leads to it."),
                });
            }
        }
    }

    /// Adds the adapters, and a `main` that serves them. The student's `main` is renamed, so that
    /// a check can run it. A module never does, so there it is removed.
    fn attach_adapters(&mut self, exercise: &Exercise) -> Result<()> {
        let (mut modules, mut serve) = (String::new(), String::new());
        if exercise.has_signatures() {
            self.files.insert(self.beside_root(CALLS), self.generate_calls(exercise));
            modules += "mod grader_calls; ";
            serve += "grader_calls::declare(); ";
        }
        if exercise.has_module() {
            self.files.insert(self.beside_root(ADAPTER), exercise.file("rust/adapter.rs")?);
            modules += "mod grader_adapter; ";
            serve += "grader_adapter::serve()";
        } else {
            serve += &format!("{DRIVER}::serve(&mut |_| ())");
        }
        let mut root = self.files.get(&self.root).unwrap_or_default().to_owned();
        match Syntax::parse(&root).main_function() {
            Some((_, name)) if !exercise.has_module() => {
                root.replace_range(name, adapter::STUDENTS_MAIN)
            }
            Some((main, _)) => replace_keeping_lines(&mut root, main, ""),
            None => {}
        }
        self.files.insert(self.root.clone(), root);
        self.append_to_root(&format!("extern crate {DRIVER}; {modules}fn main() {{ {serve} }}"));
        Ok(())
    }

    pub fn append_to_root(&mut self, line: &str) {
        let root = self.files.get(&self.root).unwrap_or_default();
        self.files.insert(self.root.clone(), format!("{root}\n{line}"));
    }

    fn beside_root(&self, name: &str) -> String {
        format!("{}{name}", folder_of(&self.root))
    }
}

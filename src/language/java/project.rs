//! Choosing the files to compile, from a hand-in that may hold spare copies and unrelated code.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::syntax::simple_name;
use super::unit::{Method, Origin, Unit, class_of};
use super::{DESCRIPTOR, ID, graft, packages, spares};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::base::text::words::{self, plain};
use crate::language::select;
use crate::language::tree::replace_keeping_lines;
use crate::model::exercise::{Binding, Exercise, Wording};

pub struct Project {
    pub units: Vec<Unit>,
    /// The exercise's starter.
    pub stub: Vec<Unit>,
    pub binding: Binding,
    pub wording: Wording,
    pub notes: Vec<String>,
    /// Each class that was handed in twice, with the file whose copy was left out.
    pub spares: Vec<(String, String)>,
    /// The exercise's libraries, once they are installed.
    pub jar: Option<PathBuf>,
    pub is_under_test: bool,
}

impl Project {
    /// `tests` are compiled with the rest, if they are given.
    pub fn new(exercise: &Exercise, submitted: &Files, tests: Option<&Files>) -> Result<Self> {
        let units = |files: &Files, origin| -> Vec<Unit> {
            let code = files.iter().filter(|(path, _)| select::is_candidate(&DESCRIPTOR, path));
            code.map(|(path, text)| Unit::new(path, text, origin)).collect()
        };
        let mut project = Self {
            units: units(submitted, Origin::Student),
            stub: [exercise.stub("java"), helpers(exercise)]
                .iter()
                .flat_map(|own| units(own, Origin::Supplied))
                .collect(),
            binding: exercise.manifest.binding(ID),
            wording: Wording::default(),
            notes: Vec::new(),
            spares: Vec::new(),
            jar: None,
            is_under_test: tests.is_some(),
        };
        let all_tests = units(tests.unwrap_or(&exercise.tests(ID)), Origin::Test);
        project.drop_impostors(&units(&exercise.supplied(ID), Origin::Supplied), &all_tests);
        graft::bare_methods(&mut project);
        spares::drop(&mut project)?;
        project.wording =
            Wording::preferring(&exercise.manifest, ID, |name| project.is_written(name));
        if !exercise.has_module() {
            project.follow_renamed_classes();
        }
        project.find_main(&exercise.manifest.signs)?;
        project.keep_what_is_used(exercise, &all_tests);
        let keeps_packages = exercise.runs_tests() && project.has_the_starters_packages();
        project.units.extend(all_tests.into_iter().filter(|_| tests.is_some()));
        if !keeps_packages {
            project.flatten();
        }
        Ok(project)
    }

    /// The student's files, apart from those that are just as the starter has them.
    fn own_units(&self) -> impl Iterator<Item = &Unit> {
        let is_own = |unit: &&Unit| self.stub.iter().all(|stub| stub.text != unit.text);
        self.units.iter().filter(move |unit| {
            unit.origin == Origin::Student && (is_own(unit) || self.has_tasks(unit))
        })
    }

    pub fn own_files(&self) -> Files {
        self.own_units().map(|unit| (&unit.path, &unit.original)).collect()
    }

    /// The starter's classes that have nothing to fill in, and that the student has not changed.
    pub fn complete_classes(&self) -> Vec<String> {
        let complete = self.stub.iter().filter(|unit| !self.has_tasks(unit));
        let is_changed =
            |class: &&String| self.own_units().any(|own| own.declared.contains(*class));
        complete.flat_map(|unit| &unit.declared).filter(|own| !is_changed(own)).cloned().collect()
    }

    /// Whether `name` is a method that the starter leaves to the student, or another name for one.
    pub fn is_task(&self, name: &str) -> bool {
        let mut others = self.binding.names.values().flat_map(|names| names.all().iter().skip(1));
        self.stub.iter().any(|stub| stub.method(name).is_some_and(|method| method.has_todo))
            || others.any(|other| other == name)
    }

    /// Whether `method` is a task that is still as the starter has it.
    pub fn is_untouched(&self, method: &Method) -> bool {
        let mut tasks = self.stub.iter().filter_map(|stub| stub.method(&method.name));
        tasks.any(|task| task.has_todo && task.essence == method.essence)
    }

    /// Whether `method` of `unit` must not run, since it is the starter's and is not finished.
    pub fn is_unwritten(&self, unit: &Unit, method: &Method) -> bool {
        self.is_untouched(method)
            || (unit.origin != Origin::Student && method.is_unfinished_constructor)
    }

    /// Whether `written` names the JDK's `class`, and not one of the student's own.
    pub fn is_the_jdks(&self, class: &str, written: &str) -> bool {
        simple_name(written) == class && (written.starts_with("java") || !self.has_class(class))
    }

    pub fn lacks_method(&self, name: &str) -> bool {
        self.units.iter().flat_map(|unit| &unit.methods).all(|own| simple_name(&own.name) != name)
    }

    /// The methods whose bodies end the program, because they are unwritten or do not compile.
    pub fn unusable_methods(&self) -> Vec<&str> {
        let unusable = self.units.iter().flat_map(|unit| {
            let is_trapped = |method: &Method| {
                unit.repairs.iter().any(|(range, _)| {
                    range.start <= method.body.start + 1 && range.end >= method.body.end - 1
                })
            };
            unit.methods
                .iter()
                .filter(move |method| self.is_unwritten(unit, method) || is_trapped(method))
        });
        unusable.map(|method| method.name.as_str()).collect()
    }

    /// Whether the starter has a class of this name.
    pub fn is_supplied(&self, class: &str) -> bool {
        self.stub.iter().any(|stub| stub.declared.contains(class))
    }

    /// Adds the starter's version of each class that is used and not there.
    pub fn supply(&mut self, is_wanted: impl Fn(&str) -> bool, origin: Origin) -> Vec<String> {
        let mut supplied = Vec::new();
        while let Some(stub) = self.stub.iter().find(|stub| self.is_needed(stub, &is_wanted)) {
            let stub = stub.without(|class| self.has_class(class));
            supplied.extend(stub.classes.keys().cloned());
            self.units.push(Unit { origin, ..stub });
        }
        supplied
    }

    /// Leaves out a student's classes that would take the place of `supplied` ones, or of the tests,
    /// or of a test framework's.
    fn drop_impostors(&mut self, supplied: &[Unit], tests: &[Unit]) {
        let is_taken = |class: &str| {
            supplied.iter().chain(tests).any(|unit| unit.classes.contains_key(class))
                || (!tests.is_empty() && ["Assert", "Assertions", "Test"].contains(&class))
        };
        for unit in &mut self.units {
            let mut text = unit.original.clone();
            let is_a_library = unit.package.as_deref().is_some_and(packages::is_a_frameworks);
            let mut taken: Vec<_> = unit
                .classes
                .iter()
                .filter(|(name, _)| {
                    is_a_library
                        || (is_taken(name)
                            && (supplied.iter().any(|own| own.classes.contains_key(*name))
                                || !self.stub.iter().any(|own| own.declared.contains(*name))))
                })
                .collect();
            taken.sort_by_key(|(_, class)| std::cmp::Reverse(class.range.start));
            taken
                .iter()
                .for_each(|(_, class)| replace_keeping_lines(&mut text, class.range.clone(), ""));
            if !taken.is_empty() {
                *unit = Unit::new(&unit.path, &text, Origin::Student);
            }
        }
    }

    /// Whether each class is in the package that the starter has it in, so that tests can find it.
    fn has_the_starters_packages(&self) -> bool {
        self.units.iter().all(|unit| {
            let mut namesakes =
                self.stub.iter().filter(|stub| !stub.declared.is_disjoint(&unit.declared));
            namesakes.all(|stub| stub.package == unit.package)
        })
    }

    fn has_class(&self, class: &str) -> bool {
        self.units.iter().any(|unit| unit.declared.contains(class))
    }

    fn has_tasks(&self, unit: &Unit) -> bool {
        unit.methods.iter().any(|method| self.is_task(&method.name))
    }

    fn is_written(&self, name: &str) -> bool {
        let mut methods = self.units.iter().flat_map(|unit| &unit.methods);
        methods.any(|method| method.name == name && spares::is_written(self, method))
    }

    /// A class that was not handed in is looked for under another name, by its methods.
    fn follow_renamed_classes(&mut self) {
        let names: Vec<String> = self.wording.names.values().cloned().collect();
        let owners = names.iter().filter(|name| name.contains('.')).map(|name| class_of(name));
        for usual in owners.collect::<BTreeSet<_>>() {
            let is_marked = |method: &&Method| {
                let name = simple_name(&method.name);
                name != "main" && names.contains(&format!("{usual}.{name}"))
            };
            let methods = self.units.iter().flat_map(|unit| &unit.methods).filter(is_marked);
            let classes = methods.map(|method| class_of(&method.name).to_owned());
            let classes: BTreeSet<_> = classes.filter(|class| !self.is_supplied(class)).collect();
            let is_there = self.has_class(usual);
            let Some(own) = classes.first().filter(|_| classes.len() == 1 && !is_there) else {
                continue;
            };
            self.notes.push(format!("`{own}` was marked as `{usual}`."));
            for name in self.wording.names.values_mut().filter(|name| name.contains('.')) {
                let parts = name.split('.').map(|part| if part == usual { own } else { part });
                *name = parts.collect::<Vec<_>>().join(".");
            }
        }
    }

    /// Chooses the `main` to run. It may be in any class, and others may have one just for tests.
    fn find_main(&mut self, signs: &[String]) -> Result<()> {
        let Some((key, usual)) =
            self.wording.names.clone().into_iter().find(|(_, name)| name.ends_with(".main"))
        else {
            return Ok(());
        };
        let mut mains = super::outline::mains(&self.units, &self.binding.main_holds);
        // If the usual class is there, ignore any other `main` that is unrelated to the exercise.
        let is_about_it = |path: &str| {
            let unit = self.units.iter().find(|unit| unit.path == path);
            let mentions = |name: &String| {
                unit.is_some_and(|unit| {
                    unit.mentions.contains(name) && !unit.declared.contains(name)
                })
            };
            signs.is_empty()
                || signs.iter().any(mentions)
                || self.units.iter().any(|other| {
                    other.declared.iter().any(mentions)
                        && signs.iter().any(|sign| other.mentions.contains(sign))
                })
        };
        if self.has_class(class_of(&usual)) {
            mains.retain(|(name, path)| *name == usual || is_about_it(path));
        }
        let chosen = match &mains[..] {
            [] => return Ok(()),
            [only] => only,
            [one, other, ..] => mains
                .iter()
                .find(|(name, _)| *name == usual)
                .ok_or(Error::rivals(&one.1, &other.1))?,
        };
        if chosen.0 != usual || mains.len() > 1 {
            self.notes.push(format!("`{}` in {} was run as the program.", chosen.0, chosen.1));
        }
        self.wording.names.insert(key, chosen.0.clone());
        Ok(())
    }

    /// The classes that a `source` or `access` rule reads. No call need reach them.
    fn read_by_rules(&self, exercise: &Exercise) -> Vec<String> {
        let mut classes = Vec::new();
        for (_, check) in exercise.manifest.checks() {
            if let Some(rule) = &check.access {
                classes.extend(rule.classes().chain(rule.public.iter().map(|own| class_of(own))));
            }
            let function = check.source.as_ref().map(|rule| &*rule.function);
            let function = function.filter(|own| !self.wording.names.contains_key(*own));
            match function.map(|own| own.split_once("::").ok_or(own)) {
                Some(Ok((class, _))) => classes.push(class),
                Some(Err(name)) => {
                    let methods = self.units.iter().flat_map(|unit| &unit.methods);
                    let own = methods.filter(|own| plain(simple_name(&own.name)) == plain(name));
                    classes.extend(own.map(|method| class_of(&method.name)));
                }
                None => {}
            }
        }
        classes.into_iter().map(str::to_owned).collect()
    }

    /// Keeps the classes that are marked and all that they lead to, and supplies what is missing.
    fn keep_what_is_used(&mut self, exercise: &Exercise, tests: &[Unit]) {
        let names = self.wording.names.values().chain(&self.binding.intercept);
        let methods = names.filter(|name| name.contains('.'));
        let records = exercise.interface.records.iter().map(|record| record.name.clone());
        // A test may name a class in a string, for reflection.
        let words = tests
            .iter()
            .flat_map(|test| test.original.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let tested = words.filter(|word| !word.is_empty()).map(str::to_owned);
        let marked: BTreeSet<String> =
            (methods.map(|name| class_of(name).to_owned()).chain(records).chain(tested))
                .chain(self.read_by_rules(exercise))
                .collect();
        let stand_ins: Vec<Unit> =
            self.stub.iter().map(|stub| stub.without(|class| self.has_class(class))).collect();
        let mut rest = std::mem::take(&mut self.units);
        rest.extend(stand_ins);
        while let Some(index) =
            rest.iter().position(|unit| self.is_needed(unit, |class| marked.contains(class)))
        {
            self.units.push(rest.remove(index));
        }

        let (own, supplied): (Vec<_>, Vec<_>) =
            self.units.iter().partition(|unit| unit.origin == Origin::Student);
        let supplied = supplied.iter().flat_map(|unit| &unit.declared);
        let used = supplied.filter(|class| own.iter().any(|unit| unit.mentions.contains(*class)));
        let used = words::list(used.map(|class| format!("`{class}`")), "and");
        if !used.is_empty() {
            self.notes.push(format!("The starter's {used} stood in for what was not handed in."));
        }
        let mut unmarked_spares = Vec::new();
        for (class, path) in &self.spares {
            match self.units.iter().find(|unit| unit.classes.contains_key(class)) {
                Some(kept) => self.notes.push(format!(
                    "{path} has a spare `{class}`. The one in {} was marked.",
                    kept.path
                )),
                None => unmarked_spares.push(path),
            }
        }
        let unused = rest.iter().filter(|unit| {
            unmarked_spares.contains(&&unit.path)
                || unit.declared.iter().any(|class| !self.is_supplied(class))
        });
        self.notes.extend(select::note_unused(unused.map(|unit| &*unit.path)));
    }

    /// True if `unit` declares a class that is used or wanted, and that the project lacks.
    fn is_needed(&self, unit: &Unit, is_wanted: impl Fn(&str) -> bool) -> bool {
        unit.declared.iter().any(|class| {
            (is_wanted(class) || self.units.iter().any(|other| other.mentions.contains(class)))
                && self.units.iter().all(|other| !other.declared.contains(class))
        })
    }

    fn flatten(&mut self) {
        let packages: BTreeSet<String> =
            self.units.iter().filter_map(|unit| unit.package.clone()).collect();
        let all = self.units.iter().chain(&self.stub);
        let classes: BTreeSet<String> = all.flat_map(|unit| unit.declared.clone()).collect();
        if !packages.is_empty() {
            self.notes.push("The `package` lines were ignored.".into());
        }
        for unit in &mut self.stub {
            packages::flatten(unit, &packages, &classes);
        }
        for unit in &mut self.units {
            packages::flatten(unit, &packages, &classes);
            let path = &unit.path;
            let is_named = |class: &String| files::name_of(path) == format!("{class}.java");
            if !unit.classes.is_empty() && !unit.declared.iter().any(is_named) {
                let own = words::list(unit.classes.keys().map(|class| format!("`{class}`")), "and");
                self.notes.push(format!("{path} was read as {own}, whatever its name."));
            }
        }
    }
}

/// Classes that another starter for the same assignment has only in compiled form.
fn helpers(exercise: &Exercise) -> Files {
    let folder = "java/helpers";
    let helpers = exercise.original().and_then(|original| original.folder.get_dir(folder));
    helpers.map(Files::embedded).unwrap_or_default().under(folder)
}

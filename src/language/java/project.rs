//! Choosing the files to compile, from a hand-in that may hold spare copies and unrelated code.

use std::collections::BTreeSet;

use super::ID;
use super::syntax::simple_name;
use super::unit::{Origin, Unit};
use crate::error::{Error, Result};
use crate::exercise::{Binding, Exercise, Wording};
use crate::files::{self, Files};
use crate::text::words;

pub struct Project {
    pub units: Vec<Unit>,
    /// The exercise's starter.
    pub stub: Vec<Unit>,
    pub binding: Binding,
    pub wording: Wording,
    pub notes: Vec<String>,
}

impl Project {
    pub fn new(exercise: &Exercise, submitted: &Files) -> Result<Self> {
        let units = |files: &Files, origin| -> Vec<Unit> {
            let code = files.iter().filter(|(path, text)| is_code(path, text));
            code.map(|(path, text)| Unit::new(path, text, origin)).collect()
        };
        let mut project = Self {
            units: units(submitted, Origin::Student),
            stub: units(&exercise.files.under("java/stub"), Origin::Supplied),
            binding: exercise.manifest.binding(ID),
            wording: Wording::default(),
            notes: Vec::new(),
        };
        project.graft_bare_methods();
        project.drop_spare_classes()?;
        project.wording =
            Wording::preferring(&exercise.manifest, ID, |name| project.is_written(name));
        project.find_main()?;
        project.keep_what_is_used();
        project.flatten();
        Ok(project)
    }

    /// The student's files, apart from those that are just as the starter has them.
    pub fn own_units(&self) -> impl Iterator<Item = &Unit> {
        let is_own = |unit: &&Unit| self.stub.iter().all(|stub| stub.text != unit.text);
        self.units.iter().filter(move |unit| {
            unit.origin == Origin::Student && (is_own(unit) || self.has_tasks(unit))
        })
    }

    /// Whether `name` is a method that the starter leaves to the student.
    pub fn is_task(&self, name: &str) -> bool {
        self.stub.iter().any(|stub| stub.method(name).is_some_and(|method| method.has_todo))
    }

    /// Adds the starter's version of each class that is used and not there.
    pub fn supply(&mut self, is_wanted: impl Fn(&str) -> bool, origin: Origin) -> Vec<String> {
        let mut supplied = Vec::new();
        while let Some(stub) = self.stub.iter().find(|stub| {
            stub.classes.keys().any(|class| {
                let is_used = self.units.iter().any(|unit| unit.mentions.contains(class));
                (is_used || is_wanted(class)) && self.declaring(class).is_none()
            })
        }) {
            supplied.extend(stub.classes.keys().cloned());
            self.units.push(Unit { origin, ..stub.clone() });
        }
        supplied
    }

    fn has_tasks(&self, unit: &Unit) -> bool {
        unit.methods.iter().any(|method| self.is_task(&method.name))
    }

    fn declaring(&self, class: &str) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.declared.contains(class))
    }

    fn is_written(&self, name: &str) -> bool {
        let mut methods = self.units.iter().flat_map(|unit| &unit.methods);
        methods.any(|method| method.name == name && !method.is_placeholder)
    }

    /// A method that is handed in on its own takes the place of the starter's, in its class.
    fn graft_bare_methods(&mut self) {
        for unit in self.units.iter_mut() {
            let is_bare = |name: &str| unit.method(&format!(".{}", simple_name(name))).is_some();
            let mut tasks =
                self.stub.iter().flat_map(|stub| stub.methods.iter().map(move |m| (stub, m)));
            let task = tasks.find(|(_, method)| method.has_todo && is_bare(&method.name));
            if let Some((stub, method)) =
                task.filter(|_| !unit.text.contains("class ") || !unit.classes.is_empty())
            {
                let class = method.name.split('.').next().unwrap_or_default();
                self.notes.push(format!(
                    "{} has methods outside any class. They were put in `{class}`.",
                    unit.path
                ));
                *unit = Unit::new(
                    &unit.path,
                    &super::repair::grafted(&unit.text, stub),
                    Origin::Student,
                );
            }
        }
    }

    /// Of two classes with one name, a copy, a starter or the poorer supplied class gives way.
    fn drop_spare_classes(&mut self) -> Result<()> {
        let names: BTreeSet<String> =
            self.units.iter().flat_map(|u| u.classes.keys().cloned()).collect();
        let mut names = Vec::from_iter(names);
        // Classes with tasks come first, so that the others can follow them into their folder.
        names.sort_by_key(|class| self.tasks_of(class).is_empty());
        let mut folders: Vec<String> = Vec::new();
        for class in &names {
            let mut copies: Vec<usize> = (0..self.units.len())
                .filter(|&i| self.units[i].classes.contains_key(class))
                .collect();
            let rank = |index: &usize| self.rank(class, &self.units[*index], &folders);
            copies.sort_by_key(|index| std::cmp::Reverse(rank(index)));
            let kept = &self.units[copies[0]];
            for other in copies[1..].iter().map(|index| &self.units[*index]) {
                let differs = other.classes[class].1 != kept.classes[class].1;
                if differs && self.work_in(class, other) > 0 {
                    return Err(Error::rivals(&kept.path, &other.path));
                }
            }
            if self.work_in(class, kept) > 0 {
                folders.push(files::folder_of(&kept.path).to_owned());
            }
            let kept = kept.path.clone();
            for index in &copies[1..] {
                let spare = &mut self.units[*index];
                self.notes.push(format!(
                    "{} has a spare copy of `{class}`. The one in {kept} was marked.",
                    spare.path
                ));
                let mut text = spare.text.clone();
                crate::language::tree::replace_keeping_lines(
                    &mut text,
                    spare.classes[class].0.clone(),
                    "",
                );
                *spare = Unit::new(&spare.path, &text, Origin::Student);
            }
        }
        Ok(())
    }

    /// The methods of `class` that are marked.
    fn tasks_of(&self, class: &str) -> Vec<&str> {
        let named = self.binding.names.values().flat_map(|names| names.all()).map(String::as_str);
        let todo = self.stub.iter().flat_map(|stub| &stub.methods).filter(|method| method.has_todo);
        let tasks = named.chain(todo.map(|method| method.name.as_str()));
        tasks.filter(|name| name.split('.').next() == Some(class)).collect()
    }

    fn work_in(&self, class: &str, unit: &Unit) -> usize {
        let tasks = self.tasks_of(class);
        let written = unit.methods.iter().filter(|method| !method.is_placeholder);
        written.filter(|method| tasks.contains(&method.name.as_str())).count()
    }

    fn rank(&self, class: &str, unit: &Unit, folders: &[String]) -> (usize, bool, usize, bool) {
        let is_near = folders.iter().any(|folder| folder == files::folder_of(&unit.path));
        let is_named = files::name_of(&unit.path) == format!("{class}.java");
        (self.work_in(class, unit), is_near, unit.classes[class].1.len(), is_named)
    }

    /// The program may start in a class of any name, and other classes may have a `main` for tests.
    fn find_main(&mut self) -> Result<()> {
        let Some((key, usual)) =
            self.wording.names.clone().into_iter().find(|(_, name)| name.ends_with(".main"))
        else {
            return Ok(());
        };
        let mains = super::outline::mains(&self.units, &self.binding.main_holds);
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

    /// Keeps the classes that are marked and all that they lead to, and supplies what is missing.
    fn keep_what_is_used(&mut self) {
        let class_of = |name: &String| name.split('.').next().unwrap_or_default().to_owned();
        let marked: BTreeSet<String> = self
            .wording
            .names
            .values()
            .chain(&self.binding.intercept)
            .filter(|name| name.contains('.'))
            .map(class_of)
            .collect();
        let (mut rest, mut supplied) = (std::mem::take(&mut self.units), Vec::new());
        loop {
            let is_used = |class: &String| {
                marked.contains(class)
                    || self.units.iter().any(|unit| unit.mentions.contains(class))
            };
            let is_wanted = |unit: &Unit| {
                unit.declared.iter().any(|class| is_used(class) && self.declaring(class).is_none())
            };
            if let Some(index) = rest.iter().position(is_wanted) {
                self.units.push(rest.remove(index));
            } else if let Some(stub) = self.stub.iter().find(|stub| is_wanted(stub)) {
                supplied.extend(
                    stub.classes
                        .keys()
                        .filter(|class| {
                            self.units.iter().any(|unit| {
                                unit.origin == Origin::Student && unit.mentions.contains(*class)
                            })
                        })
                        .map(|class| format!("`{class}`")),
                );
                self.units.push(stub.clone());
            } else {
                break;
            }
        }
        if !supplied.is_empty() {
            self.notes.push(format!(
                "The starter's {} stood in, as none was handed in.",
                words::list(supplied, "and")
            ));
        }
        let is_unused = |unit: &&Unit| {
            !unit.declared.is_empty()
                && unit
                    .declared
                    .iter()
                    .all(|class| self.stub.iter().all(|stub| !stub.declared.contains(class)))
        };
        let unused: Vec<&str> =
            rest.iter().filter(is_unused).map(|unit| unit.path.as_str()).take(10).collect();
        if !unused.is_empty() {
            self.notes.push(format!("Nothing that is marked uses {}.", words::list(unused, "or")));
        }
    }

    fn flatten(&mut self) {
        let packages =
            self.units.iter().filter_map(|unit| unit.package.as_deref().map(simple_name));
        let classes = self.units.iter().chain(&self.stub).flat_map(|unit| &unit.declared);
        let own: BTreeSet<String> = packages.map(str::to_owned).chain(classes.cloned()).collect();
        if self.units.iter().any(|unit| unit.package.is_some()) {
            self.notes.push("The `package` lines were ignored.".into());
        }
        for unit in &mut self.units {
            let libraries = BTreeSet::from_iter(unit.flatten(&own));
            if !libraries.is_empty() {
                let libraries = words::list(libraries, "and");
                self.notes.push(format!(
                    "{} imports {libraries}, which is not installed. What uses it was left out.",
                    unit.path
                ));
            }
            let is_named = |class: &String| files::name_of(&unit.path) == format!("{class}.java");
            if !unit.classes.is_empty() && !unit.declared.iter().any(is_named) {
                let classes =
                    words::list(unit.classes.keys().map(|class| format!("`{class}`")), "and");
                self.notes.push(format!("{} was read as {classes}, whatever its name.", unit.path));
            }
        }
    }
}

fn is_code(path: &str, text: &str) -> bool {
    path.ends_with(".java") && !path.ends_with("-info.java") && !text.contains("import org.junit")
}

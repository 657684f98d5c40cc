//! Choosing between classes of the same name: the one with the student's work in it is kept.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::project::Project;
use super::syntax::simple_name;
use super::unit::{Method, Origin, Unit, class_of};
use crate::base::error::{Error, Result};
use crate::base::files::{folder_of, name_of};
use crate::language::tree::replace_keeping_lines;

pub fn drop(project: &mut Project) -> Result<()> {
    let classes = project.units.iter().flat_map(|unit| unit.classes.keys().cloned());
    let mut classes = Vec::from_iter(classes.collect::<BTreeSet<_>>());
    // Classes with work in them go first, so that the rest can prefer copies in the same folder.
    classes
        .sort_by_key(|class| project.units.iter().all(|unit| work_in(project, class, unit) == 0));
    let mut folders: Vec<String> = Vec::new();
    for class in &classes {
        let copies = ranked(project, class, &folders);
        let kept = &project.units[copies[0]];
        let mut others = copies[1..].iter().map(|index| &project.units[*index]);
        let is_rival = |other: &&Unit| {
            other.classes[class].essence != kept.classes[class].essence
                && work_in(project, class, other) > 0
        };
        if let Some(rival) = others.find(is_rival) {
            return Err(Error::rivals(&kept.path, &rival.path));
        }
        folders
            .extend((work_in(project, class, kept) > 0).then(|| folder_of(&kept.path).to_owned()));
        for index in &copies[1..] {
            let Unit { path, original: mut text, classes, .. } = project.units[*index].clone();
            project.spares.push((class.clone(), path.clone()));
            replace_keeping_lines(&mut text, classes[class].range.clone(), "");
            project.units[*index] = Unit::new(&path, &text, Origin::Student);
        }
    }
    Ok(())
}

/// True if `method` does more than a starter would, which only prints or calls supplied methods.
pub fn is_written(project: &Project, method: &Method) -> bool {
    let supplied = || project.stub.iter().flat_map(|stub| &stub.methods);
    let is_idle = |call: &String| {
        call.starts_with("print")
            || supplied().any(|own| !own.has_todo && simple_name(&own.name) == call)
    };
    method.has_logic || !method.calls.iter().all(is_idle)
}

/// The indexes of the units that have `class`, the best first.
fn ranked(project: &Project, class: &str, folders: &[String]) -> Vec<usize> {
    let units = project.units.iter().enumerate();
    let mut copies: Vec<_> = units.filter(|(_, unit)| unit.classes.contains_key(class)).collect();
    copies.sort_by_key(|(_, unit)| {
        let is_near = folders.iter().any(|folder| folder == folder_of(&unit.path));
        let is_named = name_of(&unit.path) == format!("{class}.java");
        Reverse((
            work_in(project, class, unit),
            is_near,
            unit.classes[class].essence.len(),
            is_named,
        ))
    });
    copies.into_iter().map(|(index, _)| index).collect()
}

/// How many of the class's tasks are done. A `main` that only tries things out is not one.
fn work_in(project: &Project, class: &str, unit: &Unit) -> usize {
    let is_the_program = |words: &[String]| {
        let own = project.units.iter().flat_map(|other| &other.classes);
        let used = own.filter(|(other, _)| *other != class && unit.mentions.contains(*other));
        let used = used.filter(|(other, _)| !project.is_supplied(other)).map(|(_, used)| used);
        let code: String =
            used.chain(unit.classes.get(class)).map(|c| c.essence.to_lowercase()).collect();
        let held = words.iter().filter(|word| code.contains(&word.to_lowercase()));
        words.is_empty() || held.count() * 2 > words.len()
    };
    let is_done = |method: &&Method| {
        class_of(&method.name) == class
            && project.is_task(&method.name)
            && is_written(project, method)
            && (!method.name.ends_with(".main") || is_the_program(&project.binding.main_holds))
    };
    unit.methods.iter().filter(is_done).count()
}

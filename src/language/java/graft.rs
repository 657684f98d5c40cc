//! A method that is handed in on its own takes the place of the starter's, in its class.

use super::needs;
use super::project::Project;
use super::syntax::{self, METHODS, essence, simple_name};
use super::unit::{Origin, Unit, class_of};
use crate::language::tree::{children, replace_keeping_lines};

pub fn bare_methods(project: &mut Project) {
    for unit in project.units.iter_mut().filter(|unit| unit.declared.is_empty()) {
        let is_bare = |name: &str| unit.method(&format!(".{}", simple_name(name))).is_some();
        let methods =
            project.stub.iter().flat_map(|stub| stub.methods.iter().map(move |m| (stub, m)));
        let mut tasks = methods.filter(|(_, method)| method.has_todo);
        if let Some((stub, task)) = tasks.find(|(_, task)| is_bare(&task.name)) {
            let (path, class) = (&unit.path, class_of(&task.name));
            project
                .notes
                .push(format!("{path} has methods outside any class. They were put in `{class}`."));
            *unit = Unit::new(path, &grafted(&unit.original, stub), Origin::Student);
        }
    }
}

/// Wraps `methods` in the starter's class, minus the members that they replace. The starter's code
/// all goes on the first line, so line numbers are kept.
fn grafted(methods: &str, stub: &Unit) -> String {
    let (own, tree) = (syntax::parse(methods), syntax::parse(&stub.text));
    let written: Vec<&str> = own.all(&METHODS).into_iter().map(|m| own.field(m, "name")).collect();
    // From Java 25 this is a whole source file, which imports the base module by itself.
    let is_compact = needs::release().is_some_and(|release| release >= 25);
    let mut start =
        String::from(if is_compact { "import module java.base; " } else { "import java.util.*; " });
    for class in children(tree.root()).into_iter().filter(|node| node.kind() == "class_declaration")
    {
        start +=
            &format!("class {} {} {{ ", tree.field(class, "name"), tree.field(class, "superclass"));
        let members = class.child_by_field_name("body").map(children).unwrap_or_default();
        for member in members.into_iter().filter(|m| !written.contains(&tree.field(*m, "name"))) {
            start += &essence(&tree, member);
        }
    }
    let mut text = methods.to_owned();
    for import in own.all(&["import_declaration"]).into_iter().rev() {
        start.insert_str(0, own.text_of(import));
        replace_keeping_lines(&mut text, import.byte_range(), "");
    }
    format!("{start}{text}\n}}")
}

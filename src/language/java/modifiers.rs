//! Notes on methods that the grader can call, but that `java` or another class could not.

use tree_sitter::Node;

use super::needs;
use super::project::Project;
use super::syntax::{self, has_modifier, owner};
use super::unit::{Origin, Unit};
use crate::language::Function;
use crate::language::tree::{children, line_of};
use crate::model::exercise::Exercise;

/// From this release on, `main` need not be public or static, or have a parameter.
const INSTANCE_MAIN_SINCE: u32 = 25;

pub fn notes(exercise: &Exercise, project: &Project) -> Vec<String> {
    let own = || project.units.iter().filter(|unit| unit.origin == Origin::Student);
    let mut notes: Vec<String> = own().filter_map(unrunnable_main).collect();
    // An `access` rule makes its own report.
    let has_rule = exercise.manifest.checks().any(|(_, check)| check.access.is_some());
    if exercise.has_signatures() && !has_rule {
        let starter = super::outline::of(project.stub.iter()).functions;
        notes.extend(own().flat_map(|unit| made_private(unit, &starter)));
    }
    notes
}

fn unrunnable_main(unit: &Unit) -> Option<String> {
    let tree = unit.text.contains("main").then(|| syntax::parse(&unit.text))?;
    let mut mains = tree.all(&["method_declaration"]);
    mains.retain(|method| tree.field(*method, "name") == "main");
    let is_usual = |main: &Node| {
        has_modifier(*main, "public") && has_modifier(*main, "static") && parameters(*main) == 1
    };
    let main = mains.first().filter(|_| !mains.iter().any(is_usual))?;
    let release = needs::release().filter(|release| *release < INSTANCE_MAIN_SINCE)?;
    Some(format!(
        "Java {release} cannot start the `main` at {}:{}. Write `public static void main(String[] args)`.",
        unit.path,
        line_of(*main)
    ))
}

fn made_private(unit: &Unit, starter: &[Function]) -> Vec<String> {
    let tree = syntax::parse(&unit.text);
    let was_public = |method: &Node| {
        starter.iter().any(|own| {
            own.is_public
                && own.name != "main"
                && own.name == tree.field(*method, "name")
                && own.owner.as_deref() == Some(owner(&tree, *method))
                && own.parameters.as_ref().map(Vec::len) == Some(parameters(*method))
        })
    };
    let methods = tree.all(&syntax::METHODS).into_iter();
    let private = methods.filter(|method| has_modifier(*method, "private")).filter(was_public);
    let note = |method: Node| {
        format!(
            "`{}` at {}:{} is private, so no other class can call it. Make it public, as the starter has it.",
            tree.field(method, "name"),
            unit.path,
            line_of(method)
        )
    };
    private.map(note).collect()
}

fn parameters(method: Node) -> usize {
    method.child_by_field_name("parameters").map_or(0, |list| children(list).len())
}

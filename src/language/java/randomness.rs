//! The edits that make a student's own randomness follow the seed. They use no JDK internals.

use tree_sitter::Node;

use super::DRIVER;
use super::edits::Edits;
use super::hooks::redirect;
use super::project::Project;
use super::syntax::{arguments, is_imported, simple_name};
use crate::language::tree::Tree;

/// These have no seed to set, so the driver's generator takes their place.
const UNSEEDABLE: [&str; 2] = ["ThreadLocalRandom", "SecureRandom"];

pub fn seed(tree: &Tree, project: &Project, edits: &mut Edits) {
    let is_one_of = |classes: &[&str], written: &str| {
        classes.iter().any(|class| project.is_the_jdks(class, written))
    };
    let kinds = ["method_invocation", "object_creation_expression", "method_reference"];
    for node in tree.all(&kinds) {
        match node.kind() {
            "method_invocation" => seed_call(tree, node, project, edits),
            "method_reference" => seed_reference(tree, node, project, edits),
            _ if is_one_of(&["Random", "SplittableRandom"], tree.field(node, "type")) => {
                seed_arguments(tree, node, edits);
            }
            _ => {}
        }
    }
    for name in tree.all(&["type_identifier", "scoped_type_identifier"]) {
        if is_one_of(&UNSEEDABLE, tree.text_of(name)) {
            edits.replace(name.byte_range(), format!("{DRIVER}.Seeded"));
        }
    }
}

fn seed_call(tree: &Tree, call: Node, project: &Project, edits: &mut Edits) {
    let name = tree.field(call, "name");
    let is_of = |class: &str| match tree.field(call, "object") {
        "" => is_imported(tree, class, name),
        object => project.is_the_jdks(class, object),
    };
    match (name, arguments(call).len()) {
        ("random", 0) if is_of("Math") || is_of("StrictMath") => {
            redirect(call, "Seeded.random", edits)
        }
        ("shuffle", 1) if is_of("Collections") => redirect(call, "Seeded.shuffle", edits),
        ("current", 0) if is_of("ThreadLocalRandom") => redirect(call, "Seeded.current", edits),
        ("getDefault", 0) if is_of("RandomGenerator") => redirect(call, "Seeded.current", edits),
        ("setSeed", 1) if project.lacks_method(name) => seed_arguments(tree, call, edits),
        // A clock used as a seed would otherwise repeat for objects made in the same millisecond.
        ("currentTimeMillis" | "nanoTime", 0)
            if is_of("System") && tree.text.contains("Random") =>
        {
            redirect(call, "Seeded.clock", edits);
        }
        _ => {}
    }
}

fn seed_reference(tree: &Tree, reference: Node, project: &Project, edits: &mut Edits) {
    let text: String = tree.text_of(reference).split_whitespace().collect();
    let class = text.split("::").next().unwrap_or_default();
    let seeded = match simple_name(&text) {
        _ if !project.is_the_jdks(simple_name(class), class) => return,
        "Math::random" => "random",
        "Collections::shuffle" => "shuffle",
        "Random::new" => "new",
        _ => return,
    };
    edits.replace(reference.byte_range(), format!("{DRIVER}.Seeded::{seeded}"));
}

/// Replaces a missing or date-based seed with the driver's. A fixed seed is kept.
fn seed_arguments(tree: &Tree, call: Node, edits: &mut Edits) {
    let given = tree.field(call, "arguments");
    let is_the_date = ["Date", "Calendar", ".now()"].iter().any(|sign| given.contains(sign));
    if let Some(list) = call.child_by_field_name("arguments")
        && (arguments(call).is_empty() || is_the_date)
    {
        edits.replace(list.byte_range(), format!("({DRIVER}.Seeded.seed())"));
    }
}

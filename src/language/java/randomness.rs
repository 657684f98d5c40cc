//! The edits that make a student's own randomness follow the seed. They use no JDK internals.

use tree_sitter::Node;

use super::DRIVER;
use super::edits::Edits;
use super::hooks::redirect;
use super::syntax::{arguments, simple_name};
use crate::language::tree::Tree;

/// These have no seed to set, so the driver's generator takes their place.
const UNSEEDABLE: [&str; 2] = ["ThreadLocalRandom", "SecureRandom"];

pub fn seed(tree: &Tree, edits: &mut Edits) {
    let kinds = ["method_invocation", "object_creation_expression", "method_reference"];
    for node in tree.all(&kinds) {
        match node.kind() {
            "method_invocation" => seed_call(tree, node, edits),
            "method_reference" => seed_reference(tree, node, edits),
            _ if ["Random", "SplittableRandom"]
                .contains(&simple_name(tree.field(node, "type"))) =>
            {
                seed_arguments(tree, node, edits);
            }
            _ => {}
        }
    }
    for name in tree.all(&["type_identifier", "scoped_type_identifier"]) {
        if UNSEEDABLE.contains(&simple_name(tree.text_of(name))) {
            edits.replace(name.byte_range(), format!("{DRIVER}.Seeded"));
        }
    }
}

fn seed_call(tree: &Tree, call: Node, edits: &mut Edits) {
    let name = tree.field(call, "name");
    let is_of = |class: &str| match simple_name(tree.field(call, "object")) {
        "" => is_imported(tree, class, name),
        object => object == class,
    };
    match (name, arguments(call).len()) {
        ("random", 0) if is_of("Math") || is_of("StrictMath") => {
            redirect(call, "Seeded.random", edits)
        }
        ("shuffle", 1) if is_of("Collections") => redirect(call, "Seeded.shuffle", edits),
        ("current", 0) if is_of("ThreadLocalRandom") => redirect(call, "Seeded.current", edits),
        ("getDefault", 0) if is_of("RandomGenerator") => redirect(call, "Seeded.current", edits),
        ("setSeed", 1) => seed_arguments(tree, call, edits),
        // Wheels made in one millisecond would otherwise be the same, which no real run shows.
        ("currentTimeMillis" | "nanoTime", 0)
            if is_of("System") && tree.text.contains("Random") =>
        {
            redirect(call, "Seeded.clock", edits);
        }
        _ => {}
    }
}

fn seed_reference(tree: &Tree, reference: Node, edits: &mut Edits) {
    let text: String = tree.text_of(reference).split_whitespace().collect();
    let seeded = match simple_name(&text) {
        "Math::random" => "random",
        "Collections::shuffle" => "shuffle",
        "Random::new" => "new",
        _ => return,
    };
    edits.replace(reference.byte_range(), format!("{DRIVER}.Seeded::{seeded}"));
}

/// No seed, or the date, becomes one of ours. A fixed seed stays.
fn seed_arguments(tree: &Tree, call: Node, edits: &mut Edits) {
    let given = tree.field(call, "arguments");
    let is_the_date = ["Date", "Calendar", ".now()"].iter().any(|sign| given.contains(sign));
    if let Some(list) = call.child_by_field_name("arguments")
        && (arguments(call).is_empty() || is_the_date)
    {
        edits.replace(list.byte_range(), format!("({DRIVER}.Seeded.seed())"));
    }
}

/// Whether a bare `name` is the one of `class`, by a static import.
fn is_imported(tree: &Tree, class: &str, name: &str) -> bool {
    let imports = tree.all(&["import_declaration"]).into_iter().map(|line| tree.text_of(line));
    let mut imports = imports.filter(|line| line.contains("static"));
    let mut methods = tree.all(&["method_declaration"]).into_iter();
    imports.any(|line| [name, "*"].iter().any(|end| line.contains(&format!(".{class}.{end}"))))
        && !methods.any(|method| tree.field(method, "name") == name)
}

//! Putting all of a submission in one package, whatever its `package` lines and folders say.

use std::collections::BTreeSet;

use super::syntax::{self, TYPES, path_in};
use super::unit::Unit;
use crate::language::tree::{children, enclosing};

/// It needs a name, since nothing can be imported from a package without one.
const PACKAGE: &str = "your_work";
const LINES: [&str; 2] = ["package_declaration", "import_declaration"];

/// Returns the libraries from outside the JDK that the unit imports.
/// `packages` and `classes` are the submission's own.
pub fn flatten(
    unit: &mut Unit,
    packages: &BTreeSet<String>,
    classes: &BTreeSet<String>,
) -> BTreeSet<String> {
    let tree = syntax::parse(&unit.text);
    let mut start = if packages.is_empty() { String::new() } else { format!("package {PACKAGE};") };
    let (mut libraries, mut is_past_the_top) = (BTreeSet::new(), false);
    for line in children(tree.root()) {
        is_past_the_top |= TYPES.contains(&line.kind());
        let (text, path) = (tree.text_of(line).replace('\n', " "), path_in(&tree, line));
        let steps: Vec<&str> = path.split('.').collect();
        let own_class = steps.iter().position(|step| classes.contains(*step));
        if !LINES.contains(&line.kind()) || (is_the_jdks(&path) && !is_past_the_top) {
            continue;
        } else if is_the_jdks(&path) {
            // Files that were pasted one after another have imports in the middle.
            start += &text;
        } else if let Some(class) =
            own_class.filter(|_| line.kind() == LINES[1] && !packages.is_empty())
        {
            start += &text.replace(&path, &format!("{PACKAGE}.{}", steps[class..].join(".")));
        } else if line.kind() == LINES[1] && own_class.is_none() && !packages.contains(&path) {
            libraries.insert(steps[..steps.len().min(2)].join("."));
        }
        unit.repairs.push((line.byte_range(), String::new()));
    }
    unit.repairs.push((0..0, start));

    // `model.PrizeCard`, written out in full.
    for name in tree.all(&["scoped_type_identifier", "field_access"]) {
        let is_a_package = |text: &str| packages.contains(text);
        if let [package, class] = children(name)[..]
            && is_a_package(tree.text_of(package))
            && classes.contains(tree.text_of(class))
            && enclosing(name, &LINES).is_none()
        {
            unit.repairs.push((name.start_byte()..class.start_byte(), String::new()));
        }
    }
    unit.lacks_a_library = !libraries.is_empty();
    libraries
}

fn is_the_jdks(path: &str) -> bool {
    path.starts_with("java.") || path.starts_with("javax.swing")
}
